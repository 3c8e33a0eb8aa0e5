/* The loops of c10i_copy_block: one for each element size, and vector ones for the transposes and
 * the strides of 2 that are common with 4-byte elements. */
#include "cpu/driver/block.h"

#include "tensor/dtype.h"

#include <c10lite/vec.h>

/* Copies every second 4-byte element, as in the real parts of complex64. It reads nothing beyond
 * the last. */
static void copy_even_words(char *to, const char *from, int64_t count) {
    const int64_t size = sizeof(float);
    int64_t i = 0;
    for (; i + REG_LANES < count; i += REG_LANES) {
        const float *pairs = (const float *)from + 2 * i;
        reg_store((float *)to + i, reg_even_lanes(reg_load(pairs), reg_load(pairs + REG_LANES)));
    }
    for (; i < count; i++)
        memcpy(to + i * size, from + 2 * i * size, sizeof(float));
}

/* With `size` a constant, each memcpy below is one move. */
C10I_INLINE void copy_rows(c10i_block to, c10i_block from, int64_t width, int64_t height,
                           int64_t size) {
    for (int64_t row = 0; row < height; row++) {
        char *restrict to_row = to.data + row * to.row_step;
        const char *restrict from_row = from.data + row * from.row_step;
        if (to.column_step == size && from.column_step == 0) {
#pragma GCC unroll 4
            for (int64_t i = 0; i < width; i++)
                memcpy(to_row + i * size, from_row, (size_t)size);
        } else if (to.column_step == size && from.column_step == size && width >= VEC_LANES) {
            memcpy(to_row, from_row, (size_t)(width * size));
        } else if (to.column_step == size) {
#pragma GCC unroll 8
            for (int64_t i = 0; i < width; i++)
                memcpy(to_row + i * size, from_row + i * from.column_step, (size_t)size);
        } else {
#pragma GCC unroll 4
            for (int64_t i = 0; i < width; i++)
                memcpy(to_row + i * to.column_step, from_row + i * from.column_step, (size_t)size);
        }
    }
}

static c10i_block block_at(c10i_block block, int64_t row, int64_t column) {
    block.data += row * block.row_step + column * block.column_step;
    return block;
}

static c10i_block transposed(c10i_block block) {
    return (c10i_block){block.data, block.row_step, block.column_step};
}

/* Transposes 4-byte elements: `to` is contiguous along its rows, and `from` along its columns. */
static void transpose_words(c10i_block to, c10i_block from, int64_t width, int64_t height) {
    const int64_t size = sizeof(float);
    if (width < VEC_LANES && width < height) {
        copy_rows(transposed(to), transposed(from), height, width, size);
        return;
    }
    if (width < VEC_LANES || height < VEC_LANES) {
        copy_rows(to, from, width, height, size);
        return;
    }
    /* The last square along each side overlaps the one before it. */
    for (int64_t j = 0; j < width; j += VEC_LANES) {
        const int64_t column = c10i_min(j, width - VEC_LANES);
        for (int64_t i = 0; i < height; i += VEC_LANES) {
            const int64_t row = c10i_min(i, height - VEC_LANES);
            vec_transpose_block((float *)block_at(to, row, column).data, to.row_step / size,
                                (const float *)block_at(from, row, column).data,
                                from.column_step / size);
        }
    }
}

static void copy_words(c10i_block to, c10i_block from, int64_t width, int64_t height) {
    /* A complex32 is four bytes too, but may not be aligned as a float must be. */
    const bool fills_floats =
        to.column_step == 4 && ((uintptr_t)to.data | (uintptr_t)from.data) % sizeof(float) == 0;
    if (fills_floats && from.column_step == 8 && width > VEC_LANES) {
        for (int64_t row = 0; row < height; row++)
            copy_even_words(block_at(to, row, 0).data, block_at(from, row, 0).data, width);
    } else if (fills_floats && from.row_step == 4 && from.column_step > 4) {
        transpose_words(to, from, width, height);
    } else {
        copy_rows(to, from, width, height, 4);
    }
}

void c10i_copy_block(c10i_block to, c10i_block from, int64_t width, int64_t height,
                     int64_t item_size) {
    switch (item_size) {
    case 1:
        copy_rows(to, from, width, height, 1);
        break;
    case 2:
        copy_rows(to, from, width, height, 2);
        break;
    case 4:
        copy_words(to, from, width, height);
        break;
    case 8:
        copy_rows(to, from, width, height, 8);
        break;
    default:
        C10I_ASSERT(item_size == C10I_MAX_ITEM_SIZE);
        copy_rows(to, from, width, height, C10I_MAX_ITEM_SIZE);
    }
}
