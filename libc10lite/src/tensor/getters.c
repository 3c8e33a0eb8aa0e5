/* The public ways to read a tensor. */
#include "device/allocator.h"
#include "tensor/reassign.h"
#include "tensor/scalar.h"
#include "tensor/shape.h"

#include <inttypes.h>
#include <stdalign.h>

static bool given(const char *function, const c10l_tensor *tensor) {
    if (!tensor)
        c10i_null_argument(function, "tensor");
    else if (tensor == C10L_NONE)
        c10l_fail(C10L_ERROR_TYPE, "%s: argument 'tensor' must be a Tensor, not None", function);
    return c10i_is_object(tensor);
}

int64_t c10l_dim(const c10l_tensor *tensor) {
    return given("dim", tensor) ? C10I_RELAXED_LOAD(tensor->ndim) : -1;
}

int64_t c10l_numel(const c10l_tensor *tensor) {
    return given("numel", tensor) ? C10I_RELAXED_LOAD(tensor->numel) : -1;
}

static bool has_dim(const char *function, const c10l_tensor *tensor, int64_t *dim) {
    if (!given(function, tensor))
        return false;
    if (c10i_wrap_existing_dim(dim, tensor->ndim) == C10L_OK)
        return true;
    c10i_error_add_context(function);
    return false;
}

int64_t c10l_size(const c10l_tensor *tensor, int64_t dim) {
    C10I_USE(tensor);
    return has_dim("size", tensor, &dim) ? tensor->sizes[dim] : -1;
}

int64_t c10l_stride(const c10l_tensor *tensor, int64_t dim) {
    C10I_USE(tensor);
    return has_dim("stride", tensor, &dim) ? tensor->strides[dim] : -1;
}

const int64_t *c10l_sizes(const c10l_tensor *tensor) {
    return given("sizes", tensor) ? C10I_RELAXED_LOAD(tensor->sizes) : NULL;
}

const int64_t *c10l_strides(const c10l_tensor *tensor) {
    return given("strides", tensor) ? C10I_RELAXED_LOAD(tensor->strides) : NULL;
}

int64_t c10l_copy_layout(const c10l_tensor *tensor, int64_t *sizes, int64_t *strides) {
    if (!given("copy_layout", tensor))
        return -1;
    C10I_USE(tensor);
    for (int32_t d = 0; d < tensor->ndim; d++) {
        if (sizes)
            sizes[d] = tensor->sizes[d];
        if (strides)
            strides[d] = tensor->strides[d];
    }
    return tensor->ndim;
}

int64_t c10l_storage_offset(const c10l_tensor *tensor) {
    return given("storage_offset", tensor) ? C10I_RELAXED_LOAD(tensor->offset) : -1;
}

c10l_dtype c10l_tensor_dtype(const c10l_tensor *tensor) {
    return given("tensor_dtype", tensor) ? C10I_RELAXED_LOAD(tensor->dtype) : C10L_DTYPE_INVALID;
}

c10l_device c10l_tensor_device(const c10l_tensor *tensor) {
    return given("tensor_device", tensor) ? C10I_RELAXED_LOAD(tensor->device) : C10L_DEVICE_INVALID;
}

c10l_keyset c10l_tensor_keys(const c10l_tensor *tensor) {
    C10I_USE(tensor);
    return given("tensor_keys", tensor) ? c10i_keys_of(tensor) : 0;
}

bool c10l_is_contiguous(const c10l_tensor *tensor) {
    return given("is_contiguous", tensor) && C10I_RELAXED_LOAD(tensor->contiguous);
}

bool c10l_is_inference(const c10l_tensor *tensor) {
    return given("is_inference", tensor) && c10i_is_inference(tensor);
}

bool c10l_is_number(const c10l_tensor *tensor) {
    return given("is_number", tensor) && tensor->is_number;
}

bool c10l_is_read_only(const c10l_tensor *tensor) {
    C10I_USE(tensor);
    return given("is_read_only", tensor) && tensor->storage->read_only;
}

bool c10l_shares_storage(const c10l_tensor *a, const c10l_tensor *b) {
    C10I_USE(a);
    c10i_note_use(&uses, b);
    return given("shares_storage", a) && given("shares_storage", b) &&
           a->storage->origin == b->storage->origin;
}

int64_t c10l_tensor_version(const c10l_tensor *tensor) {
    C10I_USE(tensor);
    if (!given("tensor_version", tensor))
        return -1;
    if (c10i_is_inference(tensor)) {
        c10l_fail(C10L_ERROR_RUNTIME, "tensor_version: inference tensors keep no version counter");
        return -1;
    }
    /* Relaxed: the counter orders no data. */
    return atomic_load_explicit(&tensor->storage->version, memory_order_relaxed);
}

void *c10l_data(const c10l_tensor *tensor) {
    return given("data", tensor) ? C10I_RELAXED_LOAD(tensor->data) : NULL;
}

/* Reads the element and checks that `dtype` can hold it. */
static c10l_status read_item(const c10l_tensor *tensor, c10l_dtype dtype, c10l_scalar *value) {
    if (tensor->numel != 1)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "a tensor with %" PRId64 " elements cannot be converted to a scalar",
                         tensor->numel);
    alignas(C10I_MAX_ITEM_SIZE) char element[C10I_MAX_ITEM_SIZE];
    C10I_TRY(c10i_read_memory(tensor->device, element, tensor->data,
                              (size_t)c10i_item_size(tensor->dtype)));
    *value = c10i_scalar_load(element, tensor->dtype);
    return c10i_check_fits(value, dtype);
}

static c10l_status item_as(const c10l_tensor *tensor, c10l_dtype dtype, const void *destination,
                           c10l_scalar *value) {
    if (!given("item", tensor))
        return c10i_pending_failure();
    if (!destination)
        return c10i_null_argument("item", "value");
    C10I_USE(tensor);
    const c10l_status status = read_item(tensor, dtype, value);
    if (status != C10L_OK)
        c10i_error_add_context("item");
    return status;
}

c10l_status c10l_item(const c10l_tensor *tensor, c10l_scalar *value) {
    return item_as(tensor, C10L_COMPLEX128, value, value);
}

c10l_status c10l_item_double(const c10l_tensor *tensor, double *value) {
    c10l_scalar scalar;
    C10I_TRY(item_as(tensor, C10L_FLOAT64, value, &scalar));
    c10i_scalar_store(value, C10L_FLOAT64, &scalar);
    return C10L_OK;
}

c10l_status c10l_item_int64(const c10l_tensor *tensor, int64_t *value) {
    c10l_scalar scalar;
    C10I_TRY(item_as(tensor, C10L_INT64, value, &scalar));
    c10i_scalar_store(value, C10L_INT64, &scalar);
    return C10L_OK;
}
