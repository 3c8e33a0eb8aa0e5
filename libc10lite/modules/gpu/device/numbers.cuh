/* Elements of the dtypes that kernels take. float32, float16 and bfloat16 are computed in float. */
#pragma once

#include "device/launch.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ inline float widen(float value) {
    return value;
}
__device__ inline float widen(__half value) {
    return __half2float(value);
}
__device__ inline float widen(__nv_bfloat16 value) {
    return __bfloat162float(value);
}

template <typename T> __device__ T narrow(float value);
template <> __device__ inline float narrow(float value) {
    return value;
}
template <> __device__ inline __half narrow(float value) {
    return __float2half_rn(value);
}
template <> __device__ inline __nv_bfloat16 narrow(float value) {
    return __float2bfloat16_rn(value);
}

__host__ __device__ inline bool is_float(c10l_dtype dtype) {
    return dtype == C10L_FLOAT32 || dtype == C10L_FLOAT16 || dtype == C10L_BFLOAT16;
}

/* Calls `body` with a value of the dtype's type, or declines a dtype that is none of the three. */
template <typename Body> c10l_status with_float_type(c10l_dtype dtype, Body body) {
    if (dtype == C10L_FLOAT32)
        return body(float{});
    if (dtype == C10L_FLOAT16)
        return body(__half{});
    return dtype == C10L_BFLOAT16 ? body(__nv_bfloat16{}) : C10L_DECLINED;
}

/* These choose among the three at run time, which spares a kernel its copies. */
__device__ inline float load_float(const void *data, c10l_dtype dtype, int64_t at) {
    if (dtype == C10L_FLOAT32)
        return static_cast<const float *>(data)[at];
    if (dtype == C10L_FLOAT16)
        return widen(static_cast<const __half *>(data)[at]);
    return widen(static_cast<const __nv_bfloat16 *>(data)[at]);
}

__device__ inline void store_float(void *data, c10l_dtype dtype, int64_t at, float value) {
    if (dtype == C10L_FLOAT32)
        static_cast<float *>(data)[at] = value;
    else if (dtype == C10L_FLOAT16)
        static_cast<__half *>(data)[at] = narrow<__half>(value);
    else
        static_cast<__nv_bfloat16 *>(data)[at] = narrow<__nv_bfloat16>(value);
}

/* Of int32 or int64. */
__device__ inline int64_t load_index(const void *data, c10l_dtype dtype, int64_t at) {
    return dtype == C10L_INT32 ? static_cast<const int32_t *>(data)[at]
                               : static_cast<const int64_t *>(data)[at];
}

/* What one 16-byte access moves. */
template <typename T> struct alignas(16) Packet {
    static constexpr int SIZE = 16 / sizeof(T);
    T items[SIZE];
};

__host__ __device__ inline bool is_packet_aligned(const void *address) {
    return reinterpret_cast<uintptr_t>(address) % 16 == 0;
}
