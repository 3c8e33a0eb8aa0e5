/* The shape functions of running totals and extremes. */
#include "ops/pointwise/elementwise.h"
#include "ops/reduce/reduce.h"

static c10l_status declare_scan(c10i_planner *planner, const c10l_tensor *self, int64_t *dim,
                                c10l_dtype dtype, uint32_t allowed) {
    C10I_TRY(c10i_wrap_dim(dim, self->ndim));
    C10I_TRY(c10i_require_dtype(dtype, allowed));
    planner->plan.dtype = dtype;
    return c10i_declare_uncast_output(planner, self->sizes, self->ndim, dtype);
}

c10l_status c10i_cumsum_shape(c10i_planner *planner, c10l_cumsum_args *args) {
    const c10l_dtype dtype = c10i_dtype_of_total(planner, args->self, args->dtype);
    return declare_scan(planner, args->self, &args->dim, dtype, C10I_NUMBERS | C10I_COMPLEXES);
}

c10l_status c10i_cumprod_shape(c10i_planner *planner, c10l_cumprod_args *args) {
    const c10l_dtype dtype = c10i_dtype_of_total(planner, args->self, args->dtype);
    return declare_scan(planner, args->self, &args->dim, dtype, C10I_NUMBERS | C10I_COMPLEXES);
}

static c10l_status declare_extremes(c10i_planner *planner, const c10l_tensor *self, int64_t *dim) {
    C10I_TRY(c10i_require_two_targets(planner));
    C10I_TRY(declare_scan(planner, self, dim, self->dtype, C10I_REALS));
    return c10i_declare_uncast_output(planner, self->sizes, self->ndim, C10L_INT64);
}

c10l_status c10i_cummax_shape(c10i_planner *planner, c10l_cummax_args *args) {
    return declare_extremes(planner, args->self, &args->dim);
}

c10l_status c10i_cummin_shape(c10i_planner *planner, c10l_cummin_args *args) {
    return declare_extremes(planner, args->self, &args->dim);
}

c10l_status c10i_logcumsumexp_shape(c10i_planner *planner, c10l_logcumsumexp_args *args) {
    return declare_scan(planner, args->self, &args->dim, args->self->dtype,
                        C10I_FLOATS | C10I_COMPLEXES);
}

c10l_status c10i_linear_recurrence_shape(c10i_planner *planner, c10l_linear_recurrence_args *args) {
    if (!c10i_same_shape(args->self, args->factors))
        return c10l_fail(C10L_ERROR_RUNTIME, "factors has shape %s, but the input has shape %s",
                         c10i_format_shape(args->factors).chars,
                         c10i_format_shape(args->self).chars);
    return declare_scan(planner, args->self, &args->dim, args->self->dtype,
                        C10I_FLOATS | C10I_COMPLEXES);
}
