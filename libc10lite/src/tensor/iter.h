/* Building and walking a c10l_iter: start it with a shape, add the operands, then simplify it. */
#pragma once

#include "tensor/tensor.h"

#include <c10lite/plan.h>

/* `sizes` is outermost first, as in a tensor, and has been checked. */
void c10i_iter_start(c10l_iter *iter, const int64_t *sizes, int32_t ndim);

/* Adds a tensor that expands to the shape. */
void c10i_iter_add(c10l_iter *iter, const c10l_tensor *tensor);

/* Adds memory with a stride in elements for each of the last `ndim` dimensions of the shape. */
void c10i_iter_add_strided(c10l_iter *iter, void *data, c10l_dtype dtype, const int64_t *strides,
                           int32_t ndim);

/* The dimensions of the shape from the smallest stride to the largest. Where the operands disagree
 * the first one wins; where none has a say, row-major order stays. */
void c10i_iter_order(const c10l_iter *iter, int8_t *order);

/* Merges neighbouring dimensions where every operand allows it. The order of the walk stays. */
void c10i_iter_merge(c10l_iter *iter);

/* Sorts the dimensions by c10i_iter_order, then merges them. */
void c10i_iter_simplify(c10l_iter *iter);

/* A position in the dimensions from `first_dim` outwards. Those inside it are the caller's loop. */
typedef struct c10i_cursor {
    const c10l_iter *iter;
    int32_t first_dim;
    char *data[C10L_MAX_OPERANDS];
    int64_t index[C10L_MAX_DIMS];
} c10i_cursor;

/* Goes to the `position`-th position, in an iterator that has elements. */
void c10i_cursor_seek(c10i_cursor *cursor, const c10l_iter *iter, int32_t first_dim,
                      int64_t position);

/* Goes to the next position; the last wraps around to the first. */
static inline void c10i_cursor_next(c10i_cursor *cursor) {
    const c10l_iter *iter = cursor->iter;
    for (int32_t d = cursor->first_dim; d < iter->ndim; d++) {
        const bool wraps = cursor->index[d] + 1 == iter->sizes[d];
        const int64_t steps = wraps ? -cursor->index[d] : 1;
        cursor->index[d] += steps;
        for (int32_t k = 0; k < iter->operand_count; k++)
            cursor->data[k] += steps * iter->strides[d][k];
        if (!wraps)
            return;
    }
}
