/* Ops on how elements lie in memory. */
#include "op_table.h"
#include "ops/shape/copy.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"

#include <inttypes.h>

/* Whether the format has an order for that many dimensions. It is given innermost first. */
static bool find_order(c10l_memory_format format, int32_t ndim, int8_t *order) {
    const bool channels_last = (format == C10L_CHANNELS_LAST && ndim == 4) ||
                               (format == C10L_CHANNELS_LAST_3D && ndim == 5);
    int32_t count = 0;
    if (channels_last)
        order[count++] = 1;
    for (int32_t d = ndim - 1; d >= 0; d--) {
        if (!channels_last || d != 1)
            order[count++] = (int8_t)d;
    }
    return channels_last || format == C10L_CONTIGUOUS_FORMAT;
}

bool c10l_has_format(const c10l_tensor *tensor, c10l_memory_format format) {
    if (!c10i_is_object(tensor)) {
        c10i_null_argument("has_format", "tensor");
        return false;
    }
    C10I_USE(tensor);
    if (format == C10L_PRESERVE_FORMAT || format == C10L_CONTIGUOUS_FORMAT)
        return format == C10L_PRESERVE_FORMAT || tensor->contiguous;
    int8_t order[C10L_MAX_DIMS];
    if (!find_order(format, tensor->ndim, order))
        return false;
    int64_t stride = 1;
    for (int32_t i = 0; i < tensor->ndim; i++) {
        const int64_t size = tensor->sizes[order[i]];
        if (size > 1 && tensor->strides[order[i]] != stride)
            return false;
        stride *= c10i_max(size, 1);
    }
    return true;
}

c10l_tensor *c10i_to_format_composite(c10l_to_format_args *args) {
    c10l_tensor *self = args->self;
    const c10l_memory_format format = args->memory_format;
    if (format < C10L_PRESERVE_FORMAT || format > C10L_CHANNELS_LAST_3D)
        return c10i_fail_null(C10L_ERROR_VALUE, "%" PRId64 " is not a memory format", format);
    if (c10l_has_format(self, format))
        return c10l_retain(self);
    int8_t order[C10L_MAX_DIMS];
    if (!find_order(format, self->ndim, order))
        return c10i_fail_null(C10L_ERROR_RUNTIME, "%s needs %d dimensions, but the shape is %s",
                              format == C10L_CHANNELS_LAST ? "channels_last" : "channels_last_3d",
                              format == C10L_CHANNELS_LAST ? 4 : 5, c10i_format_shape(self).chars);
    c10l_tensor *copy =
        c10i_tensor_new_ordered(self->sizes, self->ndim, order, self->dtype, self->device);
    return copy ? c10i_keep_if_ok(copy, c10i_copy(copy, self)) : NULL;
}

/* Counts in items of another size. False if the result is not whole. */
static bool rescale(int64_t *count, int64_t from_size, int64_t to_size) {
    int64_t bytes;
    if (__builtin_mul_overflow(*count, from_size, &bytes))
        return false;
    *count = bytes / to_size;
    return bytes % to_size == 0;
}

static bool rescale_layout(c10i_layout *layout, int64_t from_size, int64_t to_size) {
    const int32_t last = layout->ndim - 1;
    bool fits = last >= 0 && layout->strides[last] == 1 &&
                rescale(&layout->sizes[last], from_size, to_size) &&
                rescale(&layout->offset, from_size, to_size);
    for (int32_t d = 0; d < last && fits; d++)
        fits = rescale(&layout->strides[d], from_size, to_size);
    return fits;
}

c10l_tensor *c10i_view_dtype_composite(c10l_view_dtype_args *args) {
    const c10l_tensor *self = args->self;
    const int64_t from_size = c10i_item_size(self->dtype);
    const int64_t to_size = c10i_item_size(args->dtype);
    c10i_layout layout;
    c10i_layout_of(self, &layout);
    if (from_size != to_size && !rescale_layout(&layout, from_size, to_size))
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "%s cannot be seen as %s: with shape %s, strides %s and offset "
                              "%" PRId64 ", its rows are not contiguous runs of whole items",
                              c10l_dtype_name(self->dtype), c10l_dtype_name(args->dtype),
                              c10i_format_shape(self).chars,
                              c10i_format_ints(self->strides, self->ndim).chars, self->offset);
    if (self->numel > 0 && (uintptr_t)self->data % (uintptr_t)c10i_item_alignment(args->dtype) != 0)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "the memory is not aligned for %s",
                              c10l_dtype_name(args->dtype));
    return c10i_tensor_over(self, &layout, args->dtype);
}
