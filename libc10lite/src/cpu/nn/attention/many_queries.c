/* Attention with a query in each lane. Both products are transposed: the scores are keys * queries,
 * and the sums are values * weights. So keys and values are read where they lie, with no packing,
 * and the softmax runs down the lanes, with no step across them. */
#include "cpu/driver/lanes.h"
#include "cpu/driver/long_sums.h"
#include "cpu/nn/attention/attention_fused.h"
#include "cpu/nn/attention/attention_scores.h"

/* Scores and sums have a row of `stride` lanes for each key, and for each column of the values. The
 * sums have one more, for the weights themselves. */
typedef struct softmax {
    const c10i_query_block *block;
    int64_t stride;
    float *scores;
    c10i_long_sums sums;
    float *spare;
    vec_f32 largest[C10I_MOST_PANELS]; /* score so far, or one near it */
} softmax;

/* exp(x) for x up to about 1, by a minimax fit that is off by 1e-7. From -88 down, the exponent's
 * bits are zero. */
VEC_INLINE vec_f32 quick_exp(vec_f32 x) {
    static const float exp2_of_r[] = {
        1.0F, 0.693147004F, 0.240222424F, 0.0555073358F, 0.00967151299F, 0.00132647273F,
    };
    const vec_f32 log2_e = vec_splat(1.44269504F);
    const vec_f32 shifter = vec_splat(0x1.8p23F + 127);
    x = vec_greater_or_second(vec_splat(-88), x);
    const vec_f32 shifted = vec_fma(x, log2_e, shifter);
    const vec_f32 r = vec_fma(x, log2_e, vec_sub(shifter, shifted));
    const vec_f32 power = vec_from_bits(vec_shift_left_u32(vec_to_bits(shifted), 23));
    return vec_mul(vec_polynomial(r, exp2_of_r, C10I_COUNT_OF(exp2_of_r)), power);
}

static c10i_matrix float_matrix(const float *data, int64_t row_stride) {
    return (c10i_matrix){(const char *)data, C10L_FLOAT32, row_stride, 1};
}

static void pack_queries(const c10i_query_block *block, float *panels, float *spare) {
    const int64_t width = block->width;
    for (int64_t first = 0; first < block->count; first += VEC_LANES) {
        const int64_t count = c10i_min(VEC_LANES, block->count - first);
        for (int64_t i = 0; i < count; i++) {
            for (int64_t k = 0; k < width; k += VEC_LANES)
                c10i_store_up_to(spare + i * width + k,
                                 c10i_load_up_to(block->queries[first + i].data + k, width - k),
                                 width - k);
        }
        c10i_rows_to_panel(panels + first * width, float_matrix(spare, width), count, width);
    }
}

/* Scales and masks the scores of one panel for `count` keys from `key` on. Returns the largest. */
static vec_f32 mask_scores(const softmax *state, int64_t lane, int64_t key, int64_t count) {
    const c10i_query_block *block = state->block;
    const c10i_query *queries = block->queries + lane;
    const int64_t lanes = c10i_min(VEC_LANES, block->count - lane);
    const int64_t clear = c10i_min(c10i_max(block->clear - key, 0), count);
    const int64_t stride = state->stride;
    const vec_f32 scale = vec_splat(block->scale);
    float *scores = state->scores + lane;
    vec_f32 largest = vec_splat(-INFINITY);
    for (int64_t j = 0; j < clear; j++) {
        const vec_f32 score = vec_mul(vec_load(scores + j * stride), scale);
        vec_store(scores + j * stride, score);
        largest = vec_greater_or_second(score, largest);
    }
    if (clear == count)
        return largest;

    float ends[VEC_LANES] = {0};
    float *addends = state->spare;
    float *rows = addends + C10I_BLOCK_KEYS * VEC_LANES;
    C10I_KEEP_LOOP
    for (int64_t i = 0; i < lanes; i++) {
        ends[i] = (float)c10i_min(queries[i].end - key, count);
        if (block->has_holes)
            c10i_load_mask(rows + i * count, block, &queries[i], key, count);
    }
    if (block->has_holes)
        c10i_rows_to_panel(addends, float_matrix(rows, count), lanes, count);
    for (int64_t j = clear; j < count; j++) {
        const vec_f32 addend = block->has_holes ? vec_load(addends + j * VEC_LANES) : vec_zero();
        const vec_f32 score =
            vec_select(vec_lt(vec_splat((float)j), vec_load(ends)),
                       vec_fma(vec_load(scores + j * stride), scale, addend), vec_splat(-INFINITY));
        vec_store(scores + j * stride, score);
        largest = vec_greater_or_second(score, largest);
    }
    return largest;
}

static void scale_sums(const softmax *state, float *sums, vec_f32 factor) {
    for (int64_t row = 0; row < state->sums.rows; row++, sums += state->stride)
        vec_store(sums, vec_mul(vec_load(sums), factor));
}

/* Turns the scores of one panel into weights. They are measured from a score that follows the
 * largest only by steps of more than 1, for the reason in attention_scores.c. */
static void weigh_panel(softmax *state, int64_t lane, int64_t key, int64_t count) {
    const vec_f32 before = state->largest[lane / VEC_LANES];
    const vec_f32 found = mask_scores(state, lane, key, count);
    const vec_mask rises = vec_lt(vec_splat(1), vec_sub(found, before));
    const vec_f32 largest = vec_select(rises, found, before);
    state->largest[lane / VEC_LANES] = largest;
    float *sums = (float *)state->sums.running + lane;
    if (key > 0 && vec_mask_to_bits(rises)) {
        const vec_f32 factor = quick_exp(vec_select(rises, vec_sub(before, found), vec_zero()));
        scale_sums(state, sums, factor);
        if (state->sums.has_totals)
            scale_sums(state, (float *)state->sums.totals + lane, factor);
    }

    const vec_f32 shift = vec_select(vec_eq(largest, vec_splat(-INFINITY)), vec_zero(), largest);
    const int64_t stride = state->stride;
    float *scores = state->scores + lane;
    vec_f32 total = vec_zero();
    for (int64_t j = 0; j < count; j++) {
        const vec_f32 weight = quick_exp(vec_sub(vec_load(scores + j * stride), shift));
        vec_store(scores + j * stride, weight);
        total = vec_add(total, weight);
    }
    float *totals = sums + state->block->value_width * stride;
    vec_store(totals, vec_add(vec_load(totals), total));
}

static void store_panel(const softmax *state, int64_t lane) {
    const c10i_query *queries = state->block->queries + lane;
    const int64_t lanes = c10i_min(VEC_LANES, state->block->count - lane);
    const int64_t width = state->block->value_width;
    float *sums = (float *)state->sums.running + lane;
    const vec_f32 total = vec_load(sums + width * state->stride);
    scale_sums(state, sums,
               vec_select(vec_eq(total, vec_zero()), vec_zero(), vec_div(vec_splat(1), total)));
    float *square = state->spare;
    for (int64_t k = 0; k < width; k += VEC_LANES) {
        c10i_rows_to_panel(square, float_matrix(sums + k * state->stride, state->stride),
                           c10i_min(VEC_LANES, width - k), VEC_LANES);
        C10I_KEEP_LOOP
        for (int64_t i = 0; i < lanes; i++)
            c10i_store_up_to(queries[i].output + k, vec_load(square + i * VEC_LANES), width - k);
    }
    if (!queries->logsumexp)
        return;
    c10i_softmax_state ends[VEC_LANES];
    vec_store(square, state->largest[lane / VEC_LANES]);
    vec_store(square + VEC_LANES, total);
    for (int64_t i = 0; i < VEC_LANES; i++)
        ends[i] = (c10i_softmax_state){square[i], square[VEC_LANES + i]};
    c10i_store_logsumexp(square, C10L_FLOAT32, ends, lanes);
    C10I_KEEP_LOOP
    for (int64_t i = 0; i < lanes; i++)
        *queries[i].logsumexp = square[i];
}

void c10i_attend_many(const c10i_query_block *block, float *scratch) {
    const int64_t stride = c10i_round_up(block->count, VEC_LANES);
    const int64_t sum_rows = block->value_width + 1;
    float *scores = scratch;
    float *queries = scores + C10I_BLOCK_KEYS * stride;
    float *sums = queries + block->width * stride;
    float *totals = sums + sum_rows * stride;
    softmax state = {
        .block = block,
        .stride = stride,
        .scores = scores,
        .sums = {sums, C10L_FLOAT32, sum_rows, stride, stride, totals, .span = 4 * C10I_GEMM_SPAN},
        .spare = totals + sum_rows * stride,
    };
    for (int64_t i = 0; i < C10I_MOST_PANELS; i++)
        state.largest[i] = vec_splat(-INFINITY);
    memset(sums, 0, (size_t)(sum_rows * stride) * sizeof(float));
    pack_queries(block, queries, state.spare);

    c10i_panel_product scoring = {
        .depth = block->width,
        .panels = stride / VEC_LANES,
        .a_row_stride = block->keys.stride,
        .a_depth_stride = 1,
        .b = {queries, VEC_LANES, block->width * VEC_LANES},
        .sums = {scores, stride, VEC_LANES},
    };
    c10i_panel_product weighing = {
        .rows = block->value_width,
        .panels = scoring.panels,
        .a_row_stride = 1,
        .a_depth_stride = block->values.stride,
        .b = scoring.sums,
        .start = {sums, stride, VEC_LANES},
        .sums = {sums, stride, VEC_LANES},
    };
    for (int64_t key = 0; key < block->end; key += C10I_BLOCK_KEYS) {
        scoring.rows = weighing.depth = c10i_min(C10I_BLOCK_KEYS, block->end - key);
        scoring.a = block->keys.data + key * block->keys.stride;
        weighing.a = block->values.data + key * block->values.stride;
        c10i_multiply_panels(&scoring);
        c10i_admit_terms(&state.sums, weighing.depth);
        for (int64_t lane = 0; lane < stride; lane += VEC_LANES)
            weigh_panel(&state, lane, key, scoring.rows);
        c10i_multiply_panels(&weighing);
    }
    c10i_finish_sums(&state.sums);
    for (int64_t lane = 0; lane < stride; lane += VEC_LANES)
        store_panel(&state, lane);
}
