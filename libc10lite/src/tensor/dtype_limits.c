/* The range and the precision of each dtype. */
#include "base/error.h"
#include "tensor/dtype.h"

#include <c10lite/dtype_limits.h>
#include <float.h>

static const struct {
    double max, eps, smallest_normal, resolution;
} floats[C10L_KNOWN_DTYPE_COUNT] = {
    [C10L_FLOAT16] = {0x1.FFCp15, 0x1p-10, 0x1p-14, 1e-3},
    [C10L_BFLOAT16] = {0x1.FEp127, 0x1p-7, 0x1p-126, 1e-2},
    [C10L_FLOAT32] = {FLT_MAX, FLT_EPSILON, FLT_MIN, 1e-6},
    [C10L_FLOAT64] = {DBL_MAX, DBL_EPSILON, DBL_MIN, 1e-15},
    [C10L_FLOAT8_E4M3FN] = {448, 0x1p-3, 0x1p-6, 1},
    [C10L_FLOAT8_E5M2] = {57344, 0x1p-2, 0x1p-14, 1},
    [C10L_FLOAT8_E4M3FNUZ] = {240, 0x1p-3, 0x1p-7, 1},
    [C10L_FLOAT8_E5M2FNUZ] = {57344, 0x1p-3, 0x1p-15, 1}, /* PyTorch's eps, half the true step */
    [C10L_FLOAT8_E8M0FNU] = {0x1p127, 1, 0x1p-127, 1},
};

double c10i_largest_finite(c10l_dtype dtype) {
    return floats[c10i_real_dtype(dtype)].max;
}

c10l_status c10l_finfo(c10l_dtype dtype, c10l_float_limits *limits) {
    C10I_TRY(c10i_check_dtype("finfo", dtype));
    if (!limits)
        return c10i_null_argument("finfo", "limits");
    if (c10i_kind_of(dtype) < C10I_KIND_FLOAT)
        return c10l_fail(C10L_ERROR_TYPE, "finfo: %s is not a floating-point or complex dtype",
                         c10l_dtype_name(dtype));
    const c10l_dtype real = c10i_real_dtype(dtype);
    *limits = (c10l_float_limits){
        .min = c10l_dtype_is_signed(real) ? -floats[real].max : floats[real].smallest_normal,
        .max = floats[real].max,
        .eps = floats[real].eps,
        .smallest_normal = floats[real].smallest_normal,
        .resolution = floats[real].resolution,
        .dtype = real,
    };
    return C10L_OK;
}

c10l_status c10l_iinfo(c10l_dtype dtype, c10l_int_limits *limits) {
    C10I_TRY(c10i_check_dtype("iinfo", dtype));
    if (!limits)
        return c10i_null_argument("iinfo", "limits");
    if (c10i_kind_of(dtype) != C10I_KIND_INT)
        return c10l_fail(C10L_ERROR_TYPE, "iinfo: %s is not an integer dtype",
                         c10l_dtype_name(dtype));
    const bool is_signed = c10l_dtype_is_signed(dtype);
    limits->max = UINT64_MAX >> (64 - 8 * c10i_item_size(dtype) + is_signed);
    limits->min = is_signed ? -(int64_t)limits->max - 1 : 0;
    return C10L_OK;
}
