/* The relatives of the error function in float32: erfc, erfcx, erfinv and ndtri. */
#include "cpu/pointwise/normal.h"

#include "cpu/pointwise/long_formula.h"

#include <math.h>

/* Twice the normal tail beyond d = sqrt(2) |x|, which is 0 from 15 on. The Gaussian would magnify
 * the rounding of d, so what that lost is put back to first order. */
VEC_INLINE vec_f32 complement(vec_f32 x) {
    const vec_f32 a = vec_less_or_second(vec_splat(10.5F), vec_abs(x));
    const vec_f32 d = vec_mul(a, vec_splat(1.41421354F));
    const vec_f32 lost =
        vec_fma(a, vec_splat(2.42032342e-8F), vec_fma(a, vec_splat(1.41421354F), vec_neg(d)));
    const vec_f32 factor = vec_fma(vec_mul(d, lost), vec_splat(-2), vec_splat(2));
    const vec_f32 tail = vec_mul(vec_mul(factor, vec_normal_tail_ratio(d)), vec_gaussian(d));
    return vec_select(vec_lt(x, vec_zero()), vec_sub(vec_splat(2), tail), tail);
}

C10I_DEFINE_LONG_FUNCTION(erfc, complement(x), erfc(x), .cost = 8)

/* From 10 on it is the asymptotic series, and below 0 it is 2 exp(x^2) - erfcx(-x). */
VEC_INLINE vec_f32 scaled_complement(vec_f32 x) {
    static const float series[] = {1, -0.5F, 0.75F, -1.875F, 6.5625F};
    const vec_f32 a = vec_abs(x);
    const vec_f32 bounded = vec_less_or_second(vec_splat(10), a);
    const vec_f32 half = vec_normal_tail_ratio(vec_mul(bounded, vec_splat((float)M_SQRT2)));
    const vec_f32 inverse = vec_div(vec_splat(1), vec_greater_or_second(vec_splat(10), a));
    const vec_f32 far = vec_mul(vec_mul(inverse, vec_splat((float)(M_2_SQRTPI / 2))),
                                vec_polynomial(vec_mul(inverse, inverse), series, 5));
    const vec_f32 right = vec_select(vec_lt(a, vec_splat(10)), vec_add(half, half), far);

    const vec_f32 square = vec_mul(bounded, bounded);
    const vec_f32 lost = vec_fma(bounded, bounded, vec_neg(square));
    const vec_f32 left =
        vec_fma(vec_exp(square), vec_fma(lost, vec_splat(2), vec_splat(2)), vec_neg(right));
    return vec_select(vec_lt(x, vec_zero()), left, right);
}

C10I_DEFINE_LONG_FUNCTION(special_erfcx, scaled_complement(x), c10i_erfcx(x), .cost = 12)

/* erfinv(x) / x, given 1 - x^2. */
VEC_INLINE vec_f32 inverse_ratio(vec_f32 gap) {
    const vec_f32 depth = vec_neg(vec_log(gap));
    const vec_f32 near = vec_polynomial(vec_sub(depth, vec_splat(C10I_ERFINV_NEAR_CENTER)),
                                        c10i_erfinv_near, C10I_COUNT_OF(c10i_erfinv_near));
    const vec_mask is_far = vec_lt(vec_splat(C10I_ERFINV_FAR_DEPTH), depth);
    if (!vec_mask_to_bits(is_far))
        return near;
    const vec_f32 root = vec_sqrt(depth);
    const vec_f32 offset = vec_sub(vec_div(vec_splat(1), root), vec_splat(C10I_ERFINV_FAR_CENTER));
    const vec_f32 far = vec_polynomial(offset, c10i_erfinv_far, C10I_COUNT_OF(c10i_erfinv_far));
    return vec_select(is_far, vec_mul(root, far), near);
}

VEC_INLINE vec_f32 inverse_error_function(vec_f32 x) {
    return vec_mul(x, inverse_ratio(vec_fma(vec_neg(x), x, vec_splat(1))));
}

/* sqrt(2) erfinv(2p - 1), with the digits of a small p kept in the gap. */
VEC_INLINE vec_f32 quantile(vec_f32 p) {
    const vec_f32 gap = vec_mul(vec_mul(p, vec_splat(4)), vec_sub(vec_splat(1), p));
    const vec_f32 factor = vec_mul(vec_sub(p, vec_splat(0.5F)), vec_splat((float)(2 * M_SQRT2)));
    return vec_mul(factor, inverse_ratio(gap));
}

C10I_DEFINE_LONG_FUNCTION(erfinv, inverse_error_function(x), c10i_erfinv(x), .cost = 10)
C10I_DEFINE_LONG_FUNCTION(special_ndtri, quantile(x), c10i_ndtri(x), .cost = 10)
