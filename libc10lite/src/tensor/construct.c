/* The public ways to make a tensor from a caller's memory or number. */
#include "tensor/scalar.h"
#include "tensor/shape.h"
#include "tensor/tensor.h"

#include <string.h>

/* The checks that the two constructors below share. */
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

c10l_tensor *c10l_tensor_from_blob(void *data, const int64_t *sizes, const int64_t *strides,
                                   int64_t ndim, c10l_dtype dtype, bool read_only, void *owner) {
    if (!owner) {
        c10i_null_argument("tensor_from_blob", "owner");
        return NULL;
    }
    if (check_memory("tensor_from_blob", data, sizes, ndim, dtype) != C10L_OK)
        return NULL;
    c10i_layout layout;
    c10i_row_major_layout(sizes, ndim, &layout);
    if (strides)
        memcpy(layout.strides, strides, (size_t)ndim * sizeof *strides);
    return named_failure("tensor_from_blob",
                         c10i_tensor_borrow(data, &layout, dtype, C10L_CPU, read_only, owner));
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
