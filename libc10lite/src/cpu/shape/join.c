/* cat and stack. Seen as a matrix that is cut before the joined dimension, the result has a band of
 * columns for each input. Threads share out the result, not the inputs, so neither the number of
 * inputs nor their sizes can unbalance them. */
#include "cpu/driver/cast.h"
#include "cpu/driver/dtypes.h"
#include "cpu/driver/walk.h"
#include "cpu_kernels.h"
#include "tensor/shape.h"

#include <c10lite/parallel.h>
#include <stdalign.h>
#include <string.h>

enum {
    STAGED_ELEMENTS = 256,     /* converted at a time, in two buffers of 4 KiB */
    ELEMENTS_PER_VISIT = 1024, /* copied from an input, on average, to pay for setting that up */
};

typedef struct join_job {
    const c10l_tensor *result;
    c10l_tensors inputs;
    int64_t dim;
    int64_t columns;
    int64_t inner; /* the columns per index of the joined dimension */
    bool is_stack;
} join_job;

static void convert_block(const c10i_walk *walk, c10l_dtype to_dtype, c10l_dtype from_dtype) {
    alignas(C10I_CACHE_LINE) char before[STAGED_ELEMENTS * C10I_MAX_ITEM_SIZE];
    alignas(C10I_CACHE_LINE) char after[STAGED_ELEMENTS * C10I_MAX_ITEM_SIZE];
    const int64_t to_size = c10i_item_size(to_dtype);
    const int64_t from_size = c10i_item_size(from_dtype);
    const int64_t rows_at_once = c10i_max(STAGED_ELEMENTS / walk->width, 1);
    for (int64_t row = 0; row < walk->height; row += rows_at_once) {
        for (int64_t column = 0; column < walk->width; column += STAGED_ELEMENTS) {
            const int64_t width = c10i_min(STAGED_ELEMENTS, walk->width - column);
            const int64_t height = c10i_min(rows_at_once, walk->height - row);
            c10i_block to = walk->blocks[0];
            c10i_block from = walk->blocks[1];
            to.data = c10i_block_element(to, row, column);
            from.data = c10i_block_element(from, row, column);
            c10i_copy_block((c10i_block){before, from_size, width * from_size}, from, width, height,
                            from_size);
            c10i_cast(after, to_dtype, before, from_dtype, width * height);
            c10i_copy_block(to, (c10i_block){after, to_size, width * to_size}, width, height,
                            to_size);
        }
    }
}

/* Copies a range of the input's elements, in row-major order, to the band that starts at `band`. */
static void copy_to_band(const join_job *job, char *band, const c10l_tensor *input, int64_t begin,
                         int64_t end) {
    const c10l_tensor *result = job->result;
    const int64_t item_size = c10i_item_size(result->dtype);
    const bool converts = input->dtype != result->dtype;
    if (input->contiguous && !converts && job->columns == result->numel) {
        memcpy(band + begin * item_size, input->data + begin * item_size,
               (size_t)((end - begin) * item_size));
        return;
    }
    int64_t band_strides[C10L_MAX_DIMS];
    for (int32_t d = 0; d < input->ndim; d++)
        band_strides[d] = result->strides[d + (job->is_stack && d >= job->dim)];
    c10l_iter iter;
    c10i_iter_start(&iter, input->sizes, input->ndim);
    c10i_iter_add_strided(&iter, band, result->dtype, band_strides, input->ndim);
    c10i_iter_add(&iter, input);
    c10i_iter_merge(&iter);

    c10i_walk walk;
    for (c10i_walk_start(&walk, &iter, begin, end); c10i_walk_next(&walk);) {
        if (converts)
            convert_block(&walk, result->dtype, input->dtype);
        else
            c10i_copy_block(walk.blocks[0], walk.blocks[1], walk.width, walk.height, item_size);
    }
}

/* How many elements of a band come before a place in the result. */
static int64_t band_position(int64_t row, int64_t column, int64_t band_start, int64_t band_width) {
    return row * band_width + c10i_min(c10i_max(column - band_start, 0), band_width);
}

static void fill_stretch(const join_job *job, int64_t begin, int64_t end) {
    const int64_t begin_row = begin / job->columns;
    const int64_t begin_column = begin % job->columns;
    const int64_t end_row = end / job->columns;
    const int64_t end_column = end % job->columns;
    const int64_t item_size = c10i_item_size(job->result->dtype);
    for (int64_t i = 0, start = 0; i < job->inputs.count; i++) {
        const c10l_tensor *input = job->inputs.items[i];
        if (input->numel == 0)
            continue;
        const int64_t width = job->is_stack ? job->inner : input->sizes[job->dim] * job->inner;
        const int64_t first = band_position(begin_row, begin_column, start, width);
        const int64_t last = band_position(end_row, end_column, start, width);
        if (first < last)
            copy_to_band(job, job->result->data + start * item_size, input, first, last);
        start += width;
    }
}

/* Short stretches stay in the cache while one narrow band after another is written to them. */
static int64_t stretch_length(const join_job *job) {
    return c10i_max(C10I_COPY_GRAIN / c10i_item_size(job->result->dtype),
                    job->inputs.count * ELEMENTS_PER_VISIT);
}

static c10l_status fill_range(void *context, int64_t begin, int64_t end) {
    const join_job *job = context;
    const int64_t length = stretch_length(job);
    for (int64_t start = begin; start < end; start += length)
        fill_stretch(job, start, c10i_min(start + length, end));
    return C10L_OK;
}

static c10l_status join(const c10l_tensor *result, c10l_tensors inputs, int64_t dim,
                        bool is_stack) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, result));
    for (int64_t i = 0; i < inputs.count; i++)
        C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, inputs.items[i]));
    const int64_t inner = c10i_product(result->sizes + dim + 1, result->ndim - dim - 1);
    join_job job = {result, inputs, dim, result->sizes[dim] * inner, inner, is_stack};
    return c10l_parallel_for(0, result->numel, C10I_COPY_GRAIN / c10i_item_size(result->dtype),
                             fill_range, &job);
}

c10l_status c10i_cpu_cat(const c10l_plan *plan, const c10l_cat_args *args) {
    return join(plan->outputs[0], args->tensors, args->dim, false);
}

c10l_status c10i_cpu_stack(const c10l_plan *plan, const c10l_stack_args *args) {
    return join(plan->outputs[0], args->tensors, args->dim, true);
}
