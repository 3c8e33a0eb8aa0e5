#include "ops/pointwise/elementwise.h"

#include <inttypes.h>

static c10l_status check_inputs(const c10l_tensor *self, const c10l_tensor *weights) {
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
    C10I_TRY(check_inputs(args->self, args->weights));
    if (args->size == 0 && args->self->numel > 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "there are elements to count, but size is 0");
    c10l_dtype dtype = C10L_INT64;
    if (args->weights != C10L_NONE && args->self->numel > 0)
        dtype = args->weights->dtype == C10L_FLOAT32 ? C10L_FLOAT32 : C10L_FLOAT64;
    planner->plan.dtype = dtype;
    return c10i_declare_output(planner, &args->size, 1, dtype);
}

/* At least one bin for any elements, so that the kernel gets to report negative ones. */
static c10l_status count_bins(c10l_tensor *self, int64_t *count) {
    *count = 0;
    if (self->numel == 0)
        return C10L_OK;
    int64_t largest;
    c10l_tensor *maximum = c10l_amax(self);
    const c10l_status status = c10l_item_int64(maximum, &largest);
    c10l_release(maximum);
    C10I_TRY(status);
    if (largest == INT64_MAX)
        return c10l_fail(C10L_ERROR_RUNTIME, "the element %" PRId64 " needs too many bins",
                         largest);
    *count = c10i_max(largest, 0) + 1;
    return C10L_OK;
}

c10l_tensor *c10i_bincount_composite(c10l_bincount_args *args) {
    if (args->minlength < 0)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "minlength cannot be negative, but is %" PRId64,
                              args->minlength);
    int64_t count;
    if (check_inputs(args->self, args->weights) || count_bins(args->self, &count))
        return NULL;
    return c10l_bincount_sized(args->self, args->weights, c10i_max(count, args->minlength));
}
