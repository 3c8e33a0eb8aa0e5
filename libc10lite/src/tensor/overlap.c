/* Whether the elements of tensors can share addresses. */
#include "tensor/overlap.h"

#include "tensor/shape.h"

c10l_status c10i_check_writable(const c10l_tensor *tensor, bool one_value) {
    if (tensor->storage->read_only)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the tensor's memory is read-only; clone() it before writing to it");
    for (int32_t d = 0; d < tensor->ndim && !tensor->contiguous && !one_value; d++) {
        if (tensor->strides[d] == 0 && tensor->sizes[d] > 1)
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "more than one element of the written-to tensor (shape %s, strides "
                             "%s) refers to a single memory location; clone() it first",
                             c10i_format_shape(tensor).chars,
                             c10i_format_ints(tensor->strides, tensor->ndim).chars);
    }
    return C10L_OK;
}

static uintptr_t end_address(const c10l_tensor *tensor) {
    int64_t elements = 1;
    for (int32_t d = 0; d < tensor->ndim; d++)
        elements += (tensor->sizes[d] - 1) * tensor->strides[d];
    return (uintptr_t)tensor->data + (uintptr_t)(elements * c10i_item_size(tensor->dtype));
}

bool c10i_may_overlap(const c10l_tensor *a, const c10l_tensor *b) {
    if (a->numel == 0 || b->numel == 0 || a->device != b->device || !a->data)
        return false;
    return (uintptr_t)a->data < end_address(b) && (uintptr_t)b->data < end_address(a);
}

/* Addresses are distinct if each stride exceeds the reach of all the smaller ones together. */
bool c10i_may_overlap_itself(const c10l_tensor *tensor) {
    for (int32_t d = 0; d < tensor->ndim && !tensor->contiguous; d++) {
        int64_t reach = 0;
        for (int32_t other = 0; other < tensor->ndim; other++) {
            if (other != d && tensor->strides[other] <= tensor->strides[d])
                reach += (tensor->sizes[other] - 1) * tensor->strides[other];
        }
        if (tensor->sizes[d] > 1 && tensor->strides[d] <= reach)
            return true;
    }
    return false;
}

bool c10i_is_dense(const c10l_tensor *tensor) {
    const uintptr_t bytes = (uintptr_t)(tensor->numel * c10i_item_size(tensor->dtype));
    return tensor->contiguous || (end_address(tensor) - (uintptr_t)tensor->data == bytes &&
                                  !c10i_may_overlap_itself(tensor));
}

bool c10i_same_elements(const c10l_tensor *a, const c10l_tensor *b) {
    return a->data == b->data && c10i_same_layout(a, b);
}

bool c10i_same_layout(const c10l_tensor *a, const c10l_tensor *b) {
    if (a->dtype != b->dtype || !c10i_same_shape(a, b))
        return false;
    for (int32_t d = 0; d < a->ndim; d++) {
        if (a->numel > 0 && a->sizes[d] != 1 && a->strides[d] != b->strides[d])
            return false;
    }
    return true;
}
