/* The losses that compare an input with a target element by element. */
#include "bodies.h"
#include "ops/core/widening.h"
#include "ops/pointwise/elementwise.h"

static c10l_status declare_losses(c10i_planner *planner, c10l_tensor *const *inputs, int count) {
    const c10l_dtype common = c10l_result_type(inputs, count);
    C10I_TRY(c10i_require_dtype(common, C10I_FLOATS));
    const c10l_dtype dtype = c10i_widened_dtype(common);
    return c10i_declare_elementwise(planner, inputs, count, dtype, dtype);
}

c10l_status c10i_native_mse_loss_shape(c10i_planner *planner, c10l_native_mse_loss_args *args) {
    return declare_losses(planner, (c10l_tensor *[]){args->input, args->target}, 2);
}

c10l_status c10i_native_mse_loss_backward_shape(c10i_planner *planner,
                                                c10l_native_mse_loss_backward_args *args) {
    return declare_losses(planner, (c10l_tensor *[]){args->input, args->target, args->grad}, 3);
}

c10l_status c10i_require_shape_of_input(const char *name, c10l_tensor *tensor, c10l_tensor *input) {
    if (tensor == C10L_NONE || c10i_same_shape(tensor, input))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE, "%s has shape %s, but the input has shape %s", name,
                     c10i_format_shape(tensor).chars, c10i_format_shape(input).chars);
}

c10l_status c10i_check_loss_weight(const char *name, c10l_tensor *weight, c10l_tensor *input) {
    if (weight == C10L_NONE)
        return C10L_OK;
    if (!c10i_expands_to(weight, input->sizes, input->ndim))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "%s of shape %s does not broadcast to the input's shape %s", name,
                         c10i_format_shape(weight).chars, c10i_format_shape(input).chars);
    return c10i_require_dtype(weight->dtype, C10I_REALS);
}

c10l_status c10i_native_binary_cross_entropy_with_logits_shape(
    c10i_planner *planner, c10l_native_binary_cross_entropy_with_logits_args *args) {
    c10l_tensor *inputs[] = {args->input, args->target, args->pos_weight};
    C10I_TRY(c10i_require_shape_of_input("target", args->target, args->input));
    C10I_TRY(c10i_check_loss_weight("pos_weight", args->pos_weight, args->input));
    C10I_TRY(c10i_require_dtype(args->input->dtype, C10I_FLOATS));
    if (c10i_kind_of(args->target->dtype) != C10I_KIND_FLOAT)
        return c10l_fail(C10L_ERROR_RUNTIME, "target must be floating point, but is %s",
                         c10l_dtype_name(args->target->dtype));
    return declare_losses(planner, inputs, args->pos_weight == C10L_NONE ? 2 : 3);
}

c10l_status c10i_native_binary_cross_entropy_shape(c10i_planner *planner,
                                                   c10l_native_binary_cross_entropy_args *args) {
    C10I_TRY(c10i_require_shape_of_input("target", args->target, args->input));
    C10I_TRY(c10i_require_dtype(args->input->dtype, C10I_FLOATS));
    if (args->target->dtype != args->input->dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "target is %s, but the input is %s",
                         c10l_dtype_name(args->target->dtype), c10l_dtype_name(args->input->dtype));
    return declare_losses(planner, (c10l_tensor *[]){args->input, args->target}, 2);
}

c10l_status c10i_native_binary_cross_entropy_backward_shape(
    c10i_planner *planner, c10l_native_binary_cross_entropy_backward_args *args) {
    return declare_losses(planner, (c10l_tensor *[]){args->input, args->target, args->grad}, 3);
}

c10l_status c10i_native_huber_loss_shape(c10i_planner *planner, c10l_native_huber_loss_args *args) {
    return declare_losses(planner, (c10l_tensor *[]){args->input, args->target}, 2);
}

c10l_status c10i_native_huber_loss_backward_shape(c10i_planner *planner,
                                                  c10l_native_huber_loss_backward_args *args) {
    return declare_losses(planner, (c10l_tensor *[]){args->input, args->target, args->grad}, 3);
}
