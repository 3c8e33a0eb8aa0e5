/* The losses that compare an input with a target element by element. */
#include "ops/nn/loss/pointwise_loss.h"

#include "ops/core/widening.h"
#include "ops/pointwise/elementwise.h"

#include <string.h>

c10l_status c10i_parse_loss_reduction(const char *name, c10i_loss_reduction *reduction) {
    static const char *const names[] = {
        [C10I_LOSS_NONE] = "none", [C10I_LOSS_MEAN] = "mean", [C10I_LOSS_SUM] = "sum"};
    for (*reduction = C10I_LOSS_NONE; *reduction <= C10I_LOSS_SUM; ++*reduction) {
        if (strcmp(name, names[*reduction]) == 0)
            return C10L_OK;
    }
    return c10l_fail(C10L_ERROR_VALUE, "reduction must be 'none', 'mean' or 'sum', but is '%s'",
                     name);
}

c10l_tensor *c10i_reduce_losses(c10l_tensor *losses, c10l_tensor *weights,
                                c10i_loss_reduction reduction, c10l_dtype dtype) {
    if (!losses)
        return NULL;
    if (reduction == C10I_LOSS_SUM) {
        c10i_advance(&losses, c10l_sum(losses));
    } else if (reduction == C10I_LOSS_MEAN && weights == C10L_NONE) {
        c10i_advance(&losses, c10l_mean(losses));
    } else if (reduction == C10I_LOSS_MEAN) {
        c10l_tensor *total_weight = c10l_sum_dims(weights, NULL, 0, false, losses->dtype);
        c10i_advance(&losses, c10l_sum(losses));
        c10i_advance(&losses, c10l_div(losses, total_weight));
        c10l_release(total_weight);
    }
    /* l1_loss also takes integers and complex numbers, which keep the dtype that its steps give. */
    return c10i_kind_of(dtype) == C10I_KIND_FLOAT ? c10i_rounded_to(losses, dtype) : losses;
}

static c10l_status declare_losses(c10i_planner *planner, c10l_tensor *const *inputs, int count) {
    const c10l_dtype common = c10l_result_type(inputs, count);
    C10I_TRY(c10i_require_dtype(common, C10I_FLOATS));
    const c10l_dtype dtype = c10i_widened_dtype(common);
    return c10i_declare_elementwise(planner, inputs, count, dtype, dtype);
}

c10l_status c10i_native_mse_loss_shape(c10i_planner *planner, c10l_native_mse_loss_args *args) {
    return declare_losses(planner, (c10l_tensor *[]){args->input, args->target}, 2);
}

c10l_status c10i_native_mse_loss_backward_shape(c10i_planner *planner,
                                                c10l_native_mse_loss_backward_args *args) {
    return declare_losses(planner, (c10l_tensor *[]){args->input, args->target, args->grad}, 3);
}

static c10l_tensor *absolute_differences(c10l_tensor *input, c10l_tensor *target) {
    const c10l_dtype dtype = c10l_result_type((c10l_tensor *[]){input, target}, 2);
    c10l_tensor *losses = c10l_to(input, c10i_widened_dtype(dtype));
    c10l_tensor *subtrahend = c10l_to(target, c10i_widened_dtype(dtype));
    c10i_advance(&losses, c10l_sub(losses, subtrahend));
    c10i_advance(&losses, c10l_abs(losses));
    c10l_release(subtrahend);
    return losses;
}

static c10l_status require_shape_of_input(const char *name, const c10l_tensor *tensor,
                                          const c10l_tensor *input) {
    if (tensor == C10L_NONE || c10i_same_shape(tensor, input))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE, "%s has shape %s, but the input has shape %s", name,
                     c10i_format_shape(tensor).chars, c10i_format_shape(input).chars);
}

static c10l_tensor *distance_loss(c10l_tensor *(*distances)(c10l_tensor *, c10l_tensor *),
                                  c10l_tensor *input, c10l_tensor *target, c10l_tensor *weight,
                                  const char *reduction_name) {
    c10l_tensor *operands[] = {input, target, weight};
    const c10l_dtype dtype = c10l_result_type(operands, weight == C10L_NONE ? 2 : 3);
    c10i_loss_reduction reduction;
    if (c10i_require_dtype(dtype, C10I_ALL_DTYPES) != C10L_OK ||
        c10i_parse_loss_reduction(reduction_name, &reduction) != C10L_OK ||
        require_shape_of_input("weight", weight, input) != C10L_OK)
        return NULL;
    c10l_tensor *losses = distances(input, target);
    if (losses && !c10i_same_shape(input, target))
        c10i_warn("the target of shape %s and the input of shape %s were broadcast together, which "
                  "is likely a mistake",
                  c10i_format_shape(target).chars, c10i_format_shape(input).chars);
    if (weight != C10L_NONE)
        c10i_advance(&losses, c10l_mul(losses, weight));
    return c10i_reduce_losses(losses, weight, reduction, dtype);
}

c10l_tensor *c10i_mse_loss_composite(c10l_mse_loss_args *args) {
    return distance_loss(c10l_native_mse_loss, args->input, args->target, args->weight,
                         args->reduction);
}

c10l_tensor *c10i_l1_loss_composite(c10l_l1_loss_args *args) {
    return distance_loss(absolute_differences, args->input, args->target, args->weight,
                         args->reduction);
}

static c10l_status check_weight(const char *name, const c10l_tensor *weight,
                                const c10l_tensor *input) {
    if (weight == C10L_NONE)
        return C10L_OK;
    if (!c10i_expands_to(weight, input->sizes, input->ndim))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "%s of shape %s does not broadcast to the input's shape %s", name,
                         c10i_format_shape(weight).chars, c10i_format_shape(input).chars);
    return c10i_require_dtype(weight->dtype, C10I_REALS);
}

c10l_status c10i_native_binary_cross_entropy_with_logits_shape(
    c10i_planner *planner, c10l_native_binary_cross_entropy_with_logits_args *args) {
    c10l_tensor *inputs[] = {args->input, args->target, args->pos_weight};
    C10I_TRY(require_shape_of_input("target", args->target, args->input));
    C10I_TRY(check_weight("pos_weight", args->pos_weight, args->input));
    C10I_TRY(c10i_require_dtype(args->input->dtype, C10I_FLOATS));
    if (c10i_kind_of(args->target->dtype) != C10I_KIND_FLOAT)
        return c10l_fail(C10L_ERROR_RUNTIME, "target must be floating point, but is %s",
                         c10l_dtype_name(args->target->dtype));
    return declare_losses(planner, inputs, args->pos_weight == C10L_NONE ? 2 : 3);
}

/* As in PyTorch, the result has the target's dtype. */
c10l_tensor *
c10i_binary_cross_entropy_with_logits_composite(c10l_binary_cross_entropy_with_logits_args *args) {
    c10i_loss_reduction reduction;
    if (c10i_parse_loss_reduction(args->reduction, &reduction) != C10L_OK ||
        check_weight("weight", args->weight, args->input) != C10L_OK)
        return NULL;
    c10l_tensor *losses =
        c10l_native_binary_cross_entropy_with_logits(args->input, args->target, args->pos_weight);
    if (args->weight != C10L_NONE)
        c10i_advance(&losses, c10l_mul(losses, args->weight));
    return c10i_reduce_losses(losses, C10L_NONE, reduction, args->target->dtype);
}
