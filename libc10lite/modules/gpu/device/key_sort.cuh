/* Sorting lines of keys: a bitonic sort of tiles in shared memory, and then multiway merges.
 *
 * A Source has an unsigned type Key, and `key_at(line, position)`. A key ends in its position, as
 * 32 bits. So no two of a line are equal, which makes the sort stable. */
#pragma once

#include "device/tensors.cuh"

constexpr int64_t MAX_SORTED = INT32_MAX; /* keys in a line */
constexpr unsigned SORT_TILE = 2048;      /* a pair of keys for each thread of the largest block */
/* More lists in a merge save launches, but each costs every key a binary search. */
constexpr int MERGED_AT_ONCE = 8;

template <typename Key> __device__ unsigned position_of(Key key) {
    return static_cast<unsigned>(key);
}

/* A binary search. */
template <typename Key>
__device__ unsigned count_below(const Key *sorted, unsigned count, Key key) {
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

struct SortedLines {
    int64_t count;
    int64_t length;
    int64_t kept; /* only the first so many keys of each line are wanted */
};

/* A bitonic network. A block has a power of two of threads, and each has a pair of keys. Lines are
 * padded to whole tiles, of which a block may hold several. */
template <typename Source, typename Key = typename Source::Key>
static __global__ void __launch_bounds__(SORT_TILE / 2)
    sort_tiles(Key *sorted, const Source source, const SortedLines lines, unsigned tile) {
    __shared__ Key keys[SORT_TILE];
    const unsigned held = 2 * blockDim.x;
    const int64_t padded = ceil_div(lines.length, tile) * tile;
    for (int64_t first = int64_t{blockIdx.x} * held; first < lines.count * padded;
         first += int64_t{gridDim.x} * held) {
        int64_t places[2]; /* in `sorted`, or -1 for padding */
#pragma unroll
        for (unsigned half = 0; half < 2; half++) {
            const unsigned k = half * blockDim.x + threadIdx.x;
            const int64_t line = (first + k) / padded;
            const int64_t position = first + k - line * padded;
            const bool exists = line < lines.count && position < lines.length;
            keys[k] = exists ? source.key_at(line, position) : ~Key{0};
            places[half] = exists ? line * lines.length + position : -1;
        }
        __syncthreads();
        for (unsigned length = 2; length <= tile; length *= 2) {
            for (unsigned gap = length / 2; gap > 0; gap /= 2) {
                const unsigned low = 2 * threadIdx.x - (threadIdx.x & (gap - 1));
                const Key a = keys[low], b = keys[low + gap];
                if ((a > b) == (length == tile || (low & length) == 0)) {
                    keys[low] = b;
                    keys[low + gap] = a;
                }
                __syncthreads();
            }
        }
        /* A thread stores the keys that it overwrites next, so the loop needs no more barriers. */
#pragma unroll
        for (unsigned half = 0; half < 2; half++) {
            if (places[half] >= 0)
                sorted[places[half]] = keys[half * blockDim.x + threadIdx.x];
        }
    }
}

/* Merges groups of sorted lists: a key's place is the number of smaller ones in its group.
 * `length`, of a list, is a power of two. What lies past the kept keys of a list is never read. */
template <typename Key>
static __global__ void merge_lists(Key *merged, const Key *keys, const SortedLines lines,
                                   int64_t length) {
    const int64_t group_length = MERGED_AT_ONCE * length;
    const int64_t longest = length < lines.kept ? length : lines.kept;
    for (int64_t i = grid_thread(); i < lines.count * lines.length; i += grid_stride()) {
        const int64_t position = i % lines.length;
        if ((position & (length - 1)) >= longest)
            continue;
        const Key key = keys[i];
        const int64_t group = i - (position & (group_length - 1));
        const int64_t end = i - position + lines.length;
        int64_t place = group;
        for (int64_t list = group; list < group + group_length && list < end; list += length) {
            const int64_t size = end - list < longest ? end - list : longest;
            place += count_below(keys + list, static_cast<unsigned>(size), key);
        }
        merged[place] = key;
    }
}

/* Room for the keys, and for a second copy if there are merges. */
template <typename Key>
c10l_tensor *new_sort_scratch(const c10l_plan *plan, const SortedLines &lines) {
    return scratch_if<Key>(true, plan,
                           lines.count * lines.length * (lines.length > SORT_TILE ? 2 : 1));
}

/* For at least one key. The sorted lines will lie, one after another and at their full length,
 * somewhere in what new_sort_scratch gave. */
template <typename Source, typename Key = typename Source::Key>
c10l_status sort_keys(const c10l_plan *plan, const Source &source, const SortedLines &lines,
                      c10l_tensor *scratch, const Key **sorted) {
    constexpr unsigned MERGE_THREADS = 128; /* small blocks spread few keys over more of the GPU */
    const int64_t total = lines.count * lines.length;
    MODULE_ASSERT(total > 0 && lines.length <= MAX_SORTED);
    const unsigned tile = power_of_two_for(lines.length, SORT_TILE);
    const int64_t slots = lines.count * ceil_div(lines.length, tile) * tile;
    const unsigned least_held =
        power_of_two_for(slots < 2 * WARP_SIZE ? 2 * WARP_SIZE : slots, 2 * BLOCK_SIZE);
    const unsigned held = tile < least_held ? least_held : tile;
    Key *keys = data_of<Key>(scratch);
    Key *spare = keys + total;
    CUDA_TRY(launch(plan, sort_tiles<Source>, blocks_for(plan, slots, held), held / 2, keys, source,
                    lines, tile));
    for (int64_t length = tile; length < lines.length; length *= MERGED_AT_ONCE) {
        Key *merged = spare;
        CUDA_TRY(launch(plan, merge_lists<Key>, blocks_for(plan, total, MERGE_THREADS),
                        MERGE_THREADS, merged, keys, lines, length));
        spare = keys;
        keys = merged;
    }
    *sorted = keys;
    return C10L_OK;
}
