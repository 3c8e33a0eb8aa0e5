#include "ops/elementwise.h"
#include "ops/reduce.h"

c10l_status c10i_softmax_shape(c10i_planner *planner, c10l_softmax_args *args) {
    const c10l_tensor *self = args->self;
    const c10l_dtype dtype = args->dtype == C10L_DTYPE_AUTO ? self->dtype : args->dtype;
    C10I_TRY(c10i_wrap_dim(&args->dim, self->ndim));
    C10I_TRY(c10i_require_dtype(dtype, C10I_FLOATS));
    planner->plan.dtype = dtype;
    return c10i_declare_uncast_output(planner, self->sizes, self->ndim, dtype);
}

static bool ends_with(const c10l_tensor *tensor, c10l_ints sizes) {
    if (sizes.count > tensor->ndim)
        return false;
    for (int64_t back = 1; back <= sizes.count; back++) {
        if (tensor->sizes[tensor->ndim - back] != sizes.items[sizes.count - back])
            return false;
    }
    return true;
}

static c10l_status check_parameter(const char *name, const c10l_tensor *parameter, c10l_ints shape,
                                   c10l_dtype dtype) {
    if (parameter == C10L_NONE)
        return C10L_OK;
    if (!c10i_has_shape(parameter, shape.items, shape.count))
        return c10l_fail(C10L_ERROR_RUNTIME, "%s has shape %s, but normalized_shape is %s", name,
                         c10i_format_shape(parameter).chars,
                         c10i_format_ints(shape.items, shape.count).chars);
    if (parameter->dtype != dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected %s to have dtype %s, but got %s", name,
                         c10l_dtype_name(dtype), c10l_dtype_name(parameter->dtype));
    return C10L_OK;
}

/* An input of a half type may come with float32 parameters. */
static c10l_dtype parameter_dtype(const c10l_layer_norm_args *args) {
    const c10l_tensor *first = args->weight != C10L_NONE ? args->weight : args->bias;
    const bool is_mixed =
        c10i_is_half(args->input->dtype) && first != C10L_NONE && first->dtype == C10L_FLOAT32;
    return is_mixed ? C10L_FLOAT32 : args->input->dtype;
}

c10l_status c10i_layer_norm_shape(c10i_planner *planner, c10l_layer_norm_args *args) {
    const c10l_tensor *input = args->input;
    const c10l_ints shape = args->normalized_shape;
    if (shape.count == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "normalized_shape must have at least one size");
    if (!ends_with(input, shape))
        return c10l_fail(
            C10L_ERROR_RUNTIME, "the input's shape %s does not end with normalized_shape %s",
            c10i_format_shape(input).chars, c10i_format_ints(shape.items, shape.count).chars);
    C10I_TRY(c10i_require_dtype(input->dtype, C10I_FLOATS));
    C10I_TRY(check_parameter("weight", args->weight, shape, parameter_dtype(args)));
    C10I_TRY(check_parameter("bias", args->bias, shape, parameter_dtype(args)));
    planner->plan.dtype = input->dtype;
    return c10i_declare_output(planner, input->sizes, input->ndim, input->dtype);
}

c10l_tensor *c10i_normalize_composite(c10l_normalize_args *args) {
    c10l_tensor *norm =
        c10l_norm_dims(args->input, C10L_FLOAT(args->p), &args->dim, 1, true, C10L_DTYPE_AUTO);
    c10l_tensor *divisor = c10l_clamp(norm, C10L_FLOAT(args->eps), NULL);
    c10l_tensor *result = c10l_div(args->input, divisor);
    c10l_release(divisor);
    c10l_release(norm);
    return result;
}
