/* Copies of whole storages, which keep what tensors share. */
#include "ops/shape/copy.h"
#include "tensor/reassign.h"

#include <c10lite/deep_copy.h>

uintptr_t c10l_storage_id(const c10l_tensor *tensor) {
    C10I_USE(tensor);
    if (c10i_is_object(tensor))
        return (uintptr_t)tensor->storage->origin;
    c10i_null_argument("storage_id", "tensor");
    return 0;
}

int64_t c10l_storage_bytes(const c10l_tensor *tensor) {
    C10I_USE(tensor);
    if (c10i_is_object(tensor))
        return tensor->storage->bytes;
    c10i_null_argument("storage_bytes", "tensor");
    return -1;
}

static c10l_tensor *copy_of_storage(const c10l_tensor *tensor) {
    c10i_layout layout;
    c10i_row_major_layout(&tensor->storage->bytes, 1, &layout);
    c10l_tensor *bytes = c10i_tensor_over(tensor, &layout, C10L_UINT8);
    c10l_tensor *copy = bytes ? c10i_copy_as(bytes, C10L_UINT8) : NULL;
    c10l_release(bytes);
    return copy;
}

static c10l_tensor *deep_copy(const c10l_tensor *tensor, const c10l_tensor *sibling) {
    c10i_layout layout;
    c10i_layout_of(tensor, &layout);
    if (sibling == C10L_NONE) {
        c10l_tensor *bytes = copy_of_storage(tensor);
        c10l_tensor *copy = bytes ? c10i_tensor_over(bytes, &layout, tensor->dtype) : NULL;
        c10l_release(bytes);
        return copy;
    }
    const c10i_storage *storage = sibling->storage;
    if (storage->bytes != tensor->storage->bytes || storage->device != tensor->device ||
        (uintptr_t)storage->data % (uintptr_t)c10i_item_alignment(tensor->dtype) != 0)
        return c10i_fail_null(C10L_ERROR_VALUE, "`sibling` is no copy of this tensor's storage");
    return c10i_tensor_over(sibling, &layout, tensor->dtype);
}

c10l_tensor *c10l_deep_copy(const c10l_tensor *tensor, const c10l_tensor *sibling) {
    if (!c10i_is_object(tensor) || !sibling) {
        c10i_null_argument("deep_copy", sibling ? "tensor" : "sibling");
        return NULL;
    }
    C10I_USE(tensor);
    c10i_note_use(&uses, sibling);
    c10l_tensor *copy = deep_copy(tensor, sibling);
    if (!copy)
        c10i_error_add_context("deep_copy");
    return copy;
}
