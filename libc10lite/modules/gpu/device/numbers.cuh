/* The dtypes that kernels know, and access to elements whose dtype is chosen at run time.
 *
 * Device code cannot fail, so a branch on a dtype there ends in a bare `else`. The host code of
 * each op must first decline any dtype that is in none of the sets below. They list their members,
 * so a dtype that the library gains is in none. */
#pragma once

#include "device/launch.cuh"
#include "vendor/half.cuh"

/* The dtypes that are computed in float. float64 is not among them. */
__host__ __device__ inline bool is_float(c10l_dtype dtype) {
    return dtype == C10L_FLOAT32 || dtype == C10L_FLOAT16 || dtype == C10L_BFLOAT16;
}

/* Bool, and the integers that have arithmetic. */
__host__ __device__ inline bool is_arithmetic_integer(c10l_dtype dtype) {
    return dtype >= C10L_BOOL && dtype <= C10L_INT64;
}

/* Bool, and all integers. */
__host__ __device__ inline bool is_integral(c10l_dtype dtype) {
    return is_arithmetic_integer(dtype) || (dtype >= C10L_UINT16 && dtype <= C10L_UINT64);
}

/* The dtypes that a kernel can convert from and to. */
inline bool is_castable(c10l_dtype dtype) {
    return is_integral(dtype) || is_float(dtype) || dtype == C10L_FLOAT64;
}

inline bool is_index(c10l_dtype dtype) {
    return dtype == C10L_INT32 || dtype == C10L_INT64;
}

/* Calls `body` with a value of the dtype's type, or declines a dtype that is_float does not list.
 */
template <typename Body> c10l_status with_float_type(c10l_dtype dtype, Body body) {
    if (dtype == C10L_FLOAT32)
        return body(float{});
    if (dtype == C10L_FLOAT16)
        return body(Half{});
    return dtype == C10L_BFLOAT16 ? body(BFloat16{}) : C10L_DECLINED;
}

/* For a dtype of is_float. Choosing at run time spares compiling a kernel for each. */
__device__ inline float load_float(const void *data, c10l_dtype dtype, int64_t at) {
    if (dtype == C10L_FLOAT32)
        return static_cast<const float *>(data)[at];
    if (dtype == C10L_FLOAT16)
        return widen(static_cast<const Half *>(data)[at]);
    return widen(static_cast<const BFloat16 *>(data)[at]);
}

__device__ inline void store_float(void *data, c10l_dtype dtype, int64_t at, float value) {
    if (dtype == C10L_FLOAT32)
        static_cast<float *>(data)[at] = value;
    else if (dtype == C10L_FLOAT16)
        static_cast<Half *>(data)[at] = narrow<Half>(value);
    else
        static_cast<BFloat16 *>(data)[at] = narrow<BFloat16>(value);
}

/* Stores the low bits, for a dtype of is_integral. A bool's value must be 0 or 1. */
__device__ inline void store_integer(void *data, c10l_dtype dtype, int64_t at, uint64_t value) {
    if (dtype == C10L_INT64 || dtype == C10L_UINT64)
        static_cast<uint64_t *>(data)[at] = value;
    else if (dtype == C10L_INT32 || dtype == C10L_UINT32)
        static_cast<uint32_t *>(data)[at] = static_cast<uint32_t>(value);
    else if (dtype == C10L_INT16 || dtype == C10L_UINT16)
        static_cast<uint16_t *>(data)[at] = static_cast<uint16_t>(value);
    else
        static_cast<uint8_t *>(data)[at] = static_cast<uint8_t>(value);
}

/* For a dtype of is_index. */
__device__ inline int64_t load_index(const void *data, c10l_dtype dtype, int64_t at) {
    return dtype == C10L_INT32 ? static_cast<const int32_t *>(data)[at]
                               : static_cast<const int64_t *>(data)[at];
}
