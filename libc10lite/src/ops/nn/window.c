/* Reads the options of a sliding window, counts its positions, and declares outputs to match. */
#include "ops/nn/window.h"

#include "ops/pointwise/elementwise.h"

#include <inttypes.h>

static const int64_t longest_axis = INT64_MAX / 8;
static const int8_t channels_last_order[] = {1, 3, 2, 0};

c10l_status c10i_check_planes(const c10l_tensor *input, int axes) {
    if (input->ndim == axes + 1 || input->ndim == axes + 2)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "expected an input of %d dimensions, or %d with a batch, but got shape %s",
                     axes + 1, axes + 2, c10i_format_shape(input).chars);
}

static c10l_status read_option(const char *name, c10l_ints list, int axes, int64_t least,
                               int64_t *down, int64_t *across) {
    if (list.count != 1 && list.count != axes)
        return c10l_fail(C10L_ERROR_RUNTIME, "%s must have one value%s, but is %s", name,
                         axes == 2 ? " or two" : "",
                         c10i_format_ints(list.items, list.count).chars);
    *down = axes == 2 ? list.items[0] : least;
    *across = list.items[list.count - 1];
    if (*down < least || *across < least)
        return c10l_fail(C10L_ERROR_RUNTIME, "%s must be at least %" PRId64 ", but is %s", name,
                         least, c10i_format_ints(list.items, list.count).chars);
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

c10l_status c10i_read_window(c10i_window *window, const c10l_tensor *input, int axes,
                             const c10i_window_options *options) {
    c10i_axis *down = &window->down;
    c10i_axis *across = &window->across;
    *window = (c10i_window){0};
    C10I_TRY(c10i_check_planes(input, axes));
    down->size = axes == 2 ? input->sizes[input->ndim - 2] : 1;
    across->size = input->sizes[input->ndim - 1];
    C10I_TRY(
        read_option("kernel_size", options->kernel_size, axes, 1, &down->kernel, &across->kernel));
    C10I_TRY(read_option("stride", options->stride, axes, 1, &down->stride, &across->stride));
    C10I_TRY(read_option("padding", options->padding, axes, 0, &down->padding, &across->padding));
    C10I_TRY(
        read_option("dilation", options->dilation, axes, 1, &down->dilation, &across->dilation));
    C10I_TRY(check_lengths(down));
    return check_lengths(across);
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

    /* A step that is never taken may be of any size, which kernels should not have to expect. */
    if (axis->outputs == 1)
        axis->stride = 1;
    if (axis->kernel == 1)
        axis->dilation = 1;
    return C10L_OK;
}

c10l_status c10i_count_windows(c10i_window *window, bool ceil_mode) {
    C10I_TRY(count_along(&window->down, ceil_mode));
    return count_along(&window->across, ceil_mode);
}

bool c10i_is_channels_last(const c10l_tensor *tensor) {
    const int64_t *strides = tensor->strides;
    return tensor->ndim == 4 && tensor->numel > 0 && !tensor->contiguous && strides[1] > 0 &&
           strides[1] < strides[3] && strides[3] <= strides[2] &&
           strides[0] / tensor->sizes[2] >= strides[2];
}

c10l_status c10i_declare_planes(c10i_planner *planner, const c10l_tensor *input, int64_t channels,
                                const c10i_window *window, c10l_dtype dtype, bool channels_last) {
    const int64_t sizes[] = {input->sizes[0], channels, window->down.outputs,
                             window->across.outputs};
    if (input->ndim == 3)
        return c10i_declare_uncast_output(planner, sizes + 1, 3, dtype);
    if (!channels_last)
        return c10i_declare_uncast_output(planner, sizes, 4, dtype);
    return c10i_declare_ordered_output(planner, sizes, 4, channels_last_order, dtype);
}

c10l_status c10i_declare_gradient(c10i_planner *planner, c10l_ints sizes, c10l_dtype dtype,
                                  bool channels_last) {
    C10I_TRY(c10i_require_dtype(dtype, C10I_FLOATS));
    planner->plan.dtype = dtype;
    if (channels_last && sizes.count == 4)
        return c10i_declare_ordered_output(planner, sizes.items, 4, channels_last_order, dtype);
    return c10i_declare_uncast_output(planner, sizes.items, sizes.count, dtype);
}

c10l_status c10i_check_grad_output(const c10l_tensor *grad_output, const c10l_tensor *input,
                                   int64_t channels, const c10i_window *window) {
    const int64_t batched[] = {input->sizes[0], channels, window->down.outputs,
                               window->across.outputs};
    const int64_t *sizes = batched + 4 - input->ndim;
    if (c10i_has_shape(grad_output, sizes, input->ndim))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "expected grad_output to have shape %s, but got %s",
                     c10i_format_ints(sizes, input->ndim).chars,
                     c10i_format_shape(grad_output).chars);
}
