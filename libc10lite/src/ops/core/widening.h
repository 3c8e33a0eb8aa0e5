/* For ops that compute half types in float32, and round once at the end. */
#pragma once

#include "tensor/dtype.h"

static inline c10l_dtype c10i_widened_dtype(c10l_dtype dtype) {
    return c10i_is_half(dtype) ? C10L_FLOAT32 : dtype;
}
