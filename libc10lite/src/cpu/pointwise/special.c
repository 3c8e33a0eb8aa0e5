/* lgamma and the modified Bessel functions in float32. The polynomials are minimax fits of the
 * relative error. */
#include "cpu/pointwise/special.h"

#include "cpu/pointwise/long_formula.h"

#include <math.h>

/* lgamma(a) for a positive a, plus log(a) if a is below 1. That is lgamma(t), for a t of 1 or more.
 * Up to 8 its zeros at 1 and 2 are factored out, and from there it is Stirling's series. */
VEC_INLINE vec_f32 log_gamma_from_one(vec_f32 a, vec_f32 log_a) {
    static const float rest[] = {
        0.346573591F,  -0.350809872F,  0.1225603F,    -0.123804845F,  0.0785255507F, -0.0798128843F,
        0.0620177835F, -0.0491981618F, 0.0280465018F, -0.0841215923F, 0.0943944529F,
    };
    static const float stirling[] = {0.418938533F, 1.0F / 12, 0, -1.0F / 360};
    const vec_f32 one = vec_splat(1);
    const vec_f32 above_one = vec_select(vec_lt(a, one), a, vec_sub(a, one));
    const vec_mask is_near = vec_lt(a, vec_splat(8));

    /* The polynomial is in (t - 3) / (t + 3), and the series in 1 / t. */
    const vec_f32 u = vec_div(vec_select(is_near, vec_sub(above_one, vec_splat(2)), one),
                              vec_select(is_near, vec_add(above_one, vec_splat(4)), a));
    const vec_f32 zeros = vec_mul(above_one, vec_sub(above_one, one));
    const vec_f32 near = vec_fma(zeros, vec_polynomial(u, rest, 11), vec_zero());
    const vec_f32 far =
        vec_fma(vec_sub(a, vec_splat(0.5F)), vec_sub(log_a, one), vec_polynomial(u, stirling, 4));
    return vec_select(is_near, near, far);
}

/* Below 0 it is the reflection formula: 1 / |gamma(-a)| is gamma(a + 1) |sin(pi a)| / pi. */
VEC_INLINE vec_f32 log_gamma(vec_f32 x) {
    static const float sinc[] = {1, -1.6449331F, 0.811712384F, -0.190426379F, 0.0246882364F};
    const vec_f32 a = vec_abs(x);
    const vec_f32 log_a = vec_log(a);
    const vec_f32 shifted = log_gamma_from_one(a, log_a);
    const vec_mask is_small = vec_lt(a, vec_splat(1));
    const vec_f32 right = vec_select(is_small, vec_sub(shifted, log_a), shifted);
    const vec_mask is_negative = vec_lt(x, vec_zero());
    if (!vec_mask_to_bits(is_negative))
        return right;

    const vec_f32 r = vec_abs(vec_sub(a, vec_round(a)));
    const vec_f32 log_sine = vec_log(vec_mul(r, vec_polynomial(vec_mul(r, r), sinc, 5)));
    const vec_f32 of_next = vec_select(is_small, shifted, vec_add(shifted, log_a));
    const vec_f32 left = vec_neg(vec_add(of_next, log_sine));
    /* Every float from 2^23 on is whole, and so a pole. */
    const vec_f32 or_pole = vec_select(vec_lt(a, vec_splat(0x1p23F)), left, vec_splat(INFINITY));
    return vec_select(is_negative, or_pole, right);
}

C10I_DEFINE_LONG_FUNCTION(lgamma, log_gamma(x), c10i_log_gamma(x), .cost = 16)

/* With a = |x|: up to 8, I(a) / (a / 2)^order is a polynomial in (a / 2)^2, and from there
 * I(a) sqrt(a) exp(-a) is one in 1 / a. Four kernels share this one copy. */
static __attribute__((noinline)) vec_f32 bessel(vec_f32 x, int order, bool is_scaled) {
    static const float near_series[2][10] = {
        {1, 1.00000024F, 0.249999195F, 0.0277788043F, 0.00173550437F, 6.96370698e-05F,
         1.8937958e-06F, 4.31584084e-08F, 3.81137594e-10F, 1.49842916e-11F},
        {1, 0.50000006F, 0.0833332092F, 0.00694458559F, 0.000347147055F, 1.15959947e-05F,
         2.71833528e-07F, 5.30129807e-09F, 4.59342495e-11F, 1.44203508e-12F},
    };
    static const float far_series[2][6] = {
        {0.398942292F, 0.0498695858F, 0.0278988127F, 0.033784911F, -0.0138489371F, 0.387961805F},
        {0.398942292F, -0.149605453F, -0.0465757884F, -0.0461558588F, 0.00969478954F,
         -0.452365637F},
    };
    /* By 100 the function itself has overflowed. */
    const vec_f32 a = is_scaled ? vec_abs(x) : vec_less_or_second(vec_splat(100), vec_abs(x));
    const vec_f32 half = vec_mul(a, vec_splat(0.5F));
    vec_f32 near = vec_polynomial(vec_mul(half, half), near_series[order], 10);
    if (order == 1)
        near = vec_mul(near, half);
    vec_f32 far =
        vec_div(vec_polynomial(vec_div(vec_splat(1), a), far_series[order], 6), vec_sqrt(a));

    /* exp(a) comes in two factors, since it overflows before the result does. */
    const vec_f32 e = vec_exp(is_scaled ? vec_neg(a) : half);
    if (is_scaled)
        near = vec_mul(near, e);
    else
        far = vec_mul(vec_mul(far, e), e);
    const vec_f32 magnitude = vec_select(vec_lt(a, vec_splat(8)), near, far);
    return order == 1 ? vec_copysign(magnitude, x) : magnitude;
}

C10I_DEFINE_LONG_FUNCTION(i0, bessel(x, 0, false), c10i_bessel(x, 0, false), .cost = 16)
C10I_DEFINE_LONG_FUNCTION(special_i0e, bessel(x, 0, true), c10i_bessel(x, 0, true), .cost = 16)
C10I_DEFINE_LONG_FUNCTION(special_i1, bessel(x, 1, false), c10i_bessel(x, 1, false), .cost = 16)
C10I_DEFINE_LONG_FUNCTION(special_i1e, bessel(x, 1, true), c10i_bessel(x, 1, true), .cost = 16)
