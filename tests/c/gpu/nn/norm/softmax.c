/* softmax and log_softmax on the device, with their gradients. */
#include "gpu/check.h"

#include <math.h>

typedef struct call {
    int64_t dim;
    bool takes_log;
} call;

static c10l_tensor *forward(c10l_tensor *const *inputs, const void *context) {
    const call *how = context;
    return MADE((how->takes_log ? c10l_log_softmax : c10l_softmax)(inputs[0], how->dim));
}

static c10l_tensor *backward(c10l_tensor *const *inputs, const void *context) {
    const call *how = context;
    return MADE((how->takes_log ? c10l_log_softmax_backward_data
                                : c10l_softmax_backward_data)(inputs[0], inputs[1], how->dim));
}

/* The probabilities of a long line are too small for a tolerance that is never below absolute. */
static void check_relatively(c10l_tensor *actual, c10l_tensor *expected) {
    const double *found = values_of(actual);
    const double *wanted = values_of(expected);
    for (int64_t i = 0; i < c10l_numel(actual); i++)
        CHECK(!(fabs(found[i] - wanted[i]) > 2 * tolerance_of(C10L_FLOAT32) * wanted[i]));
}

static void check_with_gradient(c10l_tensor *x, int64_t dim, c10l_tensor *grad) {
    const c10l_dtype dtype = c10l_tensor_dtype(x);
    for (int takes_log = 0; takes_log < 2; takes_log++) {
        const call how = {dim, takes_log};
        c10l_tensor *y = CHECK_LIKE_CPU(tolerance_of(dtype), forward, &how, x);
        if (dtype == C10L_FLOAT32 && !takes_log)
            check_relatively(y, forward(&x, &how));
        CHECK_LIKE_CPU(tolerance_of(dtype), backward, &how, grad, y);
    }
}

/* A gradient of -1, 0 and 1, whose sum is exact in any order. */
static void check(c10l_tensor *x, int64_t dim) {
    c10l_tensor *noise = random_tensor(c10l_tensor_dtype(x), c10l_sizes(x), c10l_dim(x));
    check_with_gradient(x, dim, MADE(c10l_sign(MADE(c10l_round(noise)))));
}

TEST(softmax_takes_rows_of_each_length) {
    const int64_t lengths[] = {1, 8, 19, 72, 300, 1032, 4096, 4101};
    for (int t = 0; t < COUNT_OF(float_dtypes); t++) {
        for (int i = 0; i < COUNT_OF(lengths); i++)
            check(random_tensor(float_dtypes[t], INTS(3, lengths[i])), -1);
    }
}

TEST(softmax_takes_any_dimension) {
    for (int t = 0; t < COUNT_OF(float_dtypes); t++) {
        check(random_tensor(float_dtypes[t], INTS(3, 5, 41)), 1);
        check(random_tensor(float_dtypes[t], INTS(2, 70, 3)), 1);
        check(random_tensor(float_dtypes[t], INTS(150, 5, 7)), 0);
    }
    check(MADE(c10l_select(random_tensor(C10L_FLOAT32, INTS(2)), 0, 1)), 0);
}

TEST(softmax_of_many_lines_strides_over_the_grid) {
    check(random_tensor(C10L_FLOAT32, INTS(8300, 3)), 1);
}

TEST(softmax_of_few_long_lines_is_split) {
    check(random_tensor(C10L_FLOAT32, INTS(2, 33001)), 1);
    check(random_tensor(C10L_BFLOAT16, INTS(50008)), 0);
    check(random_tensor(C10L_FLOAT32, INTS(1030, 33)), 0);
}

TEST(softmax_takes_any_layout) {
    for (int t = 0; t < COUNT_OF(float_dtypes); t++) {
        c10l_tensor *x = random_tensor(float_dtypes[t], INTS(24, 24));
        c10l_tensor *signs = MADE(c10l_sign(random_tensor(float_dtypes[t], INTS(24 * 24 + 1))));
        c10l_tensor *misaligned =
            MADE(c10l_reshape(MADE(c10l_narrow(signs, 0, 1, (int64_t)24 * 24)), INTS(24, 24)));
        c10l_tensor *broadcast =
            MADE(c10l_expand(MADE(c10l_narrow(signs, 0, 0, 24)), INTS(24, 24)));
        check_with_gradient(MADE(c10l_t(x)), 1, misaligned);
        check_with_gradient(misaligned, 1, broadcast);
        const call how = {0, false};
        CHECK_LIKE_CPU(tolerance_of(float_dtypes[t]), backward, &how, broadcast,
                       MADE(c10l_t(misaligned)));
    }
}

TEST(softmax_of_special_values_is_as_on_the_cpu) {
    const double specials[] = {NAN, INFINITY, -INFINITY, 0, 1e30, -1e30};
    enum { COUNT = COUNT_OF(specials), LENGTH = 37 };
    double values[COUNT * COUNT][LENGTH];
    for (int row = 0; row < COUNT * COUNT; row++) {
        for (int i = 0; i < LENGTH; i++)
            values[row][i] = specials[i == 22 ? row / COUNT : row % COUNT];
    }
    for (int t = 0; t < COUNT_OF(float_dtypes); t++) {
        c10l_tensor *flat = vector_of(float_dtypes[t], values[0], (int64_t)COUNT * COUNT * LENGTH);
        c10l_tensor *rows = MADE(c10l_reshape(flat, INTS(-1, LENGTH)));
        check(rows, 1);
        check(MADE(c10l_t(rows)), 0);
    }
}

static c10l_tensor *gradient(c10l_tensor *const *inputs, const void *context) {
    c10l_tensor *first = MADE(c10l_narrow(forward(inputs, context), 1, 0, 3));
    CHECK_OK(c10l_backward(MADE(c10l_sum(first))));
    return MADE(c10l_grad(inputs[0]));
}

TEST(softmax_is_differentiated_on_the_device) {
    c10l_tensor *x = random_tensor(C10L_FLOAT32, INTS(5, 37));
    CHECK_OK(c10l_set_requires_grad(x, true));
    for (int takes_log = 0; takes_log < 2; takes_log++) {
        const call how = {1, takes_log};
        CHECK_LIKE_CPU(tolerance_of(C10L_FLOAT32), gradient, &how, x);
    }
}
