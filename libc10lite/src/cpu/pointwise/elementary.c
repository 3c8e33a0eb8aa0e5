/* The elementary functions: roots, exponentials, logarithms, trigonometric and hyperbolic
 * functions, and erf. The float32 formulas that other kernels have a use for are in vec/math.h.
 * `make ulp` measures the errors of all. */
#include "cpu/pointwise/complex_math.h"
#include "cpu/pointwise/long_formula.h"

#include <math.h>

/* pi / 2 - angle. The two constants are the float nearest pi / 2, and how far that is above it. */
VEC_INLINE vec_f32 quarter_turn_minus(vec_f32 angle) {
    return vec_sub(vec_splat(1.57079637F), vec_add(angle, vec_splat(4.37113883e-8F)));
}

/* For a = |x|: asin(a) up to 1/2, and from there acos(a), as 2 asin(sqrt((1 - a) / 2)). */
VEC_INLINE vec_f32 asin_or_acos(vec_f32 x, vec_mask *is_asin) {
    static const float series[] = {
        0.166667521F, 0.0749531016F, 0.0454690196F, 0.0241855029F, 0.042157013F,
    };
    const vec_f32 a = vec_abs(x);
    *is_asin = vec_le(a, vec_splat(0.5F));
    const vec_f32 square =
        vec_select(*is_asin, vec_mul(a, a), vec_fma(a, vec_splat(-0.5F), vec_splat(0.5F)));
    const vec_f32 root = vec_sqrt(square);
    const vec_f32 first = vec_select(*is_asin, a, vec_add(root, root));
    return vec_fma(vec_mul(square, vec_polynomial(square, series, 5)), first, first);
}

VEC_INLINE vec_f32 inverse_sine(vec_f32 x) {
    vec_mask is_asin;
    const vec_f32 angle = asin_or_acos(x, &is_asin);
    return vec_copysign(vec_select(is_asin, angle, quarter_turn_minus(angle)), x);
}

VEC_INLINE vec_f32 inverse_cosine(vec_f32 x) {
    vec_mask is_asin;
    const vec_f32 angle = asin_or_acos(x, &is_asin);
    const vec_f32 opposite =
        vec_sub(vec_splat(3.14159274F), vec_add(angle, vec_splat(8.74227766e-8F)));
    return vec_select(is_asin, quarter_turn_minus(vec_copysign(angle, x)),
                      vec_select(vec_lt(x, vec_zero()), opposite, angle));
}

/* An odd polynomial up to 1, and from there pi / 2 - atan(1 / |x|). */
VEC_INLINE vec_f32 inverse_tangent(vec_f32 x) {
    static const float series[] = {
        -0.333331525F,  0.199937686F,  -0.142110243F,  0.106658928F,
        -0.0755199343F, 0.0432094261F, -0.0163665209F, 0.00292035984F,
    };
    const vec_f32 a = vec_abs(x);
    const vec_mask steep = vec_lt(vec_splat(1), a);
    const vec_f32 angle = vec_odd_series(vec_select(steep, vec_div(vec_splat(1), a), a), series, 8);
    return vec_copysign(vec_select(steep, quarter_turn_minus(angle), angle), x);
}

/* (exp(a) + sign * exp(-a)) / 2. For a large a, exp(32) is factored out, since exp(a) overflows
 * before its half does. */
VEC_INLINE vec_f32 mean_of_exponentials(vec_f32 a, float sign) {
    const vec_mask large = vec_lt(vec_splat(64), a);
    const vec_f32 e = vec_exp(vec_select(large, vec_sub(a, vec_splat(32)), a));
    const vec_f32 factor = vec_select(large, vec_splat(3.94814785e13F), vec_splat(0.5F));
    return vec_fma(e, factor, vec_div(vec_splat(sign / 2), e));
}

/* An odd polynomial below 1, where the two exponentials would cancel. */
VEC_INLINE vec_f32 hyperbolic_sine(vec_f32 x) {
    static const float series[] = {
        0.166666672F,
        0.00833331048F,
        0.000198428956F,
        2.78221319e-06F,
    };
    const vec_f32 a = vec_abs(x);
    const vec_f32 near = vec_odd_series(a, series, 4);
    return vec_copysign(vec_select(vec_lt(a, vec_splat(1)), near, mean_of_exponentials(a, -1)), x);
}

/* A polynomial below 1, and from there 1 less twice the normal tail. From 4 on it rounds to 1. */
VEC_INLINE vec_f32 error_function(vec_f32 x) {
    static const float rest_over_a[] = {
        0.128379166F,  -0.37612626F,    0.112835787F,    -0.0268533472F,
        0.0051871622F, -0.00079978531F, 7.80690316e-05F,
    };
    const vec_f32 a = vec_less_or_second(vec_splat(4), vec_abs(x));
    const vec_f32 near = vec_fma(a, vec_polynomial(vec_mul(a, a), rest_over_a, 7), a);
    const vec_f32 deviations = vec_mul(a, vec_splat(1.41421356F));
    const vec_f32 tail = vec_mul(vec_normal_tail_ratio(deviations), vec_gaussian(deviations));
    const vec_f32 far = vec_fma(tail, vec_splat(-2), vec_splat(1));
    return vec_copysign(vec_select(vec_lt(a, vec_splat(1)), near, far), x);
}

/* log(1 + excess), for an excess that tends to 2a. For a large `a` its formula would overflow, and
 * log(2a) is right to the last bit. */
VEC_INLINE vec_f32 hyperbolic_area(vec_f32 a, vec_f32 excess) {
    const vec_mask large = vec_lt(vec_splat(0x1p30F), a);
    return vec_add(vec_log1p(vec_select(large, a, excess)),
                   vec_select(large, vec_splat((float)M_LN2), vec_zero()));
}

VEC_INLINE vec_f32 area_sine(vec_f32 x) {
    const vec_f32 a = vec_abs(x);
    const vec_f32 root = vec_sqrt(vec_fma(a, a, vec_splat(1)));
    const vec_f32 excess = vec_fma(a, vec_div(a, vec_add(root, vec_splat(1))), a);
    return vec_copysign(hyperbolic_area(a, excess), x);
}

VEC_INLINE vec_f32 area_cosine(vec_f32 x) {
    const vec_f32 gap = vec_sub(x, vec_splat(1));
    const vec_f32 excess = vec_add(gap, vec_sqrt(vec_fma(gap, x, gap)));
    return vec_select(vec_lt(gap, vec_zero()), vec_splat(NAN), hyperbolic_area(x, excess));
}

VEC_INLINE vec_f32 area_tangent(vec_f32 x) {
    const vec_f32 a = vec_abs(x);
    const vec_f32 excess = vec_div(vec_add(a, a), vec_sub(vec_splat(1), a));
    return vec_copysign(vec_mul(vec_log1p(excess), vec_splat(0.5F)), x);
}

C10I_DEFINE_LONG_FUNCTION(asinh, area_sine(x), asinh(x), .for_complex = &c10i_complex_asinh,
                          .cost = 12)
/* musl's acosh gives a number for some large negative arguments. */
C10I_DEFINE_LONG_FUNCTION(acosh, area_cosine(x), x < 1 ? NAN : acosh(x),
                          .for_complex = &c10i_complex_acosh, .cost = 12)
C10I_DEFINE_LONG_FUNCTION(atanh, area_tangent(x), atanh(x), .for_complex = &c10i_complex_atanh,
                          .cost = 10)

/* The last argument is the cost of an element, with an addition as 1. */
C10I_DEFINE_INEXACT_FUNCTION(sqrt, vec_sqrt(x), sqrt(x), 2)
C10I_DEFINE_INEXACT_FUNCTION(rsqrt, vec_div(vec_splat(1), vec_sqrt(x)), 1 / sqrt(x), 3)
C10I_DEFINE_INEXACT_FUNCTION(exp, vec_exp(x), exp(x), 4)
C10I_DEFINE_INEXACT_FUNCTION(exp2, vec_exp2(x), exp2(x), 4)
C10I_DEFINE_INEXACT_FUNCTION(expm1, vec_expm1(x), expm1(x), 4)
C10I_DEFINE_INEXACT_FUNCTION(log, vec_log(x), log(x), 6)
C10I_DEFINE_INEXACT_FUNCTION(log2, vec_log2(x), log2(x), 6)
C10I_DEFINE_INEXACT_FUNCTION(log10, vec_log10(x), log10(x), 6)
C10I_DEFINE_INEXACT_FUNCTION(log1p, vec_log1p(x), log1p(x), 8)
C10I_DEFINE_INEXACT_FUNCTION(sin, vec_sin(x), sin(x), 6)
C10I_DEFINE_INEXACT_FUNCTION(cos, vec_cos(x), cos(x), 6)
C10I_DEFINE_INEXACT_FUNCTION(tan, vec_tan(x), tan(x), 8)
C10I_DEFINE_INEXACT_FUNCTION(asin, inverse_sine(x), asin(x), 4)
C10I_DEFINE_INEXACT_FUNCTION(acos, inverse_cosine(x), acos(x), 4)
C10I_DEFINE_INEXACT_FUNCTION(atan, inverse_tangent(x), atan(x), 4)
C10I_DEFINE_INEXACT_FUNCTION(sinh, hyperbolic_sine(x), sinh(x), 6)
C10I_DEFINE_INEXACT_FUNCTION(cosh, mean_of_exponentials(vec_abs(x), 1), cosh(x), 6)
C10I_DEFINE_FLOAT_FUNCTION(erf, error_function(x), erf(x), 8)
