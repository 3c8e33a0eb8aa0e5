/* The shape function of logsumexp. */
#include "ops/pointwise/elementwise.h"
#include "ops/reduce/reduce.h"

c10l_status c10i_logsumexp_shape(c10i_planner *planner, c10l_logsumexp_args *args) {
    const c10l_tensor *out = planner->targets[0];
    C10I_TRY(c10i_require_dtype(args->self->dtype, C10I_REALS));
    if (out && c10i_kind_of(out->dtype) != C10I_KIND_FLOAT)
        return c10l_fail(C10L_ERROR_RUNTIME, "`out` must be floating point, but has dtype %s",
                         c10l_dtype_name(out->dtype));
    C10I_TRY(c10i_choose_reduced_dims(planner, args->self, args->dim));
    planner->plan.dtype = c10i_floating_dtype(args->self->dtype);
    return c10i_declare_reduced(planner, args->self, args->keepdim,
                                out ? out->dtype : planner->plan.dtype);
}
