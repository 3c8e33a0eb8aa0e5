/* cdist, from differences and by a matrix product. */
#include "support/test.h"

#include <math.h>

typedef struct distance_call {
    c10l_tensor *a;
    c10l_tensor *b;
    double p;
} distance_call;

static c10l_tensor *run_cdist(void *context) {
    const distance_call *call = context;
    return c10l_cdist_with(call->a, call->b, call->p, "use_mm_for_euclid_dist");
}

static double distance(const double *a, const double *b, int64_t depth, double p) {
    double total = 0;
    for (int64_t k = 0; k < depth; k++) {
        const double gap = fabs(a[k] - b[k]);
        total = isinf(p) ? fmax(total, gap) : total + (p == 0 ? gap != 0 : pow(gap, p));
    }
    return p == 0 || isinf(p) ? total : pow(total, 1 / p);
}

static void check_distances(c10l_tensor *a, c10l_tensor *b, double p, double tolerance) {
    distance_call call = {a, b, p};
    const double *actual = values_of(CHECK_SAME_BITS_EVERYWHERE(run_cdist, &call));
    const double *points = values_of(a);
    const double *others = values_of(b);
    const int64_t depth = c10l_size(a, 1);
    for (int64_t i = 0; i < c10l_size(a, 0); i++) {
        for (int64_t j = 0; j < c10l_size(b, 0); j++) {
            const double expected = distance(points + i * depth, others + j * depth, depth, p);
            CHECK(fabs(*actual++ - expected) <= tolerance * expected);
        }
    }
}

TEST(distances_of_every_order_across_panels) {
    const double orders[] = {0, 0.5, 1, 2, 3, INFINITY};
    for (int i = 0; i < COUNT_OF(orders); i++) {
        check_distances(random_tensor(C10L_FLOAT32, INTS(3, 67)),
                        random_tensor(C10L_FLOAT32, INTS(83, 67)), orders[i], 2e-6);
        check_distances(random_tensor(C10L_FLOAT64, INTS(3, 67)),
                        random_tensor(C10L_FLOAT64, INTS(65, 67)), orders[i], 1e-14);
    }
}

TEST(distances_above_the_grain) {
    check_distances(random_tensor(C10L_FLOAT32, INTS(259, 3)),
                    random_tensor(C10L_FLOAT32, INTS(171, 3)), 2, 3e-7);
    check_distances(random_tensor(C10L_FLOAT32, INTS(33, 35)),
                    random_tensor(C10L_FLOAT32, INTS(391, 35)), 2, 1e-6);
}

static c10l_tensor *run_pdist(void *points) {
    return c10l_pdist(points);
}

TEST(the_distances_of_pairs_have_the_same_bits_everywhere) {
    CHECK_SAME_BITS_EVERYWHERE(run_pdist, random_tensor(C10L_FLOAT32, INTS(259, 5)));
}

TEST(distances_by_product_do_not_cancel) {
    c10l_tensor *points = random_tensor(C10L_FLOAT32, INTS(37, 33));
    check_distances(points, points, 2, 1e-6);
    CHECK_OK(c10l_add_scalar_(points, C10L_FLOAT(1000)));
    check_distances(points, points, 2, 1e-6);
}

TEST(distances_survive_allocation_failures) {
    c10l_tensor *points = random_tensor(C10L_FLOAT16, INTS(32, 32));
    distance_call call = {points, points, 2};
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_cdist, &call);
}
