/* All-reduce over a warp or a block, in an order that is the same on every run. All threads must
 * take part, and all get the result. */
#pragma once

#include "device/launch.cuh"

#include <string.h>

/* The value of the lane `lane ^ lane_mask`, for any plain type whose size is a multiple of 4. */
template <typename T> __device__ T shuffle_xor(T value, int lane_mask) {
    unsigned words[sizeof(T) / 4];
    memcpy(words, &value, sizeof value);
    for (unsigned &word : words)
        word = shuffle_word_xor(word, lane_mask);
    memcpy(&value, words, sizeof value);
    return value;
}

/* A butterfly of shuffles. `combine(a, b)` gets the lower lanes' value first. */
template <typename T, typename Combine> __device__ T warp_all_reduce(T value, Combine combine) {
    for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
        const T other = shuffle_xor(value, distance);
        value = threadIdx.x & distance ? combine(other, value) : combine(value, other);
    }
    return value;
}

/* For a block of one dimension and whole warps. Each thread combines the warps' results in order.
 */
template <typename T, typename Combine>
static __device__ T block_all_reduce(T value, Combine combine) {
    __shared__ T of_warp[WARP_SIZE];
    value = warp_all_reduce(value, combine);
    const unsigned warps = blockDim.x / WARP_SIZE;
    if (warps == 1)
        return value;
    __syncthreads(); /* an earlier call may still be reading */
    if (threadIdx.x % WARP_SIZE == 0)
        of_warp[threadIdx.x / WARP_SIZE] = value;
    __syncthreads();
    value = of_warp[0];
    for (unsigned warp = 1; warp < warps; warp++)
        value = combine(value, of_warp[warp]);
    return value;
}

struct Sum {
    template <typename T> __device__ T operator()(T a, T b) const {
        return a + b;
    }
};

/* Several sums that are reduced together. */
template <int count> struct Sums {
    float of[count];

    __device__ Sums operator+(Sums other) const {
#pragma unroll
        for (int i = 0; i < count; i++)
            other.of[i] += of[i];
        return other;
    }
};
