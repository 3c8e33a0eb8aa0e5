#include "ops/pointwise/activation.h"
#include "ops/pointwise/elementwise.h"

static c10l_status declare_gradient(c10i_planner *planner, c10l_tensor *grad, c10l_tensor *saved) {
    C10I_TRY(c10i_require_dtype(grad->dtype, C10I_FLOATS));
    C10I_TRY(c10i_require_dtype(saved->dtype, C10I_FLOATS));
    return c10i_declare_promoted(planner, (c10l_tensor *[]){grad, saved}, 2, C10I_FLOATS);
}

c10l_status c10i_threshold_backward_shape(c10i_planner *planner,
                                          c10l_threshold_backward_args *args) {
    C10I_TRY(c10i_check_activation_parameter(&args->threshold, args->self));
    return declare_gradient(planner, args->grad_output, args->self);
}

c10l_status c10i_leaky_relu_backward_shape(c10i_planner *planner,
                                           c10l_leaky_relu_backward_args *args) {
    C10I_TRY(c10i_check_activation_parameter(&args->negative_slope, args->self));
    return declare_gradient(planner, args->grad_output, args->self);
}

c10l_status c10i_sigmoid_backward_shape(c10i_planner *planner, c10l_sigmoid_backward_args *args) {
    return declare_gradient(planner, args->grad_output, args->output);
}

c10l_status c10i_tanh_backward_shape(c10i_planner *planner, c10l_tanh_backward_args *args) {
    return declare_gradient(planner, args->grad_output, args->output);
}

c10l_status c10i_silu_backward_shape(c10i_planner *planner, c10l_silu_backward_args *args) {
    return declare_gradient(planner, args->grad_output, args->self);
}

c10l_status c10i_gelu_backward_shape(c10i_planner *planner, c10l_gelu_backward_args *args) {
    C10I_TRY(c10i_check_gelu_approximation(args->approximate));
    return declare_gradient(planner, args->grad_output, args->self);
}

static c10l_status declare_softmax_gradient(c10i_planner *planner, const c10l_tensor *grad,
                                            const c10l_tensor *output, int64_t *dim) {
    C10I_TRY(c10i_wrap_dim(dim, output->ndim));
    C10I_TRY(c10i_require_dtype(output->dtype, C10I_FLOATS));
    if (grad->dtype != output->dtype || !c10i_same_shape(grad, output))
        return c10l_fail(C10L_ERROR_RUNTIME, "grad_output is %s %s, but output is %s %s",
                         c10l_dtype_name(grad->dtype), c10i_format_shape(grad).chars,
                         c10l_dtype_name(output->dtype), c10i_format_shape(output).chars);
    planner->plan.dtype = output->dtype;
    return c10i_declare_output(planner, output->sizes, output->ndim, output->dtype);
}

c10l_status c10i_softmax_backward_data_shape(c10i_planner *planner,
                                             c10l_softmax_backward_data_args *args) {
    return declare_softmax_gradient(planner, args->grad_output, args->output, &args->dim);
}

c10l_status c10i_log_softmax_backward_data_shape(c10i_planner *planner,
                                                 c10l_log_softmax_backward_data_args *args) {
    return declare_softmax_gradient(planner, args->grad_output, args->output, &args->dim);
}
