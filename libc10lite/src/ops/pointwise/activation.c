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
    return c10i_declare_promoted(planner, &args->self, 1, C10I_FLOATS | C10I_COMPLEXES);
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

c10l_status c10i_elu_scaled_shape(c10i_planner *planner, c10l_elu_scaled_args *args) {
    C10I_TRY(c10i_check_activation_parameter(&args->alpha, args->self));
    C10I_TRY(c10i_check_activation_parameter(&args->scale, args->self));
    C10I_TRY(c10i_check_activation_parameter(&args->input_scale, args->self));
    return c10i_declare_promoted(planner, &args->self, 1, C10I_FLOATS);
}

c10l_status c10i_mish_shape(c10i_planner *planner, c10l_mish_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_FLOATS);
}

c10l_status c10i_halve_for_glu(const c10l_tensor *self, int64_t *dim, int64_t *sizes) {
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_FLOATS));
    if (self->ndim == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "a 0-d tensor has no dimension to halve");
    C10I_TRY(c10i_wrap_dim(dim, self->ndim));
    if (self->sizes[*dim] % 2 != 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "dimension %d of shape %s must have an even size",
                         (int)*dim, c10i_format_shape(self).chars);
    memcpy(sizes, self->sizes, (size_t)self->ndim * sizeof *sizes);
    sizes[*dim] /= 2;
    return C10L_OK;
}

c10l_status c10i_glu_shape(c10i_planner *planner, c10l_glu_args *args) {
    int64_t sizes[C10L_MAX_DIMS];
    C10I_TRY(c10i_halve_for_glu(args->self, &args->dim, sizes));
    planner->plan.dtype = args->self->dtype;
    return c10i_declare_output(planner, sizes, args->self->ndim, args->self->dtype);
}
