/* The shape functions of im2col and col2im. */
#include "ops/nn/conv/patches.h"

#include "ops/pointwise/elementwise.h"

#include <inttypes.h>

/* Afterwards, the counts of taps and of outputs cannot overflow. */
static c10l_status count_windows(c10i_window *window) {
    C10I_TRY(c10i_count_windows(window, false));
    int64_t count;
    if (!__builtin_mul_overflow(window->down.kernel, window->across.kernel, &count) &&
        !__builtin_mul_overflow(window->down.outputs, window->across.outputs, &count))
        return C10L_OK;
    return c10l_fail(
        C10L_ERROR_RUNTIME,
        "sizes overflow with %" PRId64 " by %" PRId64 " windows of %" PRId64 " by %" PRId64,
        window->down.outputs, window->across.outputs, window->down.kernel, window->across.kernel);
}

static c10l_status check_input(const c10l_tensor *input, int axes) {
    C10I_TRY(c10i_check_planes(input, axes));
    if (c10i_product(input->sizes + input->ndim - axes - 1, axes + 1) == 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "only the batch may be empty, but the input has shape %s",
                         c10i_format_shape(input).chars);
    return c10i_require_dtype(input->dtype, C10I_BOOLS | C10I_FLOATS | C10I_COMPLEXES);
}

c10l_status c10i_im2col_window(c10i_window *window, const c10l_im2col_args *args) {
    const c10i_window_options options = {args->kernel_size, args->stride, args->padding,
                                         args->dilation};
    C10I_TRY(check_input(args->self, 2));
    C10I_TRY(c10i_read_window(window, args->self, 2, &options));
    return count_windows(window);
}

c10l_status c10i_col2im_window(c10i_window *window, const c10l_col2im_args *args) {
    const c10l_tensor *columns = args->self;
    const c10l_ints sizes = args->output_size;
    const c10i_window_options options = {args->kernel_size, args->stride, args->padding,
                                         args->dilation};
    C10I_TRY(check_input(columns, 1));
    if (sizes.count != 2 || sizes.items[0] < 0 || sizes.items[1] < 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "output_size must be two sizes, but is %s",
                         c10i_format_ints(sizes.items, sizes.count).chars);
    C10I_TRY(c10i_make_window(window, sizes, &options));
    C10I_TRY(count_windows(window));
    if (c10i_channels_of(columns, 1) % c10i_tap_count(window) == 0 &&
        columns->sizes[columns->ndim - 1] == c10i_outputs_per_plane(window))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "expected %" PRId64 " rows for each channel, and a column for each of %" PRId64
                     " by %" PRId64 " windows, but the input has shape %s",
                     c10i_tap_count(window), window->down.outputs, window->across.outputs,
                     c10i_format_shape(columns).chars);
}

c10l_status c10i_im2col_shape(c10i_planner *planner, c10l_im2col_args *args) {
    const c10l_tensor *images = args->self;
    c10i_window window = {0};
    C10I_TRY(c10i_im2col_window(&window, args));
    int64_t sizes[] = {images->sizes[0], 0, c10i_outputs_per_plane(&window)};
    if (__builtin_mul_overflow(c10i_channels_of(images, 2), c10i_tap_count(&window), &sizes[1]))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "sizes overflow with %" PRId64 " channels of %" PRId64 " taps",
                         c10i_channels_of(images, 2), c10i_tap_count(&window));
    planner->plan.dtype = images->dtype;
    return c10i_declare_uncast_output(planner, sizes + (images->ndim == 3), images->ndim - 1,
                                      images->dtype);
}

c10l_status c10i_col2im_shape(c10i_planner *planner, c10l_col2im_args *args) {
    const c10l_tensor *columns = args->self;
    c10i_window window = {0};
    C10I_TRY(c10i_col2im_window(&window, args));
    const int64_t sizes[] = {columns->sizes[0],
                             c10i_channels_of(columns, 1) / c10i_tap_count(&window),
                             window.down.size, window.across.size};
    planner->plan.dtype = columns->dtype;
    return c10i_declare_uncast_output(planner, sizes + (columns->ndim == 2), columns->ndim + 1,
                                      columns->dtype);
}
