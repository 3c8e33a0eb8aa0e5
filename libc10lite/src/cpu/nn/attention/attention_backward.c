/* The kernel of native_attention_backward, which recomputes the weights as FlashAttention does. A
 * task takes a group of heads that share their keys and values, so no two tasks add to one sum. For
 * each block of keys it goes through the blocks of queries, and makes their weights anew from the
 * log-sum-exp. With P for those weights,
 *
 *     grad_value = P^T grad            S = P * (grad value^T - sum(grad * output))
 *     grad_key = scale S^T query       grad_query = scale S key          grad_mask = S
 *
 * The first two are summed as their transposes, since P and S are then read along their rows. */
#include "cpu/driver/long_sums.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/gemm/paths.h"
#include "cpu/nn/attention/attention_scores.h"
#include "cpu/pointwise/dropout.h"
#include "cpu_kernels.h"
#include "ops/nn/attention/attention.h"
#include "tensor/shape.h"

#include <math.h>

/* Smaller than the forward's blocks, since more matrices must stay in the second-level cache. They
 * are whole register tiles, but for the short one, and fix the order of summation. */
enum { BLOCK_QUERIES = 96, SHORT_BLOCK_QUERIES = 32, BLOCK_KEYS = 192 };

/* These fix it too. */
enum {
    SPAN = 128,                            /* blocks between two carries */
    LONGEST_TILE = 2 * C10I_LONGEST_CHAIN, /* the most depth for the micro-kernel alone */
};

/* Beyond this, rounding a log-sum-exp loses too much of the sum: at 256 a float32 has 15 bits left
 * for the fraction, and a row masked by -1e9 has none. */
enum { LARGEST_LOGSUMEXP = 256 };

enum { GRAD_QUERY, GRAD_KEY, GRAD_VALUE, GRAD_MASK };

/* A matrix in a task's scratch space. Its rows have room for whole vectors. */
typedef struct buffer {
    int64_t offset;
    int64_t stride;
} buffer;

typedef struct backward {
    const c10l_native_attention_backward_args *args;
    c10l_tensor *const *results;
    const c10l_tensor *logsumexp; /* contiguous */
    c10l_generator_state random_state;
    int64_t first_matrix; /* of this batch, in the one that drew the dropout */
    c10i_dropout dropout;
    c10l_dtype dtype; /* of the sums and the buffers: float32 or float64 */
    int64_t heads;    /* in a group */
    int64_t queries;
    int64_t keys;
    int64_t width;
    int64_t value_width;
    int64_t block_queries;

    /* For one block. A name that ends in _t is a transpose. */
    buffer query, query_t, grad, grad_t, output;
    buffer key, key_t, value_t, grad_key_t, grad_value_t;
    buffer weights, grad_scores, zeros;
    buffer key_totals, value_totals;

    /* For all the queries of a group. */
    bool stages_grad_query; /* it is not summed in the result */
    buffer grad_query, query_totals;
    int64_t states_offset;
} backward;

typedef struct query_state {
    c10i_softmax_state weights;
    double mean_grad; /* the weighted mean of the gradients of its weights */
} query_state;

/* What a block of keys sums over the queries. */
typedef struct key_sums {
    c10i_long_sums grad_key;
    c10i_long_sums grad_value;
    double grad_mask[BLOCK_KEYS]; /* of one head, if its queries share a row of the mask */
} key_sums;

/* Where a task is: at `rows` queries of one head, and `columns` keys. */
typedef struct block {
    const backward *job;
    char *scratch;
    int64_t first_index; /* in the batch, of the group and of the head */
    int64_t index;
    int64_t first_query;
    int64_t rows;
    int64_t first_key;
    int64_t columns;
    key_sums *sums;
} block;

static c10i_matrix in_scratch(const block *at, buffer place) {
    return (c10i_matrix){at->scratch + place.offset, at->job->dtype, place.stride, 1};
}

static void *row_of(c10i_matrix matrix, int64_t row) {
    return (char *)c10i_matrix_at(matrix, row, 0).data;
}

static c10i_matrix rows_from(const block *at, const c10l_tensor *tensor, int64_t first) {
    return c10i_matrix_at(c10i_matrix_in_batch(at->job->args->output, tensor, at->index), first, 0);
}

static int64_t first_row_in_group(const block *at) {
    return (at->index - at->first_index) * at->job->queries + at->first_query;
}

static query_state *states_of(const block *at) {
    return (query_state *)(at->scratch + at->job->states_offset) + first_row_in_group(at);
}

static c10i_matrix query_sums(const block *at) {
    const backward *job = at->job;
    if (!job->stages_grad_query)
        return rows_from(at, job->results[GRAD_QUERY], at->first_query);
    return c10i_matrix_at(in_scratch(at, job->grad_query), first_row_in_group(at), 0);
}

static c10i_long_sums long_sums_in(const block *at, buffer running, buffer totals, int64_t rows,
                                   int64_t columns) {
    return (c10i_long_sums){
        .running = at->scratch + running.offset,
        .dtype = at->job->dtype,
        .rows = rows,
        .columns = columns,
        .stride = running.stride,
        .totals = at->scratch + totals.offset,
        .span = SPAN,
    };
}

/* How many of the block's keys one of its queries sees. */
static int64_t visible_keys(const block *at, int64_t row) {
    if (!at->job->args->is_causal)
        return at->columns;
    return c10i_min(c10i_max(at->first_query + row + 1 - at->first_key, 0), at->columns);
}

static void clear(c10i_matrix matrix, int64_t rows, int64_t columns) {
    for (int64_t i = 0; i < rows; i++)
        c10i_clear_items(row_of(matrix, i), matrix.dtype, 0, columns);
}

/* Copies a matrix to its buffer. It pads the rows with zeros, since what lies in unused lanes could
 * be slow to multiply. */
static c10i_matrix stage(const block *at, buffer place, c10i_matrix from, int64_t rows,
                         int64_t columns) {
    const c10i_matrix to = in_scratch(at, place);
    if (columns % VEC_LANES != 0)
        clear(c10i_matrix_at(to, 0, columns), rows, VEC_LANES - columns % VEC_LANES);
    c10i_store_matrix(to, from, rows, columns);
    return to;
}

/* Runs a product whose a and b lie in buffers, which the micro-kernel can read with no packing. */
static void multiply(const block *at, c10i_gemm gemm) {
    if (gemm.rows == 0 || gemm.columns == 0)
        return;
    if (at->job->dtype != C10L_FLOAT32 || gemm.depth > LONGEST_TILE) {
        c10i_gemm_run(c10i_gemm_choose(&gemm), &gemm, at->scratch);
        return;
    }
    c10i_tile tile = {.depth = gemm.depth, .alpha = gemm.alpha.f32};
    tile.sums_stride = gemm.sums_stride;
    tile.ahead = (uintptr_t)gemm.b.data;
    for (int64_t column = 0; column < gemm.columns; column += TILE_COLUMNS) {
        tile.columns = c10i_min(TILE_COLUMNS, gemm.columns - column);
        tile.b = (c10i_float_rows){(const float *)gemm.b.data + column, gemm.b.row_stride};
        for (int64_t row = 0; row < gemm.rows; row += TILE_ROWS) {
            tile.rows = c10i_min(TILE_ROWS, gemm.rows - row);
            tile.a = (c10i_float_rows){(const float *)gemm.a.data + row * gemm.a.row_stride,
                                       gemm.a.row_stride};
            tile.sums = (float *)gemm.sums + row * gemm.sums_stride + column;
            tile.start = gemm.start ? (c10i_float_rows){(const float *)gemm.start + column, 0}
                                    : (c10i_float_rows){tile.sums, tile.sums_stride};
            c10i_multiply_tile(&tile);
        }
    }
}

static c10i_gemm product(c10i_matrix sums, double alpha, c10i_matrix a, c10i_matrix b, int64_t rows,
                         int64_t depth, int64_t columns) {
    return (c10i_gemm){
        .rows = rows,
        .depth = depth,
        .columns = columns,
        .a = a,
        .b = b,
        .alpha = c10i_factor_of(alpha, sums.dtype),
        .sums = row_of(sums, 0),
        .sums_stride = sums.row_stride,
    };
}

/* Leaves the scores in the buffer of the weights. */
static void find_scores(const block *at) {
    const backward *job = at->job;
    const c10l_native_attention_backward_args *args = job->args;
    const c10i_matrix query =
        stage(at, job->query, rows_from(at, args->query, at->first_query), at->rows, job->width);
    c10i_gemm scores = product(in_scratch(at, job->weights), args->scale.value, query,
                               in_scratch(at, job->key_t), at->rows, job->width, at->columns);
    c10i_matrix mask = {0};
    if (args->attn_mask != C10L_NONE)
        mask = c10i_matrix_at(rows_from(at, args->attn_mask, at->first_query), 0, at->first_key);
    c10i_start_scores(&scores, job->dtype, mask);
    multiply(at, scores);
}

/* Turns scores into weights, and the gradients of the weights into those of the scores. */
static void differentiate_softmax(void *scores, void *grads, c10l_dtype dtype, int64_t count,
                                  const query_state *state) {
    const double shift = state->weights.largest == -INFINITY ? 0 : state->weights.largest;
    const double factor = state->weights.total == 0 ? 0 : 1 / state->weights.total;
    if (dtype == C10L_FLOAT64) {
        for (int64_t j = 0; j < count; j++) {
            const double weight = exp(((double *)scores)[j] - shift) * factor;
            ((double *)scores)[j] = weight;
            ((double *)grads)[j] = weight * (((double *)grads)[j] - state->mean_grad);
        }
        return;
    }
    const vec_f32 shifts = vec_splat((float)shift);
    const vec_f32 factors = vec_splat((float)factor);
    const vec_f32 mean = vec_splat((float)state->mean_grad);
    for (int64_t j = 0; j < count; j += VEC_LANES) {
        float *score = (float *)scores + j;
        float *grad = (float *)grads + j;
        const vec_f32 weights = vec_mul(vec_exp(vec_sub(vec_load(score), shifts)), factors);
        vec_store(score, weights);
        vec_store(grad, vec_mul(weights, vec_sub(vec_load(grad), mean)));
    }
}

/* Leaves the weights as the values saw them, after dropout, and the gradients of the scores. */
static void differentiate_weights(const block *at) {
    const backward *job = at->job;
    const query_state *states = states_of(at);
    uint32_t room[BLOCK_KEYS + C10I_SPARE_WORDS];
    for (int64_t i = 0; i < at->rows; i++) {
        void *weights = row_of(in_scratch(at, job->weights), i);
        void *grads = row_of(in_scratch(at, job->grad_scores), i);
        const int64_t count = visible_keys(at, i);
        const uint32_t *words = NULL;
        if (job->args->dropout_p > 0) {
            const uint64_t matrix = job->first_matrix + at->index;
            const uint64_t row = matrix * job->queries + at->first_query + i;
            words =
                c10i_random_words(room, job->random_state, row * job->keys + at->first_key, count);
            c10i_drop(grads, grads, job->dtype, words, job->dropout, count);
        }
        differentiate_softmax(weights, grads, job->dtype, count, &states[i]);
        if (words)
            c10i_drop(weights, weights, job->dtype, words, job->dropout, count);
        c10i_clear_items(weights, job->dtype, count, c10i_round_up(at->columns, VEC_LANES));
        c10i_clear_items(grads, job->dtype, count, c10i_round_up(at->columns, VEC_LANES));
    }
}

/* For a row of the mask that a head's queries share. It is rounded after the last of them. */
static void add_to_shared_mask_row(const block *at, float *row) {
    double *sums = at->sums->grad_mask;
    for (int64_t i = 0; i < at->rows; i++) {
        const float *from = row_of(in_scratch(at, at->job->grad_scores), i);
        for (int64_t j = 0; j < at->columns; j++)
            sums[j] += from[j];
    }
    for (int64_t j = 0; j < at->columns && at->first_query + at->rows == at->job->queries; j++) {
        row[j] += (float)sums[j];
        sums[j] = 0;
    }
}

/* A stride of 0 sums over a dimension that the mask is broadcast along. */
static void add_to_mask_gradient(const block *at) {
    const backward *job = at->job;
    const c10i_matrix sums =
        c10i_matrix_at(rows_from(at, job->results[GRAD_MASK], at->first_query), 0, at->first_key);
    if (job->dtype == C10L_FLOAT32 && sums.row_stride == 0 && sums.column_stride == 1) {
        add_to_shared_mask_row(at, row_of(sums, 0));
        return;
    }
    for (int64_t i = 0; i < at->rows; i++) {
        void *to = row_of(sums, i);
        const void *from = row_of(in_scratch(at, job->grad_scores), i);
        if (job->dtype == C10L_FLOAT32) {
            for (int64_t j = 0; j < at->columns; j++)
                ((float *)to)[j * sums.column_stride] += ((const float *)from)[j];
        } else {
            for (int64_t j = 0; j < at->columns; j++)
                ((double *)to)[j * sums.column_stride] += ((const double *)from)[j];
        }
    }
}

static void add_gradients(const block *at) {
    const backward *job = at->job;
    const double scale = job->args->scale.value;
    const int64_t rows = at->rows;
    const int64_t columns = at->columns;
    const c10i_matrix weights = in_scratch(at, job->weights);
    const c10i_matrix grad_scores = in_scratch(at, job->grad_scores);
    const c10i_matrix grad = stage(at, job->grad, rows_from(at, job->args->grad, at->first_query),
                                   rows, job->value_width);
    find_scores(at);
    c10i_gemm grad_weights = product(grad_scores, 1, grad, in_scratch(at, job->value_t), rows,
                                     job->value_width, columns);
    grad_weights.start = in_scratch(at, job->zeros).data;
    multiply(at, grad_weights);
    differentiate_weights(at);

    c10i_admit_terms(&at->sums->grad_value, 1);
    c10i_admit_terms(&at->sums->grad_key, 1);
    const c10i_matrix grad_t =
        stage(at, job->grad_t, c10i_transposed(grad), job->value_width, rows);
    multiply(at, product(in_scratch(at, job->grad_value_t), 1, grad_t, weights, job->value_width,
                         rows, columns));
    const c10i_matrix query_t =
        stage(at, job->query_t, c10i_transposed(in_scratch(at, job->query)), job->width, rows);
    multiply(at, product(in_scratch(at, job->grad_key_t), scale, query_t, grad_scores, job->width,
                         rows, columns));
    multiply(at, product(query_sums(at), scale, grad_scores, in_scratch(at, job->key), rows,
                         columns, job->width));
    if (job->args->with_mask_grad)
        add_to_mask_gradient(at);
}

/* Visits each block of the group's queries, with those of the keys at `keys` that it can see. */
static void for_each_query_block(const block *keys, void (*visit)(const block *at)) {
    const backward *job = keys->job;
    const bool is_causal = job->args->is_causal;
    block at = *keys;
    for (; at.index < at.first_index + job->heads; at.index++) {
        at.first_query = is_causal ? at.first_key : 0;
        for (; at.first_query < job->queries; at.first_query += at.rows) {
            at.rows = c10i_min(job->block_queries, job->queries - at.first_query);
            if (is_causal)
                at.columns = c10i_min(keys->columns, at.first_query + at.rows - at.first_key);
            visit(&at);
        }
    }
}

/* `grad_query` is NULL unless the visits add to it. */
static void for_each_key_block(block at, void (*visit)(const block *at),
                               c10i_long_sums *grad_query) {
    const backward *job = at.job;
    for (; at.first_key < job->keys; at.first_key += at.columns) {
        at.columns = c10i_min(BLOCK_KEYS, job->keys - at.first_key);
        const c10i_matrix key = stage(&at, job->key, rows_from(&at, job->args->key, at.first_key),
                                      at.columns, job->width);
        stage(&at, job->key_t, c10i_transposed(key), job->width, at.columns);
        if (grad_query)
            c10i_admit_terms(grad_query, 1);
        visit(&at);
    }
}

static void differentiate_keys(const block *at) {
    const backward *job = at->job;
    const c10i_matrix grad_key_t = in_scratch(at, job->grad_key_t);
    const c10i_matrix grad_value_t = in_scratch(at, job->grad_value_t);
    stage(at, job->value_t, c10i_transposed(rows_from(at, job->args->value, at->first_key)),
          job->value_width, at->columns);
    clear(grad_key_t, job->width, at->columns);
    clear(grad_value_t, job->value_width, at->columns);
    key_sums *sums = at->sums;
    sums->grad_key = long_sums_in(at, job->grad_key_t, job->key_totals, job->width, at->columns);
    sums->grad_value =
        long_sums_in(at, job->grad_value_t, job->value_totals, job->value_width, at->columns);
    for_each_query_block(at, add_gradients);
    c10i_finish_sums(&sums->grad_key);
    c10i_finish_sums(&sums->grad_value);
    c10i_store_matrix(rows_from(at, job->results[GRAD_KEY], at->first_key),
                      c10i_transposed(grad_key_t), at->columns, job->width);
    c10i_store_matrix(rows_from(at, job->results[GRAD_VALUE], at->first_key),
                      c10i_transposed(grad_value_t), at->columns, job->value_width);
}

/* The dot product of two staged rows, whose padding adds nothing. */
static double dot(const void *a, const void *b, c10l_dtype dtype, int64_t count) {
    if (dtype == C10L_FLOAT64) {
        double sum = 0;
        for (int64_t j = 0; j < count; j++)
            sum += ((const double *)a)[j] * ((const double *)b)[j];
        return sum;
    }
    double total = 0;
    for (int64_t first = 0; first < count; first += DOT_DEPTH) {
        vec_f32 sums = vec_zero();
        for (int64_t j = first; j < c10i_min(first + DOT_DEPTH, count); j += VEC_LANES)
            sums = vec_fma(vec_load((const float *)a + j), vec_load((const float *)b + j), sums);
        total += vec_sum(sums);
    }
    return total;
}

static void start_queries(const block *at) {
    const backward *job = at->job;
    const c10i_matrix grad = stage(at, job->grad, rows_from(at, job->args->grad, at->first_query),
                                   at->rows, job->value_width);
    const c10i_matrix output =
        stage(at, job->output, rows_from(at, job->args->output, at->first_query), at->rows,
              job->value_width);
    query_state *states = states_of(at);
    const int64_t first_row = at->index * job->queries + at->first_query;
    for (int64_t i = 0; i < at->rows; i++) {
        states[i].weights = (c10i_softmax_state){c10i_read_real(job->logsumexp, first_row + i), 1};
        states[i].mean_grad = dot(row_of(grad, i), row_of(output, i), job->dtype, job->value_width);
    }
    clear(query_sums(at), at->rows, job->width);
}

static void store_query_sums(const block *at) {
    c10i_store_matrix(rows_from(at, at->job->results[GRAD_QUERY], at->first_query), query_sums(at),
                      at->rows, at->job->width);
}

static void add_to_totals(const block *at) {
    find_scores(at);
    for (int64_t i = 0; i < at->rows; i++)
        c10i_weigh_scores(row_of(in_scratch(at, at->job->weights), i), at->job->dtype,
                          visible_keys(at, i), at->columns, &states_of(at)[i].weights);
}

static void total_keys(const block *at) {
    for_each_query_block(at, add_to_totals);
}

/* Sums the weights as the forward did, if the log-sum-exp is too coarse to stand for that. */
static void refine_totals(const block *group) {
    query_state *states = states_of(group);
    const int64_t count = group->job->heads * group->job->queries;
    bool is_coarse = false;
    for (int64_t i = 0; i < count; i++) {
        const double logsumexp = states[i].weights.largest;
        is_coarse |= fabs(logsumexp) > LARGEST_LOGSUMEXP && logsumexp != -INFINITY;
    }
    if (!is_coarse)
        return;
    for (int64_t i = 0; i < count; i++)
        states[i].weights = (c10i_softmax_state){-INFINITY, 0};
    for_each_key_block(*group, total_keys, NULL);
}

static void differentiate_group(const void *context, int64_t task, void *scratch) {
    const backward *job = context;
    key_sums sums;
    if (job->args->with_mask_grad)
        memset(sums.grad_mask, 0, sizeof sums.grad_mask);
    const block group = {job, scratch, .first_index = task * job->heads, .index = task * job->heads,
                         .sums = &sums};
    clear(in_scratch(&group, job->zeros), 1, job->zeros.stride);
    for_each_query_block(&group, start_queries);
    refine_totals(&group);
    c10i_long_sums grad_query = long_sums_in(&group, job->grad_query, job->query_totals,
                                             job->heads * job->queries, job->width);
    for_each_key_block(group, differentiate_keys, &grad_query);
    c10i_finish_sums(&grad_query);
    if (job->stages_grad_query)
        for_each_query_block(&group, store_query_sums);
}

/* An odd number of vectors in a row spreads a column over all the sets of the cache. */
static buffer reserve(int64_t *bytes, c10l_dtype dtype, int64_t rows, int64_t columns) {
    const buffer place = {*bytes, (c10i_ceil_div(columns, VEC_LANES) | 1) * VEC_LANES};
    *bytes += rows * place.stride * c10i_item_size(dtype);
    return place;
}

/* Returns the size of the scratch space. What c10i_gemm_run needs comes first. */
static int64_t lay_out_scratch(backward *job) {
    const c10l_dtype dtype = job->dtype;
    const int64_t rows = c10i_min(job->block_queries, job->queries);
    const int64_t columns = c10i_min(BLOCK_KEYS, job->keys);
    const int64_t side = c10i_max(rows, columns);
    const int64_t widest = c10i_max(c10i_max(job->width, job->value_width), side);
    int64_t bytes = 0;
    if (dtype != C10L_FLOAT32 || widest > LONGEST_TILE)
        bytes = c10i_max(c10i_gemm_scratch_bytes(dtype, side, widest, side),
                         c10i_gemm_scratch_bytes(dtype, widest, side, widest));
    job->query = reserve(&bytes, dtype, rows, job->width);
    job->query_t = reserve(&bytes, dtype, job->width, rows);
    job->grad = reserve(&bytes, dtype, rows, job->value_width);
    job->grad_t = reserve(&bytes, dtype, job->value_width, rows);
    job->output = reserve(&bytes, dtype, rows, job->value_width);
    job->key = reserve(&bytes, dtype, columns, job->width);
    job->key_t = reserve(&bytes, dtype, job->width, columns);
    job->value_t = reserve(&bytes, dtype, job->value_width, columns);
    job->grad_key_t = reserve(&bytes, dtype, job->width, columns);
    job->grad_value_t = reserve(&bytes, dtype, job->value_width, columns);
    job->weights = reserve(&bytes, dtype, rows + 1, columns);
    job->grad_scores = reserve(&bytes, dtype, rows, columns);
    job->zeros = reserve(&bytes, dtype, 1, columns);
    const int64_t group_rows = job->heads * job->queries;
    if (job->heads * c10i_ceil_div(job->queries, job->block_queries) > SPAN) {
        job->key_totals = reserve(&bytes, dtype, job->width, columns);
        job->value_totals = reserve(&bytes, dtype, job->value_width, columns);
    }
    const bool has_many_keys = c10i_ceil_div(job->keys, BLOCK_KEYS) > SPAN;
    if (has_many_keys)
        job->query_totals = reserve(&bytes, dtype, group_rows, job->width);
    job->stages_grad_query = has_many_keys || job->results[GRAD_QUERY]->dtype != dtype;
    if (job->stages_grad_query)
        job->grad_query = reserve(&bytes, dtype, group_rows, job->width);
    job->states_offset = bytes;
    return bytes + group_rows * (int64_t)sizeof(query_state);
}

static c10l_status differentiate(const c10l_plan *plan,
                                 const c10l_native_attention_backward_args *args,
                                 const c10l_tensor *logsumexp) {
    /* What memory and exp cost, in multiply-adds. */
    enum { ROWS_PER_LOAD = 16, WIDTH_PER_EXP = 64 };
    const c10l_native_attention_args forward = c10i_attention_forward_args(args);
    const c10l_tensor *output = args->output;
    const int64_t *state = (const int64_t *)args->random_state->data;
    backward job = {
        .args = args,
        .results = plan->outputs,
        .logsumexp = logsumexp,
        .random_state = {(uint64_t)state[0], (uint64_t)state[args->random_state->strides[0]]},
        .first_matrix =
            args->random_state->numel == 3 ? state[2 * args->random_state->strides[0]] : 0,
        .dropout = c10i_dropout_of(args->dropout_p),
        .dtype = logsumexp->dtype,
        .heads = c10i_heads_in_group(&forward),
        .queries = output->sizes[output->ndim - 2],
        .keys = args->key->sizes[args->key->ndim - 2],
        .width = args->key->sizes[args->key->ndim - 1],
        .value_width = output->sizes[output->ndim - 1],
    };
    /* Shorter blocks follow the diagonal more closely. */
    job.block_queries =
        args->is_causal && job.queries <= BLOCK_KEYS ? SHORT_BLOCK_QUERIES : BLOCK_QUERIES;
    const int64_t batch = c10i_product(output->sizes, output->ndim - 2);
    const int64_t scratch_bytes = lay_out_scratch(&job);
    const c10i_tasks tasks = {differentiate_group, &job, batch / job.heads, scratch_bytes};
    const double scores = (double)batch * ((double)job.queries + ROWS_PER_LOAD) * (double)job.keys;
    const double per_score = 3 * (double)job.width + 2 * (double)job.value_width + WIDTH_PER_EXP;
    return c10i_run_tasks(&tasks, c10i_threads_for(scores * per_score));
}

c10l_status c10i_cpu_native_attention_backward(const c10l_plan *plan,
                                               const c10l_native_attention_backward_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->grad, args->query, args->key, args->value,
                               args->output));
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS | C10I_CPU_BOOL, args->attn_mask));
    /* With no score, or no output to depend on one, every gradient is 0. */
    const bool is_empty = args->output->numel == 0 || args->key->sizes[args->key->ndim - 2] == 0;
    for (int i = is_empty ? GRAD_QUERY : GRAD_MASK; i <= GRAD_MASK; i++)
        C10I_TRY(c10i_fill(plan->outputs[i], C10L_INT(0)));
    if (is_empty)
        return C10L_OK;
    C10I_STAGING(staging);
    const c10l_tensor *logsumexp = c10i_stage_contiguous(&staging, args->logsumexp);
    C10I_TRY(staging.status);
    return differentiate(plan, args, logsumexp);
}
