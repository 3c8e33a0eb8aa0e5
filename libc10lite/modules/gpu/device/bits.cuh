/* Elements whose dtype is known at run time only. They are loaded as bits and decoded later, so
 * that a thread can have the loads of all its operands under way at once. */
#pragma once

#include "device/numbers.cuh"

#include <c10lite/convert.h>

/* Up to 16 bytes, from the low end. */
struct Bits {
    uint32_t words[4];

    __host__ __device__ static Bits of(uint64_t element) {
        return {{static_cast<uint32_t>(element), static_cast<uint32_t>(element >> 32), 0, 0}};
    }

    __device__ uint64_t element() const {
        return uint64_t{words[1]} << 32 | words[0];
    }
};

/* In a load or a store, `bytes` is a power of two to which the address is aligned. */
__device__ inline Bits load_bits(const char *from, int bytes) {
    if (bytes == 16) {
        const uint4 words = *reinterpret_cast<const uint4 *>(from);
        return {{words.x, words.y, words.z, words.w}};
    }
    if (bytes == 8) {
        const uint2 words = *reinterpret_cast<const uint2 *>(from);
        return {{words.x, words.y, 0, 0}};
    }
    if (bytes == 4)
        return {{*reinterpret_cast<const uint32_t *>(from), 0, 0, 0}};
    if (bytes == 2)
        return {{*reinterpret_cast<const uint16_t *>(from), 0, 0, 0}};
    return {{*reinterpret_cast<const uint8_t *>(from), 0, 0, 0}};
}

__device__ inline void store_bits(char *to, int bytes, const Bits &bits) {
    const uint32_t *words = bits.words;
    if (bytes == 16)
        *reinterpret_cast<uint4 *>(to) = {words[0], words[1], words[2], words[3]};
    else if (bytes == 8)
        *reinterpret_cast<uint2 *>(to) = {words[0], words[1]};
    else if (bytes == 4)
        *reinterpret_cast<uint32_t *>(to) = words[0];
    else if (bytes == 2)
        *reinterpret_cast<uint16_t *>(to) = static_cast<uint16_t>(words[0]);
    else
        *reinterpret_cast<uint8_t *>(to) = static_cast<uint8_t>(words[0]);
}

__device__ inline double double_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

__host__ __device__ inline uint64_t double_to_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* An element as a Number: float for bool and the dtypes of is_float, or int64_t for those of
 * is_integral. Bits beyond the dtype's size are ignored. */
template <typename Number> __device__ Number decode(uint64_t bits, c10l_dtype dtype);

template <> __device__ inline float decode(uint64_t bits, c10l_dtype dtype) {
    if (dtype == C10L_FLOAT32)
        return c10l_float_from_bits(static_cast<uint32_t>(bits));
    if (dtype == C10L_FLOAT16)
        return widen(half_from_bits(static_cast<uint16_t>(bits)));
    if (dtype == C10L_BFLOAT16)
        return c10l_bfloat16_to_float(static_cast<uint16_t>(bits));
    return static_cast<uint8_t>(bits) != 0;
}

template <> __device__ inline int64_t decode(uint64_t bits, c10l_dtype dtype) {
    switch (dtype) {
    case C10L_BOOL:
        return static_cast<uint8_t>(bits) != 0;
    case C10L_UINT8:
        return static_cast<uint8_t>(bits);
    case C10L_INT8:
        return static_cast<int8_t>(bits);
    case C10L_UINT16:
        return static_cast<uint16_t>(bits);
    case C10L_INT16:
        return static_cast<int16_t>(bits);
    case C10L_UINT32:
        return static_cast<uint32_t>(bits);
    case C10L_INT32:
        return static_cast<int32_t>(bits);
    default:
        return static_cast<int64_t>(bits);
    }
}

__device__ inline uint64_t encode(float value, c10l_dtype dtype) {
    if (dtype == C10L_FLOAT32)
        return c10l_float_to_bits(value);
    if (dtype == C10L_FLOAT16)
        return to_bits(narrow<Half>(value));
    if (dtype == C10L_BFLOAT16)
        return to_bits(narrow<BFloat16>(value));
    return value != 0;
}

__device__ inline uint64_t encode(int64_t value, c10l_dtype dtype) {
    return dtype == C10L_BOOL ? value != 0 : static_cast<uint64_t>(value);
}

__device__ inline uint64_t cast_real(double value, c10l_dtype to) {
    if (to == C10L_FLOAT64)
        return double_to_bits(value);
    if (is_float(to))
        return encode(static_cast<float>(value), to);
    if (to == C10L_BOOL)
        return value != 0;
    if (to == C10L_UINT64)
        return c10l_double_to_uint64(value);
    const bool is_wide = to == C10L_INT64 || to == C10L_UINT32;
    return encode(is_wide ? c10l_double_to_int64(value) : c10l_double_to_int32(value), to);
}

template <typename Integer> __device__ uint64_t cast_integer(Integer value, c10l_dtype to) {
    if (to == C10L_FLOAT64)
        return double_to_bits(static_cast<double>(value));
    return is_float(to) ? encode(static_cast<float>(value), to)
                        : encode(static_cast<int64_t>(value), to);
}

/* Converts between dtypes of is_castable. It is long, so it is not inlined for each operand. */
static __device__ __attribute__((noinline)) uint64_t cast_bits(uint64_t bits, c10l_dtype from,
                                                               c10l_dtype to) {
    if (from == C10L_UINT64)
        return cast_integer(bits, to);
    if (is_integral(from))
        return cast_integer(decode<int64_t>(bits, from), to);
    return cast_real(is_float(from) ? decode<float>(bits, from) : double_from_bits(bits), to);
}

__device__ inline uint64_t converted(uint64_t bits, c10l_dtype from, c10l_dtype to) {
    return from == to ? bits : cast_bits(bits, from, to);
}
