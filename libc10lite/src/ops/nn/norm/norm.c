/* Checks the parameters of a normalization, and declares its statistics and gradients. */
#include "ops/nn/norm/norm.h"

#include "ops/core/require_like.h"
#include "ops/core/widening.h"
#include "ops/pointwise/elementwise.h"

c10l_status c10i_check_norm_shape(c10i_norm_parameter given, c10l_ints shape) {
    if (given.tensor == C10L_NONE || c10i_has_shape(given.tensor, shape.items, shape.count))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s has shape %s, but must have shape %s", given.name,
                     c10i_format_shape(given.tensor).chars,
                     c10i_format_ints(shape.items, shape.count).chars);
}

c10l_status c10i_check_norm_parameters(const c10l_tensor *input, c10l_ints shape,
                                       const c10i_norm_parameter *parameters, int count) {
    C10I_TRY(c10i_require_dtype(input->dtype, C10I_FLOATS));
    c10l_dtype dtype = C10L_DTYPE_AUTO;
    for (int i = 0; i < count; i++) {
        const c10l_tensor *tensor = parameters[i].tensor;
        if (tensor == C10L_NONE)
            continue;
        C10I_TRY(c10i_check_norm_shape(parameters[i], shape));
        if (dtype == C10L_DTYPE_AUTO)
            dtype = tensor->dtype == C10L_FLOAT32 ? c10i_widened_dtype(input->dtype) : input->dtype;
        if (tensor->dtype != dtype)
            return c10l_fail(C10L_ERROR_RUNTIME, "expected %s to have dtype %s, but got %s",
                             parameters[i].name, c10l_dtype_name(dtype),
                             c10l_dtype_name(tensor->dtype));
    }
    return C10L_OK;
}

c10l_status c10i_declare_statistics(c10i_planner *planner, const int64_t *sizes, int64_t ndim,
                                    int count) {
    for (int i = 0; i < count; i++)
        C10I_TRY(
            c10i_declare_output(planner, sizes, ndim, c10i_widened_dtype(planner->plan.dtype)));
    return C10L_OK;
}

c10l_status c10i_check_norm_backward(const c10i_norm_backward *given, c10l_ints statistics,
                                     c10l_ints parameters) {
    const c10l_tensor *input = given->input;
    const c10l_dtype wide = c10i_widened_dtype(input->dtype);
    C10I_TRY(c10i_require_dtype(input->dtype, C10I_FLOATS));
    C10I_TRY(c10i_require_like("grad", given->grad, input->sizes, input->ndim, input->dtype));
    C10I_TRY(c10i_require_like("mean", given->mean, statistics.items, statistics.count, wide));
    C10I_TRY(c10i_require_like("rstd", given->rstd, statistics.items, statistics.count, wide));
    C10I_TRY(c10i_check_norm_shape((c10i_norm_parameter){"weight", given->weight}, parameters));
    return given->weight == C10L_NONE ? C10L_OK
                                      : c10i_require_dtype(given->weight->dtype, C10I_REALS);
}

c10l_status c10i_declare_norm_gradients(c10i_planner *planner, const c10i_norm_backward *given,
                                        const int8_t *order, c10l_ints parameters) {
    const c10l_tensor *input = given->input;
    const c10l_ints empty = {(const int64_t[]){0}, 1};
    const c10l_ints first = given->for_input ? (c10l_ints){input->sizes, input->ndim} : empty;
    const c10l_ints others = given->for_parameters ? parameters : empty;
    planner->plan.dtype = input->dtype;
    C10I_TRY(
        order && given->for_input
            ? c10i_declare_ordered_output(planner, first.items, first.count, order, input->dtype)
            : c10i_declare_output(planner, first.items, first.count, input->dtype));
    return c10i_declare_statistics(planner, others.items, others.count, 2);
}
