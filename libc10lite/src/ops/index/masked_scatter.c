/* The shape function of masked_scatter. Only the kernel can tell whether source is long enough. */
#include "ops/core/planner.h"

c10l_status c10i_masked_scatter_shape(c10i_planner *planner, c10l_masked_scatter_args *args) {
    const c10l_tensor *self = args->self;
    if (args->mask->dtype != C10L_BOOL)
        return c10l_fail(C10L_ERROR_RUNTIME, "the mask must be bool, not %s",
                         c10l_dtype_name(args->mask->dtype));
    if (args->source->dtype != self->dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "source must have the dtype of self, %s, but has %s",
                         c10l_dtype_name(self->dtype), c10l_dtype_name(args->source->dtype));
    c10i_shape shape;
    shape.ndim = 0;
    C10I_TRY(c10i_broadcast(&shape, self->sizes, self->ndim));
    C10I_TRY(c10i_broadcast(&shape, args->mask->sizes, args->mask->ndim));
    return c10i_declare_uncast_output(planner, shape.sizes, shape.ndim, self->dtype);
}
