/* The float32 activations that the elementwise kernels share with the epilogue of products. */
#pragma once

#include <c10lite/vec.h>

/* SiLU of x >= -64, or of NaN. There exp(-|x|) needs no care for the ends of its range, and beyond
 * 64 it is lost beside 1. */
VEC_INLINE vec_f32 c10i_vec_near_silu(vec_f32 x) {
    vec_f32 shifted;
    const vec_f32 r =
        vec_reduce_by_ln2(vec_greater_or_second(vec_neg(vec_abs(x)), vec_splat(-64)), &shifted);
    const vec_f32 e = vec_exp_of_reduced(r, shifted);
    const vec_f32 numerator = vec_select(vec_lt(x, vec_zero()), vec_mul(x, e), x);
    return vec_div(numerator, vec_add(e, vec_splat(1)));
}

/* Far below zero exp(x) is denormal before x exp(x) is, so exp(-30), which is 9.36e-14, is factored
 * out there. The other lanes get the bits of the function above. The bound on x makes -inf give -0.
 */
VEC_INLINE vec_f32 c10i_vec_silu(vec_f32 x) {
    const vec_mask far = vec_lt(x, vec_splat(-64));
    if (vec_mask_to_bits(far) == 0)
        return c10i_vec_near_silu(x);
    const vec_f32 e = vec_exp(vec_select(far, vec_add(x, vec_splat(30)), vec_neg(vec_abs(x))));
    const vec_f32 scale = vec_select(far, vec_splat(9.35762291e-14F), vec_splat(1));
    const vec_f32 scaled = vec_mul(vec_greater_or_second(vec_splat(-200), x), scale);
    const vec_f32 numerator = vec_select(vec_lt(x, vec_zero()), vec_mul(scaled, e), x);
    return vec_div(numerator, vec_fma(e, scale, vec_splat(1)));
}

/* Both kinds of GELU are max(x, -0) - a tail(a) with a = |x|, for a tail that is zero in float32
 * from 15 on. That form cancels nothing, and is right at both infinities. */
VEC_INLINE vec_f32 c10i_gelu_distance(vec_f32 x) {
    return vec_less_or_second(vec_abs(x), vec_splat(15));
}

/* The tail's exponential factor comes last, since it is denormal before the result is. */
VEC_INLINE vec_f32 c10i_gelu_from_factors(vec_f32 x, vec_f32 factor, vec_f32 exponential) {
    return vec_fma(vec_neg(factor), exponential, vec_greater_or_second(vec_splat(-0.0F), x));
}

VEC_INLINE vec_f32 c10i_vec_gelu(vec_f32 x) {
    const vec_f32 a = c10i_gelu_distance(x);
    return c10i_gelu_from_factors(x, vec_mul(a, vec_normal_tail_ratio(a)), vec_gaussian(a));
}

/* The tanh form of GELU. Its tail is (1 - tanh(u)) / 2 with u = sqrt(2 / pi) (a + 0.044715 a^3),
 * which is e / (1 + e) for e = exp(-2u). */
VEC_INLINE vec_f32 c10i_vec_gelu_tanh(vec_f32 x) {
    const vec_f32 a = c10i_gelu_distance(x);
    const vec_f32 slope =
        vec_fma(vec_mul(a, a), vec_splat(-0.0713548163F), vec_splat(-1.59576912F));
    const vec_f32 e = vec_exp(vec_mul(slope, a));
    return c10i_gelu_from_factors(x, vec_div(a, vec_add(e, vec_splat(1))), e);
}

/* 6 times the float nearest 1/6 rounds to 1, so no division is needed. */
VEC_INLINE vec_f32 c10i_vec_hardsigmoid(vec_f32 x) {
    const vec_f32 raised = vec_greater_or_second(vec_zero(), vec_add(x, vec_splat(3)));
    return vec_mul(vec_less_or_second(vec_splat(6), raised), vec_splat(1.0F / 6));
}
