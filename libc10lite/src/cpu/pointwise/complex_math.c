/* The functions of complex numbers beyond arithmetic, mostly by the C library. Each has one loop,
 * for complex128, and the driver widens the other complex dtypes to that. */
#include "cpu/pointwise/complex_math.h"

#include <complex.h>
#include <math.h>

typedef double complex number;

/* `result` is an expression in the terms `x`: the inputs, and then the constants. */
#define DEFINE_LOOP(name, out_type, input_count, constant_count, result)                           \
    C10I_SCALAR_LOOP(name##_loop, out_type, number, number, +, result, input_count,                \
                     constant_count)                                                               \
    const c10i_complex_loops c10i_complex_##name = {.c128 = name##_loop};

#define DEFINE_FUNCTION(name, result) DEFINE_LOOP(name, number, 1, 0, result)

/* The real part e^x cos(y) - 1 is arranged so that no 1 is subtracted. */
static number exp_minus_one(number z) {
    const double half_sine = sin(cimag(z) / 2);
    return __builtin_complex(expm1(creal(z)) * cos(cimag(z)) - 2 * half_sine * half_sine,
                             exp(creal(z)) * sin(cimag(z)));
}

/* Near 0, |1 + z|^2 - 1 is found without forming 1 + z. */
static number log_one_plus(number z) {
    const double x = creal(z);
    const double y = cimag(z);
    if (fabs(x) < 0.5 && fabs(y) < 0.5)
        return __builtin_complex(log1p(x * (2 + x) + y * y) / 2, atan2(y, 1 + x));
    return clog(1 + z);
}

/* It takes the exponential that cannot overflow. */
static number logistic(number z) {
    if (creal(z) >= 0)
        return 1 / (1 + cexp(-z));
    const number e = cexp(z);
    return e / (1 + e);
}

/* The exponential is that of the number with the smaller real part, relative to the other. Two
 * equal infinities have no difference, but their exponentials can be added as they are. */
number c10i_complex_log_of_sum(number a, number b) {
    const number larger = creal(a) < creal(b) ? b : a;
    const number smaller = creal(a) < creal(b) ? a : b;
    if (isinf(creal(a)) && creal(a) == creal(b))
        return creal(a) < 0 ? smaller : clog(cexp(a) + cexp(b));
    return larger + log_one_plus(cexp(smaller - larger));
}

DEFINE_FUNCTION(sqrt, csqrt(x[0]))
DEFINE_FUNCTION(rsqrt, 1 / csqrt(x[0]))
DEFINE_FUNCTION(exp, cexp(x[0]))
DEFINE_FUNCTION(exp2, exp2(creal(x[0])) * cexp(__builtin_complex(0.0, cimag(x[0]) * M_LN2)))
DEFINE_FUNCTION(expm1, exp_minus_one(x[0]))
DEFINE_FUNCTION(log, clog(x[0]))
DEFINE_FUNCTION(log2, clog(x[0]) / M_LN2)
DEFINE_FUNCTION(log10, clog(x[0]) / M_LN10)
DEFINE_FUNCTION(log1p, log_one_plus(x[0]))
DEFINE_FUNCTION(sin, csin(x[0]))
DEFINE_FUNCTION(cos, ccos(x[0]))
DEFINE_FUNCTION(tan, ctan(x[0]))
DEFINE_FUNCTION(asin, casin(x[0]))
DEFINE_FUNCTION(acos, cacos(x[0]))
DEFINE_FUNCTION(atan, catan(x[0]))
DEFINE_FUNCTION(sinh, csinh(x[0]))
DEFINE_FUNCTION(cosh, ccosh(x[0]))
DEFINE_FUNCTION(tanh, ctanh(x[0]))
DEFINE_FUNCTION(asinh, casinh(x[0]))
DEFINE_FUNCTION(acosh, cacosh(x[0]))
DEFINE_FUNCTION(atanh, catanh(x[0]))
DEFINE_FUNCTION(sigmoid, logistic(x[0]))
DEFINE_FUNCTION(silu, x[0] * logistic(x[0]))
DEFINE_FUNCTION(reciprocal, 1 / x[0])
DEFINE_FUNCTION(square, x[0] * x[0])

/* A small whole power is a product, which is exact where the way through a logarithm is not. */
static number power(number base, number exponent) {
    const double steps = fabs(creal(exponent));
    if (steps == 0.5 && cimag(exponent) == 0)
        return creal(exponent) > 0 ? csqrt(base) : 1 / csqrt(base);
    if (cimag(exponent) != 0 || steps > 8 || steps != floor(steps))
        return cpow(base, exponent);
    number product = steps == 0 ? 1 : base;
    for (int k = 1; k < steps; k++)
        product *= base;
    return creal(exponent) < 0 ? 1 / product : product;
}

/* It measures from the nearer end, so that both ends are exact. */
static number between(number start, number end, number weight) {
    if (creal(weight) < 0.5)
        return start + weight * (end - start);
    return end + (weight - 1) * (end - start);
}

DEFINE_LOOP(pow, number, 2, 0, power(x[0], x[1]))
DEFINE_LOOP(logaddexp, number, 2, 0, c10i_complex_log_of_sum(x[0], x[1]))
DEFINE_LOOP(lerp, number, 3, 0, between(x[0], x[1], x[2]))
DEFINE_LOOP(addcmul, number, 3, 1, x[0] + x[3] * x[1] * x[2])
DEFINE_LOOP(addcdiv, number, 3, 1, x[0] + x[3] * x[1] / x[2])

static bool has_nan(number z) {
    return isnan(creal(z)) || isnan(cimag(z));
}

enum { SELF, OTHER, RTOL, ATOL, EQUAL_NAN };

static bool are_close(const number *x) {
    if (has_nan(x[SELF]) || has_nan(x[OTHER]))
        return x[EQUAL_NAN] != 0 && has_nan(x[SELF]) && has_nan(x[OTHER]);
    const double gap = cabs(x[SELF] - x[OTHER]);
    const double allowed = creal(x[ATOL]) + creal(x[RTOL]) * cabs(x[OTHER]);
    return x[SELF] == x[OTHER] || (isfinite(gap) && gap <= allowed);
}

DEFINE_LOOP(isnan, uint8_t, 1, 0, has_nan(x[0]))
DEFINE_LOOP(isinf, uint8_t, 1, 0, isinf(creal(x[0])) || isinf(cimag(x[0])))
DEFINE_LOOP(isfinite, uint8_t, 1, 0, isfinite(creal(x[0])) && isfinite(cimag(x[0])))
DEFINE_LOOP(isclose, uint8_t, 2, 3, are_close(x))
