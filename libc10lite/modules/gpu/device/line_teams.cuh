/* A block divided into teams, each of which works on one line of a tensor. How the work is divided
 * depends on shapes and strides alone, so the bits of a result do not depend on the GPU. */
#pragma once

#include "device/collective.cuh"

#include <algorithm>

namespace {

constexpr int BLOCK = 256;

struct Teams {
    int size;    /* a power of two */
    int spacing; /* between the threads of a team: 1, or the number of teams */
    int splits;  /* blocks that share a line, which make up the grid's y */

    __host__ __device__ int per_block() const {
        return BLOCK / size;
    }
    __device__ int team() const {
        return spacing == 1 ? threadIdx.x / size : threadIdx.x % spacing;
    }
    __device__ int member() const {
        return threadIdx.x / spacing % size;
    }

    /* The whole block takes part, and each thread gets its team's result. `join` commutes. */
    template <typename T, typename Join> __device__ T joined(T value, Join join) const {
        __shared__ T of_thread[BLOCK];
        const int span = size * spacing;
        int distance = spacing;
#pragma unroll 1
        for (; distance < span && distance < WARP; distance *= 2)
            value = join(value, exchange(value, distance));
        if (distance == span)
            return value;
        __syncthreads(); /* an earlier call may still be reading */
        of_thread[threadIdx.x] = value;
        __syncthreads();
        const int first = threadIdx.x & ~(span - distance);
        value = of_thread[first];
#pragma unroll 1
        for (int other = distance; other < span; other += distance)
            value = join(value, of_thread[first + other]);
        return value;
    }
};

/* For `lines` whose work is `steps` for one thread. Adjacent threads go where memory is adjacent:
 * along a line, or across lines. Teams grow, and then lines are split, until a large GPU is full.
 */
inline Teams form_teams(int64_t lines, int64_t steps, bool is_along) {
    constexpr int64_t ENOUGH_THREADS = 1 << 18;
    constexpr int64_t LEAST_STEPS_OF_SPLIT = 4;
    const int64_t wanted = ceil_div(ENOUGH_THREADS, lines);
    int size = 1;
    while (size < steps && size < BLOCK) {
        const bool leaves_lines_adjacent = BLOCK / (2 * size) >= std::min<int64_t>(lines, WARP);
        if (is_along ? size >= WARP && size >= wanted : size >= wanted || !leaves_lines_adjacent)
            break;
        size *= 2;
    }
    const int64_t splits = std::min(ceil_div(wanted, size), steps / size / LEAST_STEPS_OF_SPLIT);
    return {size, is_along ? 1 : BLOCK / size, static_cast<int>(std::max<int64_t>(splits, 1))};
}

inline dim3 grid_for(const c10l_plan *plan, int64_t lines, Teams teams) {
    return dim3(blocks_for(plan, lines, teams.per_block()), teams.splits);
}

/* Room for a state from each split of each line, or C10L_NONE if lines are not split. */
template <typename State>
c10l_tensor *scratch_for_splits(const c10l_plan *plan, int64_t lines, Teams teams) {
    const int64_t sizes[] = {lines, teams.splits, sizeof(State)};
    return teams.splits > 1 ? c10l_plan_scratch(plan, sizes, 3, C10L_UINT8) : C10L_NONE;
}

} // namespace
