/* A strip is the elements of one 16-byte access, as floats. */
#pragma once

#include "device/numbers.cuh"

#include <string.h>

template <typename T> struct Strip {
    static constexpr int SIZE = Packet<T>::SIZE;
    float items[SIZE];

    __device__ void operator+=(const Strip &other) {
#pragma unroll
        for (int i = 0; i < SIZE; i++)
            items[i] += other.items[i];
    }

    __device__ void operator*=(const Strip &other) {
#pragma unroll
        for (int i = 0; i < SIZE; i++)
            items[i] *= other.items[i];
    }
};

/* These go through a uint4, since nvcc may copy a packet of halves item by item. */
template <typename T> __device__ Strip<T> load_aligned(const T *from) {
    const uint4 bits = *reinterpret_cast<const uint4 *>(from);
    Packet<T> packet;
    memcpy(static_cast<void *>(&packet), &bits, sizeof bits);
    Strip<T> strip;
#pragma unroll
    for (int i = 0; i < Strip<T>::SIZE; i++)
        strip.items[i] = widen(packet.items[i]);
    return strip;
}

template <typename T> __device__ void store_aligned(T *to, const Strip<T> &strip) {
    Packet<T> packet;
#pragma unroll
    for (int i = 0; i < Strip<T>::SIZE; i++)
        packet.items[i] = narrow<T>(strip.items[i]);
    uint4 bits;
    memcpy(&bits, &packet, sizeof bits);
    *reinterpret_cast<uint4 *>(to) = bits;
}

/* Evenly spaced elements. A strip may reach over either end, and need not be aligned. */
template <typename T> struct Run {
    T *data;
    int length;
    int64_t step = 1;

    __device__ bool has(int at) const {
        return static_cast<unsigned>(at) < static_cast<unsigned>(length);
    }

    __device__ bool has_packet(int at) const {
        return step == 1 && at >= 0 && at + Strip<T>::SIZE <= length &&
               is_packet_aligned(data + at);
    }

    /* Where to start, at or before 0, for the strips to be aligned. */
    __device__ int aligned_start() const {
        return step == 1 ? -static_cast<int>(reinterpret_cast<uintptr_t>(data) % 16 / sizeof(T))
                         : 0;
    }

    __device__ Strip<T> load(int at, float padding = 0) const {
        return has_packet(at) ? load_aligned(data + at) : load_items(*this, at, padding);
    }

    __device__ void store(int at, const Strip<T> &strip) const {
        if (has_packet(at))
            store_aligned(data + at, strip);
        else
            store_items(*this, at, strip);
    }

    /* Asks for the strips from `at` on, `stride` apart. A loop over them would otherwise wait for
     * memory once for each. */
    __device__ void prefetch(int at, int stride) const {
#ifdef __CUDA_ARCH__
#pragma unroll 1
        for (; step == 1 && at < length; at += stride)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(data + at)));
#else
        (void)at, (void)stride;
#endif
    }

  private:
    /* These stay out of line, which keeps the kernels small. */
    __attribute__((noinline)) static __device__ Strip<T> load_items(Run run, int at,
                                                                    float padding) {
        Strip<T> strip;
#pragma unroll
        for (int i = 0; i < Strip<T>::SIZE; i++)
            strip.items[i] = run.has(at + i) ? widen(run.data[(at + i) * run.step]) : padding;
        return strip;
    }

    __attribute__((noinline)) static __device__ void store_items(Run run, int at, Strip<T> strip) {
#pragma unroll
        for (int i = 0; i < Strip<T>::SIZE; i++) {
            if (run.has(at + i))
                run.data[(at + i) * run.step] = narrow<T>(strip.items[i]);
        }
    }
};

/* A value for each column, such as a weight, in the rows' dtype or in float32. */
struct Columns {
    void *data; /* NULL if absent */
    c10l_dtype dtype;

    /* Like a load from the run of `length` that starts at the column `first`. */
    template <typename T> __device__ Strip<T> load(int64_t first, int length, int at) const {
        if (sizeof(T) == sizeof(float) || dtype != C10L_FLOAT32)
            return Run<T>{static_cast<T *>(data) + first, length}.load(at);
        const Run<float> run = {static_cast<float *>(data) + first, length};
        Strip<T> strip;
#pragma unroll
        for (int i = 0; i < Strip<T>::SIZE; i += Strip<float>::SIZE) {
            const Strip<float> half = run.load(at + i);
            memcpy(strip.items + i, half.items, sizeof half.items);
        }
        return strip;
    }
};

/* A new reference to a tensor, or to a copy, that `columns_of` can take. */
inline c10l_tensor *as_columns(const c10l_plan *plan, c10l_tensor *tensor) {
    const bool is_like_rows = tensor != C10L_NONE && c10l_tensor_dtype(tensor) == plan->dtype;
    return c10l_plan_contiguous(tensor, is_like_rows ? plan->dtype : C10L_FLOAT32);
}

inline Columns columns_of(const c10l_tensor *tensor) {
    return {data_of(tensor), tensor == C10L_NONE ? C10L_FLOAT32 : c10l_tensor_dtype(tensor)};
}
