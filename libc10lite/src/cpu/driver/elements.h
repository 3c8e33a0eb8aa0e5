/* Single elements of a tensor, for the scalar steps of a kernel. `at` is an offset in elements from
 * the tensor's first. The kernel has checked the dtype: an assert here would keep the loops around
 * these from being vectorized. */
#pragma once

#include "tensor/tensor.h"

#include <c10lite/convert.h>

static inline char *c10i_element_at(const c10l_tensor *tensor, int64_t at) {
    return tensor->data + at * c10i_item_size(tensor->dtype);
}

/* For a dtype in C10I_CPU_FLOATS. */
static inline double c10i_read_real(const c10l_tensor *tensor, int64_t at) {
    if (tensor->dtype == C10L_FLOAT32)
        return ((const float *)tensor->data)[at];
    if (tensor->dtype == C10L_FLOAT64)
        return ((const double *)tensor->data)[at];
    const uint16_t bits = ((const uint16_t *)tensor->data)[at];
    return tensor->dtype == C10L_FLOAT16 ? c10l_float16_to_float(bits)
                                         : c10l_bfloat16_to_float(bits);
}

/* An item of an optional floating-point vector with any stride. */
static inline double c10i_read_item_or(const c10l_tensor *vector, int64_t index, double absent) {
    return vector == C10L_NONE ? absent : c10i_read_real(vector, index * vector->strides[0]);
}

/* For float32 and float64 only. */
static inline void c10i_write_real(const c10l_tensor *tensor, int64_t at, double value) {
    if (tensor->dtype == C10L_FLOAT32)
        ((float *)tensor->data)[at] = (float)value;
    else
        ((double *)tensor->data)[at] = value;
}
