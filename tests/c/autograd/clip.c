/* Clipping gradients from C. */
#include "support/near.h"

static c10l_tensor *with_gradient(c10l_tensor *grad) {
    c10l_tensor *parameter = MADE(c10l_zeros_like(grad));
    CHECK_OK(c10l_set_grad(parameter, grad));
    return parameter;
}

TEST(a_float16_gradient_may_have_a_norm_beyond_its_range) {
    c10l_tensor *grad = vector_of(C10L_FLOAT16, REALS(48000, 64000));
    c10l_tensor *parameters[] = {counting(C10L_FLOAT32, INTS(2)), with_gradient(grad)};
    CHECK_VALUES(MADE(c10l_total_norm(&grad, 1, 1, true)), 112000);
    CHECK_VALUES(MADE(c10l_clip_grad_norm_(parameters, 2, 1, 2, true)), 80000);
    CHECK(same_bits(grad, vector_of(C10L_FLOAT16, REALS(0.6, 0.8))));
}

TEST(clipping_by_value_and_by_a_given_norm) {
    c10l_tensor *grad = vector_of(C10L_FLOAT32, REALS(-3, 1, 4));
    c10l_tensor *parameter = with_gradient(grad);
    CHECK_OK(c10l_clip_grad_value_(&parameter, 1, 2));
    CHECK_VALUES(grad, -2, 1, 2);
    c10l_tensor *norm = vector_of(C10L_FLOAT32, REALS(4000));
    CHECK_OK(c10l_clip_grads_with_norm_(&parameter, 1, 2000, norm));
    CHECK_VALUES(grad, -1, 0.5, 1);
    CHECK_VALUES(MADE(c10l_clip_grad_norm_(NULL, 0, 1, 2, true)), 0);
}

TEST(clipping_refuses_bad_arguments_before_writing) {
    c10l_tensor *grad = vector_of(C10L_FLOAT32, REALS(3, 4));
    c10l_tensor *parameters[] = {with_gradient(grad), C10L_NONE};
    CHECK_ERROR(c10l_clip_grad_value_(parameters, 2, 1), C10L_ERROR_VALUE, "is NULL");
    CHECK_ERROR(c10l_clip_grad_value_(NULL, 1, 1), C10L_ERROR_VALUE, "is NULL");
    CHECK_ERROR(c10l_clip_grad_value_(parameters, -1, 1), C10L_ERROR_VALUE, "-1 items");
    CHECK_ERROR(c10l_clip_grad_value_(parameters, 1, -1), C10L_ERROR_VALUE, "0 or more");
    CHECK_ERROR(c10l_clip_grads_with_norm_(parameters, 1, 1, NULL), C10L_ERROR_VALUE, "total_norm");
    CHECK_VALUES(grad, 3, 4);
}

static c10l_tensor *clipped(void *parameter) {
    return c10l_clip_grad_norm_(TENSORS(parameter, parameter), 100, 2, true);
}

TEST(clipping_survives_a_lack_of_memory) {
    CHECK_SURVIVES_ALLOCATION_FAILURES(clipped, with_gradient(counting(C10L_FLOAT16, INTS(3))));
}
