/* Loading, storing and range-checking single numbers of any dtype. */
#include "tensor/scalar.h"

#include "base/error.h"
#include "tensor/float8.h"

#include <c10lite/convert.h>
#include <c10lite/plan.h>
#include <inttypes.h>
#include <math.h>

static bool is_integral(const c10l_scalar *scalar) {
    return scalar->kind < C10L_SCALAR_FLOAT;
}

static double imaginary_part(const c10l_scalar *scalar) {
    return scalar->kind == C10L_SCALAR_COMPLEX ? scalar->imag : 0;
}

c10l_dtype c10i_scalar_dtype(const c10l_scalar *scalar) {
    switch (scalar->kind) {
    case C10L_SCALAR_BOOL:
        return C10L_BOOL;
    case C10L_SCALAR_INT:
        return C10L_INT64;
    case C10L_SCALAR_UINT:
        return scalar->integer < 0 ? C10L_UINT64 : C10L_INT64;
    case C10L_SCALAR_FLOAT:
        return C10L_FLOAT64;
    default:
        return C10L_COMPLEX128;
    }
}

c10l_dtype c10i_scalar_default_dtype(const c10l_scalar *scalar) {
    if (is_integral(scalar))
        return c10i_scalar_dtype(scalar);
    const c10l_dtype real = c10l_get_default_dtype();
    return scalar->kind == C10L_SCALAR_FLOAT ? real : c10i_complex_dtype(real);
}

c10l_dtype c10i_promote_with_scalar(c10l_dtype dtype, const c10l_scalar *scalar) {
    if (scalar->kind == C10L_SCALAR_NONE)
        return dtype;
    const c10l_dtype other = c10i_scalar_default_dtype(scalar);
    if (c10i_kind_of(other) <= c10i_kind_of(dtype))
        return dtype;
    return c10i_kind_of(dtype) == C10I_KIND_FLOAT ? c10i_complex_dtype(dtype) : other;
}

double c10i_scalar_to_double(const c10l_scalar *scalar) {
    if (scalar->kind == C10L_SCALAR_UINT)
        return (double)(uint64_t)scalar->integer;
    return is_integral(scalar) ? (double)scalar->integer : scalar->real;
}

/* Straight from the integer, since a step through double would round twice. */
static float scalar_to_float(const c10l_scalar *scalar) {
    if (scalar->kind == C10L_SCALAR_UINT)
        return (float)(uint64_t)scalar->integer;
    return is_integral(scalar) ? (float)scalar->integer : (float)scalar->real;
}

static bool fits_floating(double value, c10l_dtype dtype) {
    if (isinf(value))
        return !c10i_is_float8(dtype) || dtype == C10L_FLOAT8_E5M2;
    return isnan(value) || fabs(value) <= c10i_largest_finite(dtype);
}

static bool fits_integer(const c10l_scalar *scalar, c10l_dtype dtype) {
    const bool is_signed = c10i_dtypes[dtype].is_signed;
    const int value_bits = (int)c10i_item_size(dtype) * 8 - is_signed;
    if (!is_integral(scalar)) {
        const double limit = ldexp(1, value_bits);
        return scalar->real < limit && scalar->real >= (is_signed ? -limit : 0);
    }
    const uint64_t largest = UINT64_MAX >> (64 - value_bits);
    if (scalar->kind == C10L_SCALAR_UINT || scalar->integer >= 0)
        return (uint64_t)scalar->integer <= largest;
    /* As in PyTorch, an unsigned dtype takes a small negative number and wraps it. */
    return -(uint64_t)scalar->integer - is_signed <= largest;
}

static bool fits(const c10l_scalar *scalar, c10l_dtype dtype) {
    const double real = c10i_scalar_to_double(scalar);
    switch (c10i_kind_of(dtype)) {
    case C10I_KIND_INT:
        return imaginary_part(scalar) == 0 && fits_integer(scalar, dtype);
    case C10I_KIND_FLOAT:
        return imaginary_part(scalar) == 0 && fits_floating(real, dtype);
    case C10I_KIND_COMPLEX:
        return fits_floating(real, dtype) && fits_floating(imaginary_part(scalar), dtype);
    default:
        return true;
    }
}

c10l_status c10i_check_fits(const c10l_scalar *scalar, c10l_dtype dtype) {
    if (fits(scalar, dtype))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "value %s cannot be converted to %s without overflow",
                     c10i_format_scalar(scalar).chars, c10l_dtype_name(dtype));
}

static double load_floating(const void *element, c10l_dtype dtype) {
    switch (dtype) {
    case C10L_FLOAT16:
        return c10l_float16_to_float(*(const uint16_t *)element);
    case C10L_BFLOAT16:
        return c10l_bfloat16_to_float(*(const uint16_t *)element);
    case C10L_FLOAT32:
        return *(const float *)element;
    case C10L_FLOAT64:
        return *(const double *)element;
    default: {
        float value;
        c10i_widen_float8(&value, element, dtype, 1);
        return value;
    }
    }
}

static int64_t load_integer(const void *element, c10l_dtype dtype) {
    switch (dtype) {
    case C10L_UINT8:
        return *(const uint8_t *)element;
    case C10L_INT8:
        return *(const int8_t *)element;
    case C10L_UINT16:
        return *(const uint16_t *)element;
    case C10L_INT16:
        return *(const int16_t *)element;
    case C10L_UINT32:
        return *(const uint32_t *)element;
    case C10L_INT32:
        return *(const int32_t *)element;
    default:
        return *(const int64_t *)element;
    }
}

c10l_scalar c10i_scalar_load(const void *element, c10l_dtype dtype) {
    switch (c10i_kind_of(dtype)) {
    case C10I_KIND_BOOL:
        return *C10L_TRUTH(*(const uint8_t *)element);
    case C10I_KIND_INT:
        return (c10l_scalar){.kind = dtype == C10L_UINT64 ? C10L_SCALAR_UINT : C10L_SCALAR_INT,
                             .integer = load_integer(element, dtype)};
    case C10I_KIND_FLOAT:
        return *C10L_FLOAT(load_floating(element, dtype));
    default: {
        const c10l_dtype part = c10i_real_dtype(dtype);
        return (c10l_scalar){
            .kind = C10L_SCALAR_COMPLEX,
            .real = load_floating(element, part),
            .imag = load_floating((const char *)element + c10i_item_size(part), part),
        };
    }
    }
}

static void store_floating(void *element, c10l_dtype dtype, const c10l_scalar *scalar) {
    switch (dtype) {
    case C10L_FLOAT16:
        *(uint16_t *)element = c10l_float_to_float16(scalar_to_float(scalar));
        break;
    case C10L_BFLOAT16:
        *(uint16_t *)element = c10l_float_to_bfloat16(scalar_to_float(scalar));
        break;
    case C10L_FLOAT32:
        *(float *)element = scalar_to_float(scalar);
        break;
    case C10L_FLOAT64:
        *(double *)element = c10i_scalar_to_double(scalar);
        break;
    default:
        c10i_narrow_to_float8(element, dtype, &(float){scalar_to_float(scalar)}, 1);
    }
}

static uint64_t integer_bits(const c10l_scalar *scalar, c10l_dtype dtype) {
    if (is_integral(scalar))
        return (uint64_t)scalar->integer;
    if (dtype == C10L_UINT64)
        return c10l_double_to_uint64(scalar->real);
    if (dtype == C10L_INT64 || dtype == C10L_UINT32)
        return (uint64_t)c10l_double_to_int64(scalar->real);
    return (uint64_t)c10l_double_to_int32(scalar->real);
}

void c10i_scalar_store(void *element, c10l_dtype dtype, const c10l_scalar *scalar) {
    switch (c10i_kind_of(dtype)) {
    case C10I_KIND_BOOL:
        *(uint8_t *)element = c10i_scalar_to_double(scalar) != 0 || imaginary_part(scalar) != 0;
        break;
    case C10I_KIND_INT: {
        /* The low bytes come first on both of our architectures. */
        const uint64_t bits = integer_bits(scalar, dtype);
        memcpy(element, &bits, (size_t)c10i_item_size(dtype));
        break;
    }
    case C10I_KIND_FLOAT:
        store_floating(element, dtype, scalar);
        break;
    case C10I_KIND_COMPLEX: {
        const c10l_dtype part = c10i_real_dtype(dtype);
        store_floating(element, part, scalar);
        store_floating((char *)element + c10i_item_size(part), part,
                       C10L_FLOAT(imaginary_part(scalar)));
        break;
    }
    }
}

c10i_text c10i_format_scalar(const c10l_scalar *scalar) {
    c10i_text text = {""};
    if (scalar->kind == C10L_SCALAR_UINT)
        c10i_text_append(&text, "%" PRIu64, (uint64_t)scalar->integer);
    else if (is_integral(scalar))
        c10i_text_append(&text, "%" PRId64, scalar->integer);
    else
        c10i_text_append(&text, "%g", scalar->real);
    if (scalar->kind == C10L_SCALAR_COMPLEX)
        c10i_text_append(&text, "%+gj", scalar->imag);
    return text;
}

c10l_scalar c10l_element_load(const void *element, c10l_dtype dtype) {
    return c10i_scalar_load(element, dtype);
}

void c10l_element_store(void *element, c10l_dtype dtype, const c10l_scalar *value) {
    c10i_scalar_store(element, dtype, value);
}
