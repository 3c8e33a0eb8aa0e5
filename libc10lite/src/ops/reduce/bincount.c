/* The checks and the shape function of bincount. */
#include "bodies.h"
#include "ops/pointwise/elementwise.h"

c10l_status c10i_check_counted(c10l_tensor *self, c10l_tensor *weights) {
    C10I_TRY(c10i_require_dtype(self->dtype, C10I_INTEGERS));
    if (self->ndim != 1)
        return c10l_fail(C10L_ERROR_RUNTIME, "the input must have 1 dimension, but has shape %s",
                         c10i_format_shape(self).chars);
    if (weights == C10L_NONE)
        return C10L_OK;
    if (!c10i_same_shape(self, weights))
        return c10l_fail(C10L_ERROR_RUNTIME, "weights has shape %s, but the input has shape %s",
                         c10i_format_shape(weights).chars, c10i_format_shape(self).chars);
    return c10i_require_dtype(weights->dtype, C10I_REALS);
}

/* As in PyTorch, an empty input gives int64 even with weights. */
c10l_status c10i_bincount_sized_shape(c10i_planner *planner, c10l_bincount_sized_args *args) {
    C10I_TRY(c10i_check_counted(args->self, args->weights));
    if (args->size == 0 && args->self->numel > 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "there are elements to count, but size is 0");
    c10l_dtype dtype = C10L_INT64;
    if (args->weights != C10L_NONE && args->self->numel > 0)
        dtype = args->weights->dtype == C10L_FLOAT32 ? C10L_FLOAT32 : C10L_FLOAT64;
    planner->plan.dtype = dtype;
    return c10i_declare_output(planner, &args->size, 1, dtype);
}
