/* A stable sort of indices: a bitonic sort of tiles in shared memory, and then multiway merges. */
#pragma once

#include "device/index_check.cuh"
#include "device/numbers.cuh"
#include "device/tensors.cuh"

namespace {

/* The row that an index names in the high half, and the index's position in the low one. No two
 * keys are equal, which makes the sort stable. */
using Key = uint64_t;

constexpr int64_t MAX_ROWS = INT32_MAX;
constexpr int64_t MAX_INDICES = INT32_MAX;
constexpr unsigned NO_ROW = UINT32_MAX; /* for padding and bad indices, which come last */
constexpr Key PAST_THE_END = UINT64_MAX;
constexpr unsigned SORT_TILE = 2048; /* a pair of keys for each thread of the largest block */
/* More lists in a merge save launches, but each costs every key a binary search. */
constexpr int MERGED_AT_ONCE = 8;

__device__ inline unsigned row_of(Key key) {
    return static_cast<unsigned>(key >> 32);
}

__device__ inline unsigned position_of(Key key) {
    return static_cast<unsigned>(key);
}

/* A binary search. */
__device__ inline unsigned count_below(const Key *sorted, unsigned count, Key key) {
    unsigned low = 0;
    for (unsigned high = count; low < high;) {
        const unsigned middle = (low + high) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct Indices {
    const void *data;
    c10l_dtype dtype;
    int64_t count;
    int64_t rows;
    int64_t padding; /* a row to leave out, or -1 */
    IndexCheck check;

    __device__ Key key_at(int64_t position) const {
        if (position >= count)
            return PAST_THE_END;
        const int64_t row = load_index(data, dtype, position);
        const bool counts = check.accepts(row, rows) && row != padding;
        return (counts ? static_cast<Key>(row) : NO_ROW) << 32 | static_cast<Key>(position);
    }
};

/* A bitonic network. A block has a power of two of threads, and each has a pair of keys. */
__global__ void __launch_bounds__(SORT_TILE / 2) sort_tiles(Key *sorted, const Indices indices) {
    __shared__ Key keys[SORT_TILE];
    const unsigned tile = 2 * blockDim.x;
    for (int64_t first = int64_t{blockIdx.x} * tile; first < indices.count;
         first += int64_t{gridDim.x} * tile) {
        for (unsigned k = threadIdx.x; k < tile; k += blockDim.x)
            keys[k] = indices.key_at(first + k);
        __syncthreads();
        for (unsigned length = 2; length <= tile; length *= 2) {
            for (unsigned gap = length / 2; gap > 0; gap /= 2) {
                const unsigned low = 2 * threadIdx.x - (threadIdx.x & (gap - 1));
                const Key a = keys[low], b = keys[low + gap];
                if ((a > b) == ((low & length) == 0)) {
                    keys[low] = b;
                    keys[low + gap] = a;
                }
                __syncthreads();
            }
        }
        /* A thread stores the keys that it overwrites next, so the loop needs no further barrier.
         */
        for (unsigned k = threadIdx.x; k < tile && first + k < indices.count; k += blockDim.x)
            sorted[first + k] = keys[k];
    }
}

/* Merges groups of sorted lists: a key's place is the number of smaller ones in its group.
 * `length` is a power of two. */
__global__ void merge_lists(Key *merged, const Key *keys, int64_t count, int64_t length) {
    const int64_t group_length = MERGED_AT_ONCE * length;
    for (int64_t i = grid_thread(); i < count; i += grid_stride()) {
        const Key key = keys[i];
        const int64_t group = i & -group_length;
        int64_t place = group;
        for (int64_t list = group; list < group + group_length && list < count; list += length) {
            const int64_t size = count - list < length ? count - list : length;
            place += count_below(keys + list, static_cast<unsigned>(size), key);
        }
        merged[place] = key;
    }
}

/* Room for the keys, and for a second copy if there are merges. */
inline c10l_tensor *new_sort_scratch(const c10l_plan *plan, int64_t count) {
    const int64_t size = count > SORT_TILE ? 2 * count : count;
    return c10l_plan_scratch(plan, &size, 1, C10L_INT64);
}

/* For at least one index. The sorted keys will lie somewhere in what new_sort_scratch gave. */
c10l_status sort_indices(const c10l_plan *plan, const Indices &indices, c10l_tensor *scratch,
                         const Key **sorted) {
    constexpr unsigned MERGE_THREADS = 128; /* small blocks spread few keys over more of the GPU */
    const int64_t count = indices.count;
    MODULE_ASSERT(count > 0 && count <= MAX_INDICES);
    const unsigned tile =
        power_of_two_for(count < 2 * WARP_SIZE ? 2 * WARP_SIZE : count, SORT_TILE);
    Key *keys = data_of<Key>(scratch);
    Key *spare = keys + count;
    CUDA_TRY(launch(plan, sort_tiles, blocks_for(plan, count, tile), tile / 2, keys, indices));
    for (int64_t length = tile; length < count; length *= MERGED_AT_ONCE) {
        Key *merged = spare;
        CUDA_TRY(launch(plan, merge_lists, blocks_for(plan, count, MERGE_THREADS), MERGE_THREADS,
                        merged, keys, count, length));
        spare = keys;
        keys = merged;
    }
    *sorted = keys;
    return C10L_OK;
}

} // namespace
