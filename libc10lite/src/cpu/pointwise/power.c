/* The elementary functions of two arguments. For pow and atan2 in float32 the special cases are
 * settled on vectors of floats, and the rest is computed in double, so that a result which a float
 * can hold comes out exactly. */
#include "cpu/pointwise/power.h"

#include "cpu/driver/lanes.h"
#include "cpu/pointwise/complex.h"
#include "cpu/pointwise/complex_math.h"
#include "cpu/pointwise/long_formula.h"
#include "tensor/scalar.h"
#include "tensor/tensor.h"

#include <c10lite/formulas.h>
#include <math.h>

/* Applies a formula without branches to each lane, in a loop for the compiler to vectorize. */
C10I_INLINE vec_f32 in_double(double (*formula)(const double *), const vec_f32 *terms, int count) {
    float lanes[C10I_MAX_TERMS][VEC_LANES];
    float results[VEC_LANES];
    for (int k = 0; k < count; k++)
        vec_store(lanes[k], terms[k]);
    C10I_KEEP_LOOP
    for (int i = 0; i < VEC_LANES; i++) {
        double x[C10I_MAX_TERMS];
        for (int k = 0; k < count; k++)
            x[k] = lanes[k][i];
        results[i] = (float)formula(x);
    }
    return vec_load(results);
}

C10I_INLINE double polynomial(double x, const double *coefficients, int count) {
    double sum = coefficients[count - 1];
    VEC_UNROLL
    for (int k = count - 2; k >= 0; k--)
        sum = fma(sum, x, coefficients[k]);
    return sum;
}

typedef union double_bits {
    double value;
    uint64_t bits;
} double_bits;

/* log2(x). With x = 2^n m and m within a factor of sqrt(2) of 1, it is n plus an odd series in (m -
 * 1) / (m + 1). For 0, infinity and NaN it is some finite number of the right sign. */
C10I_INLINE double binary_logarithm(double x) {
    static const double series[] = {
        2.88539008179, 0.961796673343, 0.5770835846906, 0.4116727367856, 0.3407297511632,
    };
    const uint64_t one = (double_bits){1}.bits;
    const uint64_t bits = (double_bits){x}.bits;
    const uint64_t biased = (bits + one - (double_bits){M_SQRT1_2}.bits) >> 52;
    const double m = (double_bits){.bits = bits + one - (biased << 52)}.value;
    const double n = (double_bits){.bits = biased | (double_bits){0x1p52}.bits}.value;
    const double s = (m - 1) / (m + 1);
    return fma(s, polynomial(s * s, series, 5), n - (0x1p52 + 1023));
}

/* x[0] to the power x[1], for a positive x[0], as exp2(x[1] log2(x[0])). */
C10I_INLINE double positive_power(const double *x) {
    static const double exp2_of_r[] = {
        1.000000000554,    0.6931472057373,   0.2402264689061,    0.05550328776982,
        0.009618488959969, 0.001339993121382, 0.0001534581123069,
    };
    /* The bounds are beyond float32's range, and let NaN through. */
    const double product = binary_logarithm(x[0]) * x[1];
    const double bounded = fabs(product) > 200 ? copysign(200, product) : product;
    /* Adding this rounds to an integer n, and leaves the biased exponent of 2^n in the low bits. */
    const double shifter = 0x1.8p52 + 1023;
    const double shifted = bounded + shifter;
    const double power_of_two = (double_bits){.bits = (double_bits){shifted}.bits << 52}.value;
    return polynomial(bounded - (shifted - shifter), exp2_of_r, 7) * power_of_two;
}

VEC_INLINE vec_f32 pow_f32(const vec_f32 *x) {
    const vec_f32 base = x[0];
    const vec_f32 exponent = x[1];
    const vec_f32 infinity = vec_splat(INFINITY);
    const vec_f32 one = vec_splat(1);
    const vec_f32 a = vec_abs(base);

    /* Where the logarithm should be infinite or NaN, the exponent is made so in its place. */
    const vec_f32 beyond = vec_select(vec_lt(a, infinity), one, a);
    vec_f32 y = vec_mul(exponent, vec_select(vec_eq(a, vec_zero()), infinity, beyond));
    y = vec_select(vec_eq(exponent, vec_zero()), vec_zero(), y);
    y = vec_select(vec_eq(a, one), vec_zero(), y);
    const vec_f32 magnitude = in_double(positive_power, (vec_f32[]){a, y}, 2);

    const vec_f32 half = vec_mul(exponent, vec_splat(0.5F));
    const vec_f32 of_whole =
        vec_select(vec_eq(vec_round(half), half), magnitude, vec_times_sign(magnitude, base));
    const vec_mask has_no_root = vec_lt(vec_select(vec_lt(a, infinity), base, a), vec_zero());
    const vec_f32 of_fraction = vec_select(has_no_root, vec_splat(NAN), magnitude);
    return vec_select(vec_eq(vec_round(exponent), exponent), of_whole, of_fraction);
}

static inline double pow_f64(const double *x) {
    return pow(x[0], x[1]);
}

static inline int64_t pow_int(const int64_t *x) {
    return c10l_int_pow(x[0], x[1]);
}

C10I_DEFINE_FLOAT_LOOPS(pow, 2, 0)
C10I_DEFINE_INT_LOOPS(pow, 2, 0)
C10I_DEFINE_BOOL_LOOP(pow, 2, 0)

void c10i_pow_floats(float *values, int64_t count, float exponent) {
    float exponents[256];
    for (int i = 0; i < C10I_COUNT_OF(exponents); i++)
        exponents[i] = exponent;
    for (int64_t i = 0; i < count; i += C10I_COUNT_OF(exponents))
        pow_f32_loop(values + i, (const void *[]){values + i, exponents}, NULL,
                     c10i_min(count - i, C10I_COUNT_OF(exponents)));
}

C10I_DEFINE_UNARY_LOOPS(zeroth, ((void)x, vec_splat(1)), ((void)x, 1))
C10I_DEFINE_UNARY_LOOPS(first, x, x)
C10I_DEFINE_UNARY_LOOPS(square, vec_mul(x, x), (x * x))
C10I_DEFINE_UNARY_LOOPS(cube, vec_mul(vec_mul(x, x), x), (x * x * x))
C10I_DEFINE_UNARY_LOOPS(root, vec_sqrt(x), sqrt(x))
C10I_DEFINE_UNARY_LOOPS(inverse_root, vec_div(vec_splat(1), vec_sqrt(x)), 1 / sqrt(x))
C10I_DEFINE_UNARY_LOOPS(inverse, vec_div(vec_splat(1), x), 1 / x)
/* The square may overflow where its inverse is not yet 0. */
C10I_DEFINE_UNARY_LOOPS(inverse_square, vec_div(vec_div(vec_splat(1), x), x), 1 / x / x)

static inline int64_t square_int(const int64_t *x) {
    return x[0] * x[0];
}

C10I_DEFINE_INT_LOOPS(square, 1, 0)

/* The loops for an exponent that is a number, which read the base alone; NULL if there are none. */
static const c10i_loops *find_shortcut(const c10l_tensor *number, c10l_dtype dtype) {
    static const struct {
        double exponent;
        c10i_loops loops;
    } shortcuts[] = {
        {2, {C10I_FLOAT_LOOPS(square), C10I_INT_LOOPS(square)}},
        {3, {C10I_FLOAT_LOOPS(cube)}},
        {0.5, {C10I_FLOAT_LOOPS(root), .cost = 2}},
        {-0.5, {C10I_FLOAT_LOOPS(inverse_root), .cost = 3}},
        {-1, {C10I_FLOAT_LOOPS(inverse), .cost = 2}},
        {-2, {C10I_FLOAT_LOOPS(inverse_square), .cost = 3}},
        {1, {C10I_FLOAT_LOOPS(first)}},
        {0, {C10I_FLOAT_LOOPS(zeroth)}},
    };
    if (c10i_is_among(dtype, C10I_CPU_COMPLEX))
        return NULL;
    const c10l_scalar exponent = c10i_scalar_load(number->data, number->dtype);
    const double value = c10i_scalar_to_double(&exponent);
    for (size_t i = 0; i < sizeof shortcuts / sizeof *shortcuts; i++) {
        const c10i_loops *loops = &shortcuts[i].loops;
        if (shortcuts[i].exponent == value)
            return c10i_is_among(dtype, C10I_CPU_FLOATS) || loops->i64 ? loops : NULL;
    }
    return NULL;
}

c10l_status c10i_cpu_pow(const c10l_plan *plan, const c10l_pow_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(pow), C10I_INT_LOOPS(pow),
                                     C10I_BOOL_LOOP(pow), .for_complex = &c10i_complex_pow,
                                     .cost = 16};
    const c10i_loops *shortcut =
        args->exponent->is_number ? find_shortcut(args->exponent, plan->dtype) : NULL;
    if (!shortcut)
        return c10i_elementwise(plan, &loops, NULL, 0);
    /* Without the exponent, nothing has to be staged. */
    c10l_plan of_base = *plan;
    of_base.iter.operand_count--;
    return c10i_elementwise(&of_base, shortcut, NULL, 0);
}

/* atan(rise / run) plus some quarter turns. The terms are the rise, a run that is at least as long,
 * and the count of turns. */
C10I_INLINE double angle_of_slope(const double *x) {
    static const double series[] = {
        0.9999999976306,  -0.3333328364125,   0.1999826602965, -0.1426193298297,
        0.1094203002859,  -0.08377313588056,  0.0575520700994, -0.03080456527569,
        0.01072692695238, -0.001753926329645,
    };
    const double slope = x[0] / x[1];
    return fma(slope, polynomial(slope * slope, series, 10), x[2] * M_PI_2);
}

VEC_INLINE vec_f32 atan2_f32(const vec_f32 *terms) {
    const vec_f32 height = vec_abs(terms[0]);
    const vec_f32 x = terms[1];
    const vec_f32 one = vec_splat(1);
    const vec_f32 side = vec_times_sign(one, x);
    const vec_mask steep = vec_lt(vec_abs(x), height);
    vec_f32 rise = vec_select(steep, vec_neg(x), height);
    vec_f32 run = vec_select(steep, height, x);

    /* Two zeros have the slope 0, and two infinities 1 or -1. */
    const vec_mask tied = vec_eq(vec_abs(x), height);
    rise = vec_select(tied, vec_select(vec_eq(x, vec_zero()), height, one), rise);
    run = vec_select(tied, side, run);

    const vec_f32 turns = vec_select(steep, one, vec_sub(one, side));
    return vec_copysign(in_double(angle_of_slope, (vec_f32[]){rise, run, turns}, 3), terms[0]);
}

static inline double atan2_f64(const double *x) {
    return atan2(x[0], x[1]);
}

C10I_DEFINE_FLOAT_LOOPS(atan2, 2, 0)
C10I_DEFINE_KERNEL(atan2, C10I_FLOAT_LOOPS(atan2), .cost = 12)

/* In double the squares are exact. An infinite leg wins over NaN. */
static inline float hypot_f32(const float *x) {
    const float root = (float)sqrt((double)x[0] * x[0] + (double)x[1] * x[1]);
    return fabsf(x[0]) == INFINITY || fabsf(x[1]) == INFINITY ? INFINITY : root;
}

C10I_SCALAR_LOOP(hypot_f32_loop, float, float, float, +, hypot_f32(x), 2, 0)
C10I_SCALAR_LOOP(hypot_f64_loop, double, double, double, +, c10i_hypotenuse(x[0], x[1]), 2, 0)
C10I_DEFINE_KERNEL(hypot, C10I_FLOAT_LOOPS(hypot), .cost = 4)

/* The terms are two logarithms, the natural logarithm of their base, and 1 over that. Equal
 * infinities are 0 apart. */
VEC_INLINE vec_f32 log_of_sum_f32(const vec_f32 *x) {
    const vec_f32 gap = vec_select(vec_eq(x[0], x[1]), vec_zero(), vec_abs(vec_sub(x[0], x[1])));
    const vec_f32 ratio = vec_exp(vec_mul(vec_neg(gap), x[2]));
    return vec_fma(vec_log1p(ratio), x[3], vec_greater_or_second(x[0], x[1]));
}

static inline double log_of_sum_f64(const double *x) {
    const double gap = x[0] == x[1] ? 0 : fabs(x[0] - x[1]);
    return (x[0] > x[1] ? x[0] : x[1]) + log1p(exp(-gap * x[2])) * x[3];
}

C10I_DEFINE_LONG_LOOPS(log_of_sum, 2, 2)

static c10l_status log_of_sum(const c10l_plan *plan, double log_of_base) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(log_of_sum),
                                     .for_complex = &c10i_complex_logaddexp, .cost = 12};
    const c10l_scalar constants[] = {*C10L_FLOAT(log_of_base), *C10L_FLOAT(1 / log_of_base)};
    return c10i_elementwise(plan, &loops, constants, 2);
}

c10l_status c10i_cpu_logaddexp(const c10l_plan *plan, const c10l_logaddexp_args *args) {
    (void)args;
    return log_of_sum(plan, 1);
}

c10l_status c10i_cpu_logaddexp2(const c10l_plan *plan, const c10l_logaddexp2_args *args) {
    (void)args;
    C10I_TRY(c10i_check_among(plan->dtype, C10I_CPU_FLOATS)); /* the complex loop has no base */
    return log_of_sum(plan, M_LN2);
}
