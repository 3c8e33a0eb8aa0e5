/* softmax, log_softmax and normalize. */
#include "support/near.h"

#include <math.h>

/* An op on a matrix. */
typedef struct problem {
    c10l_tensor *x;
    int64_t dim;
} problem;

static const int64_t shapes[][2] = {
    {1, 1},   {15, 15}, {16, 16}, {17, 17}, {3, 31},   {3, 32},   {3, 33},   {2, 255},  {2, 256},
    {2, 257}, {2, 511}, {2, 512}, {2, 513}, {2, 1023}, {2, 1024}, {2, 1025}, {70, 601},
};

static c10l_tensor *softmax(void *context) {
    const problem *p = context;
    return c10l_softmax(p->x, p->dim);
}

static c10l_tensor *log_softmax(void *context) {
    const problem *p = context;
    return c10l_log_softmax(p->x, p->dim);
}

static c10l_tensor *cosine_similarity(void *context) {
    const problem *p = context;
    return c10l_cosine_similarity(p->x, p->x, p->dim, 1e-8);
}

static c10l_tensor *normalize(void *context) {
    const problem *p = context;
    return c10l_normalize(p->x, 2, p->dim, 1e-12);
}

static void check_softmax(problem p, double tolerance) {
    const double *actual = values_of(CHECK_SAME_BITS_EVERYWHERE(softmax, &p));
    const double *logs = values_of(CHECK_SAME_BITS_EVERYWHERE(log_softmax, &p));
    const double *x = values_of(p.x);
    const int64_t length = c10l_size(p.x, p.dim);
    const int64_t step = p.dim == 0 ? c10l_size(p.x, 1) : 1;
    for (int64_t line = 0; line < c10l_size(p.x, 1 - p.dim); line++) {
        const int64_t first = p.dim == 0 ? line : line * length;
        double sum = 0;
        for (int64_t i = first; i < first + length * step; i += step)
            sum += exp(x[i]);
        for (int64_t i = first; i < first + length * step; i += step) {
            check_near(actual[i], exp(x[i]) / sum, tolerance * exp(x[i]) / sum);
            check_near(logs[i], x[i] - log(sum), tolerance * (1 + log(sum) - x[i]));
        }
    }
}

TEST(softmax_around_each_tile) {
    for (int64_t dim = 0; dim < 2; dim++) {
        for (int i = 0; i < COUNT_OF(shapes); i++)
            check_softmax((problem){random_tensor(C10L_FLOAT32, shapes[i], 2), dim}, 1e-6);
        check_softmax((problem){random_tensor(C10L_BFLOAT16, INTS(19, 35)), dim}, 4e-3);
        check_softmax((problem){random_tensor(C10L_FLOAT64, INTS(19, 300)), dim}, 1e-14);
    }
}

TEST(normalize_gives_unit_rows) {
    problem p = {MADE(c10l_view(vector_of(C10L_FLOAT32, REALS(3, -4, 0, 0)), INTS(2, 2))), 1};
    CHECK_VALUES(CHECK_SAME_BITS_EVERYWHERE(normalize, &p), 0.6F, -0.8F, 0, 0);
}

TEST(normalizations_survive_allocation_failures) {
    problem p = {MADE(c10l_t(random_tensor(C10L_FLOAT16, INTS(9, 5)))), 1};
    CHECK_SURVIVES_ALLOCATION_FAILURES(softmax, &p);
    CHECK_SURVIVES_ALLOCATION_FAILURES(log_softmax, &p);
    CHECK_SURVIVES_ALLOCATION_FAILURES(cosine_similarity, &p);
    CHECK_SURVIVES_ALLOCATION_FAILURES(normalize, &p);
}

TEST(normalizations_check_their_arguments) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 3));
    CHECK_ERROR(!c10l_softmax(x, -3), C10L_ERROR_INDEX, "out of range");
    CHECK_ERROR(!c10l_softmax_dtype(x, 0, C10L_INT32), C10L_ERROR_NOT_IMPLEMENTED, "int32");
    CHECK_ERROR(!c10l_normalize(x, 2, 2, 0), C10L_ERROR_INDEX, "out of range");
}
