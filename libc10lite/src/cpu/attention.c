/* The kernel of native_attention. A task takes a block of queries through the keys,
 * block by block. For each query it keeps the largest score so far, and the sums of the weights and
 * of the weighted values relative to that, so the whole matrix of scores never exists. */
#include "cpu/cast.h"
#include "cpu/dropout.h"
#include "cpu/gemm.h"
#include "cpu/philox.h"
#include "cpu/tasks.h"
#include "cpu_kernels.h"
#include "tensor/shape.h"

#include <c10lite/vec.h>
#include <math.h>

/* These fix the order of summation. */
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
} attention;

/* What one query has seen so far. A float32 query's values are floats. */
typedef struct running {
    double largest;
    double total;
} running;

static c10i_matrix matrix_in_batch(const attention *job, const c10l_tensor *tensor, int64_t index) {
    c10i_matrix matrix = c10i_matrix_of(tensor);
    matrix.data += c10i_batch_offset(tensor, job->output->sizes, job->output->ndim - 2, index);
    return matrix;
}

static void exclude_keys(void *scores, c10l_dtype dtype, int64_t begin, int64_t end) {
    for (int64_t j = begin; j < end; j++) {
        if (dtype == C10L_FLOAT32)
            ((float *)scores)[j] = -INFINITY;
        else
            ((double *)scores)[j] = -INFINITY;
    }
}

static void load_mask_row(void *scores, c10l_dtype dtype, c10i_matrix mask, int64_t count) {
    c10i_load_matrix(scores, dtype, count, mask, 1, count);
    for (int64_t j = 0; j < count && mask.dtype == C10L_BOOL; j++) {
        if (dtype == C10L_FLOAT32)
            ((float *)scores)[j] = ((float *)scores)[j] != 0 ? 0 : -INFINITY;
        else
            ((double *)scores)[j] = ((double *)scores)[j] != 0 ? 0 : -INFINITY;
    }
}

/* The scores start as the mask, or as zero if that has no data. A row that all queries share goes
 * after the last query's. */
static void start_scores(c10i_gemm *scores, c10l_dtype dtype, c10i_matrix mask) {
    const int64_t row_bytes = scores->sums_stride * c10i_item_size(dtype);
    char *shared = (char *)scores->sums + scores->rows * row_bytes;
    scores->start = mask.row_stride == 0 ? shared : NULL;
    if (!mask.data) {
        memset(shared, 0, (size_t)row_bytes);
    } else if (mask.row_stride == 0) {
        load_mask_row(shared, dtype, mask, scores->columns);
    } else {
        for (int64_t i = 0; i < scores->rows; i++)
            load_mask_row((char *)scores->sums + i * row_bytes, dtype, c10i_matrix_at(mask, i, 0),
                          scores->columns);
    }
}

/* For a vector with no NaN. */
VEC_INLINE float largest_lane(vec_f32 vector) {
    float lanes[VEC_LANES];
    vec_store(lanes, vector);
    VEC_UNROLL
    for (int half = VEC_LANES / 2; half > 0; half /= 2) {
        VEC_UNROLL
        for (int i = 0; i < half; i++)
            lanes[i] = lanes[i + half] > lanes[i] ? lanes[i + half] : lanes[i];
    }
    return lanes[0];
}

/* The first `count` scores, or a vector of them, and then -inf. */
VEC_INLINE vec_f32 load_scores(const float *scores, int64_t count) {
    if (count >= VEC_LANES)
        return vec_load(scores);
    return vec_select(vec_first_lanes(count), vec_load_first(scores, count), vec_splat(-INFINITY));
}

/* Turns `count` scores into weights, and returns the factor that brings earlier sums into line. A
 * NaN score is never the largest, but its weight is NaN. */
static double weigh_f32(float *scores, int64_t count, running *state) {
    const float before = (float)state->largest;
    vec_f32 lanes = vec_splat(before);
    for (int64_t j = 0; j < count; j += VEC_LANES)
        lanes = vec_greater_or_second(load_scores(scores + j, count - j), lanes);
    const float largest = largest_lane(lanes);
    const vec_f32 shift = vec_splat(largest == -INFINITY ? 0 : largest);

    vec_f32 totals = vec_zero();
    for (int64_t j = 0; j < count; j += VEC_LANES) {
        const vec_f32 weights = vec_exp(vec_sub(load_scores(scores + j, count - j), shift));
        vec_store(scores + j, weights);
        totals = vec_add(totals, weights);
    }
    float factor = 1;
    if (before != largest && before != -INFINITY)
        vec_store_first(&factor, vec_exp(vec_splat(before - largest)), 1);
    *state = (running){largest, (float)state->total * factor + vec_sum(totals)};
    return factor;
}

static double weigh_f64(double *scores, int64_t count, running *state) {
    const double before = state->largest;
    double largest = before;
    for (int64_t j = 0; j < count; j++)
        largest = scores[j] > largest ? scores[j] : largest;
    const double shift = largest == -INFINITY ? 0 : largest;
    double total = 0;
    for (int64_t j = 0; j < count; j++) {
        scores[j] = exp(scores[j] - shift);
        total += scores[j];
    }
    const double factor = before != largest && before != -INFINITY ? exp(before - largest) : 1;
    *state = (running){largest, state->total * factor + total};
    return factor;
}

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
                        running *states, void *sums) {
    const int64_t count = scores->columns;
    for (int64_t i = 0; i < scores->rows; i++) {
        void *row = (char *)scores->sums + i * scores->sums_stride * c10i_item_size(job->sum_dtype);
        exclude_keys(row, job->sum_dtype, c10i_max(visible + i, 0), count);
        const double factor = job->sum_dtype == C10L_FLOAT32 ? weigh_f32(row, count, &states[i])
                                                             : weigh_f64(row, count, &states[i]);
        if (factor != 1)
            scale_sums(job, sums, i, factor);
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

static c10i_gemm_factor factor_of(double value, c10l_dtype dtype) {
    return dtype == C10L_FLOAT32 ? (c10i_gemm_factor){.f32 = (float)value}
                                 : (c10i_gemm_factor){.f64 = value};
}

/* Sums the weighted values for `rows` queries from `first_query` on, in matrix `index`. */
static void sum_values(const attention *job, int64_t index, int64_t first_query, int64_t rows,
                       running *states, void *sums, char *scratch) {
    const c10l_native_attention_args *args = job->args;
    const c10l_dtype dtype = job->sum_dtype;
    const c10i_matrix keys = c10i_transposed(matrix_in_batch(job, args->key, index));
    const c10i_matrix values = matrix_in_batch(job, args->value, index);
    c10i_gemm scores = {
        .rows = rows,
        .depth = job->width,
        .a = matrix_in_batch(job, args->query, index),
        .alpha = factor_of(args->scale.value, dtype),
        .sums = scratch + job->scores_offset,
        .sums_stride = job->scores_stride,
    };
    c10i_gemm weighted = {
        .rows = rows,
        .columns = job->value_width,
        .a = {scores.sums, dtype, job->scores_stride, 1},
        .alpha = factor_of(1, dtype),
        .sums = sums,
        .sums_stride = job->value_width,
    };
    if (job->width > 0)
        scores.a = c10i_matrix_at(scores.a, first_query, 0);

    const int64_t end = args->is_causal ? c10i_min(job->keys, first_query + rows) : job->keys;
    for (int64_t key = 0; key < end; key += BLOCK_KEYS) {
        scores.columns = weighted.depth = c10i_min(BLOCK_KEYS, end - key);
        c10i_matrix mask = {0};
        if (args->attn_mask != C10L_NONE)
            mask = c10i_matrix_at(matrix_in_batch(job, args->attn_mask, index), first_query, key);
        start_scores(&scores, dtype, mask);
        scores.b = job->width > 0 ? c10i_matrix_at(keys, 0, key) : keys;
        c10i_gemm_run(c10i_gemm_choose(&scores), &scores, scratch);
        weigh_block(job, &scores, args->is_causal ? first_query + 1 - key : BLOCK_KEYS, states,
                    sums);
        if (job->value_width == 0)
            continue;
        if (args->dropout_p > 0)
            drop_weights(job, &scores, (index * job->queries + first_query) * job->keys + key);
        weighted.b = c10i_matrix_at(values, key, 0);
        c10i_gemm_run(c10i_gemm_choose(&weighted), &weighted, scratch);
    }
}

static void store_logsumexp(void *to, c10l_dtype dtype, const running *states, int64_t rows) {
    if (dtype == C10L_FLOAT64) {
        for (int64_t i = 0; i < rows; i++)
            ((double *)to)[i] = states[i].largest + log(states[i].total);
        return;
    }
    float *results = to;
    for (int64_t i = 0; i < rows; i++)
        results[i] = (float)states[i].total;
    for (int64_t i = 0; i < rows; i += VEC_LANES) {
        const int64_t count = c10i_min(VEC_LANES, rows - i);
        vec_store_first(results + i, vec_log(vec_load_first(results + i, count)), count);
    }
    for (int64_t i = 0; i < rows; i++)
        results[i] += (float)states[i].largest;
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
    void *result = sums;
    if (count > 0)
        result = output->data + first_row * job->value_width * c10i_item_size(output->dtype);
    if (output->dtype == job->sum_dtype)
        sums = result;

    running states[BLOCK_QUERIES];
    for (int64_t i = 0; i < rows; i++)
        states[i] = (running){-INFINITY, 0};
    memset(sums, 0, (size_t)(count * c10i_item_size(job->sum_dtype)));
    sum_values(job, index, first_query, rows, states, sums, scratch);
    for (int64_t i = 0; i < rows; i++)
        scale_sums(job, sums, i, states[i].total == 0 ? 0 : 1 / states[i].total);
    if (sums != result)
        c10i_cast(result, output->dtype, sums, job->sum_dtype, count);
    store_logsumexp(job->logsumexp + first_row * c10i_item_size(job->sum_dtype), job->sum_dtype,
                    states, rows);
}

static c10l_status attend(const c10l_plan *plan, const c10l_native_attention_args *args,
                          c10l_generator_state random_state) {
    enum { ROWS_PER_LOAD = 8, WIDTH_PER_EXP = 64 }; /* in multiply-adds */
    const c10l_tensor *output = plan->outputs[0];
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

    const int64_t batch = c10i_product(output->sizes, output->ndim - 2);
    c10i_tasks tasks = {attend_block, &job, batch * job.query_blocks, job.sums_offset};
    if (output->dtype != job.sum_dtype)
        tasks.scratch_bytes += rows * job.value_width * size;
    const double scores = (double)batch * ((double)job.queries + ROWS_PER_LOAD) * (double)job.keys;
    const double per_score = (double)job.width + (double)job.value_width + WIDTH_PER_EXP;
    return c10i_run_tasks(&tasks, c10i_threads_for(scores * per_score));
}

c10l_status c10i_cpu_native_attention(const c10l_plan *plan,
                                      const c10l_native_attention_args *args) {
    const bool has_queries = plan->outputs[1]->numel > 0;
    const bool draws = args->dropout_p > 0 && plan->outputs[0]->numel > 0;
    c10l_generator_state state = {0};
    if (draws)
        C10I_TRY(c10l_generator_draw(args->generator, &state));
    memcpy(plan->outputs[2]->data, &state, sizeof state);
    const c10l_status status = has_queries ? attend(plan, args, state) : C10L_OK;
    return draws ? c10i_settle_draw(args->generator, state, status) : status;
}
