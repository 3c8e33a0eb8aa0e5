/* Formulas for single numbers that every back end shares. Integers of any width are computed in 64
 * bits, and wrap around. */
#ifndef C10LITE_FORMULAS_H
#define C10LITE_FORMULAS_H

#include <c10lite/convert.h>
#include <math.h>

/* Wrapping arithmetic goes through unsigned numbers, since not every compiler can be told to let
 * signed ones wrap. */
C10L_FORMULA int64_t c10l_int_add(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

C10L_FORMULA int64_t c10l_int_mul(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

C10L_FORMULA int64_t c10l_int_neg(int64_t a) {
    return (int64_t)(0 - (uint64_t)a);
}

/* The sum of narrower integers is clamped before it can wrap. */
C10L_FORMULA int64_t c10l_int_add_clamp(int64_t self, int64_t other, int64_t alpha, int64_t min,
                                        int64_t max) {
    const int64_t sum = c10l_int_add(self, c10l_int_mul(alpha, other));
    const int64_t raised = sum > min ? sum : min;
    return raised < max ? raised : max;
}

/* Exponentiation by squaring. With a negative exponent, only 1 and -1 leave more than a
 * fraction. */
C10L_FORMULA int64_t c10l_int_pow(int64_t base, int64_t exponent) {
    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    int64_t result = 1;
    for (int64_t rest = exponent < 0 ? exponent & 1 : exponent; rest > 0; rest /= 2) {
        result = c10l_int_mul(result, rest & 1 ? base : 1);
        base = c10l_int_mul(base, base);
    }
    return result;
}

C10L_FORMULA int64_t c10l_int_left_shift(int64_t a, int64_t count) {
    return (uint64_t)count < 64 ? (int64_t)((uint64_t)a << count) : 0;
}

C10L_FORMULA int64_t c10l_int_right_shift(int64_t a, int64_t count) {
    return a >> ((uint64_t)count < 64 ? count : 63);
}

/* A processor may trap on the smallest integer over -1, and on 0. A kernel refuses a 0 beforehand,
 * but another thread may have written one since. */
C10L_FORMULA bool c10l_division_may_trap(int64_t divisor) {
    return divisor == 0 || divisor == -1;
}

C10L_FORMULA int64_t c10l_int_trunc_divide(int64_t a, int64_t b) {
    return c10l_division_may_trap(b) ? c10l_int_neg(a) : a / b;
}

C10L_FORMULA int64_t c10l_int_fmod(int64_t a, int64_t b) {
    return c10l_division_may_trap(b) ? 0 : a % b;
}

/* Whether rounding a quotient toward zero, which left `rest`, rounded it up. */
C10L_FORMULA bool c10l_int_rounded_up(int64_t rest, int64_t divisor) {
    return rest != 0 && (rest < 0) != (divisor < 0);
}

C10L_FORMULA bool c10l_real_rounded_up(double rest, double divisor) {
    return rest != 0 && (rest < 0) != (divisor < 0);
}

C10L_FORMULA int64_t c10l_int_floor_divide(int64_t a, int64_t b) {
    return c10l_int_trunc_divide(a, b) - c10l_int_rounded_up(c10l_int_fmod(a, b), b);
}

C10L_FORMULA int64_t c10l_int_remainder(int64_t a, int64_t b) {
    const int64_t rest = c10l_int_fmod(a, b);
    return c10l_int_rounded_up(rest, b) ? rest + b : rest;
}

/* Python's a % b, given `rest`, which is fmod(a, b). */
C10L_FORMULA double c10l_real_remainder(double b, double rest) {
    return c10l_real_rounded_up(rest, b) ? rest + b : rest;
}

/* Python's a // b, given `rest`, which is fmod(a, b). floor(a / b) would be one too high where the
 * division rounds up to an integer, as in 1 / 0.1. */
C10L_FORMULA double c10l_real_floor_divide(double a, double b, double rest) {
    if (b == 0)
        return a / b;
    const double nearly_whole = (a - rest) / b - c10l_real_rounded_up(rest, b);
    if (nearly_whole == 0)
        return copysign(0.0, a / b);
    const double below = floor(nearly_whole);
    return nearly_whole - below > 0.5 ? below + 1 : below;
}

#endif
