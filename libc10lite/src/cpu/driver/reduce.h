/* Runs a reduction over any dimensions of any layout, on the pool.
 *
 * The input is cut into blocks. A reducer turns a block into one state per output, and merges
 * states.
 * The blocks and the order of the merges depend on the shape, strides and dtypes alone. A reducer
 * sees only its own dtype, adjacent in one direction; anything else is staged through a small
 * buffer. fold.h makes a reducer from a formula. */
#pragma once

#include "cpu/driver/dtypes.h"
#include "cpu/driver/isa.h"

/* `depth` elements for each of `width` outputs. The depth is at most C10I_MAX_REDUCE_DEPTH, and is
 * 0
 * only if the whole reduction is over no elements. */
typedef struct c10i_reduce_block {
    const char *data;
    int64_t width;
    int64_t depth;
    int64_t width_step; /* in bytes */
    int64_t depth_step;

    /* If the reducer wants positions: where element k of each output comes in the row-major order
     * of the reduced dimensions is position + k * position_step. Blocks come in any order. */
    int64_t position;
    int64_t position_step;
} c10i_reduce_block;

/* Bounds the terms that one accumulator takes in a row, and with them its rounding error. */
enum { C10I_MAX_REDUCE_DEPTH = 4096 };

typedef struct c10i_reducer {
    c10l_dtype dtype;   /* of the elements in a block */
    int32_t state_size; /* in bytes, and no less than that of a result */
    bool wants_positions;

    /* Each sets `width` states. For `along` the elements of an output are adjacent, and for
     * `across` the outputs are. */
    void (*along)(void *states, const c10i_reduce_block *block);
    void (*across)(void *states, const c10i_reduce_block *block);

    void (*merge)(void *states, const void *others, int64_t count);
} c10i_reducer;

/* How final states become the elements of an output. With no `finish`, they are those already. */
typedef struct c10i_result {
    c10l_dtype dtype; /* what `finish` writes, which is then converted to the output's dtype */
    void (*finish)(void *results, const void *states, int64_t count, const void *constants);
} c10i_result;

typedef struct c10i_reduction {
    const c10i_reducer *reducer;

    /* The elements are converted to this dtype on their way to the reducer's. */
    c10l_dtype via_dtype;

    /* Optional: changes converted elements in place, before the reducer sees them. */
    void (*prepare)(void *elements, int64_t count, const void *constants);

    c10i_result results[C10L_MAX_OUTPUTS]; /* C10L_DTYPE_AUTO leaves an output to the caller */
    const void *constants;
} c10i_reduction;

/* Reduces the plan's `reduced_dims` of `input` into the plan's outputs. It fails, before it writes,
 * if the reducer is one that the op left zero. */
#define c10i_reduce C10I_FOR_THIS_ISA(c10i_reduce)
c10l_status c10i_reduce(const c10l_plan *plan, const c10l_tensor *input,
                        const c10i_reduction *reduction);

/* The types that elements are widened to. An op has an array of reducers with this index, in which
 * those that it lacks are left zero. No op has one for C10I_WIDE_UNKNOWN. */
typedef enum c10i_wide_type {
    C10I_WIDE_F32,
    C10I_WIDE_F64,
    C10I_WIDE_I64,
    C10I_WIDE_C128,
    C10I_WIDE_UNKNOWN,
    C10I_WIDE_COUNT,
} c10i_wide_type;

static inline c10i_wide_type c10i_wide_type_of(c10l_dtype dtype) {
    if (c10i_is_among(dtype, C10I_CPU_FLOATS))
        return dtype == C10L_FLOAT64 ? C10I_WIDE_F64 : C10I_WIDE_F32;
    if (c10i_is_among(dtype, C10I_CPU_BOOL | C10I_CPU_INTEGERS | C10I_CPU_WIDE_UNSIGNED))
        return C10I_WIDE_I64;
    return c10i_is_among(dtype, C10I_CPU_COMPLEX) ? C10I_WIDE_C128 : C10I_WIDE_UNKNOWN;
}

/* A reduction of the plan's dtype whose states are its results. */
static inline c10i_reduction
c10i_plain_reduction(const c10l_plan *plan, const c10i_reducer reducers[static C10I_WIDE_COUNT]) {
    const c10i_reducer *reducer = &reducers[c10i_wide_type_of(plan->dtype)];
    return (c10i_reduction){reducer, plan->dtype, .results = {{reducer->dtype}}};
}
