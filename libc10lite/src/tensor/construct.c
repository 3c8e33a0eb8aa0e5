/* The public ways to make a tensor from a caller's memory, a storage or a number. */
#include "tensor/reassign.h"
#include "tensor/scalar.h"
#include "tensor/shape.h"

#include <c10lite/storage.h>
#include <string.h>

/* The checks that the constructors below share. */
static c10l_status check_memory(const char *function, const void *data, const int64_t *sizes,
                                int64_t ndim, c10l_dtype dtype) {
    if (!sizes && ndim > 0)
        return c10i_null_argument(function, "sizes");
    C10I_TRY(c10i_check_dtype(function, dtype));
    if (c10i_check_sizes(sizes, ndim, dtype) != C10L_OK) {
        c10i_error_add_context(function);
        return c10i_pending_failure();
    }
    if (!data && c10i_product(sizes, ndim) > 0)
        return c10i_null_argument(function, "data");
    return C10L_OK;
}

static c10l_tensor *named_failure(const char *function, c10l_tensor *result) {
    if (!result)
        c10i_error_add_context(function);
    return result;
}

c10l_tensor *c10l_tensor_from_data(const void *data, const int64_t *sizes, int64_t ndim,
                                   c10l_dtype dtype) {
    if (check_memory("tensor_from_data", data, sizes, ndim, dtype) != C10L_OK)
        return NULL;
    c10l_tensor *tensor = c10i_tensor_new(sizes, ndim, dtype, C10L_CPU);
    if (tensor && data)
        memcpy(tensor->data, data, (size_t)tensor->storage->bytes);
    return named_failure("tensor_from_data", tensor);
}

static void fill_layout(c10i_layout *layout, const int64_t *sizes, const int64_t *strides,
                        int64_t ndim) {
    c10i_row_major_layout(sizes, ndim, layout);
    if (strides)
        memcpy(layout->strides, strides, (size_t)ndim * sizeof *strides);
}

c10l_tensor *c10l_tensor_from_blob(void *data, const int64_t *sizes, const int64_t *strides,
                                   int64_t ndim, c10l_dtype dtype, bool read_only, void *owner) {
    if (!owner) {
        c10i_null_argument("tensor_from_blob", "owner");
        return NULL;
    }
    if (check_memory("tensor_from_blob", data, sizes, ndim, dtype) != C10L_OK)
        return NULL;
    c10i_layout layout;
    fill_layout(&layout, sizes, strides, ndim);
    return named_failure("tensor_from_blob",
                         c10i_tensor_borrow(data, &layout, dtype, C10L_CPU, read_only, owner));
}

static c10l_tensor *storage_view(const c10l_tensor *tensor, const c10i_layout *layout,
                                 c10l_dtype dtype) {
    if ((uintptr_t)tensor->storage->data % (uintptr_t)c10i_item_alignment(dtype) != 0)
        return c10i_fail_null(C10L_ERROR_VALUE, "the storage is not aligned for %s",
                              c10l_dtype_name(dtype));
    c10l_tensor *holder = c10i_tensor_over(tensor, &(c10i_layout){.ndim = 1}, dtype);
    c10l_tensor *view = holder ? c10i_tensor_view_checked(holder, layout) : NULL;
    c10l_tensor *alias = view ? c10i_tensor_alias(view) : NULL;
    c10l_release(view);
    c10l_release(holder);
    return alias;
}

c10l_tensor *c10l_storage_view(const c10l_tensor *tensor, const int64_t *sizes,
                               const int64_t *strides, int64_t ndim, c10l_dtype dtype,
                               int64_t offset) {
    if (!c10i_is_object(tensor)) {
        c10i_null_argument("storage_view", "tensor");
        return NULL;
    }
    if (check_memory("storage_view", tensor, sizes, ndim, dtype) != C10L_OK)
        return NULL;
    c10i_layout layout;
    fill_layout(&layout, sizes, strides, ndim);
    layout.offset = offset;
    C10I_USE(tensor);
    return named_failure("storage_view", storage_view(tensor, &layout, dtype));
}

c10l_tensor *c10l_tensor_from_number(const c10l_scalar *number) {
    if (!number) {
        c10i_null_argument("tensor_from_number", "number");
        return NULL;
    }
    if (!c10i_is_scalar_kind(number->kind))
        return c10i_fail_null(C10L_ERROR_TYPE, "tensor_from_number: %d is not a kind of scalar",
                              number->kind);
    c10l_tensor *tensor = c10i_tensor_new(NULL, 0, c10i_scalar_dtype(number), C10L_CPU);
    if (tensor) {
        c10i_scalar_store(tensor->data, tensor->dtype, number);
        /* Bindings cache these, so one must be good in any mode and must never change. */
        tensor->keys |= C10L_KEY_BIT(C10L_KEY_INPLACE_OR_VIEW);
        tensor->storage->read_only = true;
        tensor->is_number = true;
    }
    return named_failure("tensor_from_number", tensor);
}
