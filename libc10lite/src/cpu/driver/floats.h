/* Access to floating-point tensors for loops that take float32. Half types pass through a stage
 * that stays in the first-level cache. `at` is an offset in elements from the first one. */
#pragma once

#include "cpu/driver/cast.h"
#include "tensor/tensor.h"

#include <c10lite/convert.h>

enum { C10I_STAGE_FLOATS = 1024 };

/* Gives `count` adjacent elements, at most a stage of them. */
static inline const float *c10i_read_floats(const c10l_tensor *tensor, int64_t at, int64_t count,
                                            float *stage) {
    if (tensor->dtype == C10L_FLOAT32)
        return (const float *)tensor->data + at;
    c10i_cast(stage, C10L_FLOAT32, (const uint16_t *)tensor->data + at, tensor->dtype, count);
    return stage;
}

/* Where to put results before c10i_write_floats. */
static inline float *c10i_room_for_floats(const c10l_tensor *tensor, int64_t at, float *stage) {
    return tensor->dtype == C10L_FLOAT32 ? (float *)tensor->data + at : stage;
}

static inline void c10i_write_floats(const c10l_tensor *tensor, int64_t at, int64_t count,
                                     const float *room) {
    if (tensor->dtype != C10L_FLOAT32)
        c10i_cast((uint16_t *)tensor->data + at, tensor->dtype, room, C10L_FLOAT32, count);
}

static inline double c10i_read_real(const c10l_tensor *tensor, int64_t at) {
    if (tensor->dtype == C10L_FLOAT32)
        return ((const float *)tensor->data)[at];
    if (tensor->dtype == C10L_FLOAT64)
        return ((const double *)tensor->data)[at];
    const uint16_t bits = ((const uint16_t *)tensor->data)[at];
    return tensor->dtype == C10L_FLOAT16 ? c10l_float16_to_float(bits)
                                         : c10l_bfloat16_to_float(bits);
}

/* An item of an optional vector with any stride. */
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
