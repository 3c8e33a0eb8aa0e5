/* Attention's scores: starting them from a mask, and one step of the online softmax. */
#include "cpu/nn/attention/attention_scores.h"

#include "cpu/driver/lanes.h"

#include <math.h>

static void load_mask_row(void *scores, c10l_dtype dtype, c10i_matrix mask, int64_t count) {
    c10i_load_matrix(scores, dtype, count, mask, 1, count);
    for (int64_t j = 0; j < count && mask.dtype == C10L_BOOL; j++) {
        if (dtype == C10L_FLOAT32)
            ((float *)scores)[j] = ((float *)scores)[j] != 0 ? 0 : -INFINITY;
        else
            ((double *)scores)[j] = ((double *)scores)[j] != 0 ? 0 : -INFINITY;
    }
}

void c10i_start_scores(c10i_gemm *scores, c10l_dtype dtype, c10i_matrix mask) {
    C10I_ASSERT(dtype == C10L_FLOAT32 || dtype == C10L_FLOAT64);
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

/* The score to measure weights from. It follows the largest only by steps of more than 1. Each step
 * rounds the earlier sums, and so it must also shrink them, or the errors would add up. */
static double next_largest(double before, double found) {
    return found - before > 1 ? found : before;
}

/* The first `count` scores, or a vector of them, and then -inf. */
VEC_INLINE vec_f32 load_scores(const float *scores, int64_t count) {
    if (count >= VEC_LANES)
        return vec_load(scores);
    return vec_select(vec_first_lanes(count), vec_load_first(scores, count), vec_splat(-INFINITY));
}

/* Turns `count` scores into weights, and returns the factor that brings earlier sums into line. A
 * NaN score is never the largest, but its weight is NaN. */
static double weigh_f32(float *scores, int64_t count, c10i_softmax_state *state) {
    const float before = (float)state->largest;
    vec_f32 lanes = vec_splat(before);
    for (int64_t j = 0; j < count; j += VEC_LANES)
        lanes = vec_greater_or_second(load_scores(scores + j, count - j), lanes);
    const float largest = (float)next_largest(before, c10i_quick_extreme_lane(lanes, false));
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
    *state = (c10i_softmax_state){largest, state->total * factor + vec_sum(totals)};
    return factor;
}

static double weigh_f64(double *scores, int64_t count, c10i_softmax_state *state) {
    const double before = state->largest;
    double largest = before;
    for (int64_t j = 0; j < count; j++)
        largest = scores[j] > largest ? scores[j] : largest;
    largest = next_largest(before, largest);
    const double shift = largest == -INFINITY ? 0 : largest;
    double total = 0;
    for (int64_t j = 0; j < count; j++) {
        scores[j] = exp(scores[j] - shift);
        total += scores[j];
    }
    const double factor = before != largest && before != -INFINITY ? exp(before - largest) : 1;
    *state = (c10i_softmax_state){largest, state->total * factor + total};
    return factor;
}

double c10i_weigh_scores(void *scores, c10l_dtype dtype, int64_t visible, int64_t count,
                         c10i_softmax_state *state) {
    visible = c10i_min(c10i_max(visible, 0), count);
    const double factor = dtype == C10L_FLOAT32 ? weigh_f32(scores, visible, state)
                                                : weigh_f64(scores, visible, state);
    c10i_clear_items(scores, dtype, visible, count);
    return factor;
}

void c10i_store_logsumexp(void *to, c10l_dtype dtype, const c10i_softmax_state *states,
                          int64_t rows) {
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
