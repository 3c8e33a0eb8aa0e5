/* The shape functions of tril and triu. */
#include "ops/core/planner.h"

/* Clamps the diagonal to just outside the matrix, so that a kernel's sums cannot overflow. */
static c10l_status declare_triangle(c10i_planner *planner, const c10l_tensor *self,
                                    int64_t *diagonal) {
    if (self->ndim < 2)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected at least 2 dimensions, but the shape is %s",
                         c10i_format_shape(self).chars);
    const int64_t rows = self->sizes[self->ndim - 2];
    const int64_t columns = self->sizes[self->ndim - 1];
    *diagonal = c10i_min(c10i_max(*diagonal, -rows), columns);
    if (planner->targets[0] == self && self->contiguous && self->device == C10L_CPU)
        return c10i_declare_update(planner, self);
    return c10i_declare_uncast_output(planner, self->sizes, self->ndim, self->dtype);
}

c10l_status c10i_tril_shape(c10i_planner *planner, c10l_tril_args *args) {
    return declare_triangle(planner, args->self, &args->diagonal);
}

c10l_status c10i_triu_shape(c10i_planner *planner, c10l_triu_args *args) {
    return declare_triangle(planner, args->self, &args->diagonal);
}
