/* The shape functions of the activations. */
#include "ops/pointwise/activation.h"

#include "ops/pointwise/elementwise.h"
#include "tensor/scalar.h"

#include <string.h>

c10l_status c10i_relu_shape(c10i_planner *planner, c10l_relu_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_NUMBERS);
}

c10l_status c10i_sigmoid_shape(c10i_planner *planner, c10l_sigmoid_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_tanh_shape(c10i_planner *planner, c10l_tanh_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_silu_shape(c10i_planner *planner, c10l_silu_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_FLOATS);
}

c10l_status c10i_check_activation_parameter(const c10l_scalar *parameter, const c10l_tensor *self) {
    const c10l_dtype dtype = c10l_tensor_dtype(self);
    C10I_TRY(c10i_require_dtype(dtype, C10I_FLOATS));
    return c10i_check_fits(parameter, dtype == C10L_FLOAT64 ? C10L_FLOAT64 : C10L_FLOAT32);
}

c10l_status c10i_check_gelu_approximation(const char *approximate) {
    if (strcmp(approximate, "none") == 0 || strcmp(approximate, "tanh") == 0)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "approximate must be 'none' or 'tanh', not '%s'",
                     approximate);
}

c10l_status c10i_leaky_relu_shape(c10i_planner *planner, c10l_leaky_relu_args *args) {
    C10I_TRY(c10i_check_activation_parameter(&args->negative_slope, args->self));
    return c10i_declare_promoted(planner, &args->self, 1, C10I_FLOATS);
}

c10l_status c10i_elu_shape(c10i_planner *planner, c10l_elu_args *args) {
    C10I_TRY(c10i_check_activation_parameter(&args->alpha, args->self));
    return c10i_declare_promoted(planner, &args->self, 1, C10I_FLOATS);
}

c10l_status c10i_softplus_shape(c10i_planner *planner, c10l_softplus_args *args) {
    C10I_TRY(c10i_check_activation_parameter(&args->beta, args->self));
    C10I_TRY(c10i_check_activation_parameter(&args->threshold, args->self));
    return c10i_declare_promoted(planner, &args->self, 1, C10I_FLOATS);
}

c10l_status c10i_gelu_shape(c10i_planner *planner, c10l_gelu_args *args) {
    C10I_TRY(c10i_check_gelu_approximation(args->approximate));
    return c10i_declare_promoted(planner, &args->self, 1, C10I_FLOATS);
}
