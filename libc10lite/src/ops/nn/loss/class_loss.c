/* The losses of a choice among classes. */
#include "ops/nn/loss/class_loss.h"

#include "bodies.h"
#include "ops/core/require_like.h"
#include "ops/core/widening.h"
#include "ops/pointwise/elementwise.h"

static c10l_status check_class_weight(const c10l_tensor *weight, const c10l_tensor *input) {
    const int64_t classes = input->sizes[c10i_class_dim(input)];
    if (weight == C10L_NONE || c10i_has_shape(weight, &classes, 1))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "weight has shape %s, but there are %lld classes",
                     c10i_format_shape(weight).chars, (long long)classes);
}

static c10l_status check_smoothing(double smoothing) {
    if (smoothing >= 0 && smoothing <= 1)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "label_smoothing must be between 0 and 1, but is %g",
                     smoothing);
}

static c10l_status check_target(const c10l_tensor *target, const c10l_tensor *input,
                                const c10i_shape *wanted) {
    /* With no batch, a list of one index will do as well. */
    const bool is_unbatched = input->ndim == 1 && target->ndim == 1;
    if (!(is_unbatched && target->numel == 1) &&
        !c10i_has_shape(target, wanted->sizes, wanted->ndim)) {
        const bool batches_differ =
            input->ndim > 1 && (target->ndim == 0 || target->sizes[0] != input->sizes[0]);
        return c10l_fail(is_unbatched || batches_differ ? C10L_ERROR_VALUE : C10L_ERROR_RUNTIME,
                         "an input of shape %s needs class indices of shape %s, but target has "
                         "shape %s",
                         c10i_format_shape(input).chars,
                         c10i_format_ints(wanted->sizes, wanted->ndim).chars,
                         c10i_format_shape(target).chars);
    }
    if (target->dtype != C10L_INT64 && target->dtype != C10L_UINT8)
        return c10l_fail(C10L_ERROR_RUNTIME, "class indices must be int64 or uint8, but are %s",
                         c10l_dtype_name(target->dtype));
    return C10L_OK;
}

/* The input's shape, less the classes. */
static c10l_status find_shape_of_losses(const c10l_tensor *input, c10i_shape *shape) {
    shape->ndim = 0;
    if (input->ndim == 0)
        return c10l_fail(C10L_ERROR_VALUE, "the input needs a dimension of classes, but is 0-d");
    for (int32_t d = 0; d < input->ndim; d++) {
        if (d != c10i_class_dim(input))
            shape->sizes[shape->ndim++] = input->sizes[d];
    }
    return c10i_require_dtype(input->dtype, C10I_FLOATS);
}

/* It may also be float32 for an input of a half type. */
static c10l_status require_dtype_of_input(const char *name, const c10l_tensor *tensor,
                                          const c10l_tensor *input) {
    if (tensor == C10L_NONE || tensor->dtype == input->dtype ||
        tensor->dtype == c10i_widened_dtype(input->dtype))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "expected %s to have dtype %s, but got %s", name,
                     c10l_dtype_name(input->dtype), c10l_dtype_name(tensor->dtype));
}

static c10l_status check_indices(const c10l_tensor *input, const c10l_tensor *target,
                                 const c10l_tensor *weight, c10i_shape *losses) {
    C10I_TRY(find_shape_of_losses(input, losses));
    C10I_TRY(check_target(target, input, losses));
    C10I_TRY(check_class_weight(weight, input));
    return require_dtype_of_input("weight", weight, input);
}

static c10l_status check_soft_target(const c10l_tensor *input, const c10l_tensor *target,
                                     c10i_shape *losses) {
    C10I_TRY(find_shape_of_losses(input, losses));
    C10I_TRY(require_dtype_of_input("target", target, input));
    return c10i_require_like("target", target, input->sizes, input->ndim, target->dtype);
}

static c10l_status declare_per_line(c10i_planner *planner, const c10l_tensor *input,
                                    const c10i_shape *losses, int count) {
    const c10l_dtype dtype = c10i_widened_dtype(input->dtype);
    planner->plan.dtype = input->dtype;
    for (int i = 0; i < count; i++)
        C10I_TRY(c10i_declare_output(planner, losses->sizes, losses->ndim, dtype));
    return C10L_OK;
}

c10l_status c10i_native_nll_loss_shape(c10i_planner *planner, c10l_native_nll_loss_args *args) {
    c10i_shape losses;
    C10I_TRY(check_indices(args->input, args->target, args->weight, &losses));
    return declare_per_line(planner, args->input, &losses, 2);
}

c10l_status c10i_native_cross_entropy_shape(c10i_planner *planner,
                                            c10l_native_cross_entropy_args *args) {
    c10i_shape losses;
    C10I_TRY(check_smoothing(args->label_smoothing));
    C10I_TRY(check_indices(args->input, args->target, args->weight, &losses));
    return declare_per_line(planner, args->input, &losses, 4);
}

c10l_status c10i_native_soft_cross_entropy_shape(c10i_planner *planner,
                                                 c10l_native_soft_cross_entropy_args *args) {
    c10i_shape losses;
    C10I_TRY(check_soft_target(args->input, args->target, &losses));
    return declare_per_line(planner, args->input, &losses, 4);
}

static c10l_status require_per_line(const char *name, const c10l_tensor *tensor,
                                    const c10l_tensor *input, const c10i_shape *losses) {
    return c10i_require_like(name, tensor, losses->sizes, losses->ndim,
                             c10i_widened_dtype(input->dtype));
}

/* The gradient is contiguous, unless the input has the classes of each line side by side. */
static c10l_status declare_gradient(c10i_planner *planner, const c10l_tensor *input) {
    planner->plan.dtype = input->dtype;
    if (input->contiguous || input->strides[c10i_class_dim(input)] != 1)
        return c10i_declare_output(planner, input->sizes, input->ndim, input->dtype);
    int8_t order[C10L_MAX_DIMS];
    c10i_order_classes_last(input, order);
    return c10i_declare_ordered_output(planner, input->sizes, input->ndim, order, input->dtype);
}

c10l_status
c10i_native_cross_entropy_backward_shape(c10i_planner *planner,
                                         c10l_native_cross_entropy_backward_args *args) {
    c10i_shape losses;
    C10I_TRY(check_smoothing(args->label_smoothing));
    C10I_TRY(check_indices(args->input, args->target, args->weight, &losses));
    C10I_TRY(require_per_line("grad", args->grad, args->input, &losses));
    C10I_TRY(require_per_line("logsumexp", args->logsumexp, args->input, &losses));
    C10I_TRY(require_per_line("residual", args->residual, args->input, &losses));
    return declare_gradient(planner, args->input);
}

c10l_status
c10i_native_soft_cross_entropy_backward_shape(c10i_planner *planner,
                                              c10l_native_soft_cross_entropy_backward_args *args) {
    c10i_shape losses;
    C10I_TRY(check_soft_target(args->input, args->target, &losses));
    C10I_TRY(require_per_line("grad", args->grad, args->input, &losses));
    C10I_TRY(require_per_line("target_weight", args->target_weight, args->input, &losses));
    C10I_TRY(require_per_line("logsumexp", args->logsumexp, args->input, &losses));
    C10I_TRY(require_per_line("residual", args->residual, args->input, &losses));
    return declare_gradient(planner, args->input);
}

c10l_status c10i_check_probabilities(c10l_tensor *input, c10l_tensor *weight, double smoothing,
                                     c10l_dtype dtype) {
    C10I_TRY(c10i_require_dtype(input->dtype, C10I_FLOATS));
    C10I_TRY(c10i_require_dtype(dtype, C10I_FLOATS));
    C10I_TRY(check_smoothing(smoothing));
    return check_class_weight(weight, input);
}
