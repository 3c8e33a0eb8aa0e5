/* The table of dtypes, their promotion, and the default dtype. */
#include "tensor/dtype.h"

#include "base/error.h"

#include <stdatomic.h>

const c10i_dtype_info c10i_dtypes[C10L_KNOWN_DTYPE_COUNT] = {
    [C10L_BOOL] = {"bool", 1, C10I_KIND_BOOL, false},
    [C10L_UINT8] = {"uint8", 1, C10I_KIND_INT, false},
    [C10L_INT8] = {"int8", 1, C10I_KIND_INT, true},
    [C10L_INT16] = {"int16", 2, C10I_KIND_INT, true},
    [C10L_INT32] = {"int32", 4, C10I_KIND_INT, true},
    [C10L_INT64] = {"int64", 8, C10I_KIND_INT, true},
    [C10L_FLOAT16] = {"float16", 2, C10I_KIND_FLOAT, true},
    [C10L_BFLOAT16] = {"bfloat16", 2, C10I_KIND_FLOAT, true},
    [C10L_FLOAT32] = {"float32", 4, C10I_KIND_FLOAT, true},
    [C10L_FLOAT64] = {"float64", 8, C10I_KIND_FLOAT, true},
    [C10L_UINT16] = {"uint16", 2, C10I_KIND_INT, false},
    [C10L_UINT32] = {"uint32", 4, C10I_KIND_INT, false},
    [C10L_UINT64] = {"uint64", 8, C10I_KIND_INT, false},
    [C10L_COMPLEX32] = {"complex32", 4, C10I_KIND_COMPLEX, true},
    [C10L_COMPLEX64] = {"complex64", 8, C10I_KIND_COMPLEX, true},
    [C10L_COMPLEX128] = {"complex128", 16, C10I_KIND_COMPLEX, true},
    [C10L_FLOAT8_E4M3FN] = {"float8_e4m3fn", 1, C10I_KIND_FLOAT, true},
    [C10L_FLOAT8_E5M2] = {"float8_e5m2", 1, C10I_KIND_FLOAT, true},
    [C10L_FLOAT8_E4M3FNUZ] = {"float8_e4m3fnuz", 1, C10I_KIND_FLOAT, true},
    [C10L_FLOAT8_E5M2FNUZ] = {"float8_e5m2fnuz", 1, C10I_KIND_FLOAT, true},
    [C10L_FLOAT8_E8M0FNU] = {"float8_e8m0fnu", 1, C10I_KIND_FLOAT, false},
};

static _Atomic c10l_dtype default_dtype = C10L_FLOAT32;

c10l_status c10i_check_dtype(const char *function, c10l_dtype dtype) {
    if (c10i_is_dtype(dtype))
        return C10L_OK;
    if (dtype == C10L_DTYPE_INVALID && c10l_last_error() != C10L_OK)
        return c10l_last_error();
    return c10l_fail(C10L_ERROR_TYPE, "%s: %d is not a dtype", function, dtype);
}

c10l_status c10i_fail_dtype(c10l_dtype dtype) {
    return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "not implemented for %s", c10l_dtype_name(dtype));
}

c10l_dtype c10i_fail_promotion(c10l_dtype a, c10l_dtype b) {
    c10l_fail(C10L_ERROR_RUNTIME, "%s and %s have no common dtype; convert one of them first",
              c10l_dtype_name(a), c10l_dtype_name(b));
    return C10L_DTYPE_INVALID;
}

const char *c10l_dtype_name(c10l_dtype dtype) {
    return c10i_is_dtype(dtype) ? c10i_dtypes[dtype].name : "invalid";
}

int64_t c10l_dtype_size(c10l_dtype dtype) {
    return c10i_is_dtype(dtype) ? c10i_item_size(dtype) : 0;
}

bool c10l_dtype_is_floating_point(c10l_dtype dtype) {
    return c10i_is_dtype(dtype) && c10i_kind_of(dtype) == C10I_KIND_FLOAT;
}

bool c10l_dtype_is_complex(c10l_dtype dtype) {
    return c10i_is_dtype(dtype) && c10i_kind_of(dtype) == C10I_KIND_COMPLEX;
}

bool c10l_dtype_is_signed(c10l_dtype dtype) {
    return c10i_is_dtype(dtype) && c10i_dtypes[dtype].is_signed;
}

c10l_dtype c10i_complex_dtype(c10l_dtype real) {
    if (real == C10L_FLOAT16)
        return C10L_COMPLEX32;
    return real == C10L_FLOAT64 ? C10L_COMPLEX128 : C10L_COMPLEX64;
}

c10l_dtype c10i_real_dtype(c10l_dtype complex) {
    switch (complex) {
    case C10L_COMPLEX32:
        return C10L_FLOAT16;
    case C10L_COMPLEX64:
        return C10L_FLOAT32;
    case C10L_COMPLEX128:
        return C10L_FLOAT64;
    default:
        return complex;
    }
}

c10l_dtype c10i_floating_dtype(c10l_dtype dtype) {
    return c10i_kind_of(dtype) < C10I_KIND_FLOAT ? c10l_get_default_dtype() : dtype;
}

/* For two dtypes of one kind, integer or floating. */
static c10l_dtype promote_within_kind(c10l_dtype a, c10l_dtype b) {
    if (a == b)
        return a;
    if (c10i_item_size(a) != c10i_item_size(b))
        return c10i_item_size(a) > c10i_item_size(b) ? a : b;
    return c10i_kind_of(a) == C10I_KIND_INT ? C10L_INT16 : C10L_FLOAT32;
}

static bool is_wide_unsigned(c10l_dtype dtype) {
    return dtype == C10L_UINT16 || dtype == C10L_UINT32 || dtype == C10L_UINT64;
}

c10l_dtype c10l_promote_types(c10l_dtype a, c10l_dtype b) {
    if (c10i_check_dtype("promote_types", a) || c10i_check_dtype("promote_types", b))
        return C10L_DTYPE_INVALID;
    if (a == b)
        return a;
    const c10l_dtype high = c10i_kind_of(a) >= c10i_kind_of(b) ? a : b;
    const c10l_dtype low = high == a ? b : a;
    if (c10i_is_float8(a) || c10i_is_float8(b))
        return c10i_fail_promotion(a, b);
    if ((is_wide_unsigned(a) || is_wide_unsigned(b)) && c10i_kind_of(high) != C10I_KIND_FLOAT)
        return c10i_fail_promotion(a, b);
    if (c10i_kind_of(high) == C10I_KIND_COMPLEX && c10i_kind_of(low) >= C10I_KIND_FLOAT)
        return c10i_complex_dtype(promote_within_kind(c10i_real_dtype(a), c10i_real_dtype(b)));
    return c10i_kind_of(a) == c10i_kind_of(b) ? promote_within_kind(a, b) : high;
}

bool c10l_can_cast(c10l_dtype from, c10l_dtype to) {
    return c10i_is_dtype(from) && c10i_is_dtype(to) && c10i_kind_of(from) <= c10i_kind_of(to);
}

/* Relaxed, in both: the value guards no other data. */
c10l_dtype c10l_get_default_dtype(void) {
    return atomic_load_explicit(&default_dtype, memory_order_relaxed);
}

c10l_status c10l_set_default_dtype(c10l_dtype dtype) {
    if (!c10l_dtype_is_floating_point(dtype))
        return c10l_fail(C10L_ERROR_TYPE, "set_default_dtype: %s is not a floating-point dtype",
                         c10l_dtype_name(dtype));
    if (c10i_is_float8(dtype))
        return c10l_fail(C10L_ERROR_TYPE, "set_default_dtype: %s has no arithmetic",
                         c10l_dtype_name(dtype));
    atomic_store_explicit(&default_dtype, dtype, memory_order_relaxed);
    return C10L_OK;
}
