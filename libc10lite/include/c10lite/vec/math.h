/* Part of vec.h: math functions. The polynomials are minimax fits of the relative error. */
#ifndef C10LITE_VEC_MATH_H
#define C10LITE_VEC_MATH_H

#include <c10lite/vec.h>
#include <c10lite/vec/memory.h>

/* Horner's method. The coefficients start with the constant term. */
VEC_INLINE vec_f32 vec_polynomial(vec_f32 x, const float *coefficients, int count) {
    vec_f32 sum = vec_splat(coefficients[count - 1]);
    VEC_UNROLL
    for (int k = count - 2; k >= 0; k--)
        sum = vec_fma(sum, x, vec_splat(coefficients[k]));
    return sum;
}

/* Adding this to a number rounds it to an integer n, and leaves n + 254 in the low bits. */
VEC_INLINE vec_f32 vec_exponent_shifter(void) {
    return vec_splat(0x1.8p23F + 254.0F);
}

/* Cody-Waite range reduction: the r of x = n ln 2 + r. `shifted` gets n plus the shifter. */
VEC_INLINE vec_f32 vec_reduce_by_ln2(vec_f32 x, vec_f32 *shifted) {
    *shifted = vec_fma(x, vec_splat(1.44269504F), vec_exponent_shifter());
    const vec_f32 n = vec_sub(*shifted, vec_exponent_shifter());
    return vec_fma(n, vec_splat(1.90465430e-9F), vec_fma(n, vec_splat(-0.693147182F), x));
}

/* x times 2^n. That comes in two factors, so that results near both ends of the range are right. */
VEC_INLINE vec_f32 vec_times_power_of_two(vec_f32 x, vec_f32 shifted) {
    const vec_u32 exponents = vec_to_bits(shifted);
    const vec_u32 first = vec_shift_right_u32(exponents, 1);
    const vec_u32 second = vec_sub_u32(exponents, first);
    x = vec_mul(x, vec_from_bits(vec_shift_left_u32(first, 23)));
    return vec_mul(x, vec_from_bits(vec_shift_left_u32(second, 23)));
}

/* With x = n ln 2 + r and |r| <= ln 2 / 2, exp(x) is 2^n exp(r). */
VEC_INLINE vec_f32 vec_exp_of_reduced(vec_f32 r, vec_f32 shifted) {
    static const float exp_of_r[] = {
        1.0F, 1.0F, 0.49999994F, 0.166665211F, 0.0416682623F, 0.00836867187F, 0.00138209667F,
    };
    return vec_times_power_of_two(vec_polynomial(r, exp_of_r, 7), shifted);
}

/* Below -104 the result rounds to 0, and by 89 it has overflowed. */
VEC_INLINE vec_f32 vec_exp(vec_f32 x) {
    /* Lanes that round to zero take no part, since an underflow is slow on many processors. */
    const vec_mask vanishes = vec_lt(x, vec_splat(-104.0F));
    x = vec_less_or_second(vec_splat(89.0F), vec_select(vanishes, vec_zero(), x));

    vec_f32 shifted;
    const vec_f32 r = vec_reduce_by_ln2(x, &shifted);
    return vec_select(vanishes, vec_zero(), vec_exp_of_reduced(r, shifted));
}

/* exp(-a^2 / 2), for a >= 0. The rounding error of the square would be magnified, so n ln 2 is
 * taken from the exact one, with ln 2 split so that n times its first part is exact too. */
VEC_INLINE vec_f32 vec_gaussian(vec_f32 a) {
    const vec_mask vanishes = vec_lt(vec_splat(14.43F), a);
    a = vec_select(vanishes, vec_zero(), a);
    const vec_f32 shifted =
        vec_fma(vec_mul(a, a), vec_splat(-0.721347520F), vec_exponent_shifter());
    const vec_f32 n = vec_sub(shifted, vec_exponent_shifter());
    const vec_f32 rough =
        vec_fma(vec_mul(a, vec_splat(-0.5F)), a, vec_mul(n, vec_splat(-0.693359375F)));
    const vec_f32 r = vec_fma(n, vec_splat(2.12194440e-4F), rough);
    return vec_select(vanishes, vec_zero(), vec_exp_of_reduced(r, shifted));
}

/* The mass of the standard normal distribution above `a`, over vec_gaussian(a), for 0 <= a <= 15.
 * All the terms are positive, so nothing cancels. */
VEC_INLINE vec_f32 vec_normal_tail_ratio(vec_f32 a) {
    static const float above[] = {0.5F, 0.437596053F, 0.182690293F, 0.0404417627F, 0.00408566697F};
    static const float below[] = {
        1.0F, 1.67307699F, 1.20029891F, 0.468025565F, 0.101379044F, 0.0102411257F,
    };
    return vec_div(vec_polynomial(a, above, 5), vec_polynomial(a, below, 6));
}

/* With x = n + r and |r| <= 1 / 2, exp2(x) is 2^n exp2(r). */
VEC_INLINE vec_f32 vec_exp2(vec_f32 x) {
    static const float exp2_of_r[] = {
        1.0F,           0.693147182F,   0.240226477F,    0.0555035956F,
        0.00961849932F, 0.00133909704F, 0.000153293106F,
    };
    const vec_mask vanishes = vec_lt(x, vec_splat(-151.0F));
    x = vec_less_or_second(vec_splat(129.0F), vec_select(vanishes, vec_zero(), x));
    const vec_f32 shifted = vec_add(x, vec_exponent_shifter());
    const vec_f32 r = vec_sub(x, vec_sub(shifted, vec_exponent_shifter()));
    const vec_f32 result = vec_times_power_of_two(vec_polynomial(r, exp2_of_r, 7), shifted);
    return vec_select(vanishes, vec_zero(), result);
}

/* exp(x) - 1, as 2^n (exp(r) - 1) + (2^n - 1). It is taken at half its size, since 2^n alone may
 * overflow. */
VEC_INLINE vec_f32 vec_expm1(vec_f32 x) {
    static const float rest_over_r2[] = {
        0.5F, 0.166666657F, 0.0416664928F, 0.00833354332F, 0.00139323471F, 0.000197642599F,
    };
    vec_f32 shifted;
    const vec_f32 above = vec_greater_or_second(vec_splat(-20.0F), x);
    const vec_f32 r = vec_reduce_by_ln2(vec_less_or_second(vec_splat(89.0F), above), &shifted);
    const vec_f32 small = vec_fma(vec_mul(r, r), vec_polynomial(r, rest_over_r2, 6), r);
    const vec_u32 exponent = vec_sub_u32(vec_to_bits(shifted), vec_splat_u32(128));
    const vec_f32 power = vec_from_bits(vec_shift_left_u32(exponent, 23));
    const vec_f32 half = vec_fma(power, small, vec_sub(power, vec_splat(0.5F)));
    return vec_select(vec_lt(vec_abs(x), vec_splat(0x1p-25F)), x, vec_add(half, half));
}

/* The logarithms of 2 and of e to some base. Each is a float, and then what rounding it lost. */
typedef struct vec_log_base {
    float of_2[2];
    float of_e[2];
} vec_log_base;

/* With x = 2^n (1 + f) and 1 + f within a factor of sqrt(2) of 1, ln x is n ln 2 + ln(1 + f). The
 * result is the logarithm of x (1 + excess), for an excess below one ULP. */
VEC_INLINE vec_f32 vec_logarithm(vec_f32 x, vec_f32 excess, vec_log_base base) {
    static const float rest_over_f2[] = {
        -0.499999881F, 0.333333254F,  -0.250016004F, 0.200020015F,   -0.166087538F,
        0.141811505F,  -0.132447615F, 0.129092023F,  -0.0762357861F,
    };
    const vec_mask denormal = vec_lt(x, vec_splat(0x1p-126F));
    const vec_f32 normal = vec_mul(x, vec_select(denormal, vec_splat(0x1p23F), vec_splat(1)));

    /* The offset carries into the exponent just when the significand is sqrt(2) or more. */
    const vec_u32 sqrt_half = vec_splat_u32(0x3F3504F3);
    const vec_u32 bits = vec_add_u32(vec_to_bits(normal), vec_splat_u32(0x3F800000 - 0x3F3504F3));
    const vec_u32 significand = vec_add_u32(vec_and_u32(bits, vec_splat_u32(0x7FFFFF)), sqrt_half);
    const vec_f32 f = vec_sub(vec_from_bits(significand), vec_splat(1));
    const vec_u32 biased = vec_or_u32(vec_shift_right_u32(bits, 23), vec_splat_u32(0x4B000000));
    const vec_f32 bias = vec_select(denormal, vec_splat(0x1p23F + 150), vec_splat(0x1p23F + 127));
    const vec_f32 n = vec_sub(vec_from_bits(biased), bias);

    vec_f32 sum = vec_fma(vec_mul(f, f), vec_polynomial(f, rest_over_f2, 9), excess);
    if (base.of_e[0] != 1)
        sum = vec_fma(sum, vec_splat(base.of_e[0]), vec_mul(f, vec_splat(base.of_e[1])));
    sum = vec_fma(n, vec_splat(base.of_2[1]), sum);
    sum = vec_fma(f, vec_splat(base.of_e[0]), sum);
    sum = vec_fma(n, vec_splat(base.of_2[0]), sum);

    const vec_f32 infinity = vec_splat(__builtin_inff());
    const vec_f32 outside =
        vec_select(vec_eq(x, vec_zero()), vec_neg(infinity), vec_splat(__builtin_nanf("")));
    return vec_select(vec_lt(vec_zero(), x), vec_select(vec_lt(x, infinity), sum, x), outside);
}

VEC_INLINE vec_log_base vec_base_e(void) {
    const vec_log_base e = {{0.693147182F, -1.90465430e-9F}, {1, 0}};
    return e;
}

VEC_INLINE vec_f32 vec_log(vec_f32 x) {
    return vec_logarithm(x, vec_zero(), vec_base_e());
}

VEC_INLINE vec_f32 vec_log2(vec_f32 x) {
    const vec_log_base two = {{1, 0}, {1.44269502F, 1.92596303e-8F}};
    return vec_logarithm(x, vec_zero(), two);
}

VEC_INLINE vec_f32 vec_log10(vec_f32 x) {
    const vec_log_base ten = {{0.30103001F, -1.43209888e-8F}, {0.434294492F, -1.010305e-8F}};
    return vec_logarithm(x, vec_zero(), ten);
}

VEC_INLINE vec_f32 vec_log1p(vec_f32 x) {
    const vec_f32 sum = vec_add(x, vec_splat(1));
    const vec_f32 lost = vec_sub(x, vec_sub(sum, vec_splat(1)));
    const vec_f32 result = vec_logarithm(sum, vec_div(lost, sum), vec_base_e());
    return vec_select(vec_eq(x, vec_zero()), x, result);
}

/* x + x^3 p(x^2), the form of most odd functions near 0. It takes -0 to +0 if p(0) < 0. */
VEC_INLINE vec_f32 vec_odd_series(vec_f32 x, const float *p, int count) {
    const vec_f32 square = vec_mul(x, x);
    return vec_fma(vec_mul(square, vec_polynomial(square, p, count)), x, x);
}

/* An odd polynomial below 0.75, and from there 1 - 2 / (exp(2|x|) + 1). By 10 that rounds to 1. */
VEC_INLINE vec_f32 vec_tanh(vec_f32 x) {
    static const float series[] = {
        -0.333333164F, 0.133327201F, -0.0538945347F, 0.0214577932F, -0.0076658125F, 0.00174175669F,
    };
    const vec_f32 a = vec_less_or_second(vec_splat(10), vec_abs(x));
    const vec_f32 gap = vec_div(vec_splat(2), vec_add(vec_exp(vec_add(a, a)), vec_splat(1)));
    const vec_f32 near = vec_odd_series(a, series, 6);
    const vec_f32 far = vec_sub(vec_splat(1), gap);
    return vec_copysign(vec_select(vec_lt(a, vec_splat(0.75F)), near, far), x);
}

/* It takes the exponential of -|x| only, so nothing overflows. */
VEC_INLINE vec_f32 vec_sigmoid(vec_f32 x) {
    const vec_f32 e = vec_exp(vec_neg(vec_abs(x)));
    return vec_div(vec_select(vec_lt(x, vec_zero()), e, vec_splat(1)), vec_add(e, vec_splat(1)));
}

/* Payne-Hanek range reduction, for a finite magnitude of 2^17 or more: the nearest count of quarter
 * turns, modulo 4, and the angle that is left. It multiplies the significand by those 96 bits of 2
 * / pi that matter. */
static __attribute__((noinline, unused)) float vec_reduce_large_angle(float angle, float *turns) {
    static const uint32_t two_over_pi[] = {
        0, 0xA2F9836E, 0x4E441529, 0xFC2757D1, 0xF534DDC0, 0xDB629599, 0x3C439041, 0xFE5163AB,
    };
    uint32_t bits;
    memcpy(&bits, &angle, sizeof bits);
    const uint64_t significand = (bits & 0x7FFFFF) | 0x800000;
    const uint32_t first_bit = (bits >> 23) - 120;
    uint64_t products[3];
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t *words = two_over_pi + first_bit / 32 + k;
        const uint64_t pair = (uint64_t)words[0] << 32 | words[1];
        products[k] = significand * (uint32_t)(pair >> (32 - first_bit % 32));
    }
    /* A whole turn is 2^64, so whole turns wrap away. */
    const uint64_t phase = (products[0] << 32) + products[1] + (products[2] >> 32);
    *turns = (float)((phase + (UINT64_C(1) << 61)) >> 62);
    return (float)((double)(int64_t)(phase << 2) * (1.5707963267948966 * 0x1p-64));
}

/* An angle as a count of quarter turns, in the low bits, and the sine and cosine of the rest. */
typedef struct vec_angle {
    vec_u32 turns;
    vec_f32 sine;
    vec_f32 cosine;
} vec_angle;

VEC_INLINE vec_angle vec_angle_of_magnitude(vec_f32 x) {
    static const float sine_series[] = {
        -0.166666538F,
        0.00833210535F,
        -0.00019507634F,
    };
    static const float cosine_of_r2[] = {
        1.0F, -0.5F, 0.0416666456F, -0.00138872943F, 2.44294297e-05F,
    };
    const vec_f32 a = vec_abs(x);
    const vec_f32 shifter = vec_splat(12582912.0F);
    vec_f32 shifted = vec_fma(a, vec_splat(0.636619772F), shifter);
    const vec_f32 n = vec_sub(shifted, shifter);

    /* Cody-Waite range reduction, with pi / 2 in three parts. The first step is exact, and the
     * second's errors are put back. */
    const vec_f32 first = vec_fma(n, vec_splat(-1.57079637F), a);
    const vec_f32 step = vec_mul(n, vec_splat(4.37113883e-8F));
    const vec_f32 second = vec_add(first, step);
    const vec_f32 lost = vec_fma(n, vec_splat(4.37113883e-8F), vec_sub(first, second));
    vec_f32 r = vec_add(second, vec_fma(n, vec_splat(1.71512451e-15F), lost));

    const uint32_t large = vec_mask_to_bits(vec_le(vec_splat(0x1p17F), a));
    if (large) {
        float angles[VEC_LANES];
        float turns[VEC_LANES] = {0};
        vec_store(angles, a);
        for (int k = 0; k < VEC_LANES; k++) {
            if (large >> k & 1 && __builtin_isfinite(angles[k]))
                angles[k] = vec_reduce_large_angle(angles[k], &turns[k]);
            else
                angles[k] = __builtin_nanf("");
        }
        r = vec_select(vec_mask_from_bits(large), vec_load(angles), r);
        shifted = vec_select(vec_mask_from_bits(large), vec_add(vec_load(turns), shifter), shifted);
    }
    const vec_angle angle = {vec_to_bits(shifted), vec_odd_series(r, sine_series, 3),
                             vec_polynomial(vec_mul(r, r), cosine_of_r2, 5)};
    return angle;
}

/* The sine of the angle after some more quarter turns. */
VEC_INLINE vec_f32 vec_sine_after(vec_angle angle, uint32_t more_turns) {
    const vec_u32 turns = vec_add_u32(angle.turns, vec_splat_u32(more_turns));
    const vec_u32 odd = vec_shift_left_u32(vec_and_u32(turns, vec_splat_u32(1)), 30);
    const vec_mask even = vec_eq(vec_from_bits(odd), vec_zero());
    const vec_f32 sign = vec_from_bits(vec_shift_left_u32(turns, 30));
    return vec_times_sign(vec_select(even, angle.sine, angle.cosine), sign);
}

VEC_INLINE vec_f32 vec_sin(vec_f32 x) {
    return vec_times_sign(vec_sine_after(vec_angle_of_magnitude(x), 0), x);
}

VEC_INLINE vec_f32 vec_cos(vec_f32 x) {
    return vec_sine_after(vec_angle_of_magnitude(x), 1);
}

VEC_INLINE vec_f32 vec_tan(vec_f32 x) {
    const vec_angle angle = vec_angle_of_magnitude(x);
    return vec_times_sign(vec_div(vec_sine_after(angle, 0), vec_sine_after(angle, 1)), x);
}

#endif
