/* Looking up rows of an embedding, and the gradient of its weight. For the gradient, the positions
 * that read each row form a linked list, in order. A task sums a strip of one row along its list,
 * so the bits depend on no split of the work. */
#include "cpu/driver/lanes.h"
#include "cpu/driver/long_sums.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/index/indexed.h"
#include "cpu_kernels.h"

#include <inttypes.h>
#include <string.h>

c10l_status c10i_cpu_embedding_lookup(const c10l_plan *plan,
                                      const c10l_embedding_lookup_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, args->weight));
    c10i_gather gather;
    C10I_TRY(c10i_describe_embedding(&gather, args->weight, args->input));
    return c10i_read_indexed(plan->outputs[0], &gather);
}

enum { STRIP = 512 /* columns, whose sums stay on the stack */, NO_POSITION = -1 };

typedef struct row_sums {
    const c10l_tensor *grad; /* contiguous */
    const c10l_tensor *result;
    const int64_t *indices;
    int64_t *first; /* for each row, the first position that read it */
    int64_t *next;  /* for each position, the next that read the same row */
    int64_t *used;  /* the rows that were read */
    int64_t used_count;
    int64_t width;
    int64_t strips;
    bool takes_mean;
} row_sums;

static c10l_status link_positions(row_sums *job, int64_t count, int64_t padding) {
    const int64_t rows = job->result->sizes[0];
    for (int64_t row = 0; row < rows; row++)
        job->first[row] = NO_POSITION;
    for (int64_t position = count - 1; position >= 0; position--) {
        const int64_t row = job->indices[position];
        if (row < 0 || row >= rows)
            return c10l_fail(C10L_ERROR_INDEX,
                             "index %" PRId64 " is out of bounds for %" PRId64 " embeddings", row,
                             rows);
        if (row == padding)
            continue;
        if (job->first[row] == NO_POSITION)
            job->used[job->used_count++] = row;
        job->next[position] = job->first[row];
        job->first[row] = position;
    }
    return C10L_OK;
}

static c10i_long_sums sums_of_strip(void *running, void *totals, c10l_dtype dtype, int64_t length) {
    return (c10i_long_sums){
        running, dtype, .rows = 1, .columns = length, .totals = totals, .span = C10I_LONGEST_CHAIN};
}

static void sum_doubles(const row_sums *job, int64_t row, int64_t column, int64_t length) {
    double *sums = (double *)job->result->data + row * job->width + column;
    double totals[STRIP];
    c10i_long_sums long_sums = sums_of_strip(sums, totals, C10L_FLOAT64, length);
    int64_t terms = 0;
    for (int64_t at = job->first[row]; at != NO_POSITION; at = job->next[at], terms++) {
        c10i_admit_terms(&long_sums, 1);
        const double *values = (const double *)job->grad->data + at * job->width + column;
        C10I_INDEPENDENT
        for (int64_t i = 0; i < length; i++)
            sums[i] += values[i];
    }
    c10i_finish_sums(&long_sums);
    for (int64_t i = 0; job->takes_mean && i < length; i++)
        sums[i] /= (double)terms;
}

static void sum_floats(const row_sums *job, int64_t row, int64_t column, int64_t length) {
    _Alignas(C10I_CACHE_LINE) float sums[STRIP];
    float stage[STRIP];
    const int64_t whole = length / VEC_LANES * VEC_LANES;
    memset(sums, 0, (size_t)c10i_round_up(length, VEC_LANES) * sizeof *sums);
    float totals[STRIP];
    c10i_long_sums long_sums = sums_of_strip(sums, totals, C10L_FLOAT32, length);
    int64_t terms = 0;
    for (int64_t at = job->first[row]; at != NO_POSITION; at = job->next[at], terms++) {
        c10i_admit_terms(&long_sums, 1);
        const float *values = c10i_read_floats(job->grad, at * job->width + column, length, stage);
        for (int64_t i = 0; i < whole; i += VEC_LANES)
            vec_store(sums + i, vec_add(vec_load(sums + i), vec_load(values + i)));
        for (int64_t i = whole; i < length; i++)
            sums[i] += values[i];
    }
    c10i_finish_sums(&long_sums);
    for (int64_t i = 0; job->takes_mean && i < length; i += VEC_LANES)
        vec_store(sums + i, vec_div(vec_load(sums + i), vec_splat((float)terms)));
    c10i_store_run(job->result, row * job->width + column, length, sums, C10L_FLOAT32);
}

static void sum_strip(const void *context, int64_t task, void *scratch) {
    (void)scratch;
    const row_sums *job = context;
    const int64_t row = job->used[task / job->strips];
    const int64_t column = task % job->strips * STRIP;
    const int64_t length = c10i_min(STRIP, job->width - column);
    (job->grad->dtype == C10L_FLOAT64 ? sum_doubles : sum_floats)(job, row, column, length);
}

c10l_status c10i_cpu_embedding_dense_backward(const c10l_plan *plan,
                                              const c10l_embedding_dense_backward_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, plan->outputs[0]));
    enum { COST_OF_A_TERM = 16 /* in multiply-adds, as it comes from memory */ };

    c10l_tensor *result = plan->outputs[0];
    const int64_t rows = result->sizes[0];
    const int64_t count = args->indices->numel;
    const int64_t link_count = rows + count + c10i_min(rows, count);
    C10I_STAGING(staging);
    const c10l_tensor *indices = c10i_stage_input(&staging, args->indices, C10L_INT64);
    const c10l_tensor *grad = c10i_stage_input(&staging, args->grad_output, result->dtype);
    const c10l_tensor *links = c10i_stage_scratch(&staging, &link_count, 1, C10L_INT64);
    C10I_TRY(staging.status);
    row_sums job = {
        .grad = grad,
        .result = result,
        .indices = (const int64_t *)indices->data,
        .first = (int64_t *)links->data,
        .next = (int64_t *)links->data + rows,
        .used = (int64_t *)links->data + rows + count,
        .width = result->sizes[1],
        .strips = c10i_ceil_div(result->sizes[1], STRIP),
        .takes_mean = args->scale_grad_by_freq,
    };
    const int64_t padding = args->padding_idx.present ? args->padding_idx.value : rows;
    C10I_TRY(link_positions(&job, count, padding < 0 ? padding + rows : padding));
    C10I_TRY(c10i_fill(result, C10L_INT(0)));
    const c10i_tasks tasks = {sum_strip, &job, job.used_count * job.strips};
    return c10i_run_tasks(&tasks, c10i_threads_for(COST_OF_A_TERM * (double)grad->numel));
}
