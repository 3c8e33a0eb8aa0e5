#include "cuda/check.h"

static c10l_tensor *made_contiguous(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    return MADE(c10l_contiguous(inputs[0]));
}

TEST(a_strided_tensor_is_copied) {
    c10l_tensor *x = MADE(c10l_t(random_tensor(C10L_INT16, INTS(101, 103))));
    CHECK_LIKE_CPU(0, made_contiguous, NULL, x);
}
