/* The elementary functions of two arguments. */
#include "ops/pointwise/elementwise.h"
#include "tensor/scalar.h"

static c10l_status check_exponent(const c10l_tensor *number, c10l_dtype dtype) {
    const c10l_scalar exponent = c10i_scalar_load(number->data, number->dtype);
    if (c10i_kind_of(dtype) == C10I_KIND_INT && c10i_scalar_to_double(&exponent) < 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "%s cannot be raised to the negative power %s; use a float for either",
                         c10l_dtype_name(dtype), c10i_format_scalar(&exponent).chars);
    return dtype == C10L_FLOAT32 ? C10L_OK : c10i_check_fits(&exponent, dtype);
}

c10l_status c10i_pow_shape(c10i_planner *planner, c10l_pow_args *args) {
    c10l_tensor *const inputs[] = {args->self, args->exponent};
    if (!args->exponent->is_number)
        return c10i_declare_promoted(planner, inputs, 2, C10I_NUMBERS | C10I_COMPLEXES);
    if (args->self->is_number)
        return c10l_fail(C10L_ERROR_TYPE, "the base or the exponent must be a tensor");
    C10I_TRY(c10i_declare_promoted(planner, inputs, 2, C10I_REALS | C10I_COMPLEXES));
    return check_exponent(args->exponent, planner->plan.dtype);
}

c10l_status c10i_atan2_shape(c10i_planner *planner, c10l_atan2_args *args) {
    return c10i_declare_floating(planner, (c10l_tensor *[]){args->self, args->other}, 2);
}

c10l_status c10i_hypot_shape(c10i_planner *planner, c10l_hypot_args *args) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){args->self, args->other}, 2,
                                 C10I_FLOATS);
}

c10l_status c10i_logaddexp_shape(c10i_planner *planner, c10l_logaddexp_args *args) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){args->self, args->other}, 2,
                                 C10I_FLOATS | C10I_COMPLEXES);
}

c10l_status c10i_logaddexp2_shape(c10i_planner *planner, c10l_logaddexp2_args *args) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){args->self, args->other}, 2,
                                 C10I_FLOATS);
}
