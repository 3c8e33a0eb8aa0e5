/* The shape functions of the elementary functions. Each takes integers as floats. */
#include "ops/pointwise/elementwise.h"

c10l_status c10i_rsqrt_shape(c10i_planner *planner, c10l_rsqrt_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_exp2_shape(c10i_planner *planner, c10l_exp2_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_expm1_shape(c10i_planner *planner, c10l_expm1_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_log_shape(c10i_planner *planner, c10l_log_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_log2_shape(c10i_planner *planner, c10l_log2_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_log10_shape(c10i_planner *planner, c10l_log10_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_log1p_shape(c10i_planner *planner, c10l_log1p_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_sin_shape(c10i_planner *planner, c10l_sin_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_cos_shape(c10i_planner *planner, c10l_cos_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_tan_shape(c10i_planner *planner, c10l_tan_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_asin_shape(c10i_planner *planner, c10l_asin_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_acos_shape(c10i_planner *planner, c10l_acos_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_atan_shape(c10i_planner *planner, c10l_atan_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_sinh_shape(c10i_planner *planner, c10l_sinh_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_cosh_shape(c10i_planner *planner, c10l_cosh_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_erf_shape(c10i_planner *planner, c10l_erf_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_sqrt_shape(c10i_planner *planner, c10l_sqrt_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_exp_shape(c10i_planner *planner, c10l_exp_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_asinh_shape(c10i_planner *planner, c10l_asinh_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_acosh_shape(c10i_planner *planner, c10l_acosh_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}

c10l_status c10i_atanh_shape(c10i_planner *planner, c10l_atanh_args *args) {
    return c10i_declare_inexact(planner, &args->self, 1);
}
