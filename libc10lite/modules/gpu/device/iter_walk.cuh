/* Walking a c10l_iter on the device. The host cuts it into pieces that have few dimensions and
 * 32-bit offsets, so a kernel needs neither large arguments nor 64-bit arithmetic. */
#pragma once

#include "device/divider.cuh"

#include <stdlib.h>

/* Each costs kernel arguments and an unrolled step. Merged iterators seldom have more. */
constexpr int MAX_WALK_DIMS = 8;

/* Turns the number of a task into a byte offset for each operand. A task is `packet_size`
 * neighbours in dimension 0. */
template <int OPERANDS> struct IterWalk {
    uint32_t tasks = 1;
    int32_t ndim;
    struct {
        uint32_t size;
        Divider divider;
    } dims[MAX_WALK_DIMS] = {};
    int32_t strides[MAX_WALK_DIMS][OPERANDS] = {};

    IterWalk(const c10l_iter &piece, int packet_size) : ndim(piece.ndim) {
        MODULE_ASSERT(ndim >= 1 && ndim <= MAX_WALK_DIMS && piece.sizes[0] % packet_size == 0);
        for (int d = 0; d < ndim; d++) {
            const int step = d == 0 ? packet_size : 1;
            const auto size = static_cast<uint32_t>(piece.sizes[d] / step);
            dims[d] = {size, Divider::by(size)};
            tasks *= size;
            for (int k = 0; k < OPERANDS && k < piece.operand_count; k++)
                strides[d][k] = static_cast<int32_t>(piece.strides[d][k] * step);
        }
    }

    __device__ void locate(uint32_t task, int32_t (&offsets)[OPERANDS]) const {
        for (int32_t &offset : offsets)
            offset = 0;
#pragma unroll
        for (int d = 0; d < MAX_WALK_DIMS; d++) {
            const bool is_last = d + 1 == ndim;
            const uint32_t outer = is_last ? 0 : dims[d].divider.divide(task);
            const int32_t index = static_cast<int32_t>(task - outer * dims[d].size);
            for (int k = 0; k < OPERANDS; k++)
                offsets[k] += index * strides[d][k];
            if (is_last)
                break;
            task = outer;
        }
    }

    /* A grid-stride loop that calls `body(offsets)` for each task, in blocks of BLOCK_SIZE. */
    template <typename Body> __device__ __forceinline__ void for_each_task(Body body) const {
        const uint32_t stride = gridDim.x * BLOCK_SIZE;
        for (uint32_t task = blockIdx.x * BLOCK_SIZE + threadIdx.x; task < tasks; task += stride) {
            int32_t offsets[OPERANDS];
            locate(task, offsets);
            body(offsets);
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

/* The dimension at which to cut an iterator that does not fit an IterWalk, or else -1. */
inline int dim_to_cut(const c10l_iter &iter) {
    int shortest = 0;
    int widest = 0;
    int64_t widest_span = 0;
    int64_t total_span = 0;
    for (int d = 0; d < iter.ndim; d++) {
        int64_t stride = 1;
        for (int k = 0; k < iter.operand_count; k++)
            stride = llabs(iter.strides[d][k]) > stride ? llabs(iter.strides[d][k]) : stride;
        const int64_t span = (iter.sizes[d] - 1) * stride;
        total_span += span;
        widest = span > widest_span ? d : widest;
        widest_span = span > widest_span ? span : widest_span;
        shortest = iter.sizes[d] <= iter.sizes[shortest] ? d : shortest;
    }
    if (iter.ndim > MAX_WALK_DIMS)
        return shortest;
    return total_span > INT32_MAX || iter.numel > INT32_MAX ? widest : -1;
}

/* Calls `body(piece)` for pieces that together make up the iterator, and each fit an IterWalk. */
template <typename Body> c10l_status for_each_piece(const c10l_iter &iter, const Body &body) {
    const int dim = dim_to_cut(iter);
    if (dim < 0)
        return body(iter);
    const int64_t size = iter.sizes[dim];
    /* A cut at a multiple of 16 elements keeps packets aligned. */
    const int64_t middle = size < 32 ? size / 2 : size / 32 * 16;
    if (middle > 0)
        CUDA_TRY(for_each_piece(slice_of(iter, dim, 0, middle), body));
    return for_each_piece(slice_of(iter, dim, middle, size), body);
}

/* Whether one aligned access reaches `packet_size` neighbours in each operand. An input may instead
 * repeat one element along dimension 0. */
inline bool has_packets(const c10l_iter &iter, int packet_size) {
    for (int k = 0; k < iter.operand_count; k++) {
        const int64_t size = c10l_dtype_size(iter.dtypes[k]);
        if (k > 0 && iter.strides[0][k] == 0)
            continue;
        uintptr_t starts = reinterpret_cast<uintptr_t>(iter.data[k]);
        for (int d = 1; d < iter.ndim; d++)
            starts |= static_cast<uintptr_t>(iter.strides[d][k]);
        if (iter.strides[0][k] != size || (starts & static_cast<uintptr_t>(size * packet_size - 1)))
            return false;
    }
    return iter.sizes[0] >= packet_size;
}

/* Calls `body(piece, packet_size)` for the pieces that have packets, and `body(piece, 1)` for the
 * rest.
 */
template <typename Body>
c10l_status in_packets(const c10l_iter &piece, int packet_size, const Body &body) {
    /* A tail costs a second launch, which wide accesses repay only in a large piece. */
    constexpr int64_t WORTH_A_SECOND_LAUNCH = 16384;
    const int64_t whole = piece.sizes[0] - piece.sizes[0] % packet_size;
    const bool has_tail = whole < piece.sizes[0];
    if (packet_size == 1 || !has_packets(piece, packet_size) ||
        (has_tail && piece.numel < WORTH_A_SECOND_LAUNCH))
        return body(piece, 1);
    if (!has_tail)
        return body(piece, packet_size);
    CUDA_TRY(body(slice_of(piece, 0, 0, whole), packet_size));
    return body(slice_of(piece, 0, whole, piece.sizes[0]), 1);
}
