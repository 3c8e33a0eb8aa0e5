/* The kernel of the autograd key: checks a call, passes it on, and gives its results a history and
 * tangents. */
#pragma once

#include "autograd/derivative.h"

typedef struct c10i_input {
    c10l_tensor *tensor; /* or C10L_NONE */
    int32_t param;
    bool is_dual; /* its tangent matters to the call */
} c10i_input;

/* A call on its way through. The inputs are the tensors among the arguments, in their order and
 * with one for each that is absent. */
typedef struct c10i_recording {
    c10i_call *call;
    const c10i_derivative *derivative;
    c10i_input *inputs;
    int32_t input_count;
    bool is_recorded; /* grad mode is on, and an input requires grad */
    bool has_duals;
} c10i_recording;

c10l_status c10i_record_call(c10i_call *call);
c10l_status c10i_record_call_with(c10i_call *call, const c10i_derivative *derivative);

static inline int32_t c10i_inputs_in(const c10l_param *param, const c10l_value *value) {
    if (param->type != C10L_TYPE_TENSOR)
        return 0;
    return param->flags & C10L_PARAM_LIST ? value->count : 1;
}
