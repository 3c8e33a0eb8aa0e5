/* Runs an elementwise loop that reads one tensor and updates several in place, on the pool.
 *
 * The loop sees adjacent doubles for float64, and else adjacent floats, with a complex number as
 * two. A tensor that is not so in memory passes through a buffer in the first-level cache. Nothing
 * is allocated, so an update cannot stop halfway. */
#pragma once

#include "cpu/driver/isa.h"

/* `input` is apart from the outputs, or is one of them: read an element before writing any. */
typedef void (*c10i_update_loop)(void *const *outputs, const void *input, const void *constants,
                                 int64_t count);

typedef struct c10i_update_job {
    c10i_update_loop f32;
    c10i_update_loop f64;
    const void *constants;
    int64_t cost; /* the time per element, with an addition as 1 */
} c10i_update_job;

/* The plan's outputs and `input` have one shape, and dtypes that take the same loop. The first
 * output sets the order. */
#define c10i_run_update C10I_FOR_THIS_ISA(c10i_run_update)
c10l_status c10i_run_update(const c10l_plan *plan, const c10l_tensor *input,
                            const c10i_update_job *job);
