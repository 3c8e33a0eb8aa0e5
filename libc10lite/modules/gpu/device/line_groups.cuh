/* Thread groups for reductions along any dimension. A line is the elements that are reduced to one
 * value.
 *
 * A block is divided into groups, each of which takes one line, and a long line is split among
 * several blocks. Unlike in row_groups.cuh, the division depends on the number of lines, and groups
 * are interleaved where lines are adjacent in memory. It depends on shapes and strides alone, so
 * the bits of a result do not depend on the GPU. */
#pragma once

#include "device/all_reduce.cuh"

#include <algorithm>

struct LineGroups {
    int size;    /* a power of two */
    int spacing; /* between the threads of a group: 1, or the number of groups */
    int splits;  /* blocks that share a line, which make up the grid's y */

    __host__ __device__ int per_block() const {
        return BLOCK_SIZE / size;
    }
    __device__ int group() const {
        return spacing == 1 ? threadIdx.x / size : threadIdx.x % spacing;
    }
    __device__ int rank() const {
        return threadIdx.x / spacing % size;
    }

    /* Shuffles within a warp, then goes through shared memory. The whole block takes part, and each
     * thread gets its group's result. `combine` must commute. */
    template <typename T, typename Combine>
    __device__ T all_reduce(T value, Combine combine) const {
        __shared__ T of_thread[BLOCK_SIZE];
        const int span = size * spacing;
        int distance = spacing;
#pragma unroll 1
        for (; distance < span && distance < WARP_SIZE; distance *= 2)
            value = combine(value, shuffle_xor(value, distance));
        if (distance == span)
            return value;
        __syncthreads(); /* an earlier call may still be reading */
        of_thread[threadIdx.x] = value;
        __syncthreads();
        const int first = threadIdx.x & ~(span - distance);
        value = of_thread[first];
#pragma unroll 1
        for (int other = distance; other < span; other += distance)
            value = combine(value, of_thread[first + other]);
        return value;
    }
};

/* For `lines` that would each take one thread `steps`. Adjacent threads go where memory is
 * adjacent, so that loads coalesce: along a line, or across lines. Groups grow, and then lines are
 * split, until a large GPU is full.
 */
inline LineGroups line_groups_for(int64_t lines, int64_t steps, bool is_along) {
    constexpr int64_t ENOUGH_THREADS =
        1 << 18; /* about what 128 multiprocessors hold, at 2048 each */
    /* A split costs a second launch, so each of its threads must have some work. */
    constexpr int64_t MIN_STEPS_PER_SPLIT = 4;
    MODULE_ASSERT(lines > 0);
    const int64_t wanted = ceil_div(ENOUGH_THREADS, lines);
    int size = 1;
    while (size < steps && size < BLOCK_SIZE) {
        const bool leaves_lines_adjacent =
            BLOCK_SIZE / (2 * size) >= std::min<int64_t>(lines, WARP_SIZE);
        if (is_along ? size >= WARP_SIZE && size >= wanted
                     : size >= wanted || !leaves_lines_adjacent)
            break;
        size *= 2;
    }
    const int64_t splits = std::min(ceil_div(wanted, size), steps / size / MIN_STEPS_PER_SPLIT);
    return {size, is_along ? 1 : BLOCK_SIZE / size, static_cast<int>(std::max<int64_t>(splits, 1))};
}

inline dim3 grid_for(const c10l_plan *plan, int64_t lines, LineGroups groups) {
    return dim3(blocks_for(plan, lines, groups.per_block()), groups.splits);
}
