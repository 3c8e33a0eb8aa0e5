/* Views of a part of one dimension. */
#include "op_table.h"
#include "tensor/list.h"
#include "tensor/shape.h"

#include <inttypes.h>

/* A step past the end could overflow, and is never taken. */
static int64_t stepped_stride(const c10l_tensor *self, int64_t dim, int64_t step) {
    return self->strides[dim] * c10i_min(step, c10i_max(self->sizes[dim], 1));
}

/* The arguments of these two have been checked. */
static c10l_tensor *range_of(const c10l_tensor *self, int64_t dim, int64_t start, int64_t length,
                             int64_t step) {
    c10i_layout layout;
    c10i_layout_of(self, &layout);
    layout.offset += start * self->strides[dim];
    layout.sizes[dim] = length;
    layout.strides[dim] = stepped_stride(self, dim, step);
    return c10i_tensor_view(self, &layout);
}

static c10l_tensor *index_of(const c10l_tensor *self, int64_t dim, int64_t index) {
    c10i_layout layout;
    c10i_layout_of(self, &layout);
    layout.offset += index * self->strides[dim];
    layout.ndim--;
    for (int64_t d = dim; d < layout.ndim; d++) {
        layout.sizes[d] = self->sizes[d + 1];
        layout.strides[d] = self->strides[d + 1];
    }
    return c10i_tensor_view(self, &layout);
}

c10l_tensor *c10i_select_composite(c10l_select_args *args) {
    if (c10i_wrap_existing_dim(&args->dim, args->self->ndim) != C10L_OK)
        return NULL;
    const int64_t size = args->self->sizes[args->dim];
    if (args->index < -size || args->index >= size) {
        c10i_fail_index(args->index, args->dim, size);
        return NULL;
    }
    return index_of(args->self, args->dim, args->index < 0 ? args->index + size : args->index);
}

static int64_t clamp_bound(int64_t bound, int64_t size) {
    return bound < 0 ? c10i_max(bound + size, 0) : c10i_min(bound, size);
}

c10l_tensor *c10i_slice_composite(c10l_slice_args *args) {
    if (c10i_wrap_existing_dim(&args->dim, args->self->ndim) != C10L_OK)
        return NULL;
    if (args->step <= 0)
        return c10i_fail_null(C10L_ERROR_VALUE, "step must be greater than zero, got %" PRId64,
                              args->step);
    const int64_t size = args->self->sizes[args->dim];
    const int64_t start = clamp_bound(args->start, size);
    const int64_t span = c10i_max(clamp_bound(args->end, size) - start, 0);
    return range_of(args->self, args->dim, start, c10i_ceil_div(span, args->step), args->step);
}

c10l_tensor *c10i_narrow_composite(c10l_narrow_args *args) {
    if (args->self->ndim == 0)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "a 0-d tensor has no dimension to narrow");
    if (c10i_wrap_dim(&args->dim, args->self->ndim) != C10L_OK)
        return NULL;
    const int64_t size = args->self->sizes[args->dim];
    if (args->start < -size || args->start > size) {
        c10i_fail_index(args->start, args->dim, size);
        return NULL;
    }
    const int64_t start = args->start < 0 ? args->start + size : args->start;
    if (args->length < 0 || args->length > size - start)
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "a length of %" PRId64 " from %" PRId64
                              " does not fit in dimension %" PRId64 " with size %" PRId64,
                              args->length, start, args->dim, size);
    return range_of(args->self, args->dim, start, args->length, 1);
}

/* Stores one item, or releases the list if that is NULL. */
static c10l_tensor_list *with_item(c10l_tensor_list *list, int64_t index, c10l_tensor *item) {
    list->items[index] = item;
    if (item)
        return list;
    c10l_release(list);
    return NULL;
}

static c10l_tensor_list *parts_of(const c10l_tensor *self, int64_t dim, int64_t each,
                                  int64_t count) {
    c10l_tensor_list *list = c10i_tensor_list_new(count);
    for (int64_t i = 0; list && i < count; i++) {
        const int64_t length = c10i_min(each, self->sizes[dim] - i * each);
        list = with_item(list, i, range_of(self, dim, i * each, length, 1));
    }
    return list;
}

c10l_tensor_list *c10i_split_composite(c10l_split_args *args) {
    if (c10i_wrap_existing_dim(&args->dim, args->self->ndim) != C10L_OK)
        return NULL;
    const int64_t size = args->self->sizes[args->dim];
    const int64_t each = args->split_size;
    if (each < 0 || (each == 0 && size > 0))
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "cannot split a size of %" PRId64 " into parts of %" PRId64, size,
                              each);
    return parts_of(args->self, args->dim, each,
                    size == 0 ? 1 : c10i_ceil_div(size, c10i_max(each, 1)));
}

static bool adds_up_to(c10l_ints lengths, int64_t total) {
    for (int64_t i = 0; i < lengths.count; i++) {
        if (lengths.items[i] < 0 || lengths.items[i] > total)
            return false;
        total -= lengths.items[i];
    }
    return total == 0;
}

c10l_tensor_list *c10i_split_with_sizes_composite(c10l_split_with_sizes_args *args) {
    if (c10i_wrap_existing_dim(&args->dim, args->self->ndim) != C10L_OK)
        return NULL;
    const int64_t size = args->self->sizes[args->dim];
    const c10l_ints lengths = args->split_sizes;
    if (!adds_up_to(lengths, size))
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "split_sizes %s must be non-negative and add up to %" PRId64
                              ", the size of dimension %" PRId64,
                              c10i_format_ints(lengths.items, lengths.count).chars, size,
                              args->dim);
    c10l_tensor_list *list = c10i_tensor_list_new(lengths.count);
    for (int64_t i = 0, start = 0; list && i < lengths.count; start += lengths.items[i++])
        list = with_item(list, i, range_of(args->self, args->dim, start, lengths.items[i], 1));
    return list;
}

c10l_tensor_list *c10i_unbind_composite(c10l_unbind_args *args) {
    if (c10i_wrap_existing_dim(&args->dim, args->self->ndim) != C10L_OK)
        return NULL;
    c10l_tensor_list *list = c10i_tensor_list_new(args->self->sizes[args->dim]);
    for (int64_t i = 0; list && i < list->count; i++)
        list = with_item(list, i, index_of(args->self, args->dim, i));
    return list;
}

c10l_tensor_list *c10i_chunk_composite(c10l_chunk_args *args) {
    if (args->self->ndim == 0)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "expected at least 1 dimension");
    if (args->chunks <= 0)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "chunks must be greater than zero, got %" PRId64,
                              args->chunks);
    if (c10i_wrap_dim(&args->dim, args->self->ndim) != C10L_OK)
        return NULL;
    const int64_t size = args->self->sizes[args->dim];
    const int64_t each = c10i_ceil_div(size, args->chunks);
    return parts_of(args->self, args->dim, each,
                    each == 0 ? args->chunks : c10i_ceil_div(size, each));
}

c10l_tensor *c10i_unfold_composite(c10l_unfold_args *args) {
    const c10l_tensor *self = args->self;
    if (c10i_wrap_dim(&args->dimension, self->ndim) || c10i_check_ndim(self->ndim + 1))
        return NULL;
    const int64_t dim = args->dimension;
    const int64_t length = self->ndim > 0 ? self->sizes[dim] : 1;
    if (args->size < 0 || args->size > length)
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "a window of size %" PRId64 " does not fit in dimension %" PRId64
                              " with size %" PRId64,
                              args->size, dim, length);
    if (args->step <= 0)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "step must be greater than zero, got %" PRId64,
                              args->step);
    c10i_layout layout;
    c10i_layout_of(self, &layout);
    layout.sizes[layout.ndim] = args->size;
    layout.strides[layout.ndim++] = self->ndim > 0 ? self->strides[dim] : 1;
    if (self->ndim > 0) {
        if (__builtin_add_overflow((length - args->size) / args->step, 1, &layout.sizes[dim]))
            return c10i_fail_null(C10L_ERROR_RUNTIME, "the number of windows overflows");
        layout.strides[dim] = stepped_stride(self, dim, args->step);
    }
    return c10i_tensor_view(self, &layout);
}
