/* The check of an optional operand of a fused kernel. */
#pragma once

#include "tensor/shape.h"

static inline c10l_status c10i_require_floats(const char *name, const c10l_tensor *tensor,
                                              const int64_t *sizes, int32_t ndim) {
    if (tensor == C10L_NONE ||
        (tensor->dtype == C10L_FLOAT32 && c10i_has_shape(tensor, sizes, ndim)))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s must be float32 of shape %s, but is %s of shape %s",
                     name, c10i_format_ints(sizes, ndim).chars, c10l_dtype_name(tensor->dtype),
                     c10i_format_shape(tensor).chars);
}
