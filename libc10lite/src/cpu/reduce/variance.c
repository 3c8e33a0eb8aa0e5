/* var and std, in one pass and in double. A block takes the shifted-data algorithm: its elements
 * are measured from its first, so a large mean cancels before anything is squared or rounded.
 * Blocks merge by the formula of Chan, Golub and LeVeque, the pairwise form of Welford's update. */
#include "cpu/driver/fold.h"
#include "cpu_kernels.h"

#include <math.h>

enum { CHAINS = C10I_FOLD_CHAINS };

typedef struct moments {
    double count;
    double origin;
    double mean;    /* less the origin */
    double squares; /* the sum of the squared distances from the mean */
} moments;

/* The sums of distances from an origin, and of their squares, in independent chains. */
typedef struct chains {
    double origins[CHAINS];
    double sums[CHAINS];
    double squares[CHAINS];
} chains;

C10I_INLINE double element_at(const char *elements, int64_t i, bool is_float32) {
    return is_float32 ? ((const float *)elements)[i] : ((const double *)elements)[i];
}

C10I_INLINE void take_row(chains *into, const char *elements, int64_t first, int64_t count,
                          bool is_float32) {
    C10I_KEEP_LOOP
    for (int64_t c = 0; c < count; c++) {
        const double distance = element_at(elements, first + c, is_float32) - into->origins[c];
        into->sums[c] += distance;
        into->squares[c] += distance * distance;
    }
}

static moments moments_of_chain(const chains *from, int64_t c, int64_t count) {
    const double mean = from->sums[c] / (double)count;
    const double squares = from->squares[c] - from->sums[c] * mean;
    return (moments){(double)count, from->origins[c], mean, squares < 0 ? 0 : squares};
}

C10I_INLINE void moments_along(void *states, const c10i_reduce_block *block, bool is_float32) {
    const int64_t depth = block->depth;
    for (int64_t i = 0; i < block->width; i++) {
        const char *from = block->data + i * block->width_step;
        chains totals = {0};
        for (int c = 0; c < CHAINS && depth > 0; c++)
            totals.origins[c] = element_at(from, 0, is_float32);
        int64_t k = 0;
        for (; k + CHAINS <= depth; k += CHAINS)
            take_row(&totals, from, k, CHAINS, is_float32);
        take_row(&totals, from, k, depth - k, is_float32);
        for (int c = 1; c < CHAINS; c++) {
            totals.sums[0] += totals.sums[c];
            totals.squares[0] += totals.squares[c];
        }
        ((moments *)states)[i] = moments_of_chain(&totals, 0, depth);
    }
}

C10I_INLINE void moments_across(void *states, const c10i_reduce_block *block, bool is_float32) {
    for (int64_t i = 0; i < block->width; i += CHAINS) {
        const int64_t width = c10i_min(CHAINS, block->width - i);
        chains totals = {0};
        for (int64_t c = 0; c < width && block->depth > 0; c++)
            totals.origins[c] = element_at(block->data, i + c, is_float32);
        for (int64_t k = 0; k < block->depth && width == CHAINS; k++)
            take_row(&totals, block->data + k * block->depth_step, i, CHAINS, is_float32);
        for (int64_t k = 0; k < block->depth && width < CHAINS; k++)
            take_row(&totals, block->data + k * block->depth_step, i, width, is_float32);
        for (int64_t c = 0; c < width; c++)
            ((moments *)states)[i + c] = moments_of_chain(&totals, c, block->depth);
    }
}

static void along_f32(void *states, const c10i_reduce_block *block) {
    moments_along(states, block, true);
}

static void along_f64(void *states, const c10i_reduce_block *block) {
    moments_along(states, block, false);
}

static void across_f32(void *states, const c10i_reduce_block *block) {
    moments_across(states, block, true);
}

static void across_f64(void *states, const c10i_reduce_block *block) {
    moments_across(states, block, false);
}

static void merge_moments(void *states, const void *others, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        moments *state = (moments *)states + i;
        const moments *other = (const moments *)others + i;
        const double gap = (other->origin - state->origin) + (other->mean - state->mean);
        const double shift = gap * (other->count / (state->count + other->count));
        state->squares += other->squares + gap * shift * state->count;
        state->mean += shift;
        state->count += other->count;
    }
}

/* The state of complex elements is that of the real parts, and then that of the imaginary ones. */
static void along_c128(void *states, const c10i_reduce_block *block) {
    c10i_reduce_block parts = {.width = 2, .depth = block->depth, .depth_step = 2 * sizeof(double)};
    for (int64_t i = 0; i < block->width; i++) {
        parts.data = block->data + i * block->width_step;
        across_f64((moments *)states + 2 * i, &parts);
    }
}

static void across_c128(void *states, const c10i_reduce_block *block) {
    c10i_reduce_block parts = *block;
    parts.width *= 2;
    across_f64(states, &parts);
}

static void merge_pairs(void *states, const void *others, int64_t count) {
    merge_moments(states, others, 2 * count);
}

typedef struct spread {
    double correction;
    bool takes_root;
    bool is_complex;
} spread;

static void finish(void *results, const void *states, int64_t count, const void *constants) {
    const spread *wanted = constants;
    for (int64_t i = 0; i < count; i++) {
        const moments *state = (const moments *)states + (wanted->is_complex ? 2 * i : i);
        const double squares = state->squares + (wanted->is_complex ? state[1].squares : 0);
        const double freedom = state->count - wanted->correction;
        const double variance = squares / (freedom < 0 ? 0 : freedom);
        ((double *)results)[i] = wanted->takes_root ? sqrt(variance) : variance;
    }
}

static c10l_status measure(const c10l_plan *plan, const c10l_tensor *input, spread wanted) {
    static const c10i_reducer reducers[C10I_WIDE_COUNT] = {
        {C10L_FLOAT32, sizeof(moments), false, along_f32, across_f32, merge_moments},
        {C10L_FLOAT64, sizeof(moments), false, along_f64, across_f64, merge_moments},
        [C10I_WIDE_C128] = {C10L_COMPLEX128, 2 * sizeof(moments), false, along_c128, across_c128,
                            merge_pairs},
    };
    wanted.is_complex = c10i_is_among(input->dtype, C10I_CPU_COMPLEX);
    const c10i_reducer *reducer = &reducers[c10i_wide_type_of(input->dtype)];
    const c10i_reduction reduction = {reducer, input->dtype, .results = {{C10L_FLOAT64, finish}},
                                      .constants = &wanted};
    return c10i_reduce(plan, input, &reduction);
}

c10l_status c10i_cpu_var(const c10l_plan *plan, const c10l_var_args *args) {
    return measure(plan, args->self, (spread){args->correction.real, .takes_root = false});
}

c10l_status c10i_cpu_std(const c10l_plan *plan, const c10l_std_args *args) {
    return measure(plan, args->self, (spread){args->correction.real, .takes_root = true});
}
