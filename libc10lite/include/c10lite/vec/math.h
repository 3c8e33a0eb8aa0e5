/* Part of vec.h: math functions. The polynomials are minimax fits of the relative error. */
#ifndef C10LITE_VEC_MATH_H
#define C10LITE_VEC_MATH_H

#include <c10lite/vec.h>

/* The coefficients start with the constant term. */
VEC_INLINE vec_f32 vec_polynomial(vec_f32 x, const float *coefficients, int count) {
    vec_f32 sum = vec_splat(coefficients[count - 1]);
    VEC_UNROLL
    for (int k = count - 2; k >= 0; k--)
        sum = vec_fma(sum, x, vec_splat(coefficients[k]));
    return sum;
}

/* With x = n ln 2 + r and |r| <= ln 2 / 2, exp(x) is 2^n exp(r). */
VEC_INLINE vec_f32 vec_exp(vec_f32 x) {
    static const float exp_of_r[] = {
        1.0F, 1.0F, 0.49999994F, 0.166665211F, 0.0416682623F, 0.00836867187F, 0.00138209667F,
    };
    /* Lanes that round to zero take no part, since an underflow is slow on many processors. */
    const vec_mask vanishes = vec_lt(x, vec_splat(-104.0F));
    x = vec_less_or_second(vec_splat(89.0F), vec_select(vanishes, vec_zero(), x));

    /* Adding 1.5 * 2^23 rounds to an integer, and leaves n + 254 in the low bits. */
    const vec_f32 shifter = vec_splat(12582912.0F + 254.0F);
    const vec_f32 shifted = vec_fma(x, vec_splat(1.44269504F), shifter);
    const vec_f32 n = vec_sub(shifted, shifter);
    vec_f32 r = vec_fma(n, vec_splat(-0.693147182F), x);
    r = vec_fma(n, vec_splat(1.90465430e-9F), r);

    /* 2^n comes in two factors, so that results near both ends of the range are right. */
    const vec_u32 exponents = vec_to_bits(shifted);
    const vec_u32 first = vec_shift_right_u32(exponents, 1);
    const vec_u32 second = vec_sub_u32(exponents, first);
    vec_f32 result = vec_polynomial(r, exp_of_r, 7);
    result = vec_mul(result, vec_from_bits(vec_shift_left_u32(first, 23)));
    result = vec_mul(result, vec_from_bits(vec_shift_left_u32(second, 23)));
    return vec_select(vanishes, vec_zero(), result);
}

/* The mass of the standard normal distribution above `a`, for 0 <= a <= 15. It is exp(-a^2 / 2)
 * times a polynomial in t = 4 / (a + 4), which keeps its relative accuracy far into the tail. */
VEC_INLINE vec_f32 vec_normal_tail(vec_f32 a) {
    static const float ratio_over_t[] = {
        0.0997886509F, 0.0986628458F, 0.102731355F,  0.0368116722F, 0.192805052F,
        -0.19301872F,  0.285106063F,  -0.147535816F, 0.0246488638F,
    };
    const vec_f32 t = vec_div(vec_splat(4.0F), vec_add(a, vec_splat(4.0F)));
    vec_f32 ratio = vec_mul(t, vec_polynomial(t, ratio_over_t, 9));

    /* The exponent's rounding error would be magnified, so it is put back to first order. */
    const vec_f32 minus_half_a = vec_mul(a, vec_splat(-0.5F));
    const vec_f32 exponent = vec_mul(minus_half_a, a);
    ratio = vec_fma(ratio, vec_fma(minus_half_a, a, vec_neg(exponent)), ratio);
    return vec_mul(ratio, vec_exp(exponent));
}

#endif
