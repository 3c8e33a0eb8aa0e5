/* Type promotion for elementwise ops, and the checks of their number arguments. */
#include "ops/pointwise/elementwise.h"

#include "tensor/scalar.h"

c10l_status c10i_require_dtype(c10l_dtype dtype, uint32_t allowed) {
    if (!c10i_is_dtype(dtype))
        return c10i_pending_failure();
    return allowed >> dtype & 1 ? C10L_OK : c10i_fail_dtype(dtype);
}

static c10l_dtype common_dtype(c10l_tensor *const *inputs, int count) {
    for (int i = 0; i < count; i++) {
        if (inputs[i]->dtype != inputs[0]->dtype || inputs[i]->is_number)
            return c10l_result_type(inputs, count);
    }
    return inputs[0]->dtype;
}

c10l_status c10i_declare_promoted(c10i_planner *planner, c10l_tensor *const *inputs, int count,
                                  uint32_t allowed) {
    const c10l_dtype dtype = common_dtype(inputs, count);
    C10I_TRY(c10i_require_dtype(dtype, allowed));
    return c10i_declare_elementwise(planner, inputs, count, dtype, dtype);
}

static c10l_status declare_without_integers(c10i_planner *planner, c10l_tensor *const *inputs,
                                            int count, uint32_t allowed) {
    const c10l_dtype common = common_dtype(inputs, count);
    C10I_TRY(c10i_require_dtype(common, allowed));
    const c10l_dtype dtype = c10i_floating_dtype(common);
    return c10i_declare_elementwise(planner, inputs, count, dtype, dtype);
}

c10l_status c10i_declare_floating(c10i_planner *planner, c10l_tensor *const *inputs, int count) {
    return declare_without_integers(planner, inputs, count, C10I_REALS);
}

c10l_status c10i_declare_inexact(c10i_planner *planner, c10l_tensor *const *inputs, int count) {
    return declare_without_integers(planner, inputs, count, C10I_REALS | C10I_COMPLEXES);
}

c10l_status c10i_check_factor(const char *name, const c10l_scalar *factor, c10l_dtype dtype) {
    if (factor->kind == C10L_SCALAR_INT && factor->integer == 1)
        return C10L_OK;
    const c10i_kind kind = c10i_kind_of(c10i_scalar_dtype(factor));
    const bool fits_kind = kind == C10I_KIND_BOOL
                               ? dtype == C10L_BOOL
                               : kind <= c10i_max(c10i_kind_of(dtype), C10I_KIND_INT);
    if (!fits_kind)
        return c10l_fail(C10L_ERROR_RUNTIME, "%s cannot be the %s %s for %s tensors", name,
                         kind == C10I_KIND_BOOL ? "bool" : "non-integer",
                         c10i_format_scalar(factor).chars, c10l_dtype_name(dtype));
    return c10i_check_fits(factor, dtype);
}

c10l_status c10i_promote_for_bounds(c10l_dtype *dtype, const c10l_scalar *min,
                                    const c10l_scalar *max) {
    C10I_TRY(c10i_require_dtype(*dtype, C10I_REALS));
    *dtype = c10i_promote_with_scalar(c10i_promote_with_scalar(*dtype, min), max);
    C10I_TRY(c10i_require_dtype(*dtype, C10I_NUMBERS));
    if (min->kind != C10L_SCALAR_NONE)
        C10I_TRY(c10i_check_fits(min, *dtype));
    if (max->kind == C10L_SCALAR_NONE)
        return C10L_OK;
    if (!c10l_dtype_is_signed(*dtype) && c10i_scalar_to_double(max) < 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "max is %s, below any value of %s",
                         c10i_format_scalar(max).chars, c10l_dtype_name(*dtype));
    return c10i_check_fits(max, *dtype);
}
