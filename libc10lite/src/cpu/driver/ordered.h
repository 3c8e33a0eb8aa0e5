/* For kernels that take several operands in one dense layout. */
#pragma once

#include "ops/shape/copy.h"

/* A new reference to the tensor if it is dense with its dimensions in `order`, innermost first, and
 * else such a copy. No order stands for the contiguous one. C10L_NONE passes through. */
static inline c10l_tensor *c10i_in_order(c10l_tensor *tensor, const int8_t *order) {
    if (tensor == C10L_NONE)
        return tensor;
    if (!order)
        return c10i_contiguous_as(tensor, tensor->dtype);
    bool is_in_order = true;
    for (int64_t i = 0, stride = 1; i < tensor->ndim; stride *= tensor->sizes[order[i++]])
        is_in_order &= tensor->sizes[order[i]] == 1 || tensor->strides[order[i]] == stride;
    if (is_in_order)
        return c10l_retain(tensor);
    c10l_tensor *copy =
        c10i_tensor_new_ordered(tensor->sizes, tensor->ndim, order, tensor->dtype, tensor->device);
    return c10i_keep_if_ok(copy, copy ? c10i_copy(copy, tensor) : c10i_pending_failure());
}

/* Fails with the pending error if one of them could not be made. */
static inline c10l_status c10i_status_of_all(c10l_tensor *const *tensors, int count) {
    for (int i = 0; i < count; i++)
        C10I_TRY(c10i_status_of(tensors[i]));
    return C10L_OK;
}

static inline void c10i_release_all(c10l_tensor *const *tensors, int count) {
    for (int i = 0; i < count; i++)
        c10l_release(tensors[i]);
}
