/* The shape functions of the activations' fused gradients. */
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
