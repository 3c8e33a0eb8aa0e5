/* Ops that give elements another shape, and keep their order. */
#include "op_table.h"
#include "ops/shape/copy.h"
#include "tensor/iter.h"
#include "tensor/shape.h"

#include <inttypes.h>

enum { ALL_DIMS = -1 };

static C10I_COLD c10l_status fail_shape(const c10l_tensor *self, int64_t dim, c10l_ints size,
                                        const char *reason) {
    if (dim != ALL_DIMS)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "sizes %s are invalid for dimension %" PRId64 " of shape %s%s",
                         c10i_format_ints(size.items, size.count).chars, dim,
                         c10i_format_shape(self).chars, reason);
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "shape %s is invalid for a tensor of shape %s, with %" PRId64 " elements%s",
                     c10i_format_ints(size.items, size.count).chars, c10i_format_shape(self).chars,
                     self->numel, reason);
}

/* Sets the layout's sizes to those that take the place of `dim`, working out the one that is -1. */
static c10l_status infer_sizes(const c10l_tensor *self, int64_t dim, c10l_ints size,
                               c10i_layout *layout) {
    const int64_t total = dim == ALL_DIMS ? self->numel : self->sizes[dim];
    C10I_TRY(c10i_check_ndim(size.count));
    layout->ndim = (int32_t)size.count;
    int32_t unknown = -1;
    for (int32_t d = 0; d < layout->ndim; d++) {
        if (size.items[d] == -1 && unknown >= 0)
            return fail_shape(self, dim, size, ": only one size can be -1");
        unknown = size.items[d] == -1 ? d : unknown;
        layout->sizes[d] = size.items[d] == -1 ? 1 : size.items[d];
    }
    C10I_TRY(c10i_check_sizes(layout->sizes, layout->ndim, self->dtype));
    const int64_t known = c10i_product(layout->sizes, layout->ndim);
    if (unknown < 0)
        return known == total ? C10L_OK : fail_shape(self, dim, size, "");
    if (known == 0 || total % known != 0)
        return fail_shape(self, dim, size, total == 0 ? ": -1 could be any size" : "");
    layout->sizes[unknown] = total / known;
    return C10L_OK;
}

/* The tensor's memory is a few evenly spaced runs. A view exists if no new dimension straddles two
 * of them. */
static bool find_strides(const c10l_tensor *self, c10i_layout *layout) {
    c10l_iter runs;
    runs.ndim = 0;
    if (!self->contiguous) {
        c10i_iter_start(&runs, self->sizes, self->ndim);
        c10i_iter_add(&runs, self);
        c10i_iter_merge(&runs);
    }
    layout->offset = self->offset;
    int32_t next_run = 0;
    int64_t stride = 1;
    int64_t left_in_run = 1;
    for (int32_t d = layout->ndim - 1; d >= 0; d--) {
        const int64_t size = c10i_max(layout->sizes[d], 1);
        if (left_in_run == 1 && next_run < runs.ndim && (size > 1 || next_run == 0)) {
            left_in_run = runs.sizes[next_run];
            stride = runs.strides[next_run++][0] / c10i_item_size(self->dtype);
        }
        if (!self->contiguous) {
            if (left_in_run % size != 0)
                return false;
            left_in_run /= size;
        }
        layout->strides[d] = stride;
        stride *= size;
    }
    return true;
}

c10l_tensor *c10i_view_composite(c10l_view_args *args) {
    const c10l_tensor *self = args->self;
    c10i_layout layout;
    if (infer_sizes(self, ALL_DIMS, args->size, &layout) != C10L_OK)
        return NULL;
    if (!find_strides(self, &layout))
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "a tensor of shape %s and strides %s has no view of shape %s; use "
                              "reshape, which copies",
                              c10i_format_shape(self).chars,
                              c10i_format_ints(self->strides, self->ndim).chars,
                              c10i_format_ints(layout.sizes, layout.ndim).chars);
    return c10i_tensor_view(self, &layout);
}

static c10l_tensor *reshape(c10l_tensor *self, c10l_ints shape) {
    c10i_layout layout;
    if (infer_sizes(self, ALL_DIMS, shape, &layout) != C10L_OK)
        return NULL;
    if (find_strides(self, &layout))
        return c10i_tensor_view(self, &layout);
    c10l_tensor *copy = c10i_copy_as(self, self->dtype);
    c10l_tensor *result =
        copy && find_strides(copy, &layout) ? c10i_tensor_view(copy, &layout) : NULL;
    c10l_release(copy);
    return result;
}

c10l_tensor *c10i_reshape_composite(c10l_reshape_args *args) {
    return reshape(args->self, args->shape);
}

c10l_tensor *c10i_flatten_composite(c10l_flatten_args *args) {
    c10l_tensor *self = args->self;
    if (c10i_wrap_dim(&args->start_dim, self->ndim) || c10i_wrap_dim(&args->end_dim, self->ndim))
        return NULL;
    if (args->start_dim > args->end_dim)
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "start_dim %" PRId64 " comes after end_dim %" PRId64, args->start_dim,
                              args->end_dim);
    if (args->start_dim == args->end_dim && self->ndim > 0)
        return c10l_retain(self);
    int64_t sizes[C10L_MAX_DIMS] = {1};
    int64_t count = 0;
    for (int32_t d = 0; d < self->ndim; d++) {
        if (d > args->start_dim && d <= args->end_dim)
            sizes[count - 1] *= self->sizes[d];
        else
            sizes[count++] = self->sizes[d];
    }
    return reshape(self, (c10l_ints){sizes, c10i_max(count, 1)});
}

c10l_tensor *c10i_unflatten_composite(c10l_unflatten_args *args) {
    c10l_tensor *self = args->self;
    if (c10i_wrap_dim(&args->dim, self->ndim) != C10L_OK)
        return NULL;
    if (self->ndim == 0 || args->sizes.count == 0)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "both self and sizes need at least 1 dimension");
    const int64_t dim = args->dim;
    c10i_layout parts;
    if (infer_sizes(self, dim, args->sizes, &parts) || c10i_check_ndim(self->ndim - 1 + parts.ndim))
        return NULL;
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t d = 0; d < self->ndim; d++)
        sizes[d > dim ? d + parts.ndim - 1 : d] = self->sizes[d];
    for (int32_t d = 0; d < parts.ndim; d++)
        sizes[dim + d] = parts.sizes[d];
    return c10l_view(self, sizes, self->ndim - 1 + parts.ndim);
}
