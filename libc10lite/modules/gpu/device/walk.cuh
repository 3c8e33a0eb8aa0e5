/* Walking a c10l_iter on the device. The host cuts it into pieces that have few dimensions and
 * 32-bit offsets, so a kernel needs neither large arguments nor 64-bit arithmetic. */
#pragma once

#include "device/launch.cuh"

#include <stdlib.h>

constexpr int WALK_DIMS = 8;
constexpr int WALK_THREADS = 256;

/* Divides numbers below 2^31 by a multiplication. */
struct Divider {
    uint32_t divisor;
    uint32_t multiplier;
    uint32_t shift;

    static Divider by(uint32_t divisor) {
        const uint32_t shift = divisor > 1 ? 32 - __builtin_clz(divisor - 1) : 0;
        const uint64_t excess = (uint64_t{1} << shift) - divisor;
        return {divisor, static_cast<uint32_t>((excess << 32) / divisor + 1), shift};
    }

    __device__ uint32_t divide(uint32_t number) const {
        return (__umulhi(number, multiplier) + number) >> shift;
    }
};

/* Where each operand's part of a task lies. A task is `lanes` neighbours in dimension 0. */
template <int OPERANDS> struct Walk {
    uint32_t tasks = 1;
    int32_t ndim;
    Divider sizes[WALK_DIMS] = {};
    int32_t strides[WALK_DIMS][OPERANDS] = {};

    Walk(const c10l_iter &piece, int lanes) : ndim(piece.ndim) {
        for (int d = 0; d < ndim; d++) {
            const int step = d == 0 ? lanes : 1;
            sizes[d] = Divider::by(static_cast<uint32_t>(piece.sizes[d] / step));
            tasks *= sizes[d].divisor;
            for (int k = 0; k < OPERANDS && k < piece.operand_count; k++)
                strides[d][k] = static_cast<int32_t>(piece.strides[d][k] * step);
        }
    }

    __device__ void locate(uint32_t task, int32_t (&offsets)[OPERANDS]) const {
        for (int32_t &offset : offsets)
            offset = 0;
#pragma unroll
        for (int d = 0; d < WALK_DIMS; d++) {
            const bool is_last = d + 1 == ndim;
            const uint32_t outer = is_last ? 0 : sizes[d].divide(task);
            const int32_t index = static_cast<int32_t>(task - outer * sizes[d].divisor);
            for (int k = 0; k < OPERANDS; k++)
                offsets[k] += index * strides[d][k];
            if (is_last)
                break;
            task = outer;
        }
    }
};

/* Elements `begin` to `end` of a dimension, which is dropped if that leaves it only one. */
inline c10l_iter slice_of(const c10l_iter &iter, int dim, int64_t begin, int64_t end) {
    c10l_iter slice = iter;
    slice.sizes[dim] = end - begin;
    slice.numel = iter.numel / iter.sizes[dim] * (end - begin);
    for (int k = 0; k < iter.operand_count; k++)
        slice.data[k] += begin * iter.strides[dim][k];
    if (end - begin > 1 || iter.ndim == 1)
        return slice;
    slice.ndim--;
    for (int d = dim; d < slice.ndim; d++) {
        slice.sizes[d] = iter.sizes[d + 1];
        for (int k = 0; k < iter.operand_count; k++)
            slice.strides[d][k] = iter.strides[d + 1][k];
    }
    return slice;
}

/* The dimension at which to cut an iterator that is too much for a Walk, or else -1. */
inline int dim_to_cut(const c10l_iter &iter) {
    int shortest = 0;
    int farthest = 0;
    int64_t most_reach = 0;
    int64_t total_reach = 0;
    for (int d = 0; d < iter.ndim; d++) {
        int64_t stride = 1;
        for (int k = 0; k < iter.operand_count; k++)
            stride = llabs(iter.strides[d][k]) > stride ? llabs(iter.strides[d][k]) : stride;
        const int64_t reach = (iter.sizes[d] - 1) * stride;
        total_reach += reach;
        farthest = reach > most_reach ? d : farthest;
        most_reach = reach > most_reach ? reach : most_reach;
        shortest = iter.sizes[d] <= iter.sizes[shortest] ? d : shortest;
    }
    if (iter.ndim > WALK_DIMS)
        return shortest;
    return total_reach > INT32_MAX || iter.numel > INT32_MAX ? farthest : -1;
}

/* Calls `body(piece)` for pieces that together make up the iterator, and each fit a Walk. */
template <typename Body> c10l_status for_each_piece(const c10l_iter &iter, const Body &body) {
    const int dim = dim_to_cut(iter);
    if (dim < 0)
        return body(iter);
    const int64_t size = iter.sizes[dim];
    const int64_t middle = size < 32 ? size / 2 : size / 32 * 16; /* keeps packets aligned */
    if (middle > 0)
        CUDA_TRY(for_each_piece(slice_of(iter, dim, 0, middle), body));
    return for_each_piece(slice_of(iter, dim, middle, size), body);
}

/* Whether one aligned access reaches `lanes` neighbours in each operand. An input may instead
 * repeat one element along dimension 0. */
inline bool has_packets(const c10l_iter &iter, int lanes) {
    for (int k = 0; k < iter.operand_count; k++) {
        const int64_t size = c10l_dtype_size(iter.dtypes[k]);
        if (k > 0 && iter.strides[0][k] == 0)
            continue;
        uintptr_t starts = reinterpret_cast<uintptr_t>(iter.data[k]);
        for (int d = 1; d < iter.ndim; d++)
            starts |= static_cast<uintptr_t>(iter.strides[d][k]);
        if (iter.strides[0][k] != size || (starts & static_cast<uintptr_t>(size * lanes - 1)))
            return false;
    }
    return iter.sizes[0] >= lanes;
}

/* Calls `body(piece, lanes)` for the pieces that have packets, and `body(piece, 1)` for the rest.
 */
template <typename Body>
c10l_status in_packets(const c10l_iter &piece, int lanes, const Body &body) {
    constexpr int64_t WORTH_A_SECOND_LAUNCH = 16384;
    const int64_t whole = piece.sizes[0] - piece.sizes[0] % lanes;
    const bool has_tail = whole < piece.sizes[0];
    if (lanes == 1 || !has_packets(piece, lanes) ||
        (has_tail && piece.numel < WORTH_A_SECOND_LAUNCH))
        return body(piece, 1);
    if (!has_tail)
        return body(piece, lanes);
    CUDA_TRY(body(slice_of(piece, 0, 0, whole), lanes));
    return body(slice_of(piece, 0, whole, piece.sizes[0]), 1);
}
