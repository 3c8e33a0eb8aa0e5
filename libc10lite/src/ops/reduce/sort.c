/* The shape functions of sort and topk. */
#include "ops/pointwise/elementwise.h"
#include "ops/reduce/reduce.h"

#include <inttypes.h>

/* `count` elements are kept along `dim`. */
static c10l_status declare_ordered(c10i_planner *planner, const c10l_tensor *self, int64_t dim,
                                   int64_t count) {
    C10I_TRY(c10i_require_two_targets(planner));
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t d = 0; d < self->ndim; d++)
        sizes[d] = d == dim ? count : self->sizes[d];
    planner->plan.dtype = self->dtype;
    C10I_TRY(c10i_declare_uncast_output(planner, sizes, self->ndim, self->dtype));
    return c10i_declare_uncast_output(planner, sizes, self->ndim, C10L_INT64);
}

static c10l_status check_sortable(const c10l_tensor *self, int64_t *dim, int64_t *length) {
    C10I_TRY(c10i_wrap_dim(dim, self->ndim));
    *length = self->ndim > 0 ? self->sizes[*dim] : 1;
    if (c10i_kind_of(self->dtype) == C10I_KIND_COMPLEX)
        return c10l_fail(C10L_ERROR_RUNTIME, "the elements of a %s tensor have no order",
                         c10l_dtype_name(self->dtype));
    return C10L_OK;
}

c10l_status c10i_sort_shape(c10i_planner *planner, c10l_sort_args *args) {
    int64_t length;
    C10I_TRY(check_sortable(args->self, &args->dim, &length));
    return declare_ordered(planner, args->self, args->dim, length);
}

c10l_status c10i_topk_shape(c10i_planner *planner, c10l_topk_args *args) {
    int64_t length;
    C10I_TRY(check_sortable(args->self, &args->dim, &length));
    if (args->self->dtype == C10L_BOOL)
        return c10l_fail(C10L_ERROR_RUNTIME, "the input cannot be bool");
    if (args->k < 0 || args->k > length)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "k=%" PRId64 " is out of range for dimension %" PRId64 " of shape %s",
                         args->k, args->dim, c10i_format_shape(args->self).chars);
    return declare_ordered(planner, args->self, args->dim, args->k);
}
