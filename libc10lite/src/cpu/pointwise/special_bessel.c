/* The modified Bessel functions I0 and I1 in float64. */
#include "cpu/pointwise/special.h"

#include <float.h>
#include <math.h>

/* From here on the asymptotic series reaches a double's precision before it diverges. */
enum { ASYMPTOTIC = 20 };

/* I(a), of order 0 or 1. All the terms are positive. */
static double power_series(int order, double a) {
    double term = order == 0 ? 1 : a / 2;
    double sum = term;
    for (int k = 1; term > sum * (DBL_EPSILON / 4); k++) {
        term *= a * a / (4 * k * (k + order));
        sum += term;
    }
    return sum;
}

/* exp(-a) I(a), by Hankel's expansion. */
static double asymptotic_series(int order, double a) {
    double term = 1;
    double sum = 1;
    for (int k = 1; fabs(term) > DBL_EPSILON / 4; k++) {
        term *= ((2 * k - 1) * (2 * k - 1) - 4 * order) / (8 * k * a);
        sum += term;
    }
    return sum * (M_2_SQRTPI * M_SQRT1_2 / 2) / sqrt(a);
}

static double scaled(int order, double a) {
    return a < ASYMPTOTIC ? power_series(order, a) * exp(-a) : asymptotic_series(order, a);
}

/* The exponential comes in two factors, since it overflows before the result does. */
static double unscaled(int order, double a) {
    if (a < ASYMPTOTIC)
        return power_series(order, a);
    const double root = exp(a / 2);
    return isinf(a) ? a : asymptotic_series(order, a) * root * root;
}

double c10i_bessel(double x, int order, bool is_scaled) {
    const double magnitude = is_scaled ? scaled(order, fabs(x)) : unscaled(order, fabs(x));
    return order == 1 ? copysign(magnitude, x) : magnitude;
}
