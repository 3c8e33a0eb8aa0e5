/* The shape functions of the piecewise activations, and of their fused gradients. */
#include "ops/pointwise/elementwise.h"
#include "tensor/scalar.h"

c10l_status c10i_hardtanh_shape(c10i_planner *planner, c10l_hardtanh_args *args) {
    const c10l_dtype dtype = args->self->dtype;
    C10I_TRY(c10i_require_dtype(dtype, C10I_NUMBERS));
    const c10l_dtype computed = c10i_is_half(dtype) ? C10L_FLOAT32 : dtype;
    C10I_TRY(c10i_check_fits(&args->min_val, computed));
    C10I_TRY(c10i_check_fits(&args->max_val, computed));
    const double low = c10i_scalar_to_double(&args->min_val);
    const double high = c10i_scalar_to_double(&args->max_val);
    if (!(low <= high))
        return c10l_fail(C10L_ERROR_VALUE, "min_val is %g, but must be at most the max_val of %g",
                         low, high);
    if (low <= -1 && !c10l_dtype_is_signed(dtype))
        return c10l_fail(C10L_ERROR_RUNTIME, "min_val is %g, below any value of %s", low,
                         c10l_dtype_name(dtype));
    return c10i_declare_elementwise(planner, &args->self, 1, dtype, dtype);
}

c10l_status c10i_relu6_shape(c10i_planner *planner, c10l_relu6_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_NUMBERS);
}

c10l_status c10i_hardsigmoid_shape(c10i_planner *planner, c10l_hardsigmoid_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_FLOATS);
}

c10l_status c10i_hardswish_shape(c10i_planner *planner, c10l_hardswish_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_FLOATS);
}

c10l_status c10i_sloped_shape(c10i_planner *planner, c10l_sloped_args *args) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){args->self, args->slope}, 2,
                                 C10I_FLOATS);
}

c10l_status c10i_sloped_backward_shape(c10i_planner *planner, c10l_sloped_backward_args *args) {
    c10l_tensor *const inputs[] = {args->grad_output, args->self, args->slope};
    return c10i_declare_promoted(planner, inputs, 3, C10I_FLOATS);
}

c10l_status c10i_slope_backward_shape(c10i_planner *planner, c10l_slope_backward_args *args) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){args->grad_output, args->self}, 2,
                                 C10I_FLOATS);
}

c10l_status c10i_hardtanh_backward_shape(c10i_planner *planner, c10l_hardtanh_backward_args *args) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){args->grad_output, args->self}, 2,
                                 C10I_FLOATS);
}

c10l_status c10i_hardsigmoid_backward_shape(c10i_planner *planner,
                                            c10l_hardsigmoid_backward_args *args) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){args->grad_output, args->self}, 2,
                                 C10I_FLOATS);
}

c10l_status c10i_hardswish_backward_shape(c10i_planner *planner,
                                          c10l_hardswish_backward_args *args) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){args->grad_output, args->self}, 2,
                                 C10I_FLOATS);
}
