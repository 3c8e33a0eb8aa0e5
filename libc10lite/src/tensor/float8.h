/* Conversions between float and the float8 dtypes, which give PyTorch's bits. They choose without
 * branching, so that a loop of them is vectorized. */
#pragma once

#include "tensor/dtype.h"

#include <c10lite/convert.h>

/* A format with a sign: each but float8_e8m0fnu. A code is the seven bits below the sign. */
typedef struct c10i_float8_format {
    int32_t fraction_bits, bias;
    int32_t largest;  /* the code of the largest finite number */
    int32_t infinity; /* its code, or -1 */
    int32_t overflow; /* what a number that rounds past the largest becomes */
    int32_t nan;      /* what NaN becomes */
} c10i_float8_format;

/* The "fnuz" formats have no negative zero: the sign alone is their only NaN. */
enum { C10I_FLOAT8_SIGN = 0x80 };

enum { C10I_FLOAT_INFINITY = 0x7F800000, C10I_FLOAT_QUIET_NAN = 0x7FC00000 };

static inline c10i_float8_format c10i_float8_format_of(c10l_dtype dtype) {
    switch (dtype) {
    case C10L_FLOAT8_E4M3FN:
        return (c10i_float8_format){3, 7, 0x7E, -1, .overflow = 0x7E, .nan = 0x7F};
    case C10L_FLOAT8_E5M2:
        return (c10i_float8_format){2, 15, 0x7B, 0x7C, .overflow = 0x7C, .nan = 0x7F};
    case C10L_FLOAT8_E4M3FNUZ:
        return (c10i_float8_format){3, 8, 0x7F, -1, .overflow = 0x80, .nan = 0x80};
    default:
        return (c10i_float8_format){2, 16, 0x7F, -1, .overflow = 0x80, .nan = 0x80};
    }
}

static inline float c10i_power_of_two(int32_t exponent) {
    return c10l_float_from_bits((uint32_t)(127 + exponent) << 23);
}

/* A mask where C would have `?:`, which compilers leave as a branch around arithmetic on floats. */
static inline int32_t c10i_choose_bits(bool condition, int32_t if_true, int32_t if_false) {
    return if_false ^ ((if_true ^ if_false) & -(int32_t)condition);
}

C10I_INLINE float c10i_signed_float8_to_float(uint8_t byte, c10i_float8_format format) {
    const int32_t code = byte & ~C10I_FLOAT8_SIGN;
    const int32_t shifted = code << (23 - format.fraction_bits);
    const float subnormal = (float)code * c10i_power_of_two(1 - format.bias - format.fraction_bits);
    int32_t bits = shifted + ((127 - format.bias) << 23);
    bits = c10i_choose_bits(shifted < 1 << 23, (int32_t)c10l_float_to_bits(subnormal), bits);
    bits = c10i_choose_bits(code > format.largest, C10I_FLOAT_QUIET_NAN | shifted, bits);
    bits = c10i_choose_bits(code == format.infinity, C10I_FLOAT_INFINITY, bits);
    bits |= byte >= C10I_FLOAT8_SIGN ? INT32_MIN : 0;
    const int32_t lone_nan = format.nan == C10I_FLOAT8_SIGN ? format.nan : -1;
    bits = c10i_choose_bits(byte == lone_nan, C10I_FLOAT_INFINITY + 1, bits);
    return c10l_float_from_bits((uint32_t)bits);
}

C10I_INLINE uint8_t c10i_float_to_signed_float8(float value, c10i_float8_format format) {
    const int32_t sign = (int32_t)(c10l_float_to_bits(value) >> 24) & C10I_FLOAT8_SIGN;
    const int32_t magnitude = (int32_t)(c10l_float_to_bits(value) & INT32_MAX);
    const int32_t rebiased = magnitude - ((127 - format.bias) << 23);
    /* The last bit of this number is worth one subnormal step, so adding it does the rounding. */
    const float anchor = c10i_power_of_two(24 - format.bias - format.fraction_bits);
    const float anchored = c10l_float_from_bits((uint32_t)magnitude) + anchor;
    const uint32_t subnormal = c10l_float_to_bits(anchored) - c10l_float_to_bits(anchor);
    const uint32_t normal =
        c10l_round_off_bits((uint32_t)rebiased, (uint32_t)(23 - format.fraction_bits));
    int32_t code = c10i_choose_bits(rebiased < 1 << 23, (int32_t)subnormal, (int32_t)normal);
    code = c10i_choose_bits(code > format.largest, format.overflow, code);
    code = c10i_choose_bits(magnitude > C10I_FLOAT_INFINITY, format.nan, code);
    return (uint8_t)c10i_choose_bits((code | sign) == format.nan, code, code | sign);
}

/* float8_e8m0fnu is a float's exponent alone: the powers of two from 2^-127, and NaN. */
C10I_INLINE float c10i_e8m0_to_float(uint8_t byte) {
    const uint32_t fraction = byte == 0 ? 1U << 22 : byte == UINT8_MAX;
    return c10l_float_from_bits((uint32_t)byte << 23 | fraction);
}

/* The sign is dropped. A tie goes up, and so does all between 2^-127 and 2^-126. */
C10I_INLINE uint8_t c10i_float_to_e8m0(float value) {
    const uint32_t magnitude = c10l_float_to_bits(value) & INT32_MAX;
    const uint32_t rounded = (magnitude + (1U << 22) - (magnitude < 1U << 23)) >> 23;
    return (uint8_t)(rounded < UINT8_MAX ? rounded : UINT8_MAX);
}

C10I_INLINE void c10i_widen_float8(float *restrict to, const uint8_t *restrict from,
                                   c10l_dtype dtype, int64_t count) {
    if (dtype == C10L_FLOAT8_E8M0FNU) {
        for (int64_t i = 0; i < count; i++)
            to[i] = c10i_e8m0_to_float(from[i]);
        return;
    }
    const c10i_float8_format format = c10i_float8_format_of(dtype);
    for (int64_t i = 0; i < count; i++)
        to[i] = c10i_signed_float8_to_float(from[i], format);
}

C10I_INLINE void c10i_narrow_to_float8(uint8_t *restrict to, c10l_dtype dtype,
                                       const float *restrict from, int64_t count) {
    if (dtype == C10L_FLOAT8_E8M0FNU) {
        for (int64_t i = 0; i < count; i++)
            to[i] = c10i_float_to_e8m0(from[i]);
        return;
    }
    const c10i_float8_format format = c10i_float8_format_of(dtype);
    for (int64_t i = 0; i < count; i++)
        to[i] = c10i_float_to_signed_float8(from[i], format);
}
