/* The two passes of indexed.h: from indices to checked offsets, and copying through those. */
#include "cpu/index/indexed.h"

#include "cpu/driver/dtypes.h"
#include "device/cpu_memory.h"
#include "tensor/overlap.h"

#include <c10lite/parallel.h>
#include <stdatomic.h>
#include <string.h>

typedef struct offsets_job {
    c10l_iter iter; /* the offsets, then the index */
    const c10i_gather *gather;
    const c10i_gather_index *index;
    int64_t wrap; /* what a negative index gets added */
    int64_t step; /* in bytes */
    bool is_first;
} offsets_job;

C10I_INLINE c10l_status add_offsets_row(const offsets_job *job, int64_t *offsets,
                                        const char *indices, int64_t index_step, int64_t count,
                                        bool is_int64) {
    const int64_t size = job->index->size;
    const int64_t wrap = job->wrap;
    const int64_t step = job->step;
    const bool is_first = job->is_first;
    for (int64_t i = 0; i < count; i++) {
        const char *element = indices + i * index_step;
        const int64_t given = is_int64 ? *(const int64_t *)element : *(const int32_t *)element;
        const int64_t index = given + (given < 0 ? wrap : 0);
        if ((uint64_t)index >= (uint64_t)size)
            return c10i_fail_index_value(job->gather, job->index, given);
        offsets[i] = (is_first ? 0 : offsets[i]) + index * step;
    }
    return C10L_OK;
}

static c10l_status add_offsets(void *context, int64_t begin, int64_t end) {
    const offsets_job *job = context;
    c10i_walk walk;
    for (c10i_walk_start(&walk, &job->iter, begin, end); c10i_walk_next(&walk);) {
        const int64_t index_step = walk.blocks[1].column_step;
        for (int64_t row = 0; row < walk.height; row++) {
            int64_t *offsets = (int64_t *)c10i_block_element(walk.blocks[0], row, 0);
            const char *indices = c10i_block_element(walk.blocks[1], row, 0);
            C10I_TRY(job->iter.dtypes[1] == C10L_INT64
                         ? add_offsets_row(job, offsets, indices, index_step, walk.width, true)
                         : add_offsets_row(job, offsets, indices, index_step, walk.width, false));
        }
    }
    return C10L_OK;
}

/* `strides` lays the offsets out over the indices' shape. */
static c10l_status sum_indices(const c10i_gather *gather, int64_t *offsets,
                               const int64_t *strides) {
    const c10i_shape *shape = &gather->index_shape;
    offsets[0] = 0; /* all there is when no dimension has an index */
    for (int32_t i = 0; i < gather->index_count; i++) {
        offsets_job job;
        job.gather = gather;
        job.index = &gather->indices[i];
        job.wrap = gather->wraps_negative ? job.index->size : 0;
        job.step = job.index->stride * c10i_item_size(gather->source->dtype);
        job.is_first = i == 0;
        c10i_iter_start(&job.iter, shape->sizes, shape->ndim);
        c10i_iter_add_strided(&job.iter, offsets, C10L_INT64, strides, shape->ndim);
        c10i_iter_add(&job.iter, job.index->tensor);
        c10i_iter_merge(&job.iter);
        if (c10l_parallel_for(0, job.iter.numel, C10I_INDEX_GRAIN, add_offsets, &job) != C10L_OK) {
            /* Again on one thread, so that the error is always about the first bad index. */
            add_offsets(&job, 0, job.iter.numel);
            return c10i_pending_failure();
        }
    }
    return C10L_OK;
}

typedef struct bounds_job {
    const int64_t *indices;
    uint64_t size;
    atomic_bool has_outlier;
} bounds_job;

static c10l_status find_outliers(void *context, int64_t begin, int64_t end) {
    bounds_job *job = context;
    const int64_t *indices = job->indices;
    const uint64_t last = job->size - 1;
    uint64_t signs = 0;
#pragma GCC unroll 4
    for (int64_t i = begin; i < end; i++)
        signs |= (uint64_t)indices[i] | (last - (uint64_t)indices[i]);
    if (signs >> 63) /* Relaxed: the end of the loop publishes it. */
        atomic_store_explicit(&job->has_outlier, true, memory_order_relaxed);
    return C10L_OK;
}

/* The usual case, which needs no buffer: one dense index of int64, with nothing to wrap. */
static bool index_can_serve(const c10i_gather *gather, const c10l_tensor *written) {
    if (gather->index_count != 1)
        return false;
    const c10l_tensor *index = gather->indices[0].tensor;
    const int64_t span = c10i_span_of(index);
    if (index->dtype != C10L_INT64 || span > index->numel || c10i_may_overlap(index, written))
        return false;
    bounds_job job = {(const int64_t *)index->data, (uint64_t)gather->indices[0].size, false};
    return c10l_parallel_for(0, span, C10I_INDEX_GRAIN, find_outliers, &job) == C10L_OK &&
           !job.has_outlier;
}

c10l_status c10i_find_offsets(c10i_offsets *offsets, const c10i_gather *gather,
                              const c10l_tensor *written) {
    for (int32_t i = 0; i < gather->index_count; i++)
        C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_INDICES, gather->indices[i].tensor));
    const c10i_shape *shape = &gather->index_shape;
    int64_t *strides = offsets->strides + gather->index_place;
    memset(offsets->strides, 0, (size_t)gather->shape.ndim * sizeof *strides);
    offsets->allocated = 0;
    if (index_can_serve(gather, written)) {
        const c10l_tensor *index = gather->indices[0].tensor;
        offsets->data = (int64_t *)index->data;
        offsets->scale = gather->indices[0].stride * c10i_item_size(gather->source->dtype);
        offsets->last = (uint64_t)gather->indices[0].size - 1;
        /* Where the two differ in their number of dimensions, the index has one element. */
        if (index->ndim == shape->ndim)
            memcpy(strides, index->strides, (size_t)index->ndim * sizeof *strides);
        return C10L_OK;
    }
    C10I_TRY(c10i_check_sizes(shape->sizes, shape->ndim, C10L_INT64));
    int64_t count = 1;
    for (int32_t d = shape->ndim - 1; d >= 0; d--) {
        strides[d] = count;
        count *= shape->sizes[d];
    }
    offsets->scale = 1;
    offsets->last = UINT64_MAX;
    offsets->allocated = count > C10I_OFFSETS_ON_STACK ? (size_t)count * sizeof(int64_t) : 0;
    offsets->data = offsets->allocated ? c10i_buffer_allocate(offsets->allocated) : offsets->few;
    C10I_TRY(c10i_status_of(offsets->data));
    const c10l_status status = sum_indices(gather, offsets->data, strides);
    if (status != C10L_OK)
        c10i_free_offsets(offsets);
    return status;
}

void c10i_free_offsets(c10i_offsets *offsets) {
    if (offsets->allocated)
        c10i_buffer_free(offsets->data, offsets->allocated);
}

/* Single elements, or whole rows. The steps are in bytes. */
typedef struct pieces {
    char *to;
    const char *from;
    const char *offsets;
    int64_t steps[3];
    int64_t to_scale;
    int64_t from_scale;
    uint64_t last_offset;
    int64_t count;
} pieces;

/* With `size` a constant, the memcpy is one move. */
C10I_INLINE void copy_sized_pieces(pieces run, int64_t size) {
    const bool is_plain_gather = run.steps[C10I_TO] == size && run.to_scale == 0 &&
                                 run.steps[C10I_FROM] == 0 && run.from_scale == size &&
                                 run.steps[C10I_OFFSETS] == sizeof(int64_t);
    if (is_plain_gather && size <= 8) {
#pragma GCC unroll 4
        for (int64_t i = 0; i < run.count; i++) {
            const int64_t offset =
                c10i_offset_at(run.offsets + i * (int64_t)sizeof offset, run.last_offset);
            memcpy(run.to + i * size, run.from + offset * size, (size_t)size);
        }
        return;
    }
    for (int64_t i = 0; i < run.count; i++) {
        const int64_t offset =
            c10i_offset_at(run.offsets + i * run.steps[C10I_OFFSETS], run.last_offset);
        memcpy(run.to + i * run.steps[C10I_TO] + offset * run.to_scale,
               run.from + i * run.steps[C10I_FROM] + offset * run.from_scale, (size_t)size);
    }
}

static void copy_pieces(const pieces *run, int64_t size) {
    switch (size) {
    case 1:
        copy_sized_pieces(*run, 1);
        break;
    case 2:
        copy_sized_pieces(*run, 2);
        break;
    case 4:
        copy_sized_pieces(*run, 4);
        break;
    case 8:
        copy_sized_pieces(*run, 8);
        break;
    case 16:
        copy_sized_pieces(*run, 16);
        break;
    default:
        copy_sized_pieces(*run, size);
    }
}

static pieces pieces_from(const c10i_indexed_move *move, const c10i_walk *walk, int64_t row,
                          bool are_rows) {
    pieces run = {
        .to = c10i_block_element(walk->blocks[C10I_TO], row, 0),
        .from = c10i_block_element(walk->blocks[C10I_FROM], row, 0),
        .offsets = c10i_block_element(walk->blocks[C10I_OFFSETS], row, 0),
        .to_scale = move->to_scale,
        .from_scale = move->from_scale,
        .last_offset = move->last_offset,
        .count = are_rows ? walk->height : walk->width,
    };
    for (int k = 0; k <= C10I_OFFSETS; k++)
        run.steps[k] = are_rows ? walk->blocks[k].row_step : walk->blocks[k].column_step;
    return run;
}

/* Copies a row that has one offset, and is strided or filled with one value. */
static void copy_as_block(const pieces *run, int64_t item_size) {
    const int64_t offset = c10i_offset_at(run->offsets, run->last_offset);
    const c10i_block to = {run->to + offset * run->to_scale, run->steps[C10I_TO], 0};
    const c10i_block from = {(char *)run->from + offset * run->from_scale, run->steps[C10I_FROM],
                             0};
    c10i_copy_block(to, from, run->count, 1, item_size);
}

c10l_status c10i_copy_indexed(void *context, int64_t begin, int64_t end) {
    enum { LONG_ROW = 16 /* elements that repay a call of c10i_copy_block */ };
    const c10i_indexed_move *move = context;
    const int64_t *steps = move->iter.strides[0];
    const int64_t item_size = c10i_item_size(move->iter.dtypes[C10I_TO]);
    const bool one_offset = steps[C10I_OFFSETS] == 0;
    const bool are_rows =
        one_offset && steps[C10I_TO] == item_size && steps[C10I_FROM] == item_size;
    c10i_walk walk;
    for (c10i_walk_start(&walk, &move->iter, begin, end); c10i_walk_next(&walk);) {
        for (int64_t row = 0; row < (are_rows ? 1 : walk.height); row++) {
            const pieces run = pieces_from(move, &walk, row, are_rows);
            if (are_rows)
                copy_pieces(&run, walk.width * item_size);
            else if (one_offset && steps[C10I_TO] != 0 && walk.width >= LONG_ROW)
                copy_as_block(&run, item_size);
            else
                copy_pieces(&run, item_size);
        }
    }
    return C10L_OK;
}

c10l_status c10i_read_indexed(const c10l_tensor *result, const c10i_gather *gather) {
    C10I_ASSERT(result->dtype == gather->source->dtype);
    const c10l_tensor *source = gather->source;
    c10i_offsets offsets;
    C10I_TRY(c10i_find_offsets(&offsets, gather, result));

    c10i_indexed_move move;
    move.to_scale = 0;
    move.from_scale = offsets.scale;
    move.last_offset = offsets.last;
    c10l_iter *iter = &move.iter;
    c10i_iter_start(iter, result->sizes, result->ndim);
    c10i_iter_add(iter, result);
    c10i_iter_add_strided(iter, source->data, source->dtype, gather->source_strides, result->ndim);
    c10i_iter_add_strided(iter, offsets.data, C10L_INT64, offsets.strides, result->ndim);
    c10i_iter_merge(iter);
    const int64_t grain = iter->strides[0][C10I_OFFSETS] == 0
                              ? C10I_COPY_GRAIN / c10i_item_size(result->dtype)
                              : C10I_INDEX_GRAIN;
    const c10l_status status = c10l_parallel_for(0, iter->numel, grain, c10i_copy_indexed, &move);
    c10i_free_offsets(&offsets);
    return status;
}
