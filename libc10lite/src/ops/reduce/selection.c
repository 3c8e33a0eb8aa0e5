/* The shape functions of medians, kthvalue and mode. */
#include "ops/pointwise/elementwise.h"
#include "ops/reduce/reduce.h"

#include <inttypes.h>

static c10l_status declare_median_of_all(c10i_planner *planner, const c10l_tensor *self) {
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_NUMBERS));
    return c10i_declare_any_total(planner, self, (c10l_ints){0}, false, self->dtype);
}

c10l_status c10i_median_shape(c10i_planner *planner, c10l_median_args *args) {
    return declare_median_of_all(planner, args->self);
}

c10l_status c10i_nanmedian_shape(c10i_planner *planner, c10l_nanmedian_args *args) {
    return declare_median_of_all(planner, args->self);
}

static c10l_status choose_line(c10i_planner *planner, const c10l_tensor *self, int64_t *dim,
                               uint32_t dtypes) {
    C10I_TRY(c10i_wrap_dim(dim, self->ndim));
    C10I_TRY(c10i_require_dtype(self->dtype, dtypes));
    C10I_TRY(c10i_choose_reduced_dims(planner, self, (c10l_ints){dim, 1}));
    planner->plan.dtype = self->dtype;
    return c10i_require_elements(planner, self, C10L_ERROR_INDEX);
}

static c10l_status declare_selected(c10i_planner *planner, const c10l_tensor *self, bool keepdim) {
    C10I_TRY(c10i_require_two_targets(planner));
    C10I_TRY(c10i_declare_reduced(planner, self, keepdim, self->dtype));
    return c10i_declare_reduced(planner, self, keepdim, C10L_INT64);
}

c10l_status c10i_median_dim_shape(c10i_planner *planner, c10l_median_dim_args *args) {
    C10I_TRY(choose_line(planner, args->self, &args->dim, C10I_NUMBERS));
    return declare_selected(planner, args->self, args->keepdim);
}

c10l_status c10i_nanmedian_dim_shape(c10i_planner *planner, c10l_nanmedian_dim_args *args) {
    C10I_TRY(choose_line(planner, args->self, &args->dim, C10I_NUMBERS));
    return declare_selected(planner, args->self, args->keepdim);
}

c10l_status c10i_mode_shape(c10i_planner *planner, c10l_mode_args *args) {
    C10I_TRY(choose_line(planner, args->self, &args->dim, C10I_REALS));
    return declare_selected(planner, args->self, args->keepdim);
}

c10l_status c10i_kthvalue_shape(c10i_planner *planner, c10l_kthvalue_args *args) {
    const c10l_tensor *self = args->self;
    C10I_TRY(choose_line(planner, self, &args->dim, C10I_NUMBERS));
    if (args->k < 1 || args->k > (self->ndim > 0 ? self->sizes[args->dim] : 1))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "k=%" PRId64 " is out of range for dimension %" PRId64 " of shape %s",
                         args->k, args->dim, c10i_format_shape(self).chars);
    return declare_selected(planner, self, args->keepdim);
}

c10l_status c10i_positions_of_ranks_shape(c10i_planner *planner,
                                          c10l_positions_of_ranks_args *args) {
    const c10l_tensor *ranks = args->ranks;
    C10I_TRY(c10i_require_same_rows("the input", args->self, "ranks", ranks));
    C10I_TRY(choose_line(planner, args->self, &(int64_t){-1}, C10I_NUMBERS));
    return c10i_declare_output(planner, ranks->sizes, ranks->ndim, C10L_INT64);
}
