/* Sharing out rows for the norms and the losses. A long row is cut into parts, and each part goes
 * to a team: some lanes of a warp, or a whole block. A part is small enough to be read again from
 * the cache. The length and the dtype alone decide both, and so the order of every sum. */
#pragma once

#include "device/collective.cuh"

#include <initializer_list>

constexpr int WIDEST_TEAM = 512;

struct Part {
    int64_t row;
    int index;
    int64_t first; /* its first column */
    int length;

    /* False for a team beyond the last part, which gets none of row 0 but must still join in. */
    bool exists;
};

struct Teams {
    int64_t rows;
    int64_t length;
    int parts; /* of a row */
    int part_length;
    int width; /* of a team, a power of two */

    __host__ __device__ int block_size() const {
        return width > WARP ? width : 4 * WARP;
    }

    unsigned blocks(const c10l_plan *plan) const {
        return blocks_for(plan, rows * parts, block_size() / width);
    }

    __device__ int member() const {
        return static_cast<int>(threadIdx.x) & (width - 1);
    }

    __device__ int length_of_part(int index) const {
        const int64_t left = length - int64_t{index} * part_length;
        return left < part_length ? static_cast<int>(left) : part_length;
    }

    /* Neighbouring teams get the same part of neighbouring rows. */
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

    /* All threads of the block must call it. `join` must commute. */
    template <typename T, typename Join> __device__ T joined(T value, Join join) const {
        if (width > WARP)
            return join_block(value, join);
#pragma unroll 1
        for (int distance = 1; distance < width; distance *= 2)
            value = join(value, exchange(value, distance));
        return value;
    }
};

/* The least power of two that is at least `count`, but no more than `most`. */
inline int power_of_two_for(int64_t count, int most) {
    int power = 1;
    while (power < count && power < most)
        power *= 2;
    return power;
}

/* Parts of about `wanted` elements, which start at whole strips. */
inline Teams cut_rows(int64_t rows, int64_t length, int64_t wanted, int width) {
    constexpr int64_t MOST_PARTS = 1024;
    constexpr int64_t LONGEST_STRIP = 8;
    if (length <= wanted)
        return {rows, length, 1, static_cast<int>(length), width};
    const int64_t parts = ceil_div(length, wanted);
    const int64_t even = ceil_div(length, parts < MOST_PARTS ? parts : MOST_PARTS);
    const int64_t part_length = ceil_div(even, LONGEST_STRIP) * LONGEST_STRIP;
    return {rows, length, static_cast<int>(ceil_div(length, part_length)),
            static_cast<int>(part_length), width};
}

/* For rows of adjacent elements. */
inline Teams teams_for(int64_t rows, int64_t length, c10l_dtype dtype) {
    constexpr int64_t STRIPS_OF_A_WHOLE_ROW = 4096;
    constexpr int64_t STRIPS_OF_A_PART = 2048;
    constexpr int64_t STRIPS_OF_A_THREAD = 4;
    const int64_t strip = 16 / static_cast<int64_t>(c10l_dtype_size(dtype));
    const int64_t strips = ceil_div(length, strip);
    if (strips > STRIPS_OF_A_WHOLE_ROW)
        return cut_rows(rows, length, STRIPS_OF_A_PART * strip, 256);
    /* Eight threads read a whole cache line at once. */
    const int width = strips <= 8 * STRIPS_OF_A_THREAD
                          ? power_of_two_for(strips, 8)
                          : power_of_two_for(ceil_div(strips, STRIPS_OF_A_THREAD), WIDEST_TEAM);
    return cut_rows(rows, length, length, width);
}

/* Several sums that are joined at once. */
template <int count> struct Sums {
    float of[count];

    __device__ Sums operator+(Sums other) const {
#pragma unroll
        for (int i = 0; i < count; i++)
            other.of[i] += of[i];
        return other;
    }
};

/* Room for `count` values that consist of floats, or C10L_NONE if it is not needed. */
template <typename T>
c10l_tensor *scratch_if(bool is_needed, const c10l_plan *plan, int64_t count) {
    const int64_t sizes[] = {count, sizeof(T) / sizeof(float)};
    return is_needed ? c10l_plan_scratch(plan, sizes, 2, C10L_FLOAT32) : C10L_NONE;
}

inline c10l_status status_of(std::initializer_list<const c10l_tensor *> tensors) {
    for (const c10l_tensor *tensor : tensors) {
        if (!tensor)
            return c10l_last_error();
    }
    return C10L_OK;
}
