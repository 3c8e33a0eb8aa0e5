/* New tensors that are uninitialised, or have one value throughout. */
#include "device/registry.h"
#include "op_table.h"
#include "ops/shape/copy.h"
#include "tensor/scalar.h"
#include "tensor/shape.h"

#include <c10lite/guard.h>

static c10l_tensor *new_sized(c10l_ints size, c10l_dtype dtype, c10l_device device) {
    if (dtype == C10L_DTYPE_AUTO)
        dtype = c10l_get_default_dtype();
    if (device == C10L_DEVICE_AUTO)
        device = C10L_CPU;
    if (c10i_resolve_device(&device) != C10L_OK)
        return NULL;
    return c10i_tensor_new(size.items, size.count, dtype, device);
}

static c10l_tensor *new_like(const c10l_tensor *self, c10l_dtype dtype, c10l_device device) {
    if (device == C10L_DEVICE_AUTO)
        device = self->device;
    if (c10i_resolve_device(&device) != C10L_OK)
        return NULL;
    return c10i_new_like(self, dtype == C10L_DTYPE_AUTO ? self->dtype : dtype, device);
}

/* Takes over `fresh`, which may be NULL. */
static c10l_tensor *filled(c10l_tensor *fresh, const c10l_scalar *value) {
    return fresh ? c10i_keep_if_ok(fresh, c10i_fill(fresh, value)) : NULL;
}

c10l_tensor *c10i_empty_composite(c10l_empty_args *args) {
    return new_sized(args->size, args->dtype, args->device);
}

c10l_tensor *c10i_zeros_composite(c10l_zeros_args *args) {
    return filled(new_sized(args->size, args->dtype, args->device), C10L_INT(0));
}

c10l_tensor *c10i_ones_composite(c10l_ones_args *args) {
    return filled(new_sized(args->size, args->dtype, args->device), C10L_INT(1));
}

c10l_tensor *c10i_full_composite(c10l_full_args *args) {
    if (args->dtype == C10L_DTYPE_AUTO)
        args->dtype = c10i_scalar_default_dtype(&args->fill_value);
    return filled(new_sized(args->size, args->dtype, args->device), &args->fill_value);
}

/* The elements from the first to the last, with the gaps. as_strided refuses what is malformed. */
static c10l_status measure_span(c10l_ints size, c10l_ints stride, int64_t *span) {
    *span = 1;
    for (int64_t d = 0; d < c10i_min(size.count, stride.count); d++) {
        int64_t reach;
        if (size.items[d] <= 0 || stride.items[d] < 0) {
            *span = 0;
            break;
        }
        if (__builtin_mul_overflow(size.items[d] - 1, stride.items[d], &reach) ||
            __builtin_add_overflow(*span, reach, span))
            return c10l_fail(C10L_ERROR_RUNTIME, "size %s with stride %s overflows",
                             c10i_format_ints(size.items, size.count).chars,
                             c10i_format_ints(stride.items, stride.count).chars);
    }
    return C10L_OK;
}

c10l_tensor *c10i_empty_strided_composite(c10l_empty_strided_args *args) {
    int64_t span;
    if (measure_span(args->size, args->stride, &span) != C10L_OK)
        return NULL;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *flat = c10l_defer(new_sized((c10l_ints){&span, 1}, args->dtype, args->device));
    const c10l_tensor *view = c10l_defer(c10l_as_strided(
        flat, args->size.items, args->size.count, args->stride.items, args->stride.count, NULL));
    return view ? c10i_tensor_alias(view) : NULL;
}

c10l_tensor *c10i_empty_like_composite(c10l_empty_like_args *args) {
    return new_like(args->self, args->dtype, args->device);
}

c10l_tensor *c10i_zeros_like_composite(c10l_zeros_like_args *args) {
    return filled(new_like(args->self, args->dtype, args->device), C10L_INT(0));
}

c10l_tensor *c10i_ones_like_composite(c10l_ones_like_args *args) {
    return filled(new_like(args->self, args->dtype, args->device), C10L_INT(1));
}

c10l_tensor *c10i_full_like_composite(c10l_full_like_args *args) {
    return filled(new_like(args->self, args->dtype, args->device), &args->fill_value);
}

/* `model` gives the dtype and the device that were not asked for. */
static c10l_tensor *new_from(const c10l_tensor *model, c10l_ints size, c10l_dtype dtype,
                             c10l_device device) {
    return new_sized(size, dtype == C10L_DTYPE_AUTO ? model->dtype : dtype,
                     device == C10L_DEVICE_AUTO ? model->device : device);
}

c10l_tensor *c10i_new_empty_composite(c10l_new_empty_args *args) {
    return new_from(args->self, args->size, args->dtype, args->device);
}

c10l_tensor *c10i_new_zeros_composite(c10l_new_zeros_args *args) {
    return filled(new_from(args->self, args->size, args->dtype, args->device), C10L_INT(0));
}

c10l_tensor *c10i_new_ones_composite(c10l_new_ones_args *args) {
    return filled(new_from(args->self, args->size, args->dtype, args->device), C10L_INT(1));
}

c10l_tensor *c10i_new_full_composite(c10l_new_full_args *args) {
    return filled(new_from(args->self, args->size, args->dtype, args->device), &args->fill_value);
}
