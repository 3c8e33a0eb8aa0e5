/* Ops that choose each element from among their inputs. */
#include "ops/pointwise/elementwise.h"
#include "tensor/scalar.h"

static c10l_status fail_unbounded(void) {
    return c10l_fail(C10L_ERROR_RUNTIME, "at least one of 'min' and 'max' must be given");
}

c10l_status c10i_clamp_shape(c10i_planner *planner, c10l_clamp_args *args) {
    if (args->min.kind == C10L_SCALAR_NONE && args->max.kind == C10L_SCALAR_NONE)
        return fail_unbounded();
    c10l_dtype dtype = args->self->dtype;
    C10I_TRY(c10i_promote_for_bounds(&dtype, &args->min, &args->max));
    return c10i_declare_elementwise(planner, &args->self, 1, dtype, dtype);
}

/* The kernel's operands are self and the bounds that are there. */
c10l_status c10i_clamp_tensors_shape(c10i_planner *planner, c10l_clamp_tensors_args *args) {
    c10l_tensor *inputs[3] = {args->self};
    int count = 1;
    if (args->min != C10L_NONE)
        inputs[count++] = args->min;
    if (args->max != C10L_NONE)
        inputs[count++] = args->max;
    if (count == 1)
        return fail_unbounded();
    return c10i_declare_promoted(planner, inputs, count, count == 2 ? C10I_REALS : C10I_NUMBERS);
}

static c10l_status check_mask(const char *name, const c10l_tensor *mask) {
    if (mask->dtype == C10L_BOOL)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%s must be a bool tensor, not %s", name,
                     c10l_dtype_name(mask->dtype));
}

c10l_status c10i_where_shape(c10i_planner *planner, c10l_where_args *args) {
    if (args->condition->dtype != C10L_UINT8) /* the older kind of mask, which kernels convert */
        C10I_TRY(check_mask("condition", args->condition));
    c10l_tensor *const inputs[] = {args->condition, args->self, args->other};
    const c10l_dtype dtype = c10l_result_type(inputs + 1, 2);
    C10I_TRY(c10i_require_dtype(dtype, C10I_ALL_DTYPES));
    for (int i = 1; i < 3 && c10i_kind_of(dtype) == C10I_KIND_INT; i++) {
        if (inputs[i]->is_number) {
            const c10l_scalar number = c10i_scalar_load(inputs[i]->data, inputs[i]->dtype);
            C10I_TRY(c10i_check_fits(&number, dtype));
        }
    }
    return c10i_declare_elementwise(planner, inputs, 3, dtype, dtype);
}

c10l_status c10i_masked_fill_shape(c10i_planner *planner, c10l_masked_fill_args *args) {
    const c10l_dtype dtype = args->self->dtype;
    C10I_TRY(check_mask("mask", args->mask));
    C10I_TRY(c10i_check_fits(&args->value, dtype));
    planner->row_major = true;
    return c10i_declare_elementwise(planner, (c10l_tensor *[]){args->self, args->mask}, 2, dtype,
                                    dtype);
}
