/* Copies and conversions that take a memory format. */
#include "op_table.h"
#include "tensor/tensor.h"

static c10l_tensor *in_format(c10l_tensor *owned, c10l_memory_format format) {
    if (!owned || format == C10L_MEMORY_FORMAT_AUTO || c10l_has_format(owned, format))
        return owned;
    c10l_tensor *result = c10l_to_format(owned, format);
    c10l_release(owned);
    return result;
}

c10l_tensor *c10i_clone_in_format_composite(c10l_clone_in_format_args *args) {
    const c10l_memory_format format = args->memory_format;
    if (format == C10L_MEMORY_FORMAT_AUTO || c10l_has_format(args->self, format))
        return c10l_clone(args->self);
    return c10l_to_format(args->self, format);
}

c10l_tensor *c10i_contiguous_in_format_composite(c10l_contiguous_in_format_args *args) {
    return in_format(c10l_retain(args->self), args->memory_format);
}

c10l_tensor *c10i_to_in_format_composite(c10l_to_in_format_args *args) {
    const c10l_tensor *self = args->self;
    c10l_tensor *converted = c10l_to_device(args->self, args->dtype, args->device, args->copy);

    /* As in PyTorch, a conversion closes no gaps: it copies only to change the order. */
    const bool has_channels_last =
        (self->ndim == 4 || self->ndim == 5) && self->strides[1] < self->strides[self->ndim - 1];
    if (converted == self && args->memory_format == C10L_CONTIGUOUS_FORMAT && !has_channels_last)
        return converted;
    return in_format(converted, args->memory_format);
}
