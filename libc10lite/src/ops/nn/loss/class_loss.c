/* The losses of a choice among classes. */
#include "ops/nn/loss/class_loss.h"

#include "ops/core/require_like.h"
#include "ops/core/widening.h"
#include "ops/nn/loss/pointwise_loss.h"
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

static c10l_status check_factors(const c10l_tensor *input, const c10l_tensor *target,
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
    C10I_TRY(check_factors(args->input, args->target, &losses));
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
    C10I_TRY(check_factors(args->input, args->target, &losses));
    C10I_TRY(require_per_line("grad", args->grad, args->input, &losses));
    C10I_TRY(require_per_line("target_weight", args->target_weight, args->input, &losses));
    C10I_TRY(require_per_line("logsumexp", args->logsumexp, args->input, &losses));
    C10I_TRY(require_per_line("residual", args->residual, args->input, &losses));
    return declare_gradient(planner, args->input);
}

c10l_tensor *c10i_nll_loss_composite(c10l_nll_loss_args *args) {
    c10i_loss_reduction reduction;
    c10l_tensor *losses;
    c10l_tensor *weights;
    if (c10i_parse_loss_reduction(args->reduction, &reduction) != C10L_OK ||
        c10l_native_nll_loss(args->input, args->target, args->weight, args->ignore_index, &losses,
                             &weights) != C10L_OK)
        return NULL;
    c10l_tensor *result = c10i_reduce_losses(losses, weights, reduction, args->input->dtype);
    c10l_release(weights);
    return result;
}

enum { LOSS, TARGET_WEIGHT, LOGSUMEXP, RESIDUAL, RESULT_COUNT };

/* Takes over the results of a cross entropy kernel, which are NULL if it failed. */
static c10l_tensor *reduce_results(c10l_tensor *const *results, bool is_weighted,
                                   c10i_loss_reduction reduction, c10l_dtype dtype) {
    c10l_tensor *weights = is_weighted ? results[TARGET_WEIGHT] : C10L_NONE;
    c10l_tensor *reduced = c10i_reduce_losses(results[LOSS], weights, reduction, dtype);
    for (int i = TARGET_WEIGHT; i < RESULT_COUNT; i++)
        c10l_release(results[i]);
    return reduced;
}

static c10l_tensor *against_indices(const c10l_cross_entropy_args *args,
                                    c10i_loss_reduction reduction) {
    c10l_tensor *results[RESULT_COUNT] = {0};
    c10l_native_cross_entropy(args->input, args->target, args->weight, args->ignore_index,
                              args->label_smoothing, &results[LOSS], &results[TARGET_WEIGHT],
                              &results[LOGSUMEXP], &results[RESIDUAL]);
    return reduce_results(results, true, reduction, args->input->dtype);
}

static c10l_status check_probabilities(const c10l_cross_entropy_args *args, c10l_dtype dtype) {
    if (c10i_kind_of(args->target->dtype) != C10I_KIND_FLOAT)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "a target of the input's shape holds probabilities, so it must be "
                         "floating point, but is %s",
                         c10l_dtype_name(args->target->dtype));
    if (args->ignore_index >= 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "probabilities cannot be ignored, but ignore_index is %lld",
                         (long long)args->ignore_index);
    if (args->input->ndim == 0)
        return c10l_fail(C10L_ERROR_INDEX, "the input needs a dimension of classes, but is 0-d");
    C10I_TRY(c10i_require_dtype(args->input->dtype, C10I_FLOATS));
    C10I_TRY(c10i_require_dtype(dtype, C10I_FLOATS));
    C10I_TRY(check_smoothing(args->label_smoothing));
    return check_class_weight(args->weight, args->input);
}

/* What each log-probability is multiplied by: the target, smoothed and weighted. */
static c10l_tensor *factors_of(const c10l_cross_entropy_args *args, c10l_dtype dtype) {
    const int32_t dim = c10i_class_dim(args->input);
    const double smoothing = args->label_smoothing;
    if (smoothing == 0 && args->weight == C10L_NONE)
        return c10l_to(args->target, dtype);
    c10l_tensor *factors = c10l_to(args->target, c10i_widened_dtype(dtype));
    if (smoothing > 0) {
        const double share = smoothing / (double)args->input->sizes[dim];
        c10i_advance(&factors, c10l_mul_scalar(factors, C10L_FLOAT(1 - smoothing)));
        c10i_advance(&factors, c10l_add_scalar(factors, C10L_FLOAT(share)));
    }
    if (args->weight != C10L_NONE) {
        int64_t sizes[C10L_MAX_DIMS];
        for (int32_t d = 0; d < args->input->ndim; d++)
            sizes[d] = d == dim ? args->weight->numel : 1;
        c10l_tensor *weight = c10l_view(args->weight, sizes, args->input->ndim);
        c10i_advance(&factors, c10l_mul(factors, weight));
        c10l_release(weight);
    }
    return factors;
}

static c10l_tensor *against_probabilities(const c10l_cross_entropy_args *args,
                                          c10i_loss_reduction reduction) {
    c10l_tensor *operands[] = {args->input, args->target, args->weight};
    const c10l_dtype dtype = c10l_result_type(operands, args->weight == C10L_NONE ? 2 : 3);
    if (check_probabilities(args, dtype) != C10L_OK)
        return NULL;
    c10l_tensor *logits = c10l_to(args->input, dtype);
    c10l_tensor *factors = factors_of(args, dtype);
    c10l_tensor *results[RESULT_COUNT] = {0};
    c10l_native_soft_cross_entropy(logits, factors, &results[LOSS], &results[TARGET_WEIGHT],
                                   &results[LOGSUMEXP], &results[RESIDUAL]);
    c10l_release(logits);
    c10l_release(factors);
    return reduce_results(results, false, reduction, dtype);
}

c10l_tensor *c10i_cross_entropy_composite(c10l_cross_entropy_args *args) {
    c10i_loss_reduction reduction;
    if (c10i_parse_loss_reduction(args->reduction, &reduction) != C10L_OK)
        return NULL;
    return c10i_same_shape(args->input, args->target) ? against_probabilities(args, reduction)
                                                      : against_indices(args, reduction);
}
