/* The optimizers' steps. Each updates a parameter and its state where they lie, so whatever could
 * go wrong is refused here. Their kernels get tensors of one shape and device that share no
 * memory, but that the gradient may be the very elements of another. They have one dtype too, but
 * that the state of a half type may be in single precision. */
#include "device/registry.h"
#include "ops/pointwise/elementwise.h"
#include "tensor/overlap.h"

#include <math.h>

typedef struct named_tensor {
    const char *name;
    const c10l_tensor *tensor;
} named_tensor;

static c10l_status check_like_param(named_tensor given, const c10l_tensor *param, bool is_state) {
    const c10l_tensor *tensor = given.tensor;
    if (!c10i_same_shape(tensor, param))
        return c10l_fail(C10L_ERROR_RUNTIME, "%s has shape %s, but param has shape %s", given.name,
                         c10i_format_shape(tensor).chars, c10i_format_shape(param).chars);
    const bool is_widened = is_state && c10i_item_size(param->dtype) > 1 &&
                            tensor->dtype == c10l_promote_types(param->dtype, C10L_FLOAT32);
    if (tensor->dtype != param->dtype && !is_widened)
        return c10l_fail(C10L_ERROR_RUNTIME, "%s has dtype %s, but param has dtype %s", given.name,
                         c10l_dtype_name(tensor->dtype), c10l_dtype_name(param->dtype));
    if (tensor->device != param->device)
        return c10l_fail(C10L_ERROR_RUNTIME, "%s is on %s, but param is on %s", given.name,
                         c10i_format_device(tensor->device).chars,
                         c10i_format_device(param->device).chars);
    return C10L_OK;
}

static c10l_status check_apart(named_tensor a, named_tensor b) {
    if (!c10i_may_overlap(a.tensor, b.tensor))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s and %s lie in overlapping memory; clone() one of them",
                     a.name, b.name);
}

/* `written` has the parameter first. Only the last may be absent. */
static c10l_status declare_step(c10i_planner *planner, const named_tensor *written, int count,
                                const c10l_tensor *grad) {
    const c10l_tensor *param = written[0].tensor;
    const named_tensor gradient = {"grad", grad};
    C10I_TRY(c10i_require_dtype(param->dtype, C10I_FLOATS | C10I_COMPLEXES));
    C10I_TRY(check_like_param(gradient, param, false));
    planner->plan.dtype = param->dtype;
    for (int i = 0; i < count && written[i].tensor != C10L_NONE; i++) {
        const c10l_tensor *tensor = written[i].tensor;
        C10I_TRY(check_like_param(written[i], param, i > 0));
        if (c10i_may_overlap_itself(tensor))
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "the elements of %s (shape %s, strides %s) overlap; clone() it first",
                             written[i].name, c10i_format_shape(tensor).chars,
                             c10i_format_ints(tensor->strides, tensor->ndim).chars);
        for (int earlier = 0; earlier < i; earlier++)
            C10I_TRY(check_apart(written[earlier], written[i]));
        if (!c10i_same_elements(tensor, grad))
            C10I_TRY(check_apart(written[i], gradient));
        C10I_TRY(c10i_declare_update(planner, tensor));
    }
    return C10L_OK;
}

static c10l_status check_non_negative(const char *name, double value) {
    if (value >= 0 && isfinite(value))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE, "%s must be finite and at least 0, but is %g", name, value);
}

static c10l_status check_beta(const char *name, double value) {
    if (value >= 0 && value < 1)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE, "%s must be at least 0 and below 1, but is %g", name, value);
}

c10l_status c10i_sgd_step_shape(c10i_planner *planner, c10l_sgd_step_args *args) {
    C10I_TRY(check_non_negative("lr", args->lr));
    C10I_TRY(check_non_negative("momentum", args->momentum));
    C10I_TRY(check_non_negative("weight_decay", args->weight_decay));
    if (!isfinite(args->dampening))
        return c10l_fail(C10L_ERROR_VALUE, "dampening must be finite, but is %g", args->dampening);
    if (args->nesterov && (args->momentum == 0 || args->dampening != 0))
        return c10l_fail(C10L_ERROR_VALUE, "nesterov needs a momentum, and no dampening");
    if (args->momentum != 0 && args->momentum_buffer == C10L_NONE)
        return c10l_fail(C10L_ERROR_VALUE, "a momentum of %g needs a momentum_buffer",
                         args->momentum);
    const named_tensor written[] = {
        {"param", args->param},
        {"momentum_buffer", args->momentum_buffer},
    };
    return declare_step(planner, written, C10I_COUNT_OF(written), args->grad);
}

c10l_status c10i_adam_step_shape(c10i_planner *planner, c10l_adam_step_args *args) {
    if (args->step < 1)
        return c10l_fail(C10L_ERROR_VALUE, "step counts from 1, but is %lld",
                         (long long)args->step);
    C10I_TRY(check_non_negative("lr", args->lr));
    C10I_TRY(check_beta("beta1", args->beta1));
    C10I_TRY(check_beta("beta2", args->beta2));
    C10I_TRY(check_non_negative("eps", args->eps));
    C10I_TRY(check_non_negative("weight_decay", args->weight_decay));
    const named_tensor written[] = {
        {"param", args->param},
        {"exp_avg", args->exp_avg},
        {"exp_avg_sq", args->exp_avg_sq},
        {"max_exp_avg_sq", args->max_exp_avg_sq},
    };
    return declare_step(planner, written, C10I_COUNT_OF(written), args->grad);
}
