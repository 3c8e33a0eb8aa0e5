/* Walks any range of an iterator's elements, in order, as rectangles in its two innermost
 * dimensions. A rectangle is part of one row, or else whole rows.
 *
 *     c10i_walk walk;
 *     for (c10i_walk_start(&walk, iter, begin, end); c10i_walk_next(&walk);)
 *         c10i_copy_block(walk.blocks[0], walk.blocks[1], walk.width, walk.height, item_size);
 */
#pragma once

#include "cpu/driver/block.h"
#include "tensor/iter.h"

/* The bytes that are worth a thread of their own, for a kernel that only moves them. So many also
 * stay in the second-level cache. */
enum { C10I_COPY_GRAIN = 256 * 1024 };

typedef struct c10i_walk {
    int64_t row;
    int64_t column;
    int64_t width;
    int64_t height;
    c10i_block blocks[C10L_MAX_OPERANDS];

    int64_t remaining;
    int64_t rows;
    c10i_cursor plane;
} c10i_walk;

/* For an iterator that has elements, and at least one dimension. */
static inline void c10i_walk_start(c10i_walk *walk, const c10l_iter *iter, int64_t begin,
                                   int64_t end) {
    C10I_ASSERT(iter->ndim >= 1 && 0 <= begin && begin <= end && end <= iter->numel);
    const int64_t rows_before = begin / iter->sizes[0];
    walk->rows = iter->ndim > 1 ? iter->sizes[1] : 1;
    walk->row = rows_before % walk->rows;
    walk->column = begin % iter->sizes[0];
    walk->width = 0;
    walk->height = 0;
    walk->remaining = end - begin;
    c10i_cursor_seek(&walk->plane, iter, 2, rows_before / walk->rows);
}

static inline bool c10i_walk_next(c10i_walk *walk) {
    if (walk->remaining == 0)
        return false;
    const c10l_iter *iter = walk->plane.iter;
    const int64_t columns = iter->sizes[0];
    if (walk->width > 0) {
        walk->column = 0;
        walk->row += walk->height;
    }
    if (walk->row == walk->rows) {
        walk->row = 0;
        c10i_cursor_next(&walk->plane);
    }
    walk->width = c10i_min(columns - walk->column, walk->remaining);
    walk->height = walk->width == columns ? walk->rows - walk->row : 1;
    if (walk->width * walk->height > walk->remaining)
        walk->height = walk->remaining / columns;
    walk->remaining -= walk->width * walk->height;

    for (int32_t k = 0; k < iter->operand_count; k++) {
        c10i_block *block = &walk->blocks[k];
        block->column_step = iter->strides[0][k];
        block->row_step = iter->ndim > 1 ? iter->strides[1][k] : 0;
        block->data =
            walk->plane.data[k] + walk->row * block->row_step + walk->column * block->column_step;
    }
    return true;
}

static inline char *c10i_block_element(c10i_block block, int64_t row, int64_t column) {
    return block.data + row * block.row_step + column * block.column_step;
}
