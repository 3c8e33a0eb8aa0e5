/* The shape functions of convolution and of its gradients, and padding by name. */
#include "ops/nn/conv/convolution.h"

#include "bodies.h"
#include "ops/pointwise/elementwise.h"

#include <inttypes.h>
#include <string.h>

static const int64_t no_padding = 0;

static c10l_status check_dtype(const char *name, const c10l_tensor *tensor, c10l_dtype dtype) {
    if (tensor == C10L_NONE || tensor->dtype == dtype)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "expected %s to have the input's dtype %s, but got %s",
                     name, c10l_dtype_name(dtype), c10l_dtype_name(tensor->dtype));
}

/* A transposed convolution has the weight of the one that it undoes, so the roles of the weight's
 * first two dimensions are swapped. */
static int64_t weight_channels(const c10l_convolution_args *args, bool of_result) {
    const int64_t *sizes = args->weight->sizes;
    return of_result == args->transposed ? sizes[1] * args->groups : sizes[0];
}

static c10l_status check_channels(const c10l_convolution_args *args, int axes) {
    const c10l_tensor *weight = args->weight;
    const int64_t groups = args->groups;
    if (groups < 1)
        return c10l_fail(C10L_ERROR_RUNTIME, "groups must be at least 1, but is %" PRId64, groups);
    if (weight->sizes[0] == 0 || weight->sizes[0] % groups != 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the %s of a weight of shape %s do not make %" PRId64 " equal groups",
                         args->transposed ? "channels" : "filters", c10i_format_shape(weight).chars,
                         groups);
    const int64_t channels = c10i_channels_of(args->input, axes);
    const int64_t filters = weight_channels(args, true);
    if (channels != weight_channels(args, false))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "a weight of shape %s with groups=%" PRId64 " needs %" PRId64
                         " channels, but the input of shape %s has %" PRId64,
                         c10i_format_shape(weight).chars, groups, weight_channels(args, false),
                         c10i_format_shape(args->input).chars, channels);
    if (args->bias != C10L_NONE && !c10i_has_shape(args->bias, &filters, 1))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "bias must have one value for each of %" PRId64
                         " filters, but has shape %s",
                         filters, c10i_format_shape(args->bias).chars);
    return C10L_OK;
}

/* All that does not depend on the amount of padding. */
static c10l_status read_arguments(c10i_window *window, const c10l_convolution_args *args,
                                  int axes) {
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
    if (input->numel == 0 && input->sizes[0] > 0 && c10i_channels_of(input, axes) > 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "only the batch and the channels may be empty, but the input has shape %s",
                         c10i_format_shape(input).chars);
    return c10i_require_dtype(input->dtype,
                              C10I_NUMBERS | 1 << C10L_COMPLEX64 | 1 << C10L_COMPLEX128);
}

c10l_status c10i_convolution_window(c10i_window *window, const c10l_convolution_args *args,
                                    int axes) {
    C10I_TRY(read_arguments(window, args, axes));
    return args->transposed ? c10i_transpose_window(window, args->output_padding)
                            : c10i_count_windows(window, false);
}

/* As in PyTorch, an input with no channels gives an output with none. */
static int64_t output_channels(const c10l_convolution_args *args, int axes) {
    return c10i_channels_of(args->input, axes) > 0 ? weight_channels(args, true) : 0;
}

static bool either_has_channels_last(const c10l_tensor *a, const c10l_tensor *b, int axes) {
    return c10i_has_channels_last(a, axes) || c10i_has_channels_last(b, axes);
}

static c10l_status declare_result(c10i_planner *planner, const c10l_convolution_args *args,
                                  int axes) {
    const c10l_tensor *input = args->input;
    c10i_window window = {0};
    C10I_TRY(c10i_convolution_window(&window, args, axes));
    for (int i = 0; args->transposed && i < C10I_MAX_AXES; i++)
        window.along[i].outputs = window.along[i].size;
    planner->plan.dtype = input->dtype;
    return c10i_declare_planes(planner, input, output_channels(args, axes), &window, input->dtype,
                               either_has_channels_last(input, args->weight, axes));
}

static c10l_status check_weight_sizes(c10l_ints sizes) {
    if (sizes.count >= 3 && sizes.count <= C10I_MAX_AXES + 2)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "expected a weight of 3 to 5 dimensions, but got shape %s",
                     c10i_format_ints(sizes.items, sizes.count).chars);
}

c10l_status c10i_convolution_shape(c10i_planner *planner, c10l_convolution_args *args) {
    C10I_TRY(check_weight_sizes((c10l_ints){args->weight->sizes, args->weight->ndim}));
    return declare_result(planner, args, args->weight->ndim - 2);
}

c10l_status c10i_conv2d_shape(c10i_planner *planner, c10l_conv2d_args *args) {
    const c10l_convolution_args general = c10i_conv2d_as_convolution(args);
    return declare_result(planner, &general, 2);
}

static c10l_status check_gradient(const c10l_tensor *grad_output,
                                  const c10l_convolution_args *forward, int axes) {
    c10i_window window = {0};
    C10I_TRY(c10i_convolution_window(&window, forward, axes));
    C10I_TRY(check_dtype("grad_output", grad_output, forward->input->dtype));
    return c10i_check_grad_output(grad_output, forward->input, output_channels(forward, axes),
                                  &window);
}

c10l_status c10i_conv2d_backward_input_shape(c10i_planner *planner,
                                             c10l_conv2d_backward_input_args *args) {
    C10I_TRY(c10i_declare_gradient(planner, args->input_size, args->weight->dtype,
                                   either_has_channels_last(args->grad_output, args->weight, 2)));
    const c10l_convolution_args forward = c10i_forward_of_input_gradient(&planner->plan, args);
    return check_gradient(args->grad_output, &forward, 2);
}

static c10l_status declare_weight_gradient(c10i_planner *planner,
                                           const c10l_convolution_backward_weight_args *args,
                                           int axes) {
    C10I_TRY(c10i_declare_gradient(planner, args->weight_size, args->input->dtype,
                                   either_has_channels_last(args->grad_output, args->input, axes)));
    const c10l_convolution_args forward = c10i_forward_of_weight_gradient(&planner->plan, args);
    return check_gradient(args->grad_output, &forward, axes);
}

c10l_status c10i_convolution_backward_weight_shape(c10i_planner *planner,
                                                   c10l_convolution_backward_weight_args *args) {
    C10I_TRY(check_weight_sizes(args->weight_size));
    return declare_weight_gradient(planner, args, (int)args->weight_size.count - 2);
}

c10l_status c10i_conv2d_backward_weight_shape(c10i_planner *planner,
                                              c10l_conv2d_backward_weight_args *args) {
    const c10l_convolution_backward_weight_args general = c10i_as_weight_gradient(args);
    return declare_weight_gradient(planner, &general, 2);
}

c10l_status c10i_check_convolution(int64_t axes, c10l_tensor *input, c10l_tensor *weight,
                                   c10l_tensor *bias, c10l_ints stride, c10l_ints padding,
                                   c10l_ints dilation, int64_t groups) {
    const c10l_convolution_args args = {input,    weight,          bias, stride, padding,
                                        dilation, .groups = groups};
    c10i_window window = {0};
    return c10i_convolution_window(&window, &args, (int)axes);
}

/* How much padding `name` stands for along each axis, on both sides together. */
static c10l_status total_padding(const char *name, const c10l_convolution_args *args, int axes,
                                 int64_t totals[C10I_MAX_AXES]) {
    if (strcmp(name, "valid") == 0)
        return C10L_OK;
    if (strcmp(name, "same") != 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "padding must be 'valid' or 'same', not '%s'", name);
    c10i_window window = {0};
    C10I_TRY(read_arguments(&window, args, axes));
    for (int i = 0; i < axes; i++) {
        const c10i_axis *axis = &window.along[C10I_MAX_AXES - axes + i];
        if (axis->stride != 1)
            return c10l_fail(C10L_ERROR_RUNTIME, "padding='same' needs a stride of 1, but it is %s",
                             c10i_format_ints(args->stride.items, args->stride.count).chars);
        totals[i] = c10i_reach(axis);
    }
    return C10L_OK;
}

/* Where the padding is odd, the extra zero goes after the input. */
static c10l_tensor *convolve_padded(const char *name, const c10l_convolution_args *args, int axes) {
    int64_t padding[C10I_MAX_AXES] = {0};
    if (total_padding(name, args, axes, padding) != C10L_OK)
        return NULL;
    int64_t extra[2 * C10I_MAX_AXES] = {0}; /* before and after, from the last axis on */
    bool is_odd = false;
    for (int i = 0; i < axes; i++) {
        extra[2 * (axes - i) - 1] = padding[i] % 2;
        is_odd |= padding[i] % 2;
        padding[i] /= 2;
    }
    c10l_tensor *input = is_odd ? c10l_pad(args->input, extra, 2 * axes) : c10l_retain(args->input);
    c10l_tensor *result = (axes == 1   ? c10l_conv1d_with
                           : axes == 2 ? c10l_conv2d_with
                                       : c10l_conv3d_with)(
        input, args->weight, args->bias, args->stride.items, args->stride.count, padding, axes,
        args->dilation.items, args->dilation.count, args->groups);
    c10l_release(input);
    return result;
}

c10l_tensor *c10i_conv1d_padding_composite(c10l_conv1d_padding_args *args) {
    const c10l_convolution_args unpadded = {args->input,           args->weight,     args->bias,
                                            args->stride,          {&no_padding, 1}, args->dilation,
                                            .groups = args->groups};
    return convolve_padded(args->padding, &unpadded, 1);
}

c10l_tensor *c10i_conv2d_padding_composite(c10l_conv2d_padding_args *args) {
    const c10l_convolution_args unpadded = {args->input,           args->weight,     args->bias,
                                            args->stride,          {&no_padding, 1}, args->dilation,
                                            .groups = args->groups};
    return convolve_padded(args->padding, &unpadded, 2);
}

c10l_tensor *c10i_conv3d_padding_composite(c10l_conv3d_padding_args *args) {
    const c10l_convolution_args unpadded = {args->input,           args->weight,     args->bias,
                                            args->stride,          {&no_padding, 1}, args->dilation,
                                            .groups = args->groups};
    return convolve_padded(args->padding, &unpadded, 3);
}
