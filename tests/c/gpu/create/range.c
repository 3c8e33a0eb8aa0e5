/* arange, linspace and eye on the device. */
#include "gpu/check.h"

/* The input gives the dtype and the device. */
static c10l_tensor *range_like(c10l_tensor *const *inputs, const void *context) {
    const c10l_scalar *bounds = context;
    return MADE(c10l_arange_with(&bounds[0], &bounds[1], &bounds[2], c10l_tensor_dtype(inputs[0]),
                                 c10l_tensor_device(inputs[0])));
}

TEST(arange_rounds_and_wraps_as_on_the_cpu) {
    const c10l_scalar integers[] = {*C10L_INT(100), *C10L_INT(-27001), *C10L_INT(-3)};
    const c10l_scalar reals[] = {*C10L_FLOAT(-7.3), *C10L_INT(900), *C10L_FLOAT(0.1)};
    for (c10l_dtype dtype = C10L_UINT8; dtype <= C10L_FLOAT64; dtype++) {
        const bool is_real = c10l_dtype_is_floating_point(dtype);
        CHECK_LIKE_CPU(0, range_like, is_real ? reals : integers, counting(dtype, INTS(1)));
    }
    const c10l_scalar huge[] = {*C10L_INT(INT64_MIN + 1), *C10L_INT(INT64_MAX),
                                *C10L_INT(INT64_MAX / 5)};
    CHECK_LIKE_CPU(0, range_like, huge, counting(C10L_INT64, INTS(1)));
}

static c10l_tensor *spaced_like(c10l_tensor *const *inputs, const void *steps) {
    return MADE(c10l_linspace_with(C10L_FLOAT(0.3), C10L_FLOAT(97.1), *(const int64_t *)steps,
                                   c10l_tensor_dtype(inputs[0]), c10l_tensor_device(inputs[0])));
}

static c10l_tensor *eye_like(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    return MADE(c10l_eye_with(c10l_size(inputs[0], 0), &c10l_sizes(inputs[0])[1],
                              c10l_tensor_dtype(inputs[0]), c10l_tensor_device(inputs[0])));
}

TEST(linspace_and_eye_have_the_values_of_the_cpu) {
    for (c10l_dtype dtype = C10L_UINT8; dtype <= C10L_FLOAT64; dtype++) {
        CHECK_LIKE_CPU(0, spaced_like, &(int64_t){801}, counting(dtype, INTS(1)));
        CHECK_LIKE_CPU(0, spaced_like, &(int64_t){1}, counting(dtype, INTS(1)));
        CHECK_LIKE_CPU(0, eye_like, NULL, random_tensor(dtype, INTS(dtype % 2 ? 11 : 37, 25)));
    }
}
