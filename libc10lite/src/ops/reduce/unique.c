/* The shape function of the grouping of equal rows. */
#include "ops/pointwise/elementwise.h"

c10l_status c10i_group_rows_shape(c10i_planner *planner, c10l_group_rows_args *args) {
    const c10l_tensor *self = args->self;
    if (c10i_kind_of(self->dtype) == C10I_KIND_COMPLEX)
        return c10i_fail_dtype(self->dtype);
    if (self->ndim != 2 || self->sizes[0] == INT64_MAX)
        return c10l_fail(C10L_ERROR_RUNTIME, "cannot group the rows of shape %s",
                         c10i_format_shape(self).chars);
    const int64_t count = self->sizes[0];
    const int64_t lengths[] = {args->sorts ? count : 0, count + 1, args->with_inverse ? count : 0};
    planner->plan.dtype = self->dtype;
    for (int i = 0; i < C10I_COUNT_OF(lengths); i++)
        C10I_TRY(c10i_declare_output(planner, &lengths[i], 1, C10L_INT64));
    return c10i_declare_output(planner, NULL, 0, C10L_INT64);
}
