/* resize_. The step that the in-place views share is autograd's, since it moves their history. */
#include "bodies.h"
#include "ops/shape/copy.h"
#include "tensor/reassign.h"

static c10l_status dense_layout(c10l_ints size, c10l_memory_format format, c10i_layout *layout) {
    c10i_row_major_layout(size.items, size.count, layout);
    if (format == C10L_PRESERVE_FORMAT || format == C10L_CONTIGUOUS_FORMAT)
        return C10L_OK;
    if (size.count != (format == C10L_CHANNELS_LAST ? 4 : 5))
        return c10l_fail(C10L_ERROR_RUNTIME, "the size %s does not fit that channels-last format",
                         c10i_format_ints(size.items, size.count).chars);
    layout->strides[1] = 1;
    for (int32_t d = 2; d < layout->ndim; d++)
        layout->strides[d] *= c10i_max(layout->sizes[1], 1);
    return C10L_OK;
}

/* Moves the tensor to new memory for `count` elements, which begins with the `room` that it had. */
static c10l_status grow(c10l_tensor *self, const c10i_layout *layout, int64_t room, int64_t count) {
    if (!c10i_owns_storage(self) && self->storage->bytes > 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "a tensor of shape %s cannot grow to %s, since its memory is shared",
                         c10i_format_shape(self).chars,
                         c10i_format_ints(layout->sizes, layout->ndim).chars);
    C10L_SCOPED(c10l_scope_begin());
    const c10l_tensor *memory = c10l_defer(c10i_tensor_new(&count, 1, self->dtype, self->device));
    C10I_TRY(c10i_status_of(memory));
    c10i_layout kept;
    c10i_row_major_layout(&room, 1, &kept);
    c10l_tensor *to = c10l_defer(c10i_tensor_over(memory, &kept, self->dtype));
    kept.offset = self->offset;
    c10l_tensor *from = c10l_defer(c10i_tensor_over(self, &kept, self->dtype));
    c10l_tensor *grown = c10l_defer(c10i_tensor_over(memory, layout, self->dtype));
    if (!to || !from || !grown)
        return c10i_pending_failure();
    C10I_TRY(c10i_copy(to, from));
    return c10i_reassign(self, grown, NULL);
}

c10l_status c10i_resize(c10l_tensor *self, c10l_ints size, c10l_memory_format format) {
    C10I_TRY(c10i_check_sizes(size.items, size.count, self->dtype));
    if (format == C10L_PRESERVE_FORMAT && c10i_has_shape(self, size.items, size.count))
        return C10L_OK;
    if (c10l_requires_grad(self) || c10l_has_tangent(self) || self->is_number)
        return c10l_fail(C10L_ERROR_RUNTIME, "cannot resize %s",
                         self->is_number ? "a plain number"
                                         : "a tensor that requires grad or has a tangent");
    c10i_layout layout;
    C10I_TRY(dense_layout(size, format, &layout));
    const int64_t count = c10i_product(size.items, size.count);
    const int64_t room =
        c10i_max(self->storage->bytes / c10i_item_size(self->dtype) - self->offset, 0);
    if (count > room)
        return grow(self, &layout, room, count);
    layout.offset = self->offset;
    return c10i_restride(self, &layout);
}
