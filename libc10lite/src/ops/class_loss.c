/* The losses of a choice among classes. */
#include "ops/class_loss.h"

#include "ops/elementwise.h"
#include "ops/loss.h"
#include "ops/widening.h"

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

/* Each output has the input's shape, less the classes. */
static c10l_status declare_per_target(c10i_planner *planner, const c10l_tensor *input,
                                      const c10l_tensor *target, const c10l_tensor *weight,
                                      int output_count) {
    if (input->ndim == 0)
        return c10l_fail(C10L_ERROR_VALUE, "the input needs a dimension of classes, but is 0-d");
    c10i_shape shape;
    shape.ndim = 0;
    for (int32_t d = 0; d < input->ndim; d++) {
        if (d != c10i_class_dim(input))
            shape.sizes[shape.ndim++] = input->sizes[d];
    }
    C10I_TRY(c10i_require_dtype(input->dtype, C10I_FLOATS));
    C10I_TRY(check_target(target, input, &shape));
    C10I_TRY(check_class_weight(weight, input));
    const c10l_dtype dtype = c10i_widened_dtype(input->dtype);
    if (weight != C10L_NONE && weight->dtype != input->dtype && weight->dtype != dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected weight to have dtype %s, but got %s",
                         c10l_dtype_name(input->dtype), c10l_dtype_name(weight->dtype));
    planner->plan.dtype = input->dtype;
    for (int i = 0; i < output_count; i++)
        C10I_TRY(c10i_declare_output(planner, shape.sizes, shape.ndim, dtype));
    return C10L_OK;
}

c10l_status c10i_native_nll_loss_shape(c10i_planner *planner, c10l_native_nll_loss_args *args) {
    return declare_per_target(planner, args->input, args->target, args->weight, 2);
}

c10l_status c10i_native_cross_entropy_shape(c10i_planner *planner,
                                            c10l_native_cross_entropy_args *args) {
    C10I_TRY(check_smoothing(args->label_smoothing));
    return declare_per_target(planner, args->input, args->target, args->weight, 3);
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

static c10l_tensor *against_indices(const c10l_cross_entropy_args *args,
                                    c10i_loss_reduction reduction) {
    c10l_tensor *losses;
    c10l_tensor *weights;
    c10l_tensor *logsumexp;
    if (c10l_native_cross_entropy(args->input, args->target, args->weight, args->ignore_index,
                                  args->label_smoothing, &losses, &weights, &logsumexp) != C10L_OK)
        return NULL;
    c10l_tensor *result = c10i_reduce_losses(losses, weights, reduction, args->input->dtype);
    c10l_release(weights);
    c10l_release(logsumexp);
    return result;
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
    c10l_tensor *factors = c10l_to(args->target, dtype);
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
    const int64_t dim = c10i_class_dim(args->input);
    c10l_tensor *factors = factors_of(args, c10i_widened_dtype(dtype));
    c10l_tensor *losses = c10l_log_softmax_dtype(args->input, dim, c10i_widened_dtype(dtype));
    c10i_advance(&losses, c10l_mul(losses, factors));
    c10i_advance(&losses, c10l_sum_dims(losses, &dim, 1, false, C10L_DTYPE_AUTO));
    c10i_advance(&losses, c10l_neg(losses));
    c10l_release(factors);
    return c10i_reduce_losses(losses, C10L_NONE, reduction, dtype);
}

c10l_tensor *c10i_cross_entropy_composite(c10l_cross_entropy_args *args) {
    c10i_loss_reduction reduction;
    if (c10i_parse_loss_reduction(args->reduction, &reduction) != C10L_OK)
        return NULL;
    return c10i_same_shape(args->input, args->target) ? against_probabilities(args, reduction)
                                                      : against_indices(args, reduction);
}
