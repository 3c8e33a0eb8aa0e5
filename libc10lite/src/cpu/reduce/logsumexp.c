/* logsumexp in one pass over memory, as in online softmax. A state is the largest element so far,
 * and the sum of the weights exp(x - largest). The largest itself weighs 1 even if it is infinite,
 * so infinities need no case of their own. */
#include "cpu/driver/exp_sum.h"
#include "cpu_kernels.h"

typedef struct state_f32 {
    float largest;
    float sum;
} state_f32;

/* Up to 16 states side by side. */
typedef struct state_vectors {
    vec_f32 largest;
    vec_f32 sum;
} state_vectors;

static state_vectors load_states(const state_f32 *from, int64_t count) {
    float largest[VEC_LANES] = {0};
    float sums[VEC_LANES] = {0};
    for (int64_t i = 0; i < c10i_min(count, VEC_LANES); i++) {
        largest[i] = from[i].largest;
        sums[i] = from[i].sum;
    }
    return (state_vectors){vec_load(largest), vec_load(sums)};
}

static void store_states(state_f32 *to, state_vectors from, int64_t count) {
    float largest[VEC_LANES];
    float sums[VEC_LANES];
    vec_store(largest, from.largest);
    vec_store(sums, from.sum);
    for (int64_t i = 0; i < c10i_min(count, VEC_LANES); i++)
        to[i] = (state_f32){largest[i], sums[i]};
}

VEC_INLINE vec_f32 weight_f32(vec_f32 x, vec_f32 largest) {
    return vec_exp(vec_select(vec_eq(x, largest), vec_zero(), vec_sub(x, largest)));
}

static void weigh_along_f32(void *states, const c10i_reduce_block *block) {
    const int64_t depth = block->depth;
    const int64_t tail = depth % VEC_LANES;
    for (int64_t i = 0; i < block->width; i++) {
        const float *from = (const float *)(block->data + i * block->width_step);
        const float largest = c10i_fold_floats(c10i_find_largest, from, depth);
        const vec_f32 shift = vec_splat(largest);
        vec_f32 sum = vec_zero();
        if (tail > 0)
            sum = vec_select(vec_first_lanes(tail),
                             weight_f32(vec_load_first(from + depth - tail, tail), shift), sum);
        for (int64_t k = 0; k < depth - tail; k += VEC_LANES)
            sum = vec_add(sum, weight_f32(vec_load(from + k), shift));
        ((state_f32 *)states)[i] = (state_f32){largest, vec_sum(sum)};
    }
}

static void weigh_across_f32(void *states, const c10i_reduce_block *block) {
    const int64_t step = block->depth_step / (int64_t)sizeof(float);
    for (int64_t i = 0; i < block->width; i += VEC_LANES) {
        const float *from = (const float *)block->data + i;
        const int64_t lanes = block->width - i;
        state_vectors group = {
            c10i_fold_vectors(c10i_find_largest, from, step, block->depth, lanes), vec_zero()};
        for (int64_t k = 0; k < block->depth; k++)
            group.sum = vec_add(group.sum,
                                weight_f32(c10i_load_up_to(from + k * step, lanes), group.largest));
        store_states((state_f32 *)states + i, group, lanes);
    }
}

static void merge_f32(void *states, const void *others, int64_t count) {
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const state_vectors a = load_states((const state_f32 *)states + i, count - i);
        const state_vectors b = load_states((const state_f32 *)others + i, count - i);
        const vec_f32 largest = c10i_larger_number(a.largest, b.largest);
        const vec_f32 sum = vec_fma(a.sum, weight_f32(a.largest, largest),
                                    vec_mul(b.sum, weight_f32(b.largest, largest)));
        store_states((state_f32 *)states + i, (state_vectors){largest, sum}, count - i);
    }
}

static void finish_f32(void *results, const void *states, int64_t count, const void *constants) {
    (void)constants;
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const state_vectors group = load_states((const state_f32 *)states + i, count - i);
        c10i_store_up_to((float *)results + i, vec_add(group.largest, vec_log(group.sum)),
                         count - i);
    }
}

typedef struct state_f64 {
    double largest;
    double sum;
} state_f64;

static double weight_f64(double x, double largest) {
    return x == largest ? 1 : exp(x - largest);
}

/* Serves as both `along` and `across`. */
static void weigh_f64(void *states, const c10i_reduce_block *block) {
    const int64_t step = block->depth_step / (int64_t)sizeof(double);
    for (int64_t i = 0; i < block->width; i++) {
        const double *from = (const double *)(block->data + i * block->width_step);
        state_f64 state = {-INFINITY, 0};
        for (int64_t k = 0; k < block->depth; k++)
            state.largest = from[k * step] > state.largest ? from[k * step] : state.largest;
        for (int64_t k = 0; k < block->depth; k++)
            state.sum += weight_f64(from[k * step], state.largest);
        ((state_f64 *)states)[i] = state;
    }
}

static void merge_f64(void *states, const void *others, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        const state_f64 a = ((const state_f64 *)states)[i];
        const state_f64 b = ((const state_f64 *)others)[i];
        const double largest = b.largest > a.largest ? b.largest : a.largest;
        ((state_f64 *)states)[i] = (state_f64){largest, a.sum * weight_f64(a.largest, largest) +
                                                            b.sum * weight_f64(b.largest, largest)};
    }
}

static void finish_f64(void *results, const void *states, int64_t count, const void *constants) {
    (void)constants;
    const state_f64 *state = states;
    for (int64_t i = 0; i < count; i++)
        ((double *)results)[i] = state[i].largest + log(state[i].sum);
}

c10l_status c10i_cpu_logsumexp(const c10l_plan *plan, const c10l_logsumexp_args *args) {
    static const c10i_reducer reducers[C10I_WIDE_COUNT] = {
        {C10L_FLOAT32, sizeof(state_f32), false, weigh_along_f32, weigh_across_f32, merge_f32},
        {C10L_FLOAT64, sizeof(state_f64), false, weigh_f64, weigh_f64, merge_f64},
    };
    c10i_reduction reduction = c10i_plain_reduction(plan, reducers);
    reduction.results[0].finish = plan->dtype == C10L_FLOAT64 ? finish_f64 : finish_f32;
    return c10i_reduce(plan, args->self, &reduction);
}
