/* Vectorized access. A packet is the elements of one aligned 16-byte load or store, the widest that
 * a thread has. */
#pragma once

#include "device/numbers.cuh"
#include "device/tensors.cuh"

#include <string.h>

template <typename T> struct alignas(16) Packet {
    static constexpr int SIZE = 16 / sizeof(T);
    T items[SIZE];
};

__host__ __device__ inline bool is_packet_aligned(const void *address) {
    return reinterpret_cast<uintptr_t>(address) % 16 == 0;
}

/* A packet of T, widened to float. */
template <typename T> struct FloatPacket {
    static constexpr int SIZE = Packet<T>::SIZE;
    float items[SIZE];

    __device__ void operator+=(const FloatPacket &other) {
#pragma unroll
        for (int i = 0; i < SIZE; i++)
            items[i] += other.items[i];
    }

    __device__ void operator*=(const FloatPacket &other) {
#pragma unroll
        for (int i = 0; i < SIZE; i++)
            items[i] *= other.items[i];
    }
};

/* Loading and storing go through a uint4, since nvcc may copy a Packet of halves item by item. */
template <typename T> __device__ FloatPacket<T> load_aligned(const T *from) {
    const uint4 bits = *reinterpret_cast<const uint4 *>(from);
    Packet<T> stored;
    memcpy(static_cast<void *>(&stored), &bits, sizeof bits);
    FloatPacket<T> packet;
#pragma unroll
    for (int i = 0; i < FloatPacket<T>::SIZE; i++)
        packet.items[i] = widen(stored.items[i]);
    return packet;
}

template <typename T> __device__ void store_aligned(T *to, const FloatPacket<T> &packet) {
    Packet<T> stored;
#pragma unroll
    for (int i = 0; i < FloatPacket<T>::SIZE; i++)
        stored.items[i] = narrow<T>(packet.items[i]);
    uint4 bits;
    memcpy(&bits, &stored, sizeof bits);
    *reinterpret_cast<uint4 *>(to) = bits;
}

/* Evenly spaced elements. A load or store may reach over either end, and need not be aligned. */
template <typename T> struct Span {
    T *data;
    int length;
    int64_t step = 1;

    __device__ bool has(int at) const {
        return static_cast<unsigned>(at) < static_cast<unsigned>(length);
    }

    __device__ bool has_packet(int at) const {
        return step == 1 && at >= 0 && at + FloatPacket<T>::SIZE <= length &&
               is_packet_aligned(data + at);
    }

    /* Where to start, at or before 0, for the packets to be aligned. */
    __device__ int aligned_start() const {
        return step == 1 ? -static_cast<int>(reinterpret_cast<uintptr_t>(data) % 16 / sizeof(T))
                         : 0;
    }

    __device__ FloatPacket<T> load(int at, float padding = 0) const {
        return has_packet(at) ? load_aligned(data + at) : load_items(*this, at, padding);
    }

    __device__ void store(int at, const FloatPacket<T> &packet) const {
        if (has_packet(at))
            store_aligned(data + at, packet);
        else
            store_items(*this, at, packet);
    }

    /* Prefetches the packets from `at` on, `stride` apart. A loop over them would otherwise wait
     * for memory once for each. */
    __device__ void prefetch(int at, int stride) const {
#pragma unroll 1
        for (; step == 1 && at < length; at += stride)
            prefetch_to_l2(data + at);
    }

  private:
    /* The slow paths are not inlined, which keeps the kernels small. */
    __attribute__((noinline)) static __device__ FloatPacket<T> load_items(Span span, int at,
                                                                          float padding) {
        FloatPacket<T> packet;
#pragma unroll
        for (int i = 0; i < FloatPacket<T>::SIZE; i++)
            packet.items[i] = span.has(at + i) ? widen(span.data[(at + i) * span.step]) : padding;
        return packet;
    }

    __attribute__((noinline)) static __device__ void store_items(Span span, int at,
                                                                 FloatPacket<T> packet) {
#pragma unroll
        for (int i = 0; i < FloatPacket<T>::SIZE; i++) {
            if (span.has(at + i))
                span.data[(at + i) * span.step] = narrow<T>(packet.items[i]);
        }
    }
};

/* A value for each column, such as a weight, in the rows' dtype or in float32. */
struct Columns {
    void *data; /* NULL if absent */
    c10l_dtype dtype;

    /* Like a load from the span of `length` that starts at the column `first`. */
    template <typename T> __device__ FloatPacket<T> load(int64_t first, int length, int at) const {
        if (sizeof(T) == sizeof(float) || dtype != C10L_FLOAT32)
            return Span<T>{static_cast<T *>(data) + first, length}.load(at);
        const Span<float> span = {static_cast<float *>(data) + first, length};
        FloatPacket<T> packet;
#pragma unroll
        for (int i = 0; i < FloatPacket<T>::SIZE; i += FloatPacket<float>::SIZE) {
            const FloatPacket<float> half = span.load(at + i);
            memcpy(packet.items + i, half.items, sizeof half.items);
        }
        return packet;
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
