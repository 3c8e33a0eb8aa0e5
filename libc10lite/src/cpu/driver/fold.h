/* Reducers whose state is one number. An op gives an identity and these functions:
 *
 *   take(state, x)   the state after one more element
 *   join(a, b)       two states as one
 *   lanes(vector)    for float32 only: the 16 states of a vector as one, in a fixed order
 *
 * The macros below make the loops of a c10i_reducer from them. */
#pragma once

#include "cpu/driver/cast.h"
#include "cpu/driver/lanes.h"
#include "cpu/driver/reduce.h"

typedef struct c10i_vector_fold {
    float identity;
    vec_f32 (*take)(vec_f32 state, vec_f32 x);
    vec_f32 (*join)(vec_f32 a, vec_f32 b);
    float (*lanes)(vec_f32 states);
} c10i_vector_fold;

/* Folds `count` vectors that are `step` floats apart, in four chains so that their steps overlap.
 * Only the first `lanes` of each are read. */
C10I_INLINE vec_f32 c10i_fold_vectors(c10i_vector_fold fold, const float *from, int64_t step,
                                      int64_t count, int64_t lanes) {
    vec_f32 state = vec_splat(fold.identity);
    int64_t i = 0;
    if (count >= 4) {
        vec_f32 chains[4] = {state, state, state, state};
        for (; i + 4 <= count; i += 4) {
            VEC_UNROLL
            for (int k = 0; k < 4; k++)
                chains[k] = fold.take(chains[k], c10i_load_up_to(from + (i + k) * step, lanes));
        }
        state = fold.join(fold.join(chains[0], chains[1]), fold.join(chains[2], chains[3]));
    }
    for (; i < count; i++)
        state = fold.take(state, c10i_load_up_to(from + i * step, lanes));
    return state;
}

/* Folds `count` adjacent floats. */
C10I_INLINE float c10i_fold_floats(c10i_vector_fold fold, const float *from, int64_t count) {
    const int64_t tail = count % VEC_LANES;
    vec_f32 state = c10i_fold_vectors(fold, from, VEC_LANES, count / VEC_LANES, VEC_LANES);
    if (tail > 0) {
        const vec_f32 last = vec_load_first(from + count - tail, tail);
        state = vec_select(vec_first_lanes(tail), fold.take(state, last), state);
    }
    return fold.lanes(state);
}

C10I_INLINE void c10i_fold_along(c10i_vector_fold fold, float *states, c10i_reduce_block block) {
    for (int64_t i = 0; i < block.width; i++)
        states[i] =
            c10i_fold_floats(fold, (const float *)(block.data + i * block.width_step), block.depth);
}

/* Sweeps a wide block four rows at a time, since the processor prefetches only a few streams.
 * Returns how many columns it has done, which is 0 for a block that it does not suit. */
C10I_INLINE int64_t c10i_sweep_rows(c10i_vector_fold fold, float *states, c10i_reduce_block block) {
    enum { ROWS = 4, WIDE = 8 * VEC_LANES };
    if (block.width < WIDE || block.depth % ROWS != 0 || block.depth == 0)
        return 0;
    const int64_t step = block.depth_step / (int64_t)sizeof(float);
    const int64_t width = block.width - block.width % VEC_LANES;
    for (int64_t row = 0; row < block.depth; row += ROWS) {
        const float *from = (const float *)block.data + row * step;
        for (int64_t i = 0; i < width; i += VEC_LANES) {
            vec_f32 group = vec_splat(fold.identity);
            VEC_UNROLL
            for (int k = 0; k < ROWS; k++)
                group = fold.take(group, vec_load(from + k * step + i));
            vec_store(states + i, row == 0 ? group : fold.join(vec_load(states + i), group));
        }
    }
    return width;
}

C10I_INLINE void c10i_fold_across(c10i_vector_fold fold, float *states, c10i_reduce_block block) {
    const float *from = (const float *)block.data;
    const int64_t step = block.depth_step / (int64_t)sizeof(float);
    const int64_t tail = block.width % VEC_LANES;
    int64_t i = c10i_sweep_rows(fold, states, block);
    for (; i + VEC_LANES <= block.width; i += VEC_LANES)
        vec_store(states + i, c10i_fold_vectors(fold, from + i, step, block.depth, VEC_LANES));
    if (tail > 0)
        vec_store_first(states + i, c10i_fold_vectors(fold, from + i, step, block.depth, tail),
                        tail);
}

C10I_INLINE void c10i_fold_merge(c10i_vector_fold fold, float *states, const float *others,
                                 int64_t count) {
    for (int64_t i = 0; i < count; i += VEC_LANES) {
        const int64_t lanes = count - i;
        const vec_f32 joined =
            fold.join(c10i_load_up_to(states + i, lanes), c10i_load_up_to(others + i, lanes));
        c10i_store_up_to(states + i, joined, lanes);
    }
}

#define C10I_DEFINE_VECTOR_FOLD(name, identity, take, join, lanes)                                 \
    static void name##_along(void *states, const c10i_reduce_block *block) {                       \
        c10i_fold_along((c10i_vector_fold){identity, take, join, lanes}, states, *block);          \
    }                                                                                              \
    static void name##_across(void *states, const c10i_reduce_block *block) {                      \
        c10i_fold_across((c10i_vector_fold){identity, take, join, lanes}, states, *block);         \
    }                                                                                              \
    static void name##_merge(void *states, const void *others, int64_t count) {                    \
        c10i_fold_merge((c10i_vector_fold){identity, take, join, lanes}, states, others, count);   \
    }

/* Independent accumulators, enough to fill several registers and hide the latency of a step. Their
 * number fixes the order of summation. */
enum { C10I_FOLD_CHAINS = 16 };

/* For double and int64_t: loops for the compiler to vectorize. */
#define C10I_DEFINE_SCALAR_FOLD(name, type, identity, take, join)                                  \
    static void name##_across(void *states, const c10i_reduce_block *block) {                      \
        const int64_t width = block->width;                                                        \
        for (int64_t i = 0; i < width; i++)                                                        \
            ((type *)states)[i] = (identity);                                                      \
        for (int64_t k = 0; k < block->depth; k++) {                                               \
            const type *row = (const type *)(block->data + k * block->depth_step);                 \
            C10I_INDEPENDENT                                                                       \
            for (int64_t i = 0; i < width; i++)                                                    \
                ((type *)states)[i] = take(((type *)states)[i], row[i]);                           \
        }                                                                                          \
    }                                                                                              \
    static void name##_along(void *states, const c10i_reduce_block *block) {                       \
        const int64_t depth = block->depth;                                                        \
        for (int64_t i = 0; i < block->width; i++) {                                               \
            const type *from = (const type *)(block->data + i * block->width_step);                \
            type chains[C10I_FOLD_CHAINS];                                                         \
            for (int c = 0; c < C10I_FOLD_CHAINS; c++)                                             \
                chains[c] = (identity);                                                            \
            int64_t k = 0;                                                                         \
            for (; k + C10I_FOLD_CHAINS <= depth; k += C10I_FOLD_CHAINS) {                         \
                C10I_KEEP_LOOP                                                                     \
                for (int c = 0; c < C10I_FOLD_CHAINS; c++)                                         \
                    chains[c] = take(chains[c], from[k + c]);                                      \
            }                                                                                      \
            type state = (identity);                                                               \
            C10I_KEEP_LOOP                                                                         \
            for (; k < depth; k++)                                                                 \
                state = take(state, from[k]);                                                      \
            C10I_KEEP_LOOP                                                                         \
            for (int c = 0; c < C10I_FOLD_CHAINS; c++)                                             \
                state = join(state, chains[c]);                                                    \
            ((type *)states)[i] = state;                                                           \
        }                                                                                          \
    }                                                                                              \
    static void name##_merge(void *states, const void *others, int64_t count) {                    \
        C10I_INDEPENDENT                                                                           \
        for (int64_t i = 0; i < count; i++)                                                        \
            ((type *)states)[i] = join(((type *)states)[i], ((const type *)others)[i]);            \
    }

/* The c10i_reducer for what C10I_DEFINE_VECTOR_FOLD or C10I_DEFINE_SCALAR_FOLD defined. */
#define C10I_FOLD(name, dtype, type)                                                               \
    {dtype, sizeof(type), false, name##_along, name##_across, name##_merge}
