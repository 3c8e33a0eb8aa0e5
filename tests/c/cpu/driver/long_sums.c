/* Sums that are long enough to be carried: their values, and that their bits are the same
 * everywhere. */
#include "support/near.h"

#include <math.h>

typedef struct problem problem;
struct problem {
    c10l_tensor *(*compute)(const problem *p);
    c10l_tensor *a;
    c10l_tensor *b;
    c10l_tensor *index;
};

static c10l_tensor *solve(void *context) {
    const problem *p = context;
    C10L_SCOPED(c10l_scope_begin());
    return p->compute(p);
}

/* Holds the result against that in float64. The terms are random, so the error goes by the largest
 * result. */
static void check_problem(problem p) {
    c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(solve, &p);
    p.a = MADE(c10l_to(p.a, C10L_FLOAT64));
    p.b = MADE(c10l_to(p.b, C10L_FLOAT64));
    const double *actual = values_of(result);
    const double *expected = values_of(MADE(solve(&p)));
    double largest = 0;
    for (int64_t i = 0; i < c10l_numel(result); i++)
        largest = fmax(largest, fabs(expected[i]));
    for (int64_t i = 0; i < c10l_numel(result); i++)
        check_near(actual[i], expected[i], 1e-5 * largest);
}

#define FLOATS(...) random_tensor(C10L_FLOAT32, INTS(__VA_ARGS__))

static c10l_tensor *product(const problem *p) {
    return c10l_matmul(p->a, p->b);
}

TEST(deep_products_on_every_path) {
    enum { DEPTH = 33000, COLUMNS = 50 };
    c10l_tensor *by_rows = FLOATS(DEPTH, COLUMNS);
    c10l_tensor *by_columns = MADE(c10l_t(FLOATS(COLUMNS, DEPTH)));
    for (int64_t rows = 1; rows <= 2; rows++) {
        check_problem((problem){product, FLOATS(rows, DEPTH), by_rows});
        check_problem((problem){product, FLOATS(rows, DEPTH), by_columns});
    }
    check_problem((problem){product, FLOATS(65, DEPTH), FLOATS(DEPTH, 2)});
}

static c10l_tensor *distances(const problem *p) {
    return c10l_cdist(p->a, p->b);
}

TEST(distances_in_many_coordinates) {
    check_problem((problem){distances, FLOATS(2, 33000), FLOATS(3, 33000)});
}

static c10l_tensor *gradient_of(c10l_tensor *output, c10l_tensor *input) {
    c10l_tensor *grad = MADE(c10l_cos(MADE(c10l_detach(output))));
    return c10l_tensor_list_get(MADE(c10l_gradients(&output, &grad, 1, &input, 1, 0)), 0);
}

static c10l_tensor *leaf_of(c10l_tensor *tensor) {
    c10l_tensor *leaf = MADE(c10l_detach(tensor));
    CHECK_OK(c10l_set_requires_grad(leaf, true));
    return leaf;
}

static c10l_tensor *convolved(const problem *p) {
    return c10l_conv2d(p->a, p->b);
}

static c10l_tensor *filter_gradient(const problem *p) {
    c10l_tensor *weight = leaf_of(p->b);
    return gradient_of(MADE(c10l_conv2d(p->a, weight)), weight);
}

TEST(convolutions_of_many_channels_taps_and_images) {
    check_problem((problem){convolved, FLOATS(2, 8500, 2, 4), FLOATS(3, 8500, 2, 2)});
    check_problem((problem){convolved, FLOATS(1, 2, 1, 17003), FLOATS(2, 2, 1, 17000)});
    for (int64_t filters = 2; filters <= 5; filters += 3)
        check_problem((problem){filter_gradient, FLOATS(200, 3, 3, 3), FLOATS(filters, 3, 2, 2)});
}

static c10l_tensor *query_gradient(const problem *p) {
    c10l_tensor *query = leaf_of(p->a);
    return gradient_of(MADE(c10l_scaled_dot_product_attention(query, p->b, p->b)), query);
}

static c10l_tensor *key_gradient(const problem *p) {
    c10l_tensor *key = leaf_of(p->b);
    return gradient_of(MADE(c10l_scaled_dot_product_attention(p->a, key, key)), key);
}

TEST(attention_with_many_keys_or_queries) {
    check_problem((problem){query_gradient, FLOATS(2, 3, 5), FLOATS(2, 50000, 5)});
    check_problem((problem){key_gradient, FLOATS(2, 25000, 5), FLOATS(2, 3, 5)});
}

static c10l_tensor *added_by_index(const problem *p) {
    return c10l_index_add(p->a, 0, p->index, p->b);
}

TEST(an_index_that_repeats_often) {
    enum { COUNT = 1500, WIDTH = 130 };
    c10l_tensor *index = MADE(c10l_zeros_with(INTS(COUNT), C10L_INT64, C10L_CPU));
    for (int64_t rows = 2; rows <= COUNT + 1; rows += COUNT - 1) {
        problem p = {added_by_index, FLOATS(rows, WIDTH), FLOATS(COUNT, WIDTH), index};
        check_problem(p);
        CHECK_SURVIVES_ALLOCATION_FAILURES(solve, &p);
    }
}
