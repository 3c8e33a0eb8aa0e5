/* The shape functions of pooling, of its gradients and of unpooling. */
#include "ops/nn/pool/pooling.h"

#include "ops/pointwise/elementwise.h"

#include <inttypes.h>

static c10l_status check_padding(const c10i_axis *axis) {
    if (axis->padding <= axis->kernel / 2)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "padding must be at most half of the kernel size %" PRId64 ", but is %" PRId64,
                     axis->kernel, axis->padding);
}

/* Fails if one of the last `count` dimensions is empty. */
static c10l_status check_not_empty(const c10l_tensor *input, int count) {
    if (c10i_product(input->sizes + input->ndim - count, count) > 0)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "the last %d dimensions must not be empty, but the input has shape %s", count,
                     c10i_format_shape(input).chars);
}

static c10l_status check_axes(const c10l_tensor *planes, int64_t axes) {
    if (axes < 1 || axes > C10I_MAX_AXES)
        return c10l_fail(C10L_ERROR_RUNTIME, "axes must be 1, 2 or 3, but is %" PRId64, axes);
    return c10i_check_planes(planes, (int)axes);
}

static c10l_status read_window(c10i_pooling *pooling, int64_t axes, c10i_window_options options,
                               bool ceil_mode) {
    if (options.stride.count == 0)
        options.stride = options.kernel_size;
    C10I_TRY(check_axes(pooling->input, axes));
    C10I_TRY(c10i_read_window(&pooling->window, pooling->input, (int)axes, &options));
    for (int i = 0; i < C10I_MAX_AXES; i++)
        C10I_TRY(check_padding(&pooling->window.along[i]));
    C10I_TRY(check_not_empty(pooling->input, (int)axes + 1));
    return c10i_count_windows(&pooling->window, ceil_mode);
}

c10l_status c10i_describe_max_pool_values(c10i_pooling *pooling,
                                          const c10l_max_pool_values_args *args) {
    *pooling = (c10i_pooling){args->self};
    const c10i_window_options options = {args->kernel_size, args->stride, args->padding,
                                         args->dilation};
    C10I_TRY(read_window(pooling, args->axes, options, args->ceil_mode));
    return c10i_require_dtype(args->self->dtype, C10I_NUMBERS);
}

c10l_status c10i_describe_max_pool_indices(c10i_pooling *pooling,
                                           const c10l_max_pool_indices_args *args) {
    const c10l_max_pool_values_args same = {args->self,     args->axes,    args->kernel_size,
                                            args->stride,   args->padding, args->dilation,
                                            args->ceil_mode};
    return c10i_describe_max_pool_values(pooling, &same);
}

c10l_status c10i_describe_avg_pool(c10i_pooling *pooling, const c10l_avg_pool_args *args) {
    static const int64_t no_dilation = 1;
    *pooling = (c10i_pooling){args->self, .is_average = true};
    pooling->counts_padding = args->count_include_pad;
    pooling->divisor = args->divisor_override.present ? args->divisor_override.value : 0;
    if (args->divisor_override.present && pooling->divisor == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "divisor_override must not be 0");
    const c10i_window_options options = {
        args->kernel_size, args->stride, args->padding, {&no_dilation, 1}};
    C10I_TRY(read_window(pooling, args->axes, options, args->ceil_mode));
    return c10i_require_dtype(args->self->dtype, C10I_FLOATS | 1 << C10L_INT64);
}

static c10l_status read_adaptive_axis(c10i_axis *axis, int64_t size, int64_t outputs) {
    int64_t product;
    *axis = (c10i_axis){.size = size, .outputs = outputs};
    if (outputs < 0 || __builtin_mul_overflow(size, outputs, &product))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "cannot make %" PRId64 " outputs from an input of size %" PRId64, outputs,
                         size);
    return C10L_OK;
}

static c10l_status read_adaptive_window(c10i_pooling *pooling, int64_t axes,
                                        c10l_ints output_size) {
    static const char *const counts[] = {"one value", "two values", "three values"};
    const c10l_tensor *input = pooling->input;
    C10I_TRY(check_axes(input, axes));
    if (output_size.count != axes)
        return c10l_fail(C10L_ERROR_RUNTIME, "output_size must have %s, but is %s",
                         counts[axes - 1],
                         c10i_format_ints(output_size.items, output_size.count).chars);
    C10I_TRY(check_not_empty(input, (int)axes));
    pooling->is_adaptive = true;
    pooling->window.axes = (int)axes;
    for (int back = 1; back <= C10I_MAX_AXES; back++) {
        C10I_TRY(read_adaptive_axis(&pooling->window.along[C10I_MAX_AXES - back],
                                    back <= axes ? input->sizes[input->ndim - back] : 1,
                                    back <= axes ? output_size.items[axes - back] : 1));
    }
    return c10i_require_dtype(input->dtype, C10I_FLOATS);
}

c10l_status c10i_describe_adaptive_max_pool(c10i_pooling *pooling,
                                            const c10l_adaptive_max_pool_args *args) {
    *pooling = (c10i_pooling){args->self};
    return read_adaptive_window(pooling, args->axes, args->output_size);
}

c10l_status c10i_describe_adaptive_avg_pool(c10i_pooling *pooling,
                                            const c10l_adaptive_avg_pool_args *args) {
    *pooling = (c10i_pooling){args->self, .is_average = true};
    return read_adaptive_window(pooling, args->axes, args->output_size);
}

static c10l_status declare(c10i_planner *planner, const c10i_pooling *pooling, c10l_dtype dtype) {
    const c10l_tensor *input = pooling->input;
    const int axes = pooling->window.axes;
    planner->plan.dtype = input->dtype;
    return c10i_declare_planes(planner, input, c10i_channels_of(input, axes), &pooling->window,
                               dtype, c10i_has_channels_last(input, axes));
}

c10l_status c10i_max_pool_values_shape(c10i_planner *planner, c10l_max_pool_values_args *args) {
    c10i_pooling pooling;
    C10I_TRY(c10i_describe_max_pool_values(&pooling, args));
    return declare(planner, &pooling, args->self->dtype);
}

c10l_status c10i_max_pool_indices_shape(c10i_planner *planner, c10l_max_pool_indices_args *args) {
    c10i_pooling pooling;
    C10I_TRY(c10i_describe_max_pool_indices(&pooling, args));
    C10I_TRY(declare(planner, &pooling, args->self->dtype));
    return declare(planner, &pooling, C10L_INT64);
}

c10l_status c10i_avg_pool_shape(c10i_planner *planner, c10l_avg_pool_args *args) {
    c10i_pooling pooling;
    C10I_TRY(c10i_describe_avg_pool(&pooling, args));
    return declare(planner, &pooling, args->self->dtype);
}

c10l_status c10i_adaptive_max_pool_shape(c10i_planner *planner, c10l_adaptive_max_pool_args *args) {
    c10i_pooling pooling;
    C10I_TRY(c10i_describe_adaptive_max_pool(&pooling, args));
    C10I_TRY(declare(planner, &pooling, args->self->dtype));
    return declare(planner, &pooling, C10L_INT64);
}

c10l_status c10i_adaptive_avg_pool_shape(c10i_planner *planner, c10l_adaptive_avg_pool_args *args) {
    c10i_pooling pooling;
    C10I_TRY(c10i_describe_adaptive_avg_pool(&pooling, args));
    return declare(planner, &pooling, args->self->dtype);
}

static c10l_status check_gradient(const c10l_tensor *grad_output, const c10i_pooling *pooling) {
    const c10l_tensor *input = pooling->input;
    return c10i_check_grad_output(grad_output, input, c10i_channels_of(input, pooling->window.axes),
                                  &pooling->window);
}

c10l_status c10i_describe_avg_pool_backward(c10i_pooling *pooling, c10l_tensor *grad_input,
                                            const c10l_avg_pool_backward_args *args) {
    const c10l_avg_pool_args forward = {
        grad_input,    args->axes,      args->kernel_size,       args->stride,
        args->padding, args->ceil_mode, args->count_include_pad, args->divisor_override};
    C10I_TRY(c10i_describe_avg_pool(pooling, &forward));
    return check_gradient(args->grad_output, pooling);
}

c10l_status c10i_describe_adaptive_pool_backward(c10i_pooling *pooling, c10l_tensor *grad_input,
                                                 const c10l_tensor *grad_output, int64_t axes) {
    C10I_TRY(check_axes(grad_output, axes));
    const c10l_adaptive_avg_pool_args forward = {
        grad_input, axes, {grad_output->sizes + grad_output->ndim - axes, axes}};
    C10I_TRY(c10i_describe_adaptive_avg_pool(pooling, &forward));
    return check_gradient(grad_output, pooling);
}

/* The gradient takes the layout of `output`, which is a result of the pooling or its gradient. */
static c10l_status declare_gradient(c10i_planner *planner, c10l_ints sizes, c10l_dtype dtype,
                                    const c10l_tensor *output, int64_t axes) {
    C10I_TRY(check_axes(output, axes));
    C10I_TRY(c10i_require_dtype(dtype, C10I_FLOATS));
    return c10i_declare_gradient(planner, sizes, dtype, c10i_has_channels_last(output, axes));
}

c10l_status c10i_max_pool_backward_shape(c10i_planner *planner, c10l_max_pool_backward_args *args) {
    const c10l_tensor *grad_output = args->grad_output;
    const c10l_tensor *indices = args->indices;
    if (indices->dtype != C10L_INT64 || !c10i_same_shape(indices, grad_output))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "expected int64 indices of shape %s, but got %s of shape %s",
                         c10i_format_shape(grad_output).chars, c10l_dtype_name(indices->dtype),
                         c10i_format_shape(indices).chars);
    C10I_TRY(declare_gradient(planner, args->input_size, grad_output->dtype, indices, args->axes));
    /* As in adaptive pooling, the planes may have any sizes. */
    c10i_pooling pooling;
    return c10i_describe_adaptive_pool_backward(&pooling, planner->plan.outputs[0], grad_output,
                                                args->axes);
}

c10l_status c10i_max_unpool_shape(c10i_planner *planner, c10l_max_unpool_args *args) {
    c10l_max_pool_backward_args same = {args->self, args->indices, args->axes, args->size};
    return c10i_max_pool_backward_shape(planner, &same);
}

c10l_status c10i_avg_pool_backward_shape(c10i_planner *planner, c10l_avg_pool_backward_args *args) {
    const c10l_tensor *grad_output = args->grad_output;
    C10I_TRY(
        declare_gradient(planner, args->input_size, grad_output->dtype, grad_output, args->axes));
    c10i_pooling pooling;
    return c10i_describe_avg_pool_backward(&pooling, planner->plan.outputs[0], args);
}

c10l_status c10i_adaptive_avg_pool_backward_shape(c10i_planner *planner,
                                                  c10l_adaptive_avg_pool_backward_args *args) {
    const c10l_tensor *grad_output = args->grad_output;
    C10I_TRY(
        declare_gradient(planner, args->input_size, grad_output->dtype, grad_output, args->axes));
    c10i_pooling pooling;
    return c10i_describe_adaptive_pool_backward(&pooling, planner->plan.outputs[0], grad_output,
                                                args->axes);
}
