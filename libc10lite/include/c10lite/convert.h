/* Conversions of single numbers, as every back end must do them. */
#ifndef C10LITE_CONVERT_H
#define C10LITE_CONVERT_H

#include <c10lite/api.h>

#ifndef C10L_DECLARATIONS_ONLY
#include <string.h>

/* A function of single numbers, which CUDA and HIP kernels can call too. */
#if defined(__CUDACC__) || defined(__HIP__)
#define C10L_FORMULA static inline __host__ __device__
#else
#define C10L_FORMULA static inline
#endif

C10L_FORMULA uint32_t c10l_float_to_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

C10L_FORMULA float c10l_float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Drops the low `count` bits, 1 to 31 of them, rounding to nearest with ties to even. */
C10L_FORMULA uint32_t c10l_round_off_bits(uint32_t bits, uint32_t count) {
    const uint32_t below_half = (1U << (count - 1)) - 1;
    return (bits + below_half + (bits >> count & 1)) >> count;
}

C10L_FORMULA float c10l_bfloat16_to_float(uint16_t half) {
    return c10l_float_from_bits((uint32_t)half << 16);
}

C10L_FORMULA uint16_t c10l_float_to_bfloat16(float value) {
    return value != value ? 0x7FC0 : (uint16_t)c10l_round_off_bits(c10l_float_to_bits(value), 16);
}

C10L_FORMULA float c10l_float16_to_float(uint16_t half) {
    const uint32_t sign = (uint32_t)(half & 0x8000) << 16;
    const uint32_t magnitude = half & 0x7FFFU;
    if (magnitude < 0x0400) /* zero or subnormal: a count of 2^-24 */
        return c10l_float_from_bits(sign | c10l_float_to_bits((float)magnitude / 16777216.0F));
    const uint32_t rebias = magnitude >= 0x7C00 ? 255U - 31U : 127U - 15U;
    return c10l_float_from_bits(sign | ((magnitude << 13) + (rebias << 23)));
}

C10L_FORMULA uint16_t c10l_float_to_float16(float value) {
    const uint32_t sign = c10l_float_to_bits(value) >> 16 & 0x8000;
    const uint32_t magnitude = c10l_float_to_bits(value) & 0x7FFFFFFF;
    const uint32_t exponent = magnitude >> 23;
    uint32_t half = 0;
    if (exponent >= 127 + 16) /* too large, infinite or NaN */
        half = magnitude > 0x7F800000 ? 0x7E00 : 0x7C00;
    else if (exponent >= 127 - 14)
        half = c10l_round_off_bits(magnitude - ((127U - 15U) << 23), 13);
    else if (exponent >= 127 - 25) /* subnormal: the leading 1 is shifted into the fraction */
        half = c10l_round_off_bits((magnitude & 0x7FFFFF) | 0x800000, 126 - exponent);
    return (uint16_t)(sign | half);
}

/* Floating point to integer drops the fraction, saturates, and takes NaN to 0. Types narrower than
 * 32 bits wrap around from the int32 result, and uint32 from the int64 one. */
C10L_FORMULA int64_t c10l_double_to_int64(double value) {
    if (value >= 9223372036854775808.0)
        return INT64_MAX;
    if (value <= -9223372036854775808.0)
        return INT64_MIN;
    return value != value ? 0 : (int64_t)value;
}

C10L_FORMULA int32_t c10l_double_to_int32(double value) {
    const double finite = value != value ? 0 : value;
    const double not_above = finite > INT32_MAX ? INT32_MAX : finite;
    return (int32_t)(not_above < INT32_MIN ? INT32_MIN : not_above);
}

/* A negative value wraps around from the int64 result. */
C10L_FORMULA uint64_t c10l_double_to_uint64(double value) {
    if (value >= 18446744073709551616.0)
        return UINT64_MAX;
    return value > 0 ? (uint64_t)value : (uint64_t)c10l_double_to_int64(value);
}
#endif

#endif
