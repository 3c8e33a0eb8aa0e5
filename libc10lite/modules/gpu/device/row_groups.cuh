/* Thread groups for kernels that read a row several times: the norms and the losses.
 *
 * A long row is cut into parts, each small enough to be read again from the cache. A part goes to a
 * group, which is some lanes of a warp or a whole block. Unlike in line_groups.cuh, the row's
 * length and the dtype alone decide both, so a row has the same bits in a batch of any size. */
#pragma once

#include "device/all_reduce.cuh"

/* As a launch bound, it leaves a thread 128 of a multiprocessor's 64K registers. */
constexpr int MAX_GROUP_SIZE = 512;

struct Part {
    int64_t row;
    int index;
    int64_t first; /* its first column */
    int length;

    /* False for a group beyond the last part, which gets no columns of row 0 but must still take
     * part in each all-reduce. */
    bool exists;
};

struct RowGroups {
    int64_t rows;
    int64_t length;
    int parts; /* of a row */
    int part_length;
    int width; /* the threads of a group, a power of two */

    /* Groups within a warp need no barrier, and share a block of four warps. */
    __host__ __device__ int block_size() const {
        return width > WARP_SIZE ? width : 4 * WARP_SIZE;
    }

    unsigned blocks(const c10l_plan *plan) const {
        return blocks_for(plan, rows * parts, block_size() / width);
    }

    __device__ int rank() const {
        return static_cast<int>(threadIdx.x) & (width - 1);
    }

    __device__ int length_of_part(int index) const {
        const int64_t left = length - int64_t{index} * part_length;
        return left < part_length ? static_cast<int>(left) : part_length;
    }

    /* A grid-stride loop that calls `body(part)`. Neighbouring groups get the same part of
     * neighbouring rows. */
    template <typename Body> __device__ void for_each_part(Body body) const {
        const int log_width = __ffs(width) - 1;
        const int64_t per_block = blockDim.x >> log_width;
        const int64_t tasks = rows * parts;
        for (int64_t base = blockIdx.x * per_block; base < tasks; base += gridDim.x * per_block) {
            const int64_t task = base + (threadIdx.x >> log_width);
            Part part = {};
            if (task < tasks) {
                const int index = parts == 1 ? 0 : static_cast<int>(task / rows);
                part = {task - index * rows, index, int64_t{index} * part_length,
                        length_of_part(index), true};
            }
            body(part);
        }
    }

    /* All threads of the block must call it. `combine` must commute. */
    template <typename T, typename Combine>
    __device__ T all_reduce(T value, Combine combine) const {
        if (width > WARP_SIZE)
            return block_all_reduce(value, combine);
#pragma unroll 1
        for (int distance = 1; distance < width; distance *= 2)
            value = combine(value, shuffle_xor(value, distance));
        return value;
    }
};

/* Parts of about `wanted` elements, which start at whole packets. */
inline RowGroups cut_rows(int64_t rows, int64_t length, int64_t wanted, int width) {
    constexpr int64_t MAX_PARTS = 1024;    /* bounds the work of combining their results */
    constexpr int64_t MAX_PACKET_SIZE = 8; /* of a 16-bit dtype */
    MODULE_ASSERT(width > 0 && width <= MAX_GROUP_SIZE && (width & (width - 1)) == 0);
    if (length <= wanted)
        return {rows, length, 1, static_cast<int>(length), width};
    const int64_t parts = ceil_div(length, wanted);
    const int64_t even = ceil_div(length, parts < MAX_PARTS ? parts : MAX_PARTS);
    const int64_t part_length = ceil_div(even, MAX_PACKET_SIZE) * MAX_PACKET_SIZE;
    return {rows, length, static_cast<int>(ceil_div(length, part_length)),
            static_cast<int>(part_length), width};
}

/* For rows of adjacent elements. */
inline RowGroups row_groups_for(int64_t rows, int64_t length, c10l_dtype dtype) {
    /* A row of up to 64 KiB stays whole, which saves a launch. Longer ones get parts of 32 KiB. */
    constexpr int64_t MAX_PACKETS_PER_ROW = 4096;
    constexpr int64_t PACKETS_PER_PART = 2048;
    /* Fewer would give more parallelism, and more would spend less on all-reduces. */
    constexpr int64_t PACKETS_PER_THREAD = 4;
    const int64_t packet_size = 16 / static_cast<int64_t>(c10l_dtype_size(dtype));
    const int64_t packets = ceil_div(length, packet_size);
    if (packets > MAX_PACKETS_PER_ROW)
        return cut_rows(rows, length, PACKETS_PER_PART * packet_size, BLOCK_SIZE);
    /* Eight threads read a whole cache line at once. */
    const int width = packets <= 8 * PACKETS_PER_THREAD
                          ? power_of_two_for(packets, 8)
                          : power_of_two_for(ceil_div(packets, PACKETS_PER_THREAD), MAX_GROUP_SIZE);
    return cut_rows(rows, length, length, width);
}
