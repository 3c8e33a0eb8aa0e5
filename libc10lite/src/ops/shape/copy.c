/* Copies, fills and conversions, within a device and between two. */
#include "ops/shape/copy.h"

#include "device/meta.h"
#include "device/registry.h"
#include "dispatch/dispatch.h"
#include "ops/core/planner.h"
#include "ops/core/transfer.h"
#include "tensor/iter.h"
#include "tensor/overlap.h"
#include "tensor/scalar.h"

c10l_tensor *c10i_keep_if_ok(c10l_tensor *tensor, c10l_status status) {
    if (status == C10L_OK)
        return tensor;
    c10l_release(tensor);
    return NULL;
}

/* Takes over `fresh`, which may be NULL. */
static c10l_tensor *filled_from(c10l_tensor *fresh, c10l_tensor *source) {
    return fresh ? c10i_keep_if_ok(fresh, c10i_copy(fresh, source)) : NULL;
}

c10l_tensor *c10i_copy_as(c10l_tensor *tensor, c10l_dtype dtype) {
    return filled_from(c10i_tensor_new(tensor->sizes, tensor->ndim, dtype, tensor->device), tensor);
}

c10l_tensor *c10i_contiguous_as(c10l_tensor *tensor, c10l_dtype dtype) {
    if (!c10i_is_object(tensor) || (tensor->contiguous && tensor->dtype == dtype))
        return c10l_retain(tensor);
    return c10i_copy_as(tensor, dtype);
}

c10l_tensor *c10i_new_like(const c10l_tensor *tensor, c10l_dtype dtype, c10l_device device) {
    if (tensor->contiguous)
        return c10i_tensor_new(tensor->sizes, tensor->ndim, dtype, device);
    c10l_iter iter;
    int8_t order[C10L_MAX_DIMS];
    c10i_iter_start(&iter, tensor->sizes, tensor->ndim);
    c10i_iter_add(&iter, tensor);
    c10i_iter_order(&iter, order);
    return c10i_tensor_new_ordered(tensor->sizes, tensor->ndim, order, dtype, device);
}

static bool is_meta(const c10l_tensor *tensor) {
    return c10i_device_type(tensor->device) == C10L_DEVICE_TYPE_META;
}

static c10l_status check_copy_without_data(const c10l_tensor *to, const c10l_tensor *from) {
    if (!is_meta(to))
        return c10i_fail_no_data();
    if (!c10i_expands_to(from, to->sizes, to->ndim))
        return c10l_fail(C10L_ERROR_RUNTIME, "shape %s cannot be expanded to %s",
                         c10i_format_shape(from).chars, c10i_format_shape(to).chars);
    return c10i_check_writable(to, false);
}

static c10l_status copy_with(c10l_tensor *to, c10l_tensor *from, unsigned flags) {
    if (is_meta(to) || is_meta(from))
        return check_copy_without_data(to, from);
    if (to->device != C10L_CPU || from->device != C10L_CPU)
        return c10i_transfer(to, from, flags);
    c10l_copy_on_device_args args = {.self = to, .src = from};
    return c10i_call_backend(&c10i_ops[C10I_OP_copy_on_device_], &args);
}

c10l_status c10i_copy(c10l_tensor *to, c10l_tensor *from) {
    return copy_with(to, from, 0);
}

c10l_status c10l_tensor_to_data(c10l_tensor *tensor, void *data, c10l_dtype dtype) {
    if (!c10i_is_object(tensor))
        return c10i_null_argument("tensor_to_data", "tensor");
    C10I_USE(tensor);
    c10l_tensor *to =
        c10l_tensor_from_blob(data, tensor->sizes, NULL, tensor->ndim, dtype, false, C10L_NONE);
    const c10l_status status = to ? c10i_copy(to, tensor) : c10i_pending_failure();
    c10l_release(to);
    if (status != C10L_OK)
        c10i_error_add_context("tensor_to_data");
    return status;
}

c10l_status c10i_fill(c10l_tensor *tensor, const c10l_scalar *value) {
    c10l_fill_args args = {.self = tensor, .value = *value};
    return c10i_call_backend(&c10i_ops[C10I_OP_fill_], &args);
}

c10l_status c10i_copy_composite(c10l_copy_args *args) {
    return c10i_copy(args->self, args->src);
}

c10l_status c10i_copy_async_composite(c10l_copy_async_args *args) {
    return copy_with(args->self, args->src, C10I_NON_BLOCKING);
}

c10l_status c10i_copy_on_device_shape(c10i_planner *planner, c10l_copy_on_device_args *args) {
    return c10i_declare_overwrite(planner, &args->src, 1);
}

c10l_status c10i_fill_shape(c10i_planner *planner, c10l_fill_args *args) {
    C10I_TRY(c10i_check_fits(&args->value, args->self->dtype));
    planner->writes_one_value = true;
    return c10i_declare_overwrite(planner, NULL, 0);
}

c10l_status c10i_zero_composite(c10l_zero_args *args) {
    return c10i_fill(args->self, C10L_INT(0));
}

c10l_tensor *c10i_clone_composite(c10l_clone_args *args) {
    c10l_tensor *self = args->self;
    return filled_from(c10i_new_like(self, self->dtype, self->device), self);
}

c10l_tensor *c10i_contiguous_composite(c10l_contiguous_args *args) {
    return c10i_contiguous_as(args->self, args->self->dtype);
}

static c10l_tensor *converted(c10l_tensor *self, c10l_dtype dtype, c10l_device device, bool copy,
                              unsigned flags) {
    dtype = dtype == C10L_DTYPE_AUTO ? self->dtype : dtype;
    device = device == C10L_DEVICE_AUTO ? self->device : device;
    if (c10i_resolve_device(&device) != C10L_OK)
        return NULL;
    if (dtype == self->dtype && device == self->device && !copy)
        return c10l_retain(self);
    /* Before allocating, since a meta tensor may be larger than any memory. */
    if (is_meta(self) && device != self->device) {
        c10i_fail_no_data();
        return NULL;
    }
    if (device == C10L_CPU && self->device != C10L_CPU && dtype == self->dtype &&
        c10i_is_dense(self))
        return c10i_download(self, flags);
    c10l_tensor *result = c10i_new_like(self, dtype, device);
    return result ? c10i_keep_if_ok(result, copy_with(result, self, flags)) : NULL;
}

c10l_tensor *c10i_to_composite(c10l_to_args *args) {
    return converted(args->self, args->dtype, args->device, args->copy, 0);
}

c10l_tensor *c10i_to_async_composite(c10l_to_async_args *args) {
    return converted(args->self, args->dtype, args->device, args->copy, C10I_NON_BLOCKING);
}
