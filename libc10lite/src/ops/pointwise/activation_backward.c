/* The shape functions of the activations' fused gradients. */
#include "ops/pointwise/activation.h"
#include "ops/pointwise/elementwise.h"

#include <string.h>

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

c10l_status c10i_mish_backward_shape(c10i_planner *planner, c10l_mish_backward_args *args) {
    return declare_gradient(planner, args->grad_output, args->self);
}

c10l_status c10i_elu_backward_shape(c10i_planner *planner, c10l_elu_backward_args *args) {
    return declare_gradient(planner, args->grad_output, args->self);
}

c10l_status c10i_glu_backward_shape(c10i_planner *planner, c10l_glu_backward_args *args) {
    const c10l_tensor *self = args->self;
    const c10l_tensor *grad = args->grad_output;
    int64_t sizes[C10L_MAX_DIMS];
    C10I_TRY(c10i_halve_for_glu(self, &args->dim, sizes));
    C10I_TRY(c10i_require_dtype(grad->dtype, C10I_FLOATS));
    if (grad->ndim != self->ndim ||
        memcmp(grad->sizes, sizes, (size_t)self->ndim * sizeof *sizes) != 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected a gradient of shape %s, but got %s",
                         c10i_format_ints(sizes, self->ndim).chars, c10i_format_shape(grad).chars);
    planner->plan.dtype = self->dtype;
    return c10i_declare_output(planner, self->sizes, self->ndim, self->dtype);
}
