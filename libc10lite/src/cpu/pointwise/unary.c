/* The exact functions of one operand: signs, squares and reciprocals, rounding, and the tests for
 * special values. */
#include "cpu/pointwise/complex_math.h"

#include <float.h>
#include <math.h>

VEC_INLINE vec_f32 neg_f32(const vec_f32 *x) {
    return vec_neg(x[0]);
}

static inline double neg_f64(const double *x) {
    return -x[0];
}

static inline int64_t neg_int(const int64_t *x) {
    return -x[0];
}

C10I_DEFINE_FLOAT_LOOPS(neg, 1, 0)
C10I_DEFINE_INT_LOOPS(neg, 1, 0)
C10I_DEFINE_KERNEL(neg, C10I_FLOAT_LOOPS(neg), C10I_INT_LOOPS(neg),
                   .for_complex = &c10i_complex_neg)

VEC_INLINE vec_f32 abs_f32(const vec_f32 *x) {
    return vec_abs(x[0]);
}

static inline double abs_f64(const double *x) {
    return fabs(x[0]);
}

static inline int64_t abs_int(const int64_t *x) {
    return x[0] < 0 ? -x[0] : x[0];
}

C10I_DEFINE_FLOAT_LOOPS(abs, 1, 0)
C10I_DEFINE_INT_LOOPS(abs, 1, 0)
C10I_DEFINE_KERNEL(abs, C10I_FLOAT_LOOPS(abs), C10I_INT_LOOPS(abs),
                   .for_complex = &c10i_complex_abs)

C10I_DEFINE_INEXACT_FUNCTION(reciprocal, vec_div(vec_splat(1), x), 1 / x, 2)

VEC_INLINE vec_f32 sign_f32(const vec_f32 *x) {
    const vec_mask nonzero = vec_lt(vec_zero(), vec_abs(x[0]));
    return vec_select(nonzero, vec_copysign(vec_splat(1), x[0]), vec_zero());
}

static inline double sign_f64(const double *x) {
    return (x[0] > 0) - (x[0] < 0);
}

static inline int64_t sign_int(const int64_t *x) {
    return (x[0] > 0) - (x[0] < 0);
}

C10I_DEFINE_FLOAT_LOOPS(sign, 1, 0)
C10I_DEFINE_INT_LOOPS(sign, 1, 0)
C10I_DEFINE_BOOL_LOOP(sign, 1, 0)
C10I_DEFINE_KERNEL(sign, C10I_FLOAT_LOOPS(sign), C10I_INT_LOOPS(sign), C10I_BOOL_LOOP(sign))

static inline int64_t square_int(const int64_t *x) {
    return x[0] * x[0];
}

C10I_DEFINE_UNARY_LOOPS(square, vec_mul(x, x), (x * x))
C10I_DEFINE_INT_LOOPS(square, 1, 0)
C10I_DEFINE_KERNEL(square, C10I_FLOAT_LOOPS(square), C10I_INT_LOOPS(square),
                   .for_complex = &c10i_complex_square)

/* Rounding and nan_to_num leave integers as they are. */
static inline int64_t same_int(const int64_t *x) {
    return x[0];
}

C10I_DEFINE_INT_LOOPS(same, 1, 0)
C10I_DEFINE_BOOL_LOOP(same, 1, 0)

C10I_DEFINE_UNARY_LOOPS(floor, vec_floor(x), floor(x))
C10I_DEFINE_KERNEL(floor, C10I_FLOAT_LOOPS(floor), C10I_INT_LOOPS(same))

C10I_DEFINE_UNARY_LOOPS(ceil, vec_neg(vec_floor(vec_neg(x))), ceil(x))
C10I_DEFINE_KERNEL(ceil, C10I_FLOAT_LOOPS(ceil), C10I_INT_LOOPS(same))

C10I_DEFINE_UNARY_LOOPS(trunc, vec_copysign(vec_floor(vec_abs(x)), x), trunc(x))
C10I_DEFINE_KERNEL(trunc, C10I_FLOAT_LOOPS(trunc), C10I_INT_LOOPS(same))

C10I_DEFINE_FLOAT_FUNCTION(frac, vec_sub(x, vec_copysign(vec_floor(vec_abs(x)), x)), x - trunc(x),
                           1)

/* Rounding to decimals after the point (finer) and before it (coarser). x[1] is a power of ten. */
VEC_INLINE vec_f32 round_finer_f32(const vec_f32 *x) {
    return vec_div(vec_round(vec_mul(x[0], x[1])), x[1]);
}

static inline double round_finer_f64(const double *x) {
    return rint(x[0] * x[1]) / x[1];
}

VEC_INLINE vec_f32 round_coarser_f32(const vec_f32 *x) {
    return vec_mul(vec_round(vec_div(x[0], x[1])), x[1]);
}

static inline double round_coarser_f64(const double *x) {
    return rint(x[0] / x[1]) * x[1];
}

C10I_DEFINE_UNARY_LOOPS(round, vec_round(x), rint(x))
C10I_DEFINE_FLOAT_LOOPS(round_finer, 1, 1)
C10I_DEFINE_FLOAT_LOOPS(round_coarser, 1, 1)

/* Only float64 results may depend on the C library. */
static double power_of_ten(double exponent, c10l_dtype dtype) {
    if (dtype == C10L_FLOAT64)
        return pow(10, exponent);
    double power = 1;
    for (int k = 0; k < exponent && power < INFINITY; k++)
        power *= 10;
    return power;
}

c10l_status c10i_cpu_round(const c10l_plan *plan, const c10l_round_args *args) {
    static const c10i_loops whole = {C10I_FLOAT_LOOPS(round), C10I_INT_LOOPS(same)};
    static const c10i_loops finer = {C10I_FLOAT_LOOPS(round_finer), .cost = 2};
    static const c10i_loops coarser = {C10I_FLOAT_LOOPS(round_coarser), .cost = 2};
    if (args->decimals == 0)
        return c10i_elementwise(plan, &whole, NULL, 0);
    const double power = power_of_ten(fabs((double)args->decimals), plan->dtype);
    return c10i_elementwise(plan, args->decimals > 0 ? &finer : &coarser, C10L_FLOAT(power), 1);
}

/* All integers have the same answer, so one loop serves them without reading any. */
#define DEFINE_PREDICATE(name, test, of_integers)                                                  \
    C10I_SCALAR_LOOP(name##_f32, uint8_t, float, float, +, test, 1, 0)                             \
    C10I_SCALAR_LOOP(name##_f64, uint8_t, double, double, +, test, 1, 0)                           \
    static void name##_int(void *out, const void *const *in, const void *constants,                \
                           int64_t count) {                                                        \
        (void)in;                                                                                  \
        (void)constants;                                                                           \
        memset(out, of_integers, (size_t)count);                                                   \
    }                                                                                              \
    C10I_DEFINE_KERNEL(name, name##_f32, name##_f64, name##_int, name##_int, name##_int,           \
                       .for_complex = &c10i_complex_##name, .gives_bool = true)

DEFINE_PREDICATE(isnan, isnan(x[0]) != 0, false)
DEFINE_PREDICATE(isinf, isinf(x[0]) != 0, false)
DEFINE_PREDICATE(isfinite, isfinite(x[0]) != 0, true)

enum { SELF, FOR_NAN, FOR_POSINF, FOR_NEGINF };

VEC_INLINE vec_f32 nan_to_num_f32(const vec_f32 *x) {
    vec_f32 result = vec_select(vec_eq(x[SELF], x[SELF]), x[SELF], x[FOR_NAN]);
    result = vec_select(vec_eq(x[SELF], vec_splat(INFINITY)), x[FOR_POSINF], result);
    return vec_select(vec_eq(x[SELF], vec_splat(-INFINITY)), x[FOR_NEGINF], result);
}

static inline double nan_to_num_f64(const double *x) {
    if (isinf(x[SELF]))
        return x[SELF] > 0 ? x[FOR_POSINF] : x[FOR_NEGINF];
    return isnan(x[SELF]) ? x[FOR_NAN] : x[SELF];
}

C10I_DEFINE_FLOAT_LOOPS(nan_to_num, 1, 3)

static double largest_finite(c10l_dtype dtype) {
    switch (dtype) {
    case C10L_FLOAT16:
        return 0x1.FFCp15;
    case C10L_BFLOAT16:
        return 0x1.FEp127;
    case C10L_FLOAT32:
        return FLT_MAX;
    case C10L_FLOAT64:
        return DBL_MAX;
    default:
        return 0; /* integers have nothing to replace, and other dtypes have no loop */
    }
}

static c10l_scalar given_or(c10l_optional_float given, double otherwise) {
    return *C10L_FLOAT(given.present ? given.value : otherwise);
}

c10l_status c10i_cpu_nan_to_num(const c10l_plan *plan, const c10l_nan_to_num_args *args) {
    static const c10i_loops loops = {C10I_FLOAT_LOOPS(nan_to_num), C10I_INT_LOOPS(same),
                                     C10I_BOOL_LOOP(same)};
    const double largest = largest_finite(plan->dtype);
    const c10l_scalar replacements[] = {given_or(args->nan, 0), given_or(args->posinf, largest),
                                        given_or(args->neginf, -largest)};
    return c10i_elementwise(plan, &loops, replacements, 3);
}
