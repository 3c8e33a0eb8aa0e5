/* The kernel of native_attention, by the tiling of FlashAttention. A task takes a block of queries
 * through the keys, block by block, with an online softmax: for each query it keeps the largest
 * score so far, and the sums of the weights and of the weighted values relative to that. So the
 * whole matrix of scores never exists. The commonest case goes to attention_fused.h. */
#include "cpu/create/philox.h"
#include "cpu/driver/dtypes.h"
#include "cpu/driver/long_sums.h"
#include "cpu/driver/tasks.h"
#include "cpu/nn/attention/attention_fused.h"
#include "cpu/nn/attention/attention_scores.h"
#include "cpu/pointwise/dropout.h"
#include "cpu_kernels.h"
#include "tensor/shape.h"

#include <c10lite/vec.h>
#include <math.h>

/* A block of float32 scores takes 192 KiB, and stays in the second-level cache between its two
 * products. Its size fixes the order of summation. */
enum { BLOCK_QUERIES = 128, BLOCK_KEYS = 384 };

typedef struct attention {
    const c10l_native_attention_args *args;
    const c10l_tensor *output;
    char *logsumexp;
    c10l_generator_state random_state;
    c10i_dropout dropout;
    c10l_dtype sum_dtype; /* float32 or float64 */
    int64_t queries;
    int64_t keys;
    int64_t width;
    int64_t value_width;
    int64_t query_blocks;
    int64_t scores_stride; /* whole vectors */
    int64_t scores_offset; /* in the scratch space, after what the products need */
    int64_t sums_offset;
    int64_t totals_offset;
} attention;

static void scale_sums(const attention *job, void *sums, int64_t row, double factor) {
    const int64_t count = job->value_width;
    if (job->sum_dtype == C10L_FLOAT32) {
        for (int64_t j = 0; j < count; j++)
            ((float *)sums)[row * count + j] *= (float)factor;
    } else {
        for (int64_t j = 0; j < count; j++)
            ((double *)sums)[row * count + j] *= factor;
    }
}

/* Turns a block's scores into weights. Row i may see `visible + i` keys. */
static void weigh_block(const attention *job, const c10i_gemm *scores, int64_t visible,
                        c10i_softmax_state *states, const c10i_long_sums *sums) {
    for (int64_t i = 0; i < scores->rows; i++) {
        void *row = (char *)scores->sums + i * scores->sums_stride * c10i_item_size(job->sum_dtype);
        const double factor =
            c10i_weigh_scores(row, job->sum_dtype, visible + i, scores->columns, &states[i]);
        if (factor != 1)
            scale_sums(job, sums->running, i, factor);
        if (factor != 1 && sums->has_totals)
            scale_sums(job, sums->totals, i, factor);
    }
}

/* `position` is that of the block's first weight among all the weights, in row-major order. */
static void drop_weights(const attention *job, const c10i_gemm *scores, uint64_t position) {
    uint32_t buffer[BLOCK_KEYS + C10I_SPARE_WORDS];
    for (int64_t i = 0; i < scores->rows; i++, position += (uint64_t)job->keys) {
        void *row = (char *)scores->sums + i * scores->sums_stride * c10i_item_size(job->sum_dtype);
        const uint32_t *words =
            c10i_random_words(buffer, job->random_state, position, scores->columns);
        c10i_drop(row, row, job->sum_dtype, words, job->dropout, scores->columns);
    }
}

/* Sums the weighted values for `rows` queries from `first_query` on, in matrix `index`. */
static void sum_values(const attention *job, int64_t index, int64_t first_query, int64_t rows,
                       c10i_softmax_state *states, void *sums, char *scratch) {
    const c10l_native_attention_args *args = job->args;
    const c10l_dtype dtype = job->sum_dtype;
    const c10i_matrix queries = c10i_matrix_in_batch(job->output, args->query, index);
    const c10i_matrix keys = c10i_transposed(c10i_matrix_in_batch(job->output, args->key, index));
    const c10i_matrix values = c10i_matrix_in_batch(job->output, args->value, index);
    c10i_gemm scores = {
        .rows = rows,
        .depth = job->width,
        .a = c10i_matrix_at(queries, first_query, 0),
        .alpha = c10i_factor_of(args->scale.value, dtype),
        .sums = scratch + job->scores_offset,
        .sums_stride = job->scores_stride,
    };
    c10i_gemm weighted = {
        .rows = rows,
        .columns = job->value_width,
        .a = {scores.sums, dtype, job->scores_stride, 1},
        .alpha = c10i_factor_of(1, dtype),
        .sums = sums,
        .sums_stride = job->value_width,
    };
    c10i_long_sums long_sums = {
        .running = sums,
        .dtype = dtype,
        .rows = rows,
        .columns = job->value_width,
        .stride = job->value_width,
        .totals = scratch + job->totals_offset,
        .span = C10I_GEMM_SPAN,
    };

    const int64_t end = args->is_causal ? c10i_min(job->keys, first_query + rows) : job->keys;
    for (int64_t key = 0; key < end; key += BLOCK_KEYS) {
        scores.columns = weighted.depth = c10i_min(BLOCK_KEYS, end - key);
        c10i_matrix mask = {0};
        if (args->attn_mask != C10L_NONE)
            mask = c10i_matrix_at(c10i_matrix_in_batch(job->output, args->attn_mask, index),
                                  first_query, key);
        c10i_start_scores(&scores, dtype, mask);
        scores.b = c10i_matrix_at(keys, 0, key);
        c10i_gemm_run(c10i_gemm_choose(&scores), &scores, scratch);
        weigh_block(job, &scores, args->is_causal ? first_query + 1 - key : BLOCK_KEYS, states,
                    &long_sums);
        if (job->value_width == 0)
            continue;
        if (args->dropout_p > 0)
            drop_weights(job, &scores, (index * job->queries + first_query) * job->keys + key);
        weighted.b = c10i_matrix_at(values, key, 0);
        c10i_admit_terms(&long_sums, weighted.depth);
        c10i_gemm_run(c10i_gemm_choose(&weighted), &weighted, scratch);
    }
    c10i_finish_sums(&long_sums);
}

static void attend_block(const void *context, int64_t task, void *scratch) {
    const attention *job = context;
    const c10l_tensor *output = job->output;
    /* Under a causal mask the last queries take longest, so they go first. */
    const int64_t index = task / job->query_blocks;
    const int64_t first_query = (job->query_blocks - 1 - task % job->query_blocks) * BLOCK_QUERIES;
    const int64_t rows = c10i_min(BLOCK_QUERIES, job->queries - first_query);
    const int64_t count = rows * job->value_width;
    const int64_t first_row = index * job->queries + first_query;
    void *sums = (char *)scratch + job->sums_offset;

    c10i_softmax_state states[BLOCK_QUERIES];
    for (int64_t i = 0; i < rows; i++)
        states[i] = (c10i_softmax_state){-INFINITY, 0};
    memset(sums, 0, (size_t)(count * c10i_item_size(job->sum_dtype)));
    sum_values(job, index, first_query, rows, states, sums, scratch);
    for (int64_t i = 0; i < rows; i++)
        scale_sums(job, sums, i, states[i].total == 0 ? 0 : 1 / states[i].total);
    c10i_store_matrix(c10i_matrix_at(c10i_matrix_in_batch(output, output, index), first_query, 0),
                      (c10i_matrix){sums, job->sum_dtype, job->value_width, 1}, rows,
                      job->value_width);
    c10i_store_logsumexp(job->logsumexp + first_row * c10i_item_size(job->sum_dtype),
                         job->sum_dtype, states, rows);
}

static c10l_status attend(const c10l_plan *plan, const c10l_native_attention_args *args,
                          c10l_generator_state random_state) {
    enum { ROWS_PER_LOAD = 8, WIDTH_PER_EXP = 64 }; /* what memory and exp cost, in multiply-adds */
    const c10l_tensor *output = plan->outputs[0];
    if (plan->dtype == C10L_FLOAT32 && args->dropout_p == 0 && output->numel > 0 &&
        args->key->sizes[args->key->ndim - 1] <= C10I_LONGEST_CHAIN)
        return c10i_attend_fused(args, output, (float *)plan->outputs[1]->data);
    attention job = {
        .args = args,
        .output = output,
        .logsumexp = plan->outputs[1]->data,
        .random_state = random_state,
        .dropout = c10i_dropout_of(args->dropout_p),
        .sum_dtype = c10i_gemm_sum_dtype(plan->dtype),
        .queries = output->sizes[output->ndim - 2],
        .keys = args->key->sizes[args->key->ndim - 2],
        .width = args->key->sizes[args->key->ndim - 1],
        .value_width = output->sizes[output->ndim - 1],
    };
    const int64_t rows = c10i_min(BLOCK_QUERIES, job.queries);
    const int64_t keys = c10i_min(BLOCK_KEYS, job.keys);
    const int64_t size = c10i_item_size(job.sum_dtype);
    job.query_blocks = c10i_ceil_div(job.queries, BLOCK_QUERIES);
    job.scores_stride = c10i_round_up(keys, VEC_LANES);
    job.scores_offset =
        c10i_max(c10i_gemm_scratch_bytes(job.sum_dtype, rows, job.width, keys),
                 c10i_gemm_scratch_bytes(job.sum_dtype, rows, keys, job.value_width));
    job.sums_offset = job.scores_offset + (rows + 1) * job.scores_stride * size;
    job.totals_offset = job.sums_offset + rows * job.value_width * size;
    const int64_t scratch_bytes =
        job.totals_offset +
        c10i_totals_bytes(job.sum_dtype, rows * job.value_width, job.keys, C10I_GEMM_SPAN);

    const int64_t batch = c10i_product(output->sizes, output->ndim - 2);
    const c10i_tasks tasks = {attend_block, &job, batch * job.query_blocks, scratch_bytes};
    const double scores = (double)batch * ((double)job.queries + ROWS_PER_LOAD) * (double)job.keys;
    const double per_score = (double)job.width + (double)job.value_width + WIDTH_PER_EXP;
    return c10i_run_tasks(&tasks, c10i_threads_for(scores * per_score));
}

c10l_status c10i_cpu_native_attention(const c10l_plan *plan,
                                      const c10l_native_attention_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->query, args->key, args->value));
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS | C10I_CPU_BOOL, args->attn_mask));
    const bool has_queries = plan->outputs[1]->numel > 0;
    const bool draws = args->dropout_p > 0 && plan->outputs[0]->numel > 0;
    c10l_generator_state state = {0};
    if (draws)
        C10I_TRY(c10l_generator_draw(args->generator, &state));
    memcpy(plan->outputs[2]->data, &state, sizeof state);
    const c10l_status status = has_queries ? attend(plan, args, state) : C10L_OK;
    return draws ? c10i_undo_draw_if_failed(args->generator, state, status) : status;
}
