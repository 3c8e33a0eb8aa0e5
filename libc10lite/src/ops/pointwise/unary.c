/* The shape functions of signs, rounding, and tests for special values. */
#include "ops/pointwise/elementwise.h"

c10l_status c10i_neg_shape(c10i_planner *planner, c10l_neg_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_NUMBERS | C10I_COMPLEXES);
}

c10l_status c10i_abs_shape(c10i_planner *planner, c10l_abs_args *args) {
    const c10l_dtype dtype = args->self->dtype;
    if (c10i_kind_of(dtype) != C10I_KIND_COMPLEX)
        return c10i_declare_promoted(planner, &args->self, 1, C10I_NUMBERS);
    if (planner->targets[0] && !planner->may_resize)
        return c10l_fail(C10L_ERROR_RUNTIME, "the result is real, so it cannot replace %s in place",
                         c10l_dtype_name(dtype));
    return c10i_declare_elementwise(planner, &args->self, 1, dtype, c10i_real_dtype(dtype));
}

c10l_status c10i_sign_shape(c10i_planner *planner, c10l_sign_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_REALS);
}

c10l_status c10i_square_shape(c10i_planner *planner, c10l_square_args *args) {
    const c10l_dtype own = c10l_result_type(&args->self, 1);
    C10I_TRY(c10i_require_dtype(own, C10I_REALS | C10I_COMPLEXES));
    const c10l_dtype dtype = own == C10L_BOOL ? C10L_INT64 : own;
    return c10i_declare_elementwise(planner, &args->self, 1, dtype, dtype);
}

c10l_status c10i_floor_shape(c10i_planner *planner, c10l_floor_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_NUMBERS);
}

c10l_status c10i_ceil_shape(c10i_planner *planner, c10l_ceil_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_NUMBERS);
}

c10l_status c10i_trunc_shape(c10i_planner *planner, c10l_trunc_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_NUMBERS);
}

c10l_status c10i_round_shape(c10i_planner *planner, c10l_round_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1,
                                 args->decimals == 0 ? C10I_NUMBERS : C10I_FLOATS);
}

static c10l_status declare_predicate(c10i_planner *planner, c10l_tensor *self) {
    const c10l_dtype dtype = c10l_result_type(&self, 1);
    C10I_TRY(c10i_require_dtype(dtype, C10I_REALS | C10I_FLOAT8S | C10I_COMPLEXES));
    return c10i_declare_elementwise(planner, &self, 1, dtype, C10L_BOOL);
}

c10l_status c10i_isnan_shape(c10i_planner *planner, c10l_isnan_args *args) {
    return declare_predicate(planner, args->self);
}

c10l_status c10i_isinf_shape(c10i_planner *planner, c10l_isinf_args *args) {
    return declare_predicate(planner, args->self);
}

c10l_status c10i_isfinite_shape(c10i_planner *planner, c10l_isfinite_args *args) {
    return declare_predicate(planner, args->self);
}

c10l_status c10i_nan_to_num_shape(c10i_planner *planner, c10l_nan_to_num_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_REALS);
}

c10l_status c10i_reciprocal_shape(c10i_planner *planner, c10l_reciprocal_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_frac_shape(c10i_planner *planner, c10l_frac_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_FLOATS);
}
