/* Reads the options of a sliding window, counts its positions, and declares outputs to match. */
#include "ops/nn/window.h"

#include "ops/pointwise/elementwise.h"

#include <inttypes.h>

static const int64_t longest_axis = INT64_MAX / 8;

c10l_status c10i_check_planes(const c10l_tensor *input, int axes) {
    if (input->ndim == axes + 1 || input->ndim == axes + 2)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "expected an input of %d dimensions, or %d with a batch, but got shape %s",
                     axes + 1, axes + 2, c10i_format_shape(input).chars);
}

/* Gives a value for each of the three axes, which is `least` for those that the planes lack. */
static c10l_status read_option(const char *name, c10l_ints list, int64_t axes, int64_t least,
                               int64_t values[C10I_MAX_AXES]) {
    static const char *const or_more[] = {"", " or two", " or three"};
    if (list.count != 1 && list.count != axes)
        return c10l_fail(C10L_ERROR_RUNTIME, "%s must have one value%s, but is %s", name,
                         or_more[axes - 1], c10i_format_ints(list.items, list.count).chars);
    for (int i = 0; i < C10I_MAX_AXES; i++) {
        const int64_t at = i - (C10I_MAX_AXES - axes);
        values[i] = at < 0 ? least : list.items[list.count == 1 ? 0 : at];
        if (values[i] < least)
            return c10l_fail(C10L_ERROR_RUNTIME, "%s must be at least %" PRId64 ", but is %s", name,
                             least, c10i_format_ints(list.items, list.count).chars);
    }
    return C10L_OK;
}

static c10l_status check_lengths(const c10i_axis *axis) {
    int64_t reach;
    if (!__builtin_mul_overflow(axis->kernel - 1, axis->dilation, &reach) &&
        c10i_max(reach, c10i_max(axis->size, axis->padding)) <= longest_axis)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "positions overflow with input size %" PRId64 ", kernel size %" PRId64
                     ", padding %" PRId64 " and dilation %" PRId64,
                     axis->size, axis->kernel, axis->padding, axis->dilation);
}

c10l_status c10i_make_window(c10i_window *window, c10l_ints sizes,
                             const c10i_window_options *options) {
    const int64_t axes = sizes.count;
    C10I_ASSERT(axes >= 1 && axes <= C10I_MAX_AXES);
    int64_t kernel[C10I_MAX_AXES] = {0};
    int64_t stride[C10I_MAX_AXES] = {0};
    int64_t padding[C10I_MAX_AXES] = {0};
    int64_t dilation[C10I_MAX_AXES] = {0};
    C10I_TRY(read_option("kernel_size", options->kernel_size, axes, 1, kernel));
    C10I_TRY(read_option("stride", options->stride, axes, 1, stride));
    C10I_TRY(read_option("padding", options->padding, axes, 0, padding));
    C10I_TRY(read_option("dilation", options->dilation, axes, 1, dilation));
    window->axes = (int)axes;
    for (int i = 0; i < C10I_MAX_AXES; i++) {
        const int64_t at = i - (C10I_MAX_AXES - axes);
        const int64_t size = at < 0 ? 1 : sizes.items[at];
        window->along[i] = (c10i_axis){size, kernel[i], stride[i], padding[i], dilation[i], 1};
        if (at >= 0)
            C10I_TRY(check_lengths(&window->along[i]));
    }
    return C10L_OK;
}

c10l_status c10i_read_window(c10i_window *window, const c10l_tensor *input, int axes,
                             const c10i_window_options *options) {
    C10I_TRY(c10i_check_planes(input, axes));
    return c10i_make_window(window, (c10l_ints){input->sizes + input->ndim - axes, axes}, options);
}

/* A step that is never taken may be of any size, which kernels should not have to expect. */
static void drop_unused_steps(c10i_axis *axis) {
    if (axis->outputs == 1)
        axis->stride = 1;
    if (axis->kernel == 1)
        axis->dilation = 1;
}

static c10l_status count_along(c10i_axis *axis, bool ceil_mode) {
    const int64_t padded = axis->size + 2 * axis->padding;
    const int64_t room = padded - c10i_reach(axis) - 1;
    if (room < 0 && (!ceil_mode || -room >= axis->stride))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "a window of %" PRId64 " does not fit in an input of %" PRId64
                         " with a padding of %" PRId64,
                         c10i_reach(axis) + 1, axis->size, axis->padding);
    int64_t last = c10i_max(room, 0) / axis->stride;
    /* One more window takes in what is left over, unless it would start after the input. */
    if (ceil_mode && last * axis->stride < room &&
        axis->stride < axis->size - c10i_tap_position(axis, last, 0))
        last++;
    axis->outputs = last + 1;
    drop_unused_steps(axis);
    return C10L_OK;
}

c10l_status c10i_count_windows(c10i_window *window, bool ceil_mode) {
    for (int i = C10I_MAX_AXES - window->axes; i < C10I_MAX_AXES; i++)
        C10I_TRY(count_along(&window->along[i], ceil_mode));
    return C10L_OK;
}

static c10l_status transpose_along(c10i_axis *axis, int64_t output_padding) {
    if (output_padding >= c10i_max(axis->stride, axis->dilation))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "output_padding must be less than the stride %" PRId64
                         " or the dilation %" PRId64 ", but is %" PRId64,
                         axis->stride, axis->dilation, output_padding);
    int64_t last_start;
    axis->outputs = axis->size;
    if (__builtin_mul_overflow(axis->outputs - 1, axis->stride, &last_start) ||
        c10i_max(last_start, output_padding) > longest_axis)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "positions overflow with input size %" PRId64 ", stride %" PRId64
                         " and output_padding %" PRId64,
                         axis->outputs, axis->stride, output_padding);
    axis->size = last_start + c10i_reach(axis) + 1 + output_padding - 2 * axis->padding;
    if (axis->size < 1)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "a padding of %" PRId64 " leaves nothing of an output of size %" PRId64,
                         axis->padding, axis->size + 2 * axis->padding);
    drop_unused_steps(axis);
    return check_lengths(axis);
}

c10l_status c10i_transpose_window(c10i_window *window, c10l_ints output_padding) {
    int64_t extra[C10I_MAX_AXES] = {0};
    C10I_TRY(read_option("output_padding", output_padding, window->axes, 0, extra));
    for (int i = C10I_MAX_AXES - window->axes; i < C10I_MAX_AXES; i++)
        C10I_TRY(transpose_along(&window->along[i], extra[i]));
    return C10L_OK;
}

bool c10i_has_channels_last(const c10l_tensor *tensor, int64_t axes) {
    const int64_t *strides = tensor->strides;
    if (axes < 2 || tensor->ndim != axes + 2 || tensor->numel == 0 || tensor->contiguous)
        return false;
    for (int32_t dim = 3; dim < tensor->ndim; dim++) {
        if (strides[dim] > strides[dim - 1])
            return false;
    }
    return strides[1] > 0 && strides[1] < strides[tensor->ndim - 1] &&
           strides[0] / tensor->sizes[2] >= strides[2];
}

static c10l_status declare(c10i_planner *planner, c10l_ints sizes, c10l_dtype dtype,
                           bool channels_last) {
    static const int8_t orders[][C10I_MAX_AXES + 2] = {{1, 3, 2, 0}, {1, 4, 3, 2, 0}};
    if (channels_last && (sizes.count == 4 || sizes.count == 5))
        return c10i_declare_ordered_output(planner, sizes.items, sizes.count,
                                           orders[sizes.count - 4], dtype);
    return c10i_declare_uncast_output(planner, sizes.items, sizes.count, dtype);
}

static c10l_ints output_sizes(int64_t sizes[C10I_MAX_AXES + 2], const c10l_tensor *input,
                              int64_t channels, const c10i_window *window) {
    int64_t count = 0;
    if (input->ndim == window->axes + 2)
        sizes[count++] = input->sizes[0];
    sizes[count++] = channels;
    for (int i = C10I_MAX_AXES - window->axes; i < C10I_MAX_AXES; i++)
        sizes[count++] = window->along[i].outputs;
    return (c10l_ints){sizes, count};
}

c10l_status c10i_declare_planes(c10i_planner *planner, const c10l_tensor *input, int64_t channels,
                                const c10i_window *window, c10l_dtype dtype, bool channels_last) {
    int64_t room[C10I_MAX_AXES + 2];
    return declare(planner, output_sizes(room, input, channels, window), dtype,
                   channels_last && input->ndim == window->axes + 2);
}

c10l_status c10i_declare_gradient(c10i_planner *planner, c10l_ints sizes, c10l_dtype dtype,
                                  bool channels_last) {
    C10I_TRY(c10i_require_dtype(dtype, C10I_FLOATS | C10I_COMPLEXES));
    planner->plan.dtype = dtype;
    return declare(planner, sizes, dtype, channels_last);
}

c10l_status c10i_check_grad_output(const c10l_tensor *grad_output, const c10l_tensor *input,
                                   int64_t channels, const c10i_window *window) {
    int64_t room[C10I_MAX_AXES + 2];
    const c10l_ints sizes = output_sizes(room, input, channels, window);
    if (c10i_has_shape(grad_output, sizes.items, sizes.count))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "expected grad_output to have shape %s, but got %s",
                     c10i_format_ints(sizes.items, sizes.count).chars,
                     c10i_format_shape(grad_output).chars);
}
