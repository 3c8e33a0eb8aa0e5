/* For ops that compute half types in float32, and round once at the end. */
#pragma once

#include "tensor/tensor.h"

#include <c10lite/ops.h>

static inline c10l_dtype c10i_widened_dtype(c10l_dtype dtype) {
    return c10i_is_half(dtype) ? C10L_FLOAT32 : dtype;
}

/* One step of a composite: `next` takes the place of the value so far. Either may be NULL. */
static inline void c10i_advance(c10l_tensor **value, c10l_tensor *next) {
    c10l_release(*value);
    *value = next;
}

/* The last step. Takes over `value`. */
static inline c10l_tensor *c10i_rounded_to(c10l_tensor *value, c10l_dtype dtype) {
    if (value && value->dtype != dtype)
        c10i_advance(&value, c10l_to(value, dtype));
    return value;
}
