/* The shape functions of group_norm and batch_norm, and the checks of running statistics. */
#include "ops/nn/norm/channel_norm.h"

#include "bodies.h"
#include "ops/nn/norm/norm.h"
#include "tensor/overlap.h"

#include <c10lite/forward_ad.h>
#include <c10lite/grad_mode.h>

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
    const c10i_norm_parameter parameters[] = {{"weight", args->weight}, {"bias", args->bias}};
    C10I_TRY(check_groups(input, args->num_groups));
    C10I_TRY(require_several_values(input, args->num_groups, "group"));
    C10I_TRY(c10i_check_norm_parameters(input, (c10l_ints){&input->sizes[1], 1}, parameters, 2));
    C10I_TRY(declare_channels(planner, input));
    return c10i_declare_statistics(planner, (int64_t[]){input->sizes[0], args->num_groups}, 2, 2);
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
    const c10i_norm_parameter parameters[] = {
        {"weight", args->weight},
        {"bias", args->bias},
        {"running_mean", args->running_mean},
        {"running_var", args->running_var},
    };
    if (input->ndim < 2 && input->numel > 0)
        return fail_no_channels(input);
    const int64_t channels = input->ndim < 2 ? 0 : input->sizes[1];
    C10I_TRY(check_batch_mode(args, channels));
    C10I_TRY(c10i_check_norm_parameters(input, (c10l_ints){&channels, 1}, parameters, 4));
    C10I_TRY(declare_channels(planner, input));
    return c10i_declare_statistics(planner, &channels, 1, 3);
}

/* All that could make a copy into the tensor fail, so that neither changes unless both do. */
c10l_status c10i_check_updatable(c10l_tensor *running) {
    if (c10i_is_inference(running) && !c10l_is_inference_mode_enabled())
        return c10l_fail(C10L_ERROR_RUNTIME, "running statistics that are inference tensors cannot "
                                             "be updated outside inference mode");
    return c10i_check_writable(running, false);
}

/* An update would give it a history, and evaluation has no derivative for it. */
c10l_status c10i_check_constant(const char *name, c10l_tensor *running) {
    const bool requires_grad = c10l_is_grad_enabled() && c10l_requires_grad(running);
    const bool is_dual = c10l_is_forward_grad_enabled() && c10l_has_tangent(running);
    if (!requires_grad && !is_dual)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "there is no derivative with respect to %s, but it %s",
                     name, requires_grad ? "requires grad" : "has a tangent");
}

static c10l_status declare_channel_gradients(c10i_planner *planner, const c10i_norm_backward *given,
                                             c10l_ints statistics, int64_t channels) {
    const c10l_ints shape = {&channels, 1};
    C10I_TRY(c10i_check_norm_backward(given, statistics, shape));
    C10I_TRY(c10i_check_norm_parameters(given->input, shape,
                                        &(c10i_norm_parameter){"weight", given->weight}, 1));
    return c10i_declare_norm_gradients(planner, given, c10i_channels_last_order(given->input),
                                       shape);
}

c10l_status c10i_native_group_norm_backward_shape(c10i_planner *planner,
                                                  c10l_native_group_norm_backward_args *args) {
    const c10i_norm_backward given = {args->grad,          args->input,  args->mean,
                                      args->rstd,          args->weight, args->for_input,
                                      args->for_parameters};
    C10I_TRY(check_groups(args->input, args->num_groups));
    const int64_t sizes[] = {args->input->sizes[0], args->num_groups};
    return declare_channel_gradients(planner, &given, (c10l_ints){sizes, 2}, args->input->sizes[1]);
}

c10l_status c10i_native_batch_norm_backward_shape(c10i_planner *planner,
                                                  c10l_native_batch_norm_backward_args *args) {
    const c10i_norm_backward given = {args->grad,          args->input,  args->mean,
                                      args->rstd,          args->weight, args->for_input,
                                      args->for_parameters};
    if (args->input->ndim < 2 && args->input->numel > 0)
        return fail_no_channels(args->input);
    const int64_t channels = args->input->ndim < 2 ? 0 : args->input->sizes[1];
    return declare_channel_gradients(planner, &given, (c10l_ints){&channels, 1}, channels);
}
