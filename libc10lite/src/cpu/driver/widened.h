/* For kernels with loops for contiguous float32 and float64 only. */
#pragma once

#include "ops/shape/copy.h"

#include <c10lite/plan.h>

/* An input and an output of one shape, both contiguous and of the dtype that the loops take. */
typedef struct c10i_widened {
    c10l_tensor *input;
    c10l_tensor *output;
} c10i_widened;

static inline c10l_dtype c10i_loop_dtype(const c10l_plan *plan) {
    return c10i_is_half(plan->dtype) ? C10L_FLOAT32 : plan->dtype;
}

/* Copies only what has another layout or dtype. Follow it with c10i_widened_end, even if it fails.
 */
static inline c10l_status c10i_widened_begin(c10i_widened *pair, const c10l_plan *plan,
                                             c10l_tensor *input) {
    const c10l_dtype dtype = c10i_loop_dtype(plan);
    c10l_tensor *rounded = c10i_contiguous_as(input, plan->dtype);
    pair->input = c10i_contiguous_as(rounded, dtype);
    pair->output = NULL;
    c10l_release(rounded);
    C10I_TRY(c10i_status_of(pair->input));
    pair->output = dtype == plan->dtype
                       ? c10l_retain(plan->outputs[0])
                       : c10i_tensor_new(input->sizes, input->ndim, dtype, plan->device);
    return c10i_status_of(pair->output);
}

/* If `status` is C10L_OK, sees that the plan's output has the result. */
static inline c10l_status c10i_widened_end(c10i_widened *pair, const c10l_plan *plan,
                                           c10l_status status) {
    if (status == C10L_OK && pair->output != plan->outputs[0])
        status = c10i_copy(plan->outputs[0], pair->output);
    c10l_release(pair->input);
    c10l_release(pair->output);
    return status;
}
