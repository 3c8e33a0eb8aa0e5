/* The relatives of the error function in float64, from the C library's erf and erfc. */
#include "cpu/pointwise/normal.h"

#include "cpu/driver/elementwise.h"

#include <math.h>

/* Up to here erfc is a normal number, and beyond, 8 terms of the asymptotic series are exact. */
static const double last_by_erfc = 25;

double c10i_erfcx(double x) {
    if (x < -27)
        return INFINITY;
    if (x < last_by_erfc) {
        const double square = x * x;
        return exp(square) * (erfc(x) * (1 + fma(x, x, -square)));
    }
    double sum = 1;
    for (int k = 15; k > 0; k -= 2)
        sum = 1 - sum * k / (2 * x * x);
    return sum * (M_2_SQRTPI / 2) / x;
}

static double polynomial(double x, const float *coefficients, int count) {
    double sum = 0;
    for (int k = count - 1; k >= 0; k--)
        sum = sum * x + coefficients[k];
    return sum;
}

/* erfinv(x) for an x of 0 or more, given 1 - x as well. One step of Halley's method triples the
 * digits of the float32 formula. */
static double inverse_of(double x, double rest) {
    if (!(rest > 0))
        return rest == 0 ? INFINITY : NAN;
    const double depth = -log(rest * (1 + x));
    if (depth <= C10I_ERFINV_FAR_DEPTH) {
        const double y = x * polynomial(depth - C10I_ERFINV_NEAR_CENTER, c10i_erfinv_near,
                                        C10I_COUNT_OF(c10i_erfinv_near));
        const double step = (x < 0.5 ? erf(y) - x : rest - erfc(y)) * exp(y * y) / M_2_SQRTPI;
        return y - step / (1 + y * step);
    }
    const double root = sqrt(depth);
    const double y = x * root *
                     polynomial(1 / root - C10I_ERFINV_FAR_CENTER, c10i_erfinv_far,
                                C10I_COUNT_OF(c10i_erfinv_far));
    /* Far out it solves for the logarithm of erfc, which is nearly a parabola and cannot underflow.
     */
    const double scaled = c10i_erfcx(y);
    const double slope = M_2_SQRTPI / scaled;
    const double step = (log(rest) - log(scaled) + y * y) / slope;
    return y - step / (1 + (y - slope / 2) * step);
}

double c10i_erfinv(double x) {
    return copysign(inverse_of(fabs(x), 1 - fabs(x)), x);
}

double c10i_ndtri(double p) {
    const double x = 2 * p - 1;
    return copysign(M_SQRT2 * inverse_of(fabs(x), 2 * (p < 0.5 ? p : 1 - p)), x);
}

static double log_ndtr(double x) {
    const double t = x * M_SQRT1_2;
    if (x > 0)
        return log1p(-erfc(t) / 2);
    return -t < last_by_erfc ? log(erfc(-t) / 2) : log(c10i_erfcx(-t) / 2) - t * t;
}

C10I_SCALAR_LOOP(log_ndtr_loop, double, double, double, +, log_ndtr(x[0]), 1, 0)
C10I_DEFINE_KERNEL(special_log_ndtr, .f64 = log_ndtr_loop, .cost = 128)
