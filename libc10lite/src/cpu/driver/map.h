/* Runs an elementwise loop over an iterator, on the pool.
 *
 * The loop sees only adjacent elements of the dtypes that it asks for. An operand that is so in
 * memory is passed as it is. One that is a broadcast scalar, is strided or has another dtype is
 * staged through a buffer that stays in the first-level cache. So each op needs one small loop per
 * type, and its result cannot depend on the layout. */
#pragma once

#include "cpu/driver/isa.h"

/* `out` may be one of the inputs, but does not overlap them in any other way. */
typedef void (*c10i_loop)(void *out, const void *const *in, const void *constants, int64_t count);

typedef struct c10i_map_job {
    const c10l_iter *iter;
    c10i_loop loop;
    const void *constants;
    c10l_dtype loop_dtypes[C10L_MAX_OPERANDS]; /* what the loop takes each operand as */

    /* Each operand is converted to this dtype on its way between memory and the loop. */
    c10l_dtype via_dtypes[C10L_MAX_OPERANDS];

    /* The time per element, with an addition as 1; 0 counts as 1 too. */
    int64_t cost;
} c10i_map_job;

/* Fails, before it writes, if an operand would need a conversion that c10i_cast lacks. */
#define c10i_map C10I_FOR_THIS_ISA(c10i_map)
c10l_status c10i_map(const c10i_map_job *job);
