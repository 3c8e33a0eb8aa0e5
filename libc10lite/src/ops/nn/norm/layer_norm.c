/* The normalization layers. Each is a kernel that also gives its statistics, and a composite that
 * keeps only the output. */
#include "ops/nn/norm/layer_norm.h"

#include "ops/core/require_like.h"
#include "ops/core/widening.h"
#include "ops/pointwise/elementwise.h"
#include "tensor/overlap.h"

#include <c10lite/autograd.h>
#include <c10lite/forward_ad.h>
#include <c10lite/grad_mode.h>
#include <float.h>

typedef struct parameter {
    const char *name;
    const c10l_tensor *tensor;
} parameter;

static c10l_status check_shape(parameter given, c10l_ints shape) {
    if (given.tensor == C10L_NONE || c10i_has_shape(given.tensor, shape.items, shape.count))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s has shape %s, but must have shape %s", given.name,
                     c10i_format_shape(given.tensor).chars,
                     c10i_format_ints(shape.items, shape.count).chars);
}

/* All have the input's dtype, or all are float32 for an input of a half type. */
static c10l_status check_parameters(const c10l_tensor *input, c10l_ints shape,
                                    const parameter *parameters, int count) {
    C10I_TRY(c10i_require_dtype(input->dtype, C10I_FLOATS));
    c10l_dtype dtype = C10L_DTYPE_AUTO;
    for (int i = 0; i < count; i++) {
        const c10l_tensor *tensor = parameters[i].tensor;
        if (tensor == C10L_NONE)
            continue;
        C10I_TRY(check_shape(parameters[i], shape));
        if (dtype == C10L_DTYPE_AUTO)
            dtype = tensor->dtype == C10L_FLOAT32 ? c10i_widened_dtype(input->dtype) : input->dtype;
        if (tensor->dtype != dtype)
            return c10l_fail(C10L_ERROR_RUNTIME, "expected %s to have dtype %s, but got %s",
                             parameters[i].name, c10l_dtype_name(dtype),
                             c10l_dtype_name(tensor->dtype));
    }
    return C10L_OK;
}

static c10l_status declare_statistics(c10i_planner *planner, const int64_t *sizes, int64_t ndim,
                                      int count) {
    for (int i = 0; i < count; i++)
        C10I_TRY(
            c10i_declare_output(planner, sizes, ndim, c10i_widened_dtype(planner->plan.dtype)));
    return C10L_OK;
}

/* Takes over the results of a kernel, which are NULL if it failed. */
static c10l_tensor *output_alone(c10l_tensor *const *results) {
    for (int i = 1; i < C10L_MAX_OUTPUTS; i++)
        c10l_release(results[i]);
    return results[0];
}

static c10l_status check_normalized_shape(const c10l_tensor *input, c10l_ints shape,
                                          c10l_status kind_if_too_long) {
    if (shape.count == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "normalized_shape must have at least one size");
    bool matches = shape.count <= input->ndim;
    for (int64_t back = 1; matches && back <= shape.count; back++)
        matches = input->sizes[input->ndim - back] == shape.items[shape.count - back];
    if (matches)
        return C10L_OK;
    return c10l_fail(shape.count > input->ndim ? kind_if_too_long : C10L_ERROR_RUNTIME,
                     "the input's shape %s does not end with normalized_shape %s",
                     c10i_format_shape(input).chars,
                     c10i_format_ints(shape.items, shape.count).chars);
}

static c10i_shape shape_of_row_statistics(const c10l_tensor *input, c10l_ints shape) {
    c10i_shape statistics = {.ndim = input->ndim};
    for (int32_t d = 0; d < input->ndim; d++)
        statistics.sizes[d] = d < input->ndim - shape.count ? input->sizes[d] : 1;
    return statistics;
}

static c10l_status declare_rows(c10i_planner *planner, const c10l_tensor *input, c10l_ints shape,
                                int statistic_count) {
    const c10i_shape statistics = shape_of_row_statistics(input, shape);
    planner->plan.dtype = input->dtype;
    C10I_TRY(c10i_declare_output(planner, input->sizes, input->ndim, input->dtype));
    return declare_statistics(planner, statistics.sizes, statistics.ndim, statistic_count);
}

c10l_status c10i_native_layer_norm_shape(c10i_planner *planner, c10l_native_layer_norm_args *args) {
    const parameter parameters[] = {{"weight", args->weight}, {"bias", args->bias}};
    C10I_TRY(check_normalized_shape(args->input, args->normalized_shape, C10L_ERROR_RUNTIME));
    C10I_TRY(check_parameters(args->input, args->normalized_shape, parameters, 2));
    return declare_rows(planner, args->input, args->normalized_shape, 2);
}

c10l_tensor *c10i_layer_norm_composite(c10l_layer_norm_args *args) {
    const c10l_ints shape = args->normalized_shape;
    c10l_tensor *results[C10L_MAX_OUTPUTS] = {0};
    c10l_native_layer_norm(args->input, shape.items, shape.count, args->weight, args->bias,
                           args->eps, &results[0], &results[1], &results[2]);
    return output_alone(results);
}

/* As in PyTorch, this weight may have any dtype. */
c10l_status c10i_native_rms_norm_shape(c10i_planner *planner, c10l_native_rms_norm_args *args) {
    C10I_TRY(check_normalized_shape(args->input, args->normalized_shape, C10L_ERROR_VALUE));
    C10I_TRY(check_shape((parameter){"weight", args->weight}, args->normalized_shape));
    C10I_TRY(c10i_require_dtype(args->input->dtype, C10I_FLOATS));
    if (args->weight != C10L_NONE)
        C10I_TRY(c10i_require_dtype(args->weight->dtype, C10I_REALS));
    return declare_rows(planner, args->input, args->normalized_shape, 1);
}

c10l_tensor *c10i_rms_norm_composite(c10l_rms_norm_args *args) {
    const c10l_ints shape = args->normalized_shape;
    const double epsilon = args->input->dtype == C10L_FLOAT64 ? DBL_EPSILON : FLT_EPSILON;
    c10l_tensor *results[C10L_MAX_OUTPUTS] = {0};
    c10l_native_rms_norm(args->input, shape.items, shape.count, args->weight,
                         args->eps.present ? args->eps.value : epsilon, &results[0], &results[1]);
    return output_alone(results);
}

const int8_t *c10i_channels_last_order(const c10l_tensor *input) {
    static const int8_t orders[][5] = {{1, 3, 2, 0}, {1, 4, 3, 2, 0}};
    if (input->contiguous || input->ndim < 4 || input->ndim > 5)
        return NULL;
    const int8_t *order = orders[input->ndim - 4];
    int64_t least = 1;
    for (int32_t i = 0; i < input->ndim; i++) {
        if (input->strides[order[i]] < least)
            return NULL;
        least = input->strides[order[i]] * input->sizes[order[i]];
    }
    return order;
}

/* The output is contiguous, or channels-last if the input is. */
static c10l_status declare_channels(c10i_planner *planner, const c10l_tensor *input) {
    c10l_plan *plan = &planner->plan;
    const int8_t *order = c10i_channels_last_order(input);
    plan->dtype = input->dtype;
    if (!order)
        return c10i_declare_output(planner, input->sizes, input->ndim, input->dtype);
    return c10i_declare_ordered_output(planner, input->sizes, input->ndim, order, input->dtype);
}

static c10l_status fail_no_channels(const c10l_tensor *input) {
    return c10l_fail(C10L_ERROR_RUNTIME, "the input needs at least 2 dimensions, but has shape %s",
                     c10i_format_shape(input).chars);
}

static c10l_status require_several_values(const c10l_tensor *input, int64_t parts,
                                          const char *part) {
    if (input->numel == 0 || input->numel != parts)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE,
                     "expected more than 1 value per %s, but the input has shape %s", part,
                     c10i_format_shape(input).chars);
}

static c10l_status check_groups(const c10l_tensor *input, int64_t groups) {
    if (input->ndim < 2)
        return fail_no_channels(input);
    if (groups <= 0 || input->sizes[1] % groups != 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the channels of shape %s cannot be split into %lld equal groups",
                         c10i_format_shape(input).chars, (long long)groups);
    return C10L_OK;
}

c10l_status c10i_native_group_norm_shape(c10i_planner *planner, c10l_native_group_norm_args *args) {
    const c10l_tensor *input = args->input;
    const parameter parameters[] = {{"weight", args->weight}, {"bias", args->bias}};
    C10I_TRY(check_groups(input, args->num_groups));
    C10I_TRY(require_several_values(input, args->num_groups, "group"));
    C10I_TRY(check_parameters(input, (c10l_ints){&input->sizes[1], 1}, parameters, 2));
    C10I_TRY(declare_channels(planner, input));
    return declare_statistics(planner, (int64_t[]){input->sizes[0], args->num_groups}, 2, 2);
}

c10l_tensor *c10i_group_norm_composite(c10l_group_norm_args *args) {
    c10l_tensor *results[C10L_MAX_OUTPUTS] = {0};
    c10l_native_group_norm(args->input, args->num_groups, args->weight, args->bias, args->eps,
                           &results[0], &results[1], &results[2]);
    return output_alone(results);
}

static c10l_status check_batch_mode(const c10l_native_batch_norm_args *args, int64_t channels) {
    const bool has_mean = args->running_mean != C10L_NONE;
    const bool has_variance = args->running_var != C10L_NONE;
    if (args->eps < 0 || (args->training && args->eps == 0))
        return c10l_fail(C10L_ERROR_VALUE, "eps must be %s, but is %g",
                         args->training ? "positive in training" : "at least 0", args->eps);
    if (!args->training && !(has_mean && has_variance))
        return c10l_fail(C10L_ERROR_RUNTIME, "evaluation needs running_mean and running_var");
    if (has_mean != has_variance)
        return c10l_fail(C10L_ERROR_VALUE, "give both running_mean and running_var, or neither");
    return args->training ? require_several_values(args->input, channels, "channel") : C10L_OK;
}

c10l_status c10i_native_batch_norm_shape(c10i_planner *planner, c10l_native_batch_norm_args *args) {
    const c10l_tensor *input = args->input;
    const parameter parameters[] = {
        {"weight", args->weight},
        {"bias", args->bias},
        {"running_mean", args->running_mean},
        {"running_var", args->running_var},
    };
    if (input->ndim < 2 && input->numel > 0)
        return fail_no_channels(input);
    const int64_t channels = input->ndim < 2 ? 0 : input->sizes[1];
    C10I_TRY(check_batch_mode(args, channels));
    C10I_TRY(check_parameters(input, (c10l_ints){&channels, 1}, parameters, 4));
    C10I_TRY(declare_channels(planner, input));
    return declare_statistics(planner, &channels, 1, 3);
}

/* All that could make a copy into the tensor fail, so that neither changes unless both do. */
static c10l_status check_updatable(const c10l_tensor *running) {
    if (c10i_is_inference(running) && !c10l_is_inference_mode_enabled())
        return c10l_fail(C10L_ERROR_RUNTIME, "running statistics that are inference tensors cannot "
                                             "be updated outside inference mode");
    return c10i_check_writable(running, false);
}

static c10l_tensor *moved_towards(c10l_tensor *running, c10l_tensor *current, double momentum) {
    c10l_tensor *moved = c10l_mul_scalar(current, C10L_FLOAT(momentum));
    c10i_advance(&moved, c10l_add_alpha(moved, running, C10L_FLOAT(1 - momentum)));
    return c10i_rounded_to(moved, running->dtype);
}

static c10l_status update_running(const c10l_batch_norm_args *args, c10l_tensor *batch_mean,
                                  c10l_tensor *batch_variance) {
    C10I_TRY(check_updatable(args->running_mean));
    C10I_TRY(check_updatable(args->running_var));
    c10l_tensor *mean = moved_towards(args->running_mean, batch_mean, args->momentum);
    c10l_tensor *variance = moved_towards(args->running_var, batch_variance, args->momentum);
    c10l_status status = variance ? c10l_copy_(args->running_mean, mean) : c10i_pending_failure();
    if (status == C10L_OK)
        status = c10l_copy_(args->running_var, variance);
    c10l_release(mean);
    c10l_release(variance);
    return status;
}

/* An update would give it a history, and evaluation has no derivative for it. */
static c10l_status check_constant(parameter running) {
    const bool requires_grad = c10l_is_grad_enabled() && c10l_requires_grad(running.tensor);
    const bool is_dual = c10l_is_forward_grad_enabled() && c10l_has_tangent(running.tensor);
    if (!requires_grad && !is_dual)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "there is no derivative with respect to %s, but it %s",
                     running.name, requires_grad ? "requires grad" : "has a tangent");
}

c10l_tensor *c10i_batch_norm_composite(c10l_batch_norm_args *args) {
    if (check_constant((parameter){"running_mean", args->running_mean}) != C10L_OK ||
        check_constant((parameter){"running_var", args->running_var}) != C10L_OK)
        return NULL;
    c10l_tensor *results[C10L_MAX_OUTPUTS] = {0};
    c10l_native_batch_norm(args->input, args->running_mean, args->running_var, args->weight,
                           args->bias, args->training, args->eps, &results[0], &results[1],
                           &results[2], &results[3]);
    const bool updates =
        args->training && args->running_mean != C10L_NONE && args->input->numel > 0;
    if (results[0] && updates && update_running(args, results[1], results[3]) != C10L_OK)
        c10i_advance(&results[0], NULL);
    return output_alone(results);
}

/* What the backward kernels have in common. */
typedef struct backward {
    const c10l_tensor *grad;
    const c10l_tensor *input;
    const c10l_tensor *mean;
    const c10l_tensor *rstd;
    const c10l_tensor *weight;
    bool for_input;
    bool for_parameters;
} backward;

static c10l_status check_backward(const backward *given, c10l_ints statistics,
                                  c10l_ints parameters) {
    const c10l_tensor *input = given->input;
    const c10l_dtype wide = c10i_widened_dtype(input->dtype);
    C10I_TRY(c10i_require_dtype(input->dtype, C10I_FLOATS));
    C10I_TRY(c10i_require_like("grad", given->grad, input->sizes, input->ndim, input->dtype));
    C10I_TRY(c10i_require_like("mean", given->mean, statistics.items, statistics.count, wide));
    C10I_TRY(c10i_require_like("rstd", given->rstd, statistics.items, statistics.count, wide));
    C10I_TRY(check_shape((parameter){"weight", given->weight}, parameters));
    return given->weight == C10L_NONE ? C10L_OK
                                      : c10i_require_dtype(given->weight->dtype, C10I_REALS);
}

static c10l_status declare_gradients(c10i_planner *planner, const backward *given,
                                     const int8_t *order, c10l_ints parameters) {
    const c10l_tensor *input = given->input;
    const c10l_ints empty = {(const int64_t[]){0}, 1};
    const c10l_ints first = given->for_input ? (c10l_ints){input->sizes, input->ndim} : empty;
    const c10l_ints others = given->for_parameters ? parameters : empty;
    planner->plan.dtype = input->dtype;
    C10I_TRY(
        order && given->for_input
            ? c10i_declare_ordered_output(planner, first.items, first.count, order, input->dtype)
            : c10i_declare_output(planner, first.items, first.count, input->dtype));
    return declare_statistics(planner, others.items, others.count, 2);
}

c10l_status c10i_native_layer_norm_backward_shape(c10i_planner *planner,
                                                  c10l_native_layer_norm_backward_args *args) {
    const backward given = {args->grad,   args->input,     args->mean,          args->rstd,
                            args->weight, args->for_input, args->for_parameters};
    const c10l_ints shape = args->normalized_shape;
    C10I_TRY(check_normalized_shape(args->input, shape, C10L_ERROR_RUNTIME));
    const c10i_shape statistics = shape_of_row_statistics(args->input, shape);
    C10I_TRY(check_backward(&given, (c10l_ints){statistics.sizes, statistics.ndim}, shape));
    return declare_gradients(planner, &given, NULL, shape);
}

static c10l_status declare_channel_gradients(c10i_planner *planner, const backward *given,
                                             c10l_ints statistics, int64_t channels) {
    const c10l_ints shape = {&channels, 1};
    C10I_TRY(check_backward(given, statistics, shape));
    C10I_TRY(check_parameters(given->input, shape, &(parameter){"weight", given->weight}, 1));
    return declare_gradients(planner, given, c10i_channels_last_order(given->input), shape);
}

c10l_status c10i_native_group_norm_backward_shape(c10i_planner *planner,
                                                  c10l_native_group_norm_backward_args *args) {
    const backward given = {args->grad,   args->input,     args->mean,          args->rstd,
                            args->weight, args->for_input, args->for_parameters};
    C10I_TRY(check_groups(args->input, args->num_groups));
    const int64_t sizes[] = {args->input->sizes[0], args->num_groups};
    return declare_channel_gradients(planner, &given, (c10l_ints){sizes, 2}, args->input->sizes[1]);
}

c10l_status c10i_native_batch_norm_backward_shape(c10i_planner *planner,
                                                  c10l_native_batch_norm_backward_args *args) {
    const backward given = {args->grad,   args->input,     args->mean,          args->rstd,
                            args->weight, args->for_input, args->for_parameters};
    if (args->input->ndim < 2 && args->input->numel > 0)
        return fail_no_channels(args->input);
    const int64_t channels = args->input->ndim < 2 ? 0 : args->input->sizes[1];
    return declare_channel_gradients(planner, &given, (c10l_ints){&channels, 1}, channels);
}
