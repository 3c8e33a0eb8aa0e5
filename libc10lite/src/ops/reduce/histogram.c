/* The shape functions of the histograms. */
#include "ops/pointwise/elementwise.h"
#include "tensor/scalar.h"

/* Leaves the bounds as they are in float32, unless the elements are wider. */
c10l_status c10i_count_in_range_shape(c10i_planner *planner, c10l_count_in_range_args *args) {
    const c10l_dtype dtype = args->self->dtype;
    C10I_TRY(c10i_require_dtype(dtype, C10I_FLOATS));
    if (dtype != C10L_FLOAT64) {
        C10I_TRY(c10i_check_fits(C10L_FLOAT(args->low), C10L_FLOAT32));
        C10I_TRY(c10i_check_fits(C10L_FLOAT(args->high), C10L_FLOAT32));
        args->low = (float)args->low;
        args->high = (float)args->high;
    }
    planner->plan.dtype = dtype;
    return c10i_declare_output(planner, &args->bins, 1, dtype);
}

c10l_status c10i_count_between_edges_shape(c10i_planner *planner,
                                           c10l_count_between_edges_args *args) {
    const c10l_tensor *self = args->self;
    const c10l_tensor *edges = args->edges;
    const c10l_tensor *weight = args->weight;
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_FLOATS));
    if (edges->ndim != 1 || edges->numel == 0 || edges->dtype != self->dtype)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "bins must be a vector of edges of dtype %s, but is %s of shape %s",
                         c10l_dtype_name(self->dtype), c10l_dtype_name(edges->dtype),
                         c10i_format_shape(edges).chars);
    if (weight != C10L_NONE && (weight->numel != self->numel || weight->dtype != self->dtype))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "weight is %s of shape %s, but the input is %s of shape %s",
                         c10l_dtype_name(weight->dtype), c10i_format_shape(weight).chars,
                         c10l_dtype_name(self->dtype), c10i_format_shape(self).chars);
    planner->plan.dtype = self->dtype;
    return c10i_declare_output(planner, &(int64_t){edges->numel - 1}, 1, self->dtype);
}
