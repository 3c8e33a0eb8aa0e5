/* For kernels that work on contiguous planes only. */
#pragma once

#include "ops/shape/copy.h"

#include <c10lite/plan.h>

/* Contiguous tensors. An output that the op lacks is NULL. */
typedef struct c10i_planar {
    c10l_tensor *input;
    c10l_tensor *outputs[C10L_MAX_OUTPUTS];
} c10i_planar;

/* Copies only what has another layout. Follow it with c10i_planar_end, even if it fails. */
static inline c10l_status c10i_planar_begin(c10i_planar *planar, const c10l_plan *plan,
                                            c10l_tensor *input) {
    *planar = (c10i_planar){c10i_contiguous_as(input, input->dtype)};
    C10I_TRY(c10i_status_of(planar->input));
    int32_t i = 0;
    do {
        c10l_tensor *output = plan->outputs[i];
        planar->outputs[i] = output->contiguous ? c10l_retain(output)
                                                : c10i_tensor_new(output->sizes, output->ndim,
                                                                  output->dtype, plan->device);
        C10I_TRY(c10i_status_of(planar->outputs[i]));
    } while (++i < plan->output_count);
    return C10L_OK;
}

/* If `status` is C10L_OK, sees that the plan's outputs have the results. */
static inline c10l_status c10i_planar_end(c10i_planar *planar, const c10l_plan *plan,
                                          c10l_status status) {
    for (int32_t i = 0; i < plan->output_count; i++) {
        if (status == C10L_OK && planar->outputs[i] != plan->outputs[i])
            status = c10i_copy(plan->outputs[i], planar->outputs[i]);
        c10l_release(planar->outputs[i]);
    }
    c10l_release(planar->input);
    return status;
}

static inline char *c10i_element_at(const c10l_tensor *contiguous, int64_t index) {
    return contiguous->data + index * c10i_item_size(contiguous->dtype);
}
