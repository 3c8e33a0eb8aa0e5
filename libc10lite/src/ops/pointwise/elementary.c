#include "ops/pointwise/elementwise.h"

c10l_status c10i_sign_shape(c10i_planner *planner, c10l_sign_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_REALS);
}

c10l_status c10i_square_shape(c10i_planner *planner, c10l_square_args *args) {
    const c10l_dtype own = c10l_result_type(&args->self, 1);
    C10I_TRY(c10i_require_dtype(own, C10I_REALS));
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
    C10I_TRY(c10i_require_dtype(dtype, C10I_REALS));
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
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_rsqrt_shape(c10i_planner *planner, c10l_rsqrt_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_exp2_shape(c10i_planner *planner, c10l_exp2_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_expm1_shape(c10i_planner *planner, c10l_expm1_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_log_shape(c10i_planner *planner, c10l_log_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_log2_shape(c10i_planner *planner, c10l_log2_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_log10_shape(c10i_planner *planner, c10l_log10_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_log1p_shape(c10i_planner *planner, c10l_log1p_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_sin_shape(c10i_planner *planner, c10l_sin_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_cos_shape(c10i_planner *planner, c10l_cos_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_tan_shape(c10i_planner *planner, c10l_tan_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_asin_shape(c10i_planner *planner, c10l_asin_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_acos_shape(c10i_planner *planner, c10l_acos_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_atan_shape(c10i_planner *planner, c10l_atan_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_sinh_shape(c10i_planner *planner, c10l_sinh_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_cosh_shape(c10i_planner *planner, c10l_cosh_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_erf_shape(c10i_planner *planner, c10l_erf_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}
