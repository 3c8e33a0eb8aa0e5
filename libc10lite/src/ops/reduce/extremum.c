/* The shape functions of the largest and smallest elements, and of their positions. */
#include "ops/pointwise/elementwise.h"
#include "ops/reduce/reduce.h"

static c10l_status declare_extreme(c10i_planner *planner, const c10l_tensor *self, c10l_ints dims,
                                   bool keepdim) {
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_REALS));
    C10I_TRY(c10i_choose_reduced_dims(planner, self, dims));
    C10I_TRY(
        c10i_require_elements(planner, self, dims.count ? C10L_ERROR_INDEX : C10L_ERROR_RUNTIME));
    planner->plan.dtype = self->dtype;
    return c10i_declare_reduced(planner, self, keepdim, self->dtype);
}

c10l_status c10i_amax_shape(c10i_planner *planner, c10l_amax_args *args) {
    return declare_extreme(planner, args->self, args->dim, args->keepdim);
}

c10l_status c10i_amin_shape(c10i_planner *planner, c10l_amin_args *args) {
    return declare_extreme(planner, args->self, args->dim, args->keepdim);
}

static c10l_status declare_index(c10i_planner *planner, const c10l_tensor *self,
                                 c10l_optional_int dim, bool keepdim) {
    if (self->dtype == C10L_BOOL)
        return c10l_fail(C10L_ERROR_RUNTIME, "the input cannot be bool");
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_NUMBERS));
    C10I_TRY(c10i_choose_reduced_dims(planner, self, (c10l_ints){&dim.value, dim.present}));
    C10I_TRY(c10i_require_elements(planner, self, C10L_ERROR_INDEX));
    planner->plan.dtype = self->dtype;
    return c10i_declare_reduced(planner, self, keepdim, C10L_INT64);
}

c10l_status c10i_argmax_shape(c10i_planner *planner, c10l_argmax_args *args) {
    return declare_index(planner, args->self, args->dim, args->keepdim);
}

c10l_status c10i_argmin_shape(c10i_planner *planner, c10l_argmin_args *args) {
    return declare_index(planner, args->self, args->dim, args->keepdim);
}

static c10l_status declare_extreme_and_index(c10i_planner *planner, const c10l_tensor *self,
                                             int64_t *dim, bool keepdim) {
    C10I_TRY(c10i_wrap_dim(dim, self->ndim));
    C10I_TRY(declare_extreme(planner, self, (c10l_ints){dim, 1}, keepdim));
    C10I_TRY(c10i_require_two_targets(planner));
    return c10i_declare_reduced(planner, self, keepdim, C10L_INT64);
}

c10l_status c10i_max_dim_shape(c10i_planner *planner, c10l_max_dim_args *args) {
    return declare_extreme_and_index(planner, args->self, &args->dim, args->keepdim);
}

c10l_status c10i_min_dim_shape(c10i_planner *planner, c10l_min_dim_args *args) {
    return declare_extreme_and_index(planner, args->self, &args->dim, args->keepdim);
}
