/* Views that rearrange dimensions. */
#include "op_table.h"
#include "tensor/shape.h"

c10l_tensor *c10i_detach_composite(c10l_detach_args *args) {
    c10i_layout layout;
    c10i_layout_of(args->self, &layout);
    return c10i_tensor_view(args->self, &layout);
}

c10l_tensor *c10i_as_strided_composite(c10l_as_strided_args *args) {
    const c10l_ints size = args->size;
    if (c10i_check_sizes(size.items, size.count, args->self->dtype) != C10L_OK)
        return NULL;
    if (size.count != args->stride.count)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "size %s and stride %s differ in length",
                              c10i_format_ints(size.items, size.count).chars,
                              c10i_format_ints(args->stride.items, args->stride.count).chars);
    c10i_layout layout;
    layout.ndim = (int32_t)size.count;
    layout.offset = args->storage_offset.present ? args->storage_offset.value : args->self->offset;
    for (int32_t d = 0; d < layout.ndim; d++) {
        layout.sizes[d] = size.items[d];
        layout.strides[d] = args->stride.items[d];
    }
    return c10i_tensor_view_checked(args->self, &layout);
}

static void take_dim(c10i_layout *layout, int64_t to, const c10l_tensor *tensor, int64_t from) {
    layout->sizes[to] = tensor->sizes[from];
    layout->strides[to] = tensor->strides[from];
}

static c10l_tensor *swap_dims(const c10l_tensor *self, int64_t dim0, int64_t dim1) {
    if (c10i_wrap_dim(&dim0, self->ndim) || c10i_wrap_dim(&dim1, self->ndim))
        return NULL;
    c10i_layout layout;
    c10i_layout_of(self, &layout);
    if (dim0 != dim1) {
        take_dim(&layout, dim0, self, dim1);
        take_dim(&layout, dim1, self, dim0);
    }
    return c10i_tensor_view(self, &layout);
}

c10l_tensor *c10i_transpose_composite(c10l_transpose_args *args) {
    return swap_dims(args->self, args->dim0, args->dim1);
}

c10l_tensor *c10i_t_composite(c10l_t_args *args) {
    if (args->self->ndim > 2)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "expected at most 2 dimensions, got shape %s",
                              c10i_format_shape(args->self).chars);
    return swap_dims(args->self, 0, -1);
}

c10l_tensor *c10i_permute_composite(c10l_permute_args *args) {
    const c10l_tensor *self = args->self;
    const c10l_ints dims = args->dims;
    if (dims.count != self->ndim)
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "%s is no order for the %d dimensions of shape %s",
                              c10i_format_ints(dims.items, dims.count).chars, self->ndim,
                              c10i_format_shape(self).chars);
    uint64_t seen;
    if (c10i_dim_set(dims.items, dims.count, self->ndim, &seen) != C10L_OK)
        return NULL;
    c10i_layout layout;
    c10i_layout_of(self, &layout);
    for (int32_t d = 0; d < self->ndim; d++)
        take_dim(&layout, d, self, dims.items[d] < 0 ? dims.items[d] + self->ndim : dims.items[d]);
    return c10i_tensor_view(self, &layout);
}

static bool expand_layout(const c10l_tensor *self, c10l_ints size, c10i_layout *layout) {
    if (size.count < self->ndim)
        return false;
    layout->ndim = (int32_t)size.count;
    layout->offset = self->offset;
    for (int32_t d = layout->ndim - 1, own = self->ndim - 1; d >= 0; d--, own--) {
        const int64_t wanted = size.items[d];
        if (own >= 0 && (wanted == -1 || wanted == self->sizes[own])) {
            take_dim(layout, d, self, own);
        } else if (wanted >= 0 && (own < 0 || self->sizes[own] == 1)) {
            const bool is_new_unit = wanted == 1 && d + 1 < layout->ndim;
            layout->sizes[d] = wanted;
            layout->strides[d] = is_new_unit ? layout->sizes[d + 1] * layout->strides[d + 1] : 0;
        } else {
            return false;
        }
    }
    return true;
}

c10l_tensor *c10i_expand_composite(c10l_expand_args *args) {
    c10i_layout layout;
    if (c10i_check_ndim(args->size.count) != C10L_OK)
        return NULL;
    if (!expand_layout(args->self, args->size, &layout))
        return c10i_fail_null(C10L_ERROR_RUNTIME, "shape %s cannot be expanded to %s",
                              c10i_format_shape(args->self).chars,
                              c10i_format_ints(args->size.items, args->size.count).chars);
    return c10i_tensor_view(args->self, &layout);
}

c10l_tensor *c10i_unsqueeze_composite(c10l_unsqueeze_args *args) {
    const c10l_tensor *self = args->self;
    if (c10i_check_ndim(self->ndim + 1) || c10i_wrap_dim(&args->dim, self->ndim + 1))
        return NULL;
    const int64_t dim = args->dim;
    c10i_layout layout;
    c10i_layout_of(self, &layout);
    layout.ndim++;
    for (int64_t d = dim; d < self->ndim; d++)
        take_dim(&layout, d + 1, self, d);
    layout.sizes[dim] = 1;
    layout.strides[dim] = dim < self->ndim ? self->sizes[dim] * self->strides[dim] : 1;
    return c10i_tensor_view(self, &layout);
}

c10l_tensor *c10i_squeeze_composite(c10l_squeeze_args *args) {
    const c10l_tensor *self = args->self;
    uint64_t chosen = UINT64_MAX;
    if (args->dim.items && c10i_dim_set(args->dim.items, args->dim.count, self->ndim, &chosen))
        return NULL;
    c10i_layout layout;
    layout.ndim = 0;
    layout.offset = self->offset;
    for (int32_t d = 0; d < self->ndim; d++) {
        if (self->sizes[d] != 1 || !(chosen >> d & 1))
            take_dim(&layout, layout.ndim++, self, d);
    }
    return c10i_tensor_view(self, &layout);
}
