/* flip, and the indices that repeat_interleave selects by. */
#include "cpu/driver/dtypes.h"
#include "cpu/driver/walk.h"
#include "cpu_kernels.h"
#include "tensor/shape.h"

#include <c10lite/parallel.h>
#include <inttypes.h>
#include <string.h>

/* With `size` a constant, the inner loop becomes vector shuffles. */
C10I_INLINE void reverse_rows(const c10i_walk *walk, int64_t size) {
    const int64_t width = walk->width;
    for (int64_t row = 0; row < walk->height; row++) {
        char *restrict to = c10i_block_element(walk->blocks[0], row, 0);
        const char *restrict from = c10i_block_element(walk->blocks[1], row, 0);
        for (int64_t i = 0; i < width; i++)
            memcpy(to + i * size, from - i * size, (size_t)size);
    }
}

static void flip_block(const c10i_walk *walk, int64_t item_size) {
    const bool reads_backwards = walk->blocks[1].column_step == -item_size;
    if (reads_backwards && item_size == 1)
        reverse_rows(walk, 1);
    else if (reads_backwards && item_size == 2)
        reverse_rows(walk, 2);
    else if (reads_backwards && item_size == 4)
        reverse_rows(walk, 4);
    else
        c10i_copy_block(walk->blocks[0], walk->blocks[1], walk->width, walk->height, item_size);
}

static c10l_status flip_range(void *context, int64_t begin, int64_t end) {
    const c10l_iter *iter = context;
    c10i_walk walk;
    for (c10i_walk_start(&walk, iter, begin, end); c10i_walk_next(&walk);)
        flip_block(&walk, c10i_item_size(iter->dtypes[0]));
    return C10L_OK;
}

/* A tensor's strides are never negative, but an iterator's may be. */
c10l_status c10i_cpu_flip(const c10l_plan *plan, const c10l_flip_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, args->self));
    const c10l_tensor *self = args->self;
    uint64_t flipped;
    C10I_TRY(c10i_dim_set(args->dims.items, args->dims.count, self->ndim, &flipped));
    c10l_iter iter;
    c10i_iter_start(&iter, self->sizes, self->ndim);
    c10i_iter_add(&iter, plan->outputs[0]);
    c10i_iter_add(&iter, self);
    for (int32_t d = 0; d < iter.ndim; d++) {
        if (flipped >> (iter.ndim - 1 - d) & 1) {
            iter.data[1] += (iter.sizes[d] - 1) * iter.strides[d][1];
            iter.strides[d][1] = -iter.strides[d][1];
        }
    }
    c10i_iter_merge(&iter);
    return c10l_parallel_for(0, iter.numel, C10I_COPY_GRAIN / c10i_item_size(self->dtype),
                             flip_range, &iter);
}

C10I_INLINE c10l_status repeat_indices(const c10l_tensor *result, const c10l_tensor *repeats,
                                       bool is_int64) {
    int64_t end = 0;
    for (int64_t i = 0; i < repeats->numel; i++) {
        const int64_t place = i * repeats->strides[0];
        const int64_t count = is_int64 ? ((const int64_t *)repeats->data)[place]
                                       : ((const int32_t *)repeats->data)[place];
        if (count < 0)
            return c10l_fail(C10L_ERROR_RUNTIME, "the number of repeats is negative: %" PRId64,
                             count);
        const int64_t start = end;
        if (__builtin_add_overflow(start, count, &end))
            return c10l_fail(C10L_ERROR_RUNTIME, "the sum of the repeats overflows");
        const int64_t stop = c10i_min(end, result->numel);
        for (int64_t k = start; k < stop; k++) {
            if (is_int64)
                ((int64_t *)result->data)[k] = i;
            else
                ((int32_t *)result->data)[k] = (int32_t)i;
        }
    }
    if (end != result->numel)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "output_size is %" PRId64 ", but the repeats add up to %" PRId64,
                         result->numel, end);
    return C10L_OK;
}

c10l_status c10i_cpu_repeated_indices(const c10l_plan *plan,
                                      const c10l_repeated_indices_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_INDICES, args->repeats));
    const c10l_tensor *result = plan->outputs[0];
    C10I_ASSERT(result->dtype == args->repeats->dtype);
    return result->dtype == C10L_INT64 ? repeat_indices(result, args->repeats, true)
                                       : repeat_indices(result, args->repeats, false);
}
