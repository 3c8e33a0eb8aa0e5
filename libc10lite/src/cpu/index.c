/* A gather takes two passes. The first checks the indices and adds them up to one byte offset into
 * the source per pick. The second copies and cannot fail, so a bad index leaves `out` as it was. */
#include "cpu/walk.h"
#include "cpu_kernels.h"
#include "device/cpu_memory.h"
#include "ops/gather.h"

#include <c10lite/parallel.h>
#include <string.h>

enum { OFFSETS_ON_STACK = 256, INDEX_GRAIN = 32768 };

typedef struct offsets_job {
    c10l_iter iter; /* the offsets, then the index */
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
            return c10i_fail_index(given, job->index->dim, size);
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
static c10l_status find_offsets(const c10i_gather *gather, int64_t *offsets,
                                const int64_t *strides) {
    const c10i_shape *shape = &gather->index_shape;
    offsets[0] = 0; /* all there is when no dimension has an index */
    for (int32_t i = 0; i < gather->index_count; i++) {
        offsets_job job;
        job.index = &gather->indices[i];
        job.wrap = gather->wraps_negative ? job.index->size : 0;
        job.step = job.index->stride * c10i_item_size(gather->source->dtype);
        job.is_first = i == 0;
        c10i_iter_start(&job.iter, shape->sizes, shape->ndim);
        c10i_iter_add_strided(&job.iter, offsets, C10L_INT64, strides, shape->ndim);
        c10i_iter_add(&job.iter, job.index->tensor);
        c10i_iter_merge(&job.iter);
        if (c10l_parallel_for(0, job.iter.numel, INDEX_GRAIN, add_offsets, &job) != C10L_OK) {
            /* Again on one thread, so that the error is always about the first bad index. */
            add_offsets(&job, 0, job.iter.numel);
            return c10i_pending_failure();
        }
    }
    return C10L_OK;
}

enum { RESULT, SOURCE, OFFSETS };

/* Pieces of the source that go side by side in the result. The steps are in bytes. */
typedef struct pieces {
    char *to;
    const char *from;
    const char *offsets;
    int64_t from_step;
    int64_t offset_step;
    int64_t count;
} pieces;

/* With `size` a constant, the memcpy is one move. */
C10I_INLINE void copy_sized_pieces(pieces run, int64_t size) {
    for (int64_t i = 0; i < run.count; i++) {
        const int64_t offset = *(const int64_t *)(run.offsets + i * run.offset_step);
        memcpy(run.to + i * size, run.from + i * run.from_step + offset, (size_t)size);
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

static c10l_status copy_range(void *context, int64_t begin, int64_t end) {
    const c10l_iter *iter = context;
    const int64_t item_size = c10i_item_size(iter->dtypes[RESULT]);
    const bool whole_rows = iter->strides[0][OFFSETS] == 0 && iter->strides[0][SOURCE] == item_size;
    c10i_walk walk;
    for (c10i_walk_start(&walk, iter, begin, end); c10i_walk_next(&walk);) {
        const c10i_block *blocks = walk.blocks;
        for (int64_t row = 0; row < (whole_rows ? 1 : walk.height); row++) {
            const pieces run = {
                .to = c10i_block_element(blocks[RESULT], row, 0),
                .from = c10i_block_element(blocks[SOURCE], row, 0),
                .offsets = c10i_block_element(blocks[OFFSETS], row, 0),
                .from_step = whole_rows ? blocks[SOURCE].row_step : blocks[SOURCE].column_step,
                .offset_step = whole_rows ? blocks[OFFSETS].row_step : blocks[OFFSETS].column_step,
                .count = whole_rows ? walk.height : walk.width,
            };
            copy_pieces(&run, whole_rows ? walk.width * item_size : item_size);
        }
    }
    return C10L_OK;
}

static c10l_status gather_through(const c10l_tensor *result, const c10i_gather *gather,
                                  int64_t *offsets) {
    const c10l_tensor *source = gather->source;
    int64_t offset_strides[C10L_MAX_DIMS];
    memset(offset_strides, 0, (size_t)result->ndim * sizeof *offset_strides);
    for (int64_t d = gather->index_shape.ndim - 1, stride = 1; d >= 0; d--) {
        offset_strides[gather->index_place + d] = stride;
        stride *= gather->index_shape.sizes[d];
    }
    C10I_TRY(find_offsets(gather, offsets, offset_strides + gather->index_place));

    c10l_iter iter;
    c10i_iter_start(&iter, result->sizes, result->ndim);
    c10i_iter_add(&iter, result);
    c10i_iter_add_strided(&iter, source->data, source->dtype, gather->source_strides, result->ndim);
    c10i_iter_add_strided(&iter, offsets, C10L_INT64, offset_strides, result->ndim);
    c10i_iter_merge(&iter);
    const int64_t grain = iter.strides[0][OFFSETS] == 0
                              ? C10I_COPY_GRAIN / c10i_item_size(result->dtype)
                              : INDEX_GRAIN;
    return c10l_parallel_for(0, iter.numel, grain, copy_range, &iter);
}

static c10l_status run_gather(const c10l_plan *plan, const c10i_gather *gather) {
    const int64_t count = c10i_product(gather->index_shape.sizes, gather->index_shape.ndim);
    if (count <= OFFSETS_ON_STACK) {
        int64_t offsets[OFFSETS_ON_STACK];
        return gather_through(plan->outputs[0], gather, offsets);
    }
    const size_t bytes = (size_t)count * sizeof(int64_t);
    int64_t *offsets = c10i_buffer_allocate(bytes);
    C10I_TRY(c10i_status_of(offsets));
    const c10l_status status = gather_through(plan->outputs[0], gather, offsets);
    c10i_buffer_free(offsets, bytes);
    return status;
}

c10l_status c10i_cpu_index(const c10l_plan *plan, const c10l_index_args *args) {
    c10i_gather gather;
    C10I_TRY(c10i_describe_index(&gather, args));
    return run_gather(plan, &gather);
}

c10l_status c10i_cpu_index_select(const c10l_plan *plan, const c10l_index_select_args *args) {
    c10i_gather gather;
    C10I_TRY(c10i_describe_index_select(&gather, args));
    return run_gather(plan, &gather);
}

c10l_status c10i_cpu_embedding(const c10l_plan *plan, const c10l_embedding_args *args) {
    c10i_gather gather;
    C10I_TRY(c10i_describe_embedding(&gather, args));
    return run_gather(plan, &gather);
}
