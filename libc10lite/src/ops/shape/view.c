/* Views that rearrange dimensions. */
#include "op_table.h"
#include "tensor/list.h"
#include "tensor/shape.h"

#include <inttypes.h>
#include <string.h>

c10l_tensor *c10i_detach_composite(c10l_detach_args *args) {
    return c10i_tensor_alias(args->self);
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

c10l_tensor *c10i_movedim_composite(c10l_movedim_args *args) {
    const c10l_tensor *self = args->self;
    const c10l_ints source = args->source;
    const c10l_ints destination = args->destination;
    if (source.count != destination.count)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "source %s and destination %s differ in length",
                              c10i_format_ints(source.items, source.count).chars,
                              c10i_format_ints(destination.items, destination.count).chars);
    uint64_t moved;
    uint64_t taken;
    if (c10i_dim_set(source.items, source.count, self->ndim, &moved) ||
        c10i_dim_set(destination.items, destination.count, self->ndim, &taken))
        return NULL;
    c10i_layout layout;
    c10i_layout_of(self, &layout);
    for (int64_t i = 0; self->ndim > 0 && i < source.count; i++)
        take_dim(&layout, (destination.items[i] + self->ndim) % self->ndim, self,
                 (source.items[i] + self->ndim) % self->ndim);
    for (int32_t from = 0, to = 0; from < self->ndim; from++) {
        if (moved >> from & 1)
            continue;
        while (taken >> to & 1)
            to++;
        take_dim(&layout, to++, self, from);
    }
    return c10i_tensor_view(self, &layout);
}

c10l_tensor *c10i_diagonal_composite(c10l_diagonal_args *args) {
    const c10l_tensor *self = args->self;
    if (c10i_wrap_dim(&args->dim1, self->ndim) || c10i_wrap_dim(&args->dim2, self->ndim))
        return NULL;
    if (args->dim1 == args->dim2)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "dim1 and dim2 are both dimension %" PRId64,
                              args->dim1);
    const int64_t offset = args->offset;
    const int64_t rows = self->sizes[args->dim1] + c10i_min(offset, 0);
    const int64_t columns = self->sizes[args->dim2] - c10i_max(offset, 0);
    const int64_t length = c10i_max(c10i_min(rows, columns), 0);
    const int64_t row_stride = self->strides[args->dim1];
    const int64_t column_stride = self->strides[args->dim2];
    c10i_layout layout;
    layout.ndim = 0;
    layout.offset = self->offset;
    if (length > 0)
        layout.offset += offset < 0 ? -offset * row_stride : offset * column_stride;
    for (int32_t d = 0; d < self->ndim; d++) {
        if (d != args->dim1 && d != args->dim2)
            take_dim(&layout, layout.ndim++, self, d);
    }
    layout.sizes[layout.ndim] = length;
    /* The sum could overflow where it is never used. */
    layout.strides[layout.ndim++] = length > 1 ? row_stride + column_stride : 1;
    return c10i_tensor_view(self, &layout);
}

/* With xy indexing, the first two vectors swap their dimensions. */
static int64_t grid_dim(int64_t index, bool swaps) {
    return swaps && index < 2 ? 1 - index : index;
}

static c10l_status measure_grid(c10l_tensors vectors, bool swaps, int64_t *sizes) {
    if (vectors.count == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected at least one tensor");
    C10I_TRY(c10i_check_ndim(vectors.count));
    for (int64_t i = 0; i < vectors.count; i++) {
        const c10l_tensor *vector = vectors.items[i];
        if (vector->ndim > 1)
            return c10l_fail(C10L_ERROR_RUNTIME, "expected at most 1 dimension, got shape %s",
                             c10i_format_shape(vector).chars);
        if (vector->dtype != vectors.items[0]->dtype || vector->device != vectors.items[0]->device)
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "tensors 0 and %" PRId64 " differ in dtype or device", i);
        sizes[grid_dim(i, swaps)] = vector->numel;
    }
    return C10L_OK;
}

c10l_tensor_list *c10i_meshgrid_composite(c10l_meshgrid_args *args) {
    const c10l_tensors vectors = args->tensors;
    const char *indexing = args->indexing ? args->indexing : "ij";
    if (strcmp(indexing, "ij") != 0 && strcmp(indexing, "xy") != 0)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "indexing must be 'ij' or 'xy', not '%s'",
                              indexing);
    const bool swaps = indexing[0] == 'x' && vectors.count > 1;
    c10i_layout layout;
    if (measure_grid(vectors, swaps, layout.sizes) != C10L_OK)
        return NULL;
    layout.ndim = (int32_t)vectors.count;
    c10l_tensor_list *list = c10i_tensor_list_new(vectors.count);
    for (int64_t i = 0; list && i < vectors.count; i++) {
        const c10l_tensor *vector = vectors.items[i];
        layout.offset = vector->offset;
        for (int32_t d = 0; d < layout.ndim; d++)
            layout.strides[d] = d == grid_dim(i, swaps) && vector->ndim ? vector->strides[0] : 0;
        list->items[i] = c10i_tensor_view(vector, &layout);
        if (!list->items[i]) {
            c10l_release(list);
            return NULL;
        }
    }
    return list;
}
