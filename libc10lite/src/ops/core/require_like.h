/* For backward kernels, whose arguments must be as the forward op made them. */
#pragma once

#include "base/error.h"
#include "tensor/shape.h"

/* C10L_NONE passes. */
static inline c10l_status c10i_require_like(const char *name, const c10l_tensor *tensor,
                                            const int64_t *sizes, int64_t ndim, c10l_dtype dtype) {
    if (tensor == C10L_NONE || (tensor->dtype == dtype && c10i_has_shape(tensor, sizes, ndim)))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "expected %s to be %s of shape %s, but got %s of shape %s",
                     name, c10l_dtype_name(dtype), c10i_format_ints(sizes, ndim).chars,
                     c10l_dtype_name(tensor->dtype), c10i_format_shape(tensor).chars);
}
