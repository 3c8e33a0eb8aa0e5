/* Joining the values of a warp or a block, in an order that is the same on every run. All of its
 * threads must take part, and all get the result. */
#pragma once

#include "device/launch.cuh"

#include <string.h>

/* For any plain type whose size is a multiple of 4. */
template <typename T> __device__ T exchange(T value, int lane_mask) {
    unsigned words[sizeof(T) / 4];
    memcpy(words, &value, sizeof value);
    for (unsigned &word : words)
        word = __shfl_xor_sync(ALL_LANES, word, lane_mask);
    memcpy(&value, words, sizeof value);
    return value;
}

/* `join(a, b)` gets the lower lanes' value first. */
template <typename T, typename Join> __device__ T join_warp(T value, Join join) {
    for (int distance = 1; distance < WARP; distance *= 2) {
        const T other = exchange(value, distance);
        value = threadIdx.x & distance ? join(other, value) : join(value, other);
    }
    return value;
}

/* For a block of one dimension and whole warps. */
template <typename T, typename Join> static __device__ T join_block(T value, Join join) {
    __shared__ T of_warp[WARP];
    value = join_warp(value, join);
    const unsigned warps = blockDim.x / WARP;
    if (warps == 1)
        return value;
    __syncthreads(); /* an earlier call may still be reading */
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = value;
    __syncthreads();
    value = of_warp[0];
    for (unsigned warp = 1; warp < warps; warp++)
        value = join(value, of_warp[warp]);
    return value;
}

struct Sum {
    template <typename T> __device__ T operator()(T a, T b) const {
        return a + b;
    }
};
