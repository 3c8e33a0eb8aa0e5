/* tril and triu. */
#include "cpu/driver/dtypes.h"
#include "cpu/driver/walk.h"
#include "cpu_kernels.h"

#include <c10lite/parallel.h>
#include <string.h>

/* A block is copied, then cleared while it is still in the first-level cache. */
enum { BLOCK_BYTES = 32 * 1024 };

typedef struct triangle_job {
    c10l_iter iter; /* the result, then the input; not merged, so its rows are the matrices' */
    int64_t split;  /* row r is cut before column r + split */
    bool keeps_left;
} triangle_job;

static int64_t cut_in_row(const triangle_job *job, const c10i_walk *walk, int64_t row) {
    return c10i_min(c10i_max(walk->row + row + job->split - walk->column, 0), walk->width);
}

static void fill_block(const triangle_job *job, const c10i_walk *walk) {
    const int64_t item_size = c10i_item_size(job->iter.dtypes[0]);
    /* The columns in which some row keeps an element. */
    const int64_t first = job->keeps_left ? 0 : cut_in_row(job, walk, 0);
    const int64_t last = job->keeps_left ? cut_in_row(job, walk, walk->height - 1) : walk->width;
    c10i_block to = walk->blocks[0];
    c10i_block from = walk->blocks[1];
    to.data += first * to.column_step;
    from.data += first * from.column_step;
    if (to.data != from.data) /* in place, they are the same */
        c10i_copy_block(to, from, last - first, walk->height, item_size);

    for (int64_t row = 0; row < walk->height; row++) {
        const int64_t cut = cut_in_row(job, walk, row);
        const int64_t zeros = job->keeps_left ? walk->width - cut : cut;
        memset(c10i_block_element(walk->blocks[0], row, job->keeps_left ? cut : 0), 0,
               (size_t)(zeros * item_size));
    }
}

static c10l_status fill_range(void *context, int64_t begin, int64_t end) {
    const triangle_job *job = context;
    const int64_t length = BLOCK_BYTES / c10i_item_size(job->iter.dtypes[0]);
    for (int64_t start = begin; start < end; start += length) {
        c10i_walk walk;
        c10i_walk_start(&walk, &job->iter, start, c10i_min(start + length, end));
        while (c10i_walk_next(&walk))
            fill_block(job, &walk);
    }
    return C10L_OK;
}

static c10l_status keep_triangle(const c10l_tensor *result, const c10l_tensor *input, int64_t split,
                                 bool keeps_left) {
    C10I_ASSERT(result->ndim >= 2 && result->contiguous);
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, input));
    triangle_job job;
    job.split = split;
    job.keeps_left = keeps_left;
    c10i_iter_start(&job.iter, result->sizes, result->ndim);
    c10i_iter_add(&job.iter, result);
    c10i_iter_add(&job.iter, input);
    return c10l_parallel_for(0, result->numel, C10I_COPY_GRAIN / c10i_item_size(result->dtype),
                             fill_range, &job);
}

c10l_status c10i_cpu_tril(const c10l_plan *plan, const c10l_tril_args *args) {
    return keep_triangle(plan->outputs[0], args->self, args->diagonal + 1, true);
}

c10l_status c10i_cpu_triu(const c10l_plan *plan, const c10l_triu_args *args) {
    return keep_triangle(plan->outputs[0], args->self, args->diagonal, false);
}
