/* The shape functions of dropout's kernels. */
#include "ops/create/random.h"
#include "ops/pointwise/elementwise.h"

/* Kernels get a p of 0 when not training. */
c10l_status c10i_native_dropout_shape(c10i_planner *planner, c10l_native_dropout_args *args) {
    const c10l_tensor *self = args->self;
    C10I_TRY(c10i_check_probability("p", args->p));
    if (!args->train)
        args->p = 0;
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_FLOATS));
    C10I_TRY(c10i_declare_elementwise(planner, &args->self, 1, self->dtype, self->dtype));
    return c10i_declare_output(planner, self->sizes, self->ndim, C10L_BOOL);
}

c10l_status c10i_native_dropout_backward_shape(c10i_planner *planner,
                                               c10l_native_dropout_backward_args *args) {
    const c10l_dtype dtype = args->grad_output->dtype;
    C10I_TRY(c10i_require_dtype(dtype, C10I_FLOATS));
    if (args->mask->dtype != C10L_BOOL)
        return c10l_fail(C10L_ERROR_RUNTIME, "the mask must be bool, but is %s",
                         c10l_dtype_name(args->mask->dtype));
    return c10i_declare_elementwise(planner, (c10l_tensor *[]){args->grad_output, args->mask}, 2,
                                    dtype, dtype);
}
