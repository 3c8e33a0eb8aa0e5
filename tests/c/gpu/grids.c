/* Sizes that want more than 3 blocks, for the kernels to which the other cases give fewer: mostly
 * those that combine partial results. With C10LITE_GPU_MAX_BLOCKS=3 they stride over their grids.
 */
#include "gpu/check.h"

enum { OVER_3_BLOCKS = 3 * 256 + 32 }; /* at one thread each */

static c10l_tensor *product(c10l_tensor *const *x, const void *context) {
    (void)context;
    return MADE(c10l_matmul(x[0], x[1]));
}

TEST(many_elements_of_a_split_product_are_added_up) {
    CHECK_LIKE_CPU(0, product, NULL, counting(C10L_INT32, INTS(25, 1024)),
                   counting(C10L_INT32, INTS(1024, 32)));
}

static c10l_tensor *column_sums(c10l_tensor *const *x, const void *context) {
    (void)context;
    return MADE(c10l_sum_dims(x[0], INTS(0), false, C10L_DTYPE_AUTO));
}

TEST(many_split_reductions_are_combined) {
    CHECK_LIKE_CPU(0, column_sums, NULL, counting(C10L_INT32, INTS(256, OVER_3_BLOCKS + 1)));
}

static c10l_tensor *class_losses(c10l_tensor *const *x, const void *is_nll) {
    c10l_tensor *r[4];
    const int count = *(const bool *)is_nll ? 2 : 4;
    CHECK_OK(count == 2 ? c10l_native_nll_loss(x[0], x[1], C10L_NONE, -1, &r[0], &r[1])
                        : c10l_native_cross_entropy(x[0], x[1], C10L_NONE, -1, 0, &r[0], &r[1],
                                                    &r[2], &r[3]));
    for (int i = 0; i < count; i++)
        MADE(r[i]);
    return r[0];
}

TEST(many_class_losses_are_picked_or_combined_from_parts) {
    c10l_tensor *zeros = MADE(c10l_zeros_with(INTS(OVER_3_BLOCKS), C10L_INT64, C10L_CPU));
    CHECK_LIKE_CPU(0, class_losses, &(bool){true},
                   random_tensor(C10L_FLOAT32, INTS(OVER_3_BLOCKS, 2)), zeros);
    CHECK_LIKE_CPU(tolerance_of(C10L_FLOAT32), class_losses, &(bool){false},
                   MADE(c10l_t(random_tensor(C10L_FLOAT32, INTS(130, 27)))),
                   counting(C10L_INT64, INTS(27)));
}

/* The input is its own gradient, so that these are sums of integers. */
static c10l_tensor *bias_gradient(c10l_tensor *const *x, const void *context) {
    (void)context;
    const int64_t length = c10l_size(x[0], 1);
    c10l_tensor *r[6];
    CHECK_OK(
        c10l_native_layer_norm(x[0], &length, 1, C10L_NONE, C10L_NONE, 1e-5, &r[0], &r[1], &r[2]));
    CHECK_OK(c10l_native_layer_norm_backward(x[0], x[0], &length, 1, r[1], r[2], x[1], true, true,
                                             &r[3], &r[4], &r[5]));
    for (int i = 0; i < COUNT_OF(r); i++)
        MADE(r[i]);
    return r[5];
}

TEST(many_columns_of_a_norms_gradient_are_combined) {
    CHECK_LIKE_CPU(0, bias_gradient, NULL, counting(C10L_FLOAT32, INTS(300, 100)),
                   counting(C10L_FLOAT32, INTS(100)));
}

static c10l_tensor *dropped_draws(c10l_tensor *const *x, const void *context) {
    (void)context;
    c10l_manual_seed(1);
    CHECK_OK(c10l_uniform_(x[0], 0, 1, C10L_DEFAULT_GENERATOR));
    c10l_tensor *output;
    c10l_tensor *mask;
    CHECK_OK(c10l_native_dropout(x[0], 0.5, true, &output, &mask));
    MADE(mask);
    return MADE(output);
}

TEST(many_numbers_are_drawn_and_dropped) {
    CHECK_LIKE_CPU(0, dropped_draws, NULL, counting(C10L_FLOAT32, INTS(4 * OVER_3_BLOCKS)));
}
