/* Copies that put elements in other places. They only move data, so they take every dtype. */
#include "device/registry.h"
#include "ops/pointwise/elementwise.h"
#include "ops/shape/copy.h"

#include <c10lite/guard.h>
#include <inttypes.h>
#include <string.h>

static c10l_status repeated_size(int64_t size, int64_t count, int64_t *result) {
    if (count < 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "the number of repeats is negative: %" PRId64, count);
    if (__builtin_mul_overflow(size, count, result))
        return c10l_fail(C10L_ERROR_RUNTIME, "%" PRId64 " repeats of size %" PRId64 " overflow",
                         count, size);
    return C10L_OK;
}

/* Leaves out sizes of 1. The others multiply to a number of elements, so fewer than 64 remain. */
static void append_dim(c10i_layout *layout, int64_t size, int64_t stride) {
    if (size > 1) {
        layout->sizes[layout->ndim] = size;
        layout->strides[layout->ndim++] = stride;
    }
}

/* Reads `self` with a dimension of stride 0 for each count, which goes inside the dimension that it
 * repeats if `interleaves`, and else outside. The counts line up with the last dimensions. */
static c10l_status copy_repeated(c10l_tensor *result, const c10l_tensor *self, c10l_ints counts,
                                 bool interleaves) {
    if (result->numel == 0)
        return C10L_OK;
    c10i_layout read;
    read.ndim = 0;
    read.offset = self->offset;
    for (int64_t d = 0, own = self->ndim - counts.count; d < counts.count; d++, own++) {
        if (!interleaves)
            append_dim(&read, counts.items[d], 0);
        if (own >= 0)
            append_dim(&read, self->sizes[own], self->strides[own]);
        if (interleaves)
            append_dim(&read, counts.items[d], 0);
    }
    c10i_layout written;
    c10i_row_major_layout(read.sizes, read.ndim, &written);
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *from = c10l_defer(c10i_tensor_view(self, &read));
    c10l_tensor *to = c10l_defer(c10i_tensor_view(result, &written));
    return from && to ? c10i_copy(to, from) : c10i_pending_failure();
}

static c10l_tensor *repeated(const c10l_tensor *self, const c10i_shape *shape, c10l_ints counts,
                             bool interleaves) {
    c10l_tensor *result = c10i_tensor_new(shape->sizes, shape->ndim, self->dtype, self->device);
    return result ? c10i_keep_if_ok(result, copy_repeated(result, self, counts, interleaves))
                  : NULL;
}

c10l_tensor *c10i_repeat_composite(c10l_repeat_args *args) {
    const c10l_tensor *self = args->self;
    const c10l_ints counts = args->repeats;
    if (c10i_check_ndim(counts.count) != C10L_OK)
        return NULL;
    if (counts.count < self->ndim)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "repeats %s lacks a dimension of shape %s",
                              c10i_format_ints(counts.items, counts.count).chars,
                              c10i_format_shape(self).chars);
    c10i_shape shape;
    shape.ndim = (int32_t)counts.count;
    for (int32_t d = 0, own = self->ndim - shape.ndim; d < shape.ndim; d++, own++) {
        if (repeated_size(own < 0 ? 1 : self->sizes[own], counts.items[d], &shape.sizes[d]))
            return NULL;
    }
    return repeated(self, &shape, counts, false);
}

c10l_tensor *c10i_repeat_interleave_composite(c10l_repeat_interleave_args *args) {
    const c10l_tensor *self = args->self;
    const bool is_flat = !args->dim.present;
    if (!is_flat && c10i_wrap_existing_dim(&args->dim.value, self->ndim) != C10L_OK)
        return NULL;
    c10i_shape shape = {1, {self->numel}};
    if (!is_flat) {
        shape.ndim = self->ndim;
        memcpy(shape.sizes, self->sizes, (size_t)self->ndim * sizeof *self->sizes);
    }
    int64_t *size = &shape.sizes[is_flat ? 0 : args->dim.value];
    if (repeated_size(*size, args->repeats, size) != C10L_OK)
        return NULL;
    if (args->output_size.present && args->output_size.value != *size)
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "output_size is %" PRId64 ", but the repeats add up to %" PRId64,
                              args->output_size.value, *size);
    const int64_t ndim = c10i_max(self->ndim, 1);
    int64_t counts[C10L_MAX_DIMS];
    for (int64_t d = 0; d < ndim; d++)
        counts[d] = d == (is_flat ? ndim - 1 : args->dim.value) ? args->repeats : 1;
    return repeated(self, &shape, (c10l_ints){counts, ndim}, true);
}

static c10l_status check_repeats(const c10l_tensor *repeats) {
    if (repeats->ndim != 1)
        return c10l_fail(C10L_ERROR_RUNTIME, "repeats must be a vector, but has shape %s",
                         c10i_format_shape(repeats).chars);
    return c10i_require_dtype(repeats->dtype, 1 << C10L_INT32 | 1 << C10L_INT64);
}

c10l_status c10i_repeated_indices_shape(c10i_planner *planner, c10l_repeated_indices_args *args) {
    C10I_TRY(check_repeats(args->repeats));
    if (args->repeats->dtype == C10L_INT32 && args->repeats->numel - 1 > INT32_MAX)
        return c10l_fail(C10L_ERROR_RUNTIME, "the indices of %" PRId64 " repeats do not fit int32",
                         args->repeats->numel);
    return c10i_declare_output(planner, &args->size, 1, args->repeats->dtype);
}

/* The kernel checks the repeats, but does not run for a size of 0. */
static c10l_status total_of(c10l_tensor *repeats, c10l_optional_int given, int64_t *total) {
    C10I_TRY(check_repeats(repeats));
    C10L_SCOPED(c10l_scope_begin());
    *total = given.value;
    if (!given.present)
        C10I_TRY(c10l_item_int64(c10l_defer(c10l_sum(repeats)), total));
    int64_t nonzeros = 0;
    if (*total == 0 && c10i_device_type(repeats->device) != C10L_DEVICE_TYPE_META)
        C10I_TRY(c10l_item_int64(c10l_defer(c10l_count_nonzero(repeats)), &nonzeros));
    if (*total < 0 || nonzeros > 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the repeats are negative, or do not add up to the size %" PRId64, *total);
    return C10L_OK;
}

c10l_tensor *c10i_repeat_interleave_indices_composite(c10l_repeat_interleave_indices_args *args) {
    int64_t total;
    if (total_of(args->repeats, args->output_size, &total) != C10L_OK)
        return NULL;
    return c10l_repeated_indices(args->repeats, total);
}

c10l_status c10i_flip_shape(c10i_planner *planner, c10l_flip_args *args) {
    const c10l_tensor *self = args->self;
    uint64_t flipped;
    C10I_TRY(c10i_dim_set(args->dims.items, args->dims.count, self->ndim, &flipped));
    return c10i_declare_uncast_output(planner, self->sizes, self->ndim, self->dtype);
}
