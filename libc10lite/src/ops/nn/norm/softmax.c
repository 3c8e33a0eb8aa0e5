/* The shape functions of softmax and log_softmax, and of their gradients. */
#include "ops/pointwise/elementwise.h"

static c10l_status declare_softmax(c10i_planner *planner, const c10l_tensor *self, int64_t *dim,
                                   c10l_dtype wanted) {
    const c10l_dtype dtype = wanted == C10L_DTYPE_AUTO ? self->dtype : wanted;
    C10I_TRY(c10i_wrap_dim(dim, self->ndim));
    C10I_TRY(c10i_require_dtype(dtype, C10I_FLOATS));
    planner->plan.dtype = dtype;
    return c10i_declare_uncast_output(planner, self->sizes, self->ndim, dtype);
}

c10l_status c10i_softmax_shape(c10i_planner *planner, c10l_softmax_args *args) {
    return declare_softmax(planner, args->self, &args->dim, args->dtype);
}

c10l_status c10i_log_softmax_shape(c10i_planner *planner, c10l_log_softmax_args *args) {
    return declare_softmax(planner, args->self, &args->dim, args->dtype);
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
