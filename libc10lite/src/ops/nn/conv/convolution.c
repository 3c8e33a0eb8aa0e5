/* The shape functions of convolution and of its gradients, and padding by name. */
#include "ops/nn/conv/convolution.h"

#include "bodies.h"
#include "ops/pointwise/elementwise.h"

#include <inttypes.h>
#include <string.h>

static const int64_t no_padding = 0;

static int64_t channels_of(const c10l_tensor *input, int axes) {
    return input->sizes[input->ndim - axes - 1];
}

static c10l_status check_dtype(const char *name, const c10l_tensor *tensor, c10l_dtype dtype) {
    if (tensor == C10L_NONE || tensor->dtype == dtype)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "expected %s to have the input's dtype %s, but got %s",
                     name, c10l_dtype_name(dtype), c10l_dtype_name(tensor->dtype));
}

static c10l_status check_channels(const c10l_conv2d_args *args, int axes) {
    const c10l_tensor *weight = args->weight;
    const int64_t groups = args->groups;
    const int64_t filters = weight->sizes[0];
    const int64_t channels = channels_of(args->input, axes);
    if (groups < 1)
        return c10l_fail(C10L_ERROR_RUNTIME, "groups must be at least 1, but is %" PRId64, groups);
    if (filters == 0 || filters % groups != 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the filters of a weight of shape %s do not make %" PRId64 " equal groups",
                         c10i_format_shape(weight).chars, groups);
    if (channels != weight->sizes[1] * groups)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "a weight of shape %s with groups=%" PRId64 " needs %" PRId64
                         " channels, but the input of shape %s has %" PRId64,
                         c10i_format_shape(weight).chars, groups, weight->sizes[1] * groups,
                         c10i_format_shape(args->input).chars, channels);
    if (args->bias != C10L_NONE && !c10i_has_shape(args->bias, &filters, 1))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "bias must have one value for each of %" PRId64
                         " filters, but has shape %s",
                         filters, c10i_format_shape(args->bias).chars);
    return C10L_OK;
}

/* All that does not depend on the amount of padding. */
static c10l_status read_arguments(c10i_window *window, const c10l_conv2d_args *args, int axes) {
    const c10l_tensor *input = args->input;
    const c10l_tensor *weight = args->weight;
    if (weight->ndim != axes + 2)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected a weight of %d dimensions, but got shape %s",
                         axes + 2, c10i_format_shape(weight).chars);
    const c10i_window_options options = {
        {weight->sizes + 2, axes}, args->stride, args->padding, args->dilation};
    C10I_TRY(c10i_read_window(window, input, axes, &options));
    C10I_TRY(check_channels(args, axes));
    C10I_TRY(check_dtype("weight", weight, input->dtype));
    C10I_TRY(check_dtype("bias", args->bias, input->dtype));
    if (input->numel == 0 && input->sizes[0] > 0 && channels_of(input, axes) > 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "only the batch and the channels may be empty, but the input has shape %s",
                         c10i_format_shape(input).chars);
    return c10i_require_dtype(input->dtype, C10I_NUMBERS);
}

c10l_status c10i_convolution_window(c10i_window *window, const c10l_conv2d_args *args, int axes) {
    C10I_TRY(read_arguments(window, args, axes));
    return c10i_count_windows(window, false);
}

/* As in PyTorch, an input with no channels gives an output with none. */
static int64_t output_channels(const c10l_conv2d_args *args) {
    return channels_of(args->input, 2) > 0 ? args->weight->sizes[0] : 0;
}

c10l_status c10i_conv2d_shape(c10i_planner *planner, c10l_conv2d_args *args) {
    const c10l_tensor *input = args->input;
    c10i_window window = {0};
    C10I_TRY(c10i_convolution_window(&window, args, 2));
    planner->plan.dtype = input->dtype;
    return c10i_declare_planes(planner, input, output_channels(args), &window, input->dtype,
                               c10i_is_channels_last(input) || c10i_is_channels_last(args->weight));
}

static c10l_status check_gradient(const c10l_tensor *grad_output, const c10l_conv2d_args *forward) {
    c10i_window window = {0};
    C10I_TRY(c10i_convolution_window(&window, forward, 2));
    C10I_TRY(check_dtype("grad_output", grad_output, forward->input->dtype));
    return c10i_check_grad_output(grad_output, forward->input, output_channels(forward), &window);
}

c10l_status c10i_conv2d_backward_input_shape(c10i_planner *planner,
                                             c10l_conv2d_backward_input_args *args) {
    const bool channels_last =
        c10i_is_channels_last(args->grad_output) || c10i_is_channels_last(args->weight);
    C10I_TRY(c10i_declare_gradient(planner, args->input_size, args->weight->dtype, channels_last));
    const c10l_conv2d_args forward = c10i_forward_of_input_gradient(&planner->plan, args);
    return check_gradient(args->grad_output, &forward);
}

c10l_status c10i_conv2d_backward_weight_shape(c10i_planner *planner,
                                              c10l_conv2d_backward_weight_args *args) {
    const bool channels_last =
        c10i_is_channels_last(args->grad_output) || c10i_is_channels_last(args->input);
    C10I_TRY(c10i_declare_gradient(planner, args->weight_size, args->input->dtype, channels_last));
    const c10l_conv2d_args forward = c10i_forward_of_weight_gradient(&planner->plan, args);
    return check_gradient(args->grad_output, &forward);
}

c10l_status c10i_check_conv1d(c10l_tensor *input, c10l_tensor *weight, c10l_tensor *bias,
                              c10l_ints stride, c10l_ints padding, c10l_ints dilation,
                              int64_t groups) {
    const c10l_conv2d_args args = {input, weight, bias, stride, padding, dilation, groups};
    c10i_window window = {0};
    return c10i_convolution_window(&window, &args, 1);
}

/* How much padding `name` stands for along each axis, on both sides together. */
static c10l_status total_padding(const char *name, const c10l_conv2d_args *args, int axes,
                                 int64_t *down, int64_t *across) {
    if (strcmp(name, "valid") == 0)
        return C10L_OK;
    if (strcmp(name, "same") != 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "padding must be 'valid' or 'same', not '%s'", name);
    c10i_window window = {0};
    C10I_TRY(read_arguments(&window, args, axes));
    if (window.down.stride != 1 || window.across.stride != 1)
        return c10l_fail(C10L_ERROR_RUNTIME, "padding='same' needs a stride of 1, but it is %s",
                         c10i_format_ints(args->stride.items, args->stride.count).chars);
    *down = c10i_reach(&window.down);
    *across = c10i_reach(&window.across);
    return C10L_OK;
}

/* Where the padding is odd, the extra zero goes after the input. */
static c10l_tensor *convolve_padded(const char *name, const c10l_conv2d_args *args, int axes) {
    int64_t down = 0;
    int64_t across = 0;
    if (total_padding(name, args, axes, &down, &across) != C10L_OK)
        return NULL;
    const int64_t padding[] = {down / 2, across / 2};
    const int64_t extra[] = {0, across % 2, 0, down % 2};
    c10l_tensor *input =
        across % 2 || down % 2 ? c10l_pad(args->input, extra, 2 * axes) : c10l_retain(args->input);
    c10l_tensor *result = (axes == 1 ? c10l_conv1d_with : c10l_conv2d_with)(
        input, args->weight, args->bias, args->stride.items, args->stride.count, padding + 2 - axes,
        axes, args->dilation.items, args->dilation.count, args->groups);
    c10l_release(input);
    return result;
}

c10l_tensor *c10i_conv1d_padding_composite(c10l_conv1d_padding_args *args) {
    const c10l_conv2d_args unpadded = {args->input,      args->weight,   args->bias,  args->stride,
                                       {&no_padding, 1}, args->dilation, args->groups};
    return convolve_padded(args->padding, &unpadded, 1);
}

c10l_tensor *c10i_conv2d_padding_composite(c10l_conv2d_padding_args *args) {
    const c10l_conv2d_args unpadded = {args->input,      args->weight,   args->bias,  args->stride,
                                       {&no_padding, 1}, args->dilation, args->groups};
    return convolve_padded(args->padding, &unpadded, 2);
}
