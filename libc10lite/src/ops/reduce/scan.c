/* The shape functions of running totals. */
#include "ops/pointwise/elementwise.h"

/* With no `dtype`, that of the tensor written to takes its place. */
static c10l_dtype dtype_of_sums(const c10i_planner *planner, const c10l_cumsum_args *args) {
    if (args->dtype != C10L_DTYPE_AUTO)
        return args->dtype;
    if (planner->targets[0])
        return planner->targets[0]->dtype;
    return c10i_kind_of(args->self->dtype) < C10I_KIND_FLOAT ? C10L_INT64 : args->self->dtype;
}

c10l_status c10i_cumsum_shape(c10i_planner *planner, c10l_cumsum_args *args) {
    const c10l_tensor *self = args->self;
    const c10l_dtype dtype = dtype_of_sums(planner, args);
    C10I_TRY(c10i_wrap_dim(&args->dim, self->ndim));
    C10I_TRY(c10i_require_dtype(dtype, C10I_NUMBERS | C10I_COMPLEXES));
    planner->plan.dtype = dtype;
    return c10i_declare_uncast_output(planner, self->sizes, self->ndim, dtype);
}
