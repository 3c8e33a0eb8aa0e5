/* lgamma in float64; and for every dtype, in double, its derivatives and the Hurwitz zeta function.
 */
#include "cpu/driver/elementwise.h"
#include "cpu/pointwise/special.h"

#include <float.h>
#include <math.h>

/* The Bernoulli numbers B(2), B(4) and so on. The asymptotic series that they make reach a
 * double's precision from an argument of ASYMPTOTIC on; a smaller one is raised by recurrence. */
static const double bernoulli[] = {
    1.0 / 6, -1.0 / 30,     1.0 / 42,      -1.0 / 30,       5.0 / 66,       -691.0 / 2730,
    7.0 / 6, -3617.0 / 510, 43867.0 / 798, -174611.0 / 330, 854513.0 / 138, -236364091.0 / 2730,
};
enum { ASYMPTOTIC = 10, SHORT_SERIES = 8 /* the terms that digamma and trigamma need */ };

#define UNROLL _Pragma("GCC unroll 8")

/* Plain lgamma writes the sign to a global. */
double c10i_log_gamma(double x) {
    int sign;
    return lgamma_r(x, &sign);
}

/* The angle of the reflection formulas, less whole half turns, which is exact before the product.
 */
static double reflected_angle(double x) {
    return M_PI * (x - rint(x));
}

static double digamma(double x) {
    if (x == 0)
        return copysign(INFINITY, -x);
    double sum = 0;
    if (x < 0) {
        sum = x == rint(x) ? NAN : -M_PI / tan(reflected_angle(x));
        x = 1 - x;
    }
    /* Two steps share a division. A fixed count of them is quicker than the fewest that will do. */
    if (x < ASYMPTOTIC) {
        for (int k = 0; k < ASYMPTOTIC; k += 2)
            sum -= (2 * (x + k) + 1) / ((x + k) * (x + (k + 1)));
        x += ASYMPTOTIC;
    }
    const double inverse_square = 1 / (x * x);
    double series = 0;
    UNROLL
    for (int k = SHORT_SERIES; k > 0; k--)
        series = (series + bernoulli[k - 1] / (2 * k)) * inverse_square;
    return sum + (log(x) - 0.5 / x - series);
}

C10I_SCALAR_LOOP(digamma_loop, double, double, double, +, digamma(x[0]), 1, 0)
C10I_DEFINE_KERNEL(digamma, .f64 = digamma_loop, .cost = 128)

static double trigamma_of_positive(double x) {
    double sum = 0;
    if (x < ASYMPTOTIC) {
        UNROLL
        for (int k = 0; k < ASYMPTOTIC; k += 2) {
            const double pair = (x + k) * (x + (k + 1));
            sum += (2 * pair + 1) / (pair * pair);
        }
        x += ASYMPTOTIC;
    }
    const double inverse = 1 / x;
    double series = 0;
    UNROLL
    for (int k = SHORT_SERIES; k > 0; k--)
        series = (series + bernoulli[k - 1]) * (inverse * inverse);
    return sum + inverse * (1 + inverse / 2 + series);
}

static double trigamma(double x) {
    if (!(x < 0))
        return trigamma_of_positive(x);
    const double pole = M_PI / sin(reflected_angle(x));
    return pole * pole - trigamma_of_positive(1 - x);
}

/* Euler-Maclaurin summation, for s > 1 and q > 0. The series needs a q above s too, unless the
 * terms have vanished by then. */
static double zeta_of_positive(double s, double q) {
    double sum = 0;
    double term = pow(q, -s);
    while (q < ASYMPTOTIC + s) {
        sum += term;
        if (!(term > sum * (DBL_EPSILON / 4)))
            return sum;
        q += 1;
        term = pow(q, -s);
    }
    if (term == 0)
        return sum + pow(q, 1 - s) / (s - 1);
    sum += term * (q / (s - 1) + 0.5);
    term *= s / (2 * q);
    for (int k = 1; k <= C10I_COUNT_OF(bernoulli); k++) {
        sum += bernoulli[k - 1] * term;
        term *= (s + 2 * k - 1) / q * ((s + 2 * k) / q) / ((2 * k + 1) * (2 * k + 2));
    }
    return sum;
}

/* The terms below 0 are the difference of two sums above it, so a far q takes no longer. */
static double zeta(double s, double q) {
    if (!(s > 1))
        return s == 1 ? INFINITY : NAN;
    if (!(q <= 0))
        return zeta_of_positive(s, q);
    if (q == floor(q))
        return INFINITY;
    if (s != floor(s))
        return NAN;
    const double sign = fmod(s, 2) == 0 ? 1 : -1;
    const double around =
        zeta_of_positive(s, q - floor(q)) + sign * zeta_of_positive(s, ceil(q) - q);
    return around - sign * zeta_of_positive(s, 1 - q);
}

C10I_SCALAR_LOOP(zeta_loop, double, double, double, +, zeta(x[0], x[1]), 2, 0)
C10I_DEFINE_KERNEL(special_zeta, .f64 = zeta_loop, .cost = 1024)

/* Derivative n is a multiple of zeta(n + 1, x). The constants are n + 1 and that factor. */
C10I_SCALAR_LOOP(higher_loop, double, double, double, +, x[2] * zeta(x[1], x[0]), 1, 2)
C10I_SCALAR_LOOP(trigamma_loop, double, double, double, +, trigamma(x[0]), 1, 0)

c10l_status c10i_cpu_polygamma(const c10l_plan *plan, const c10l_polygamma_args *args) {
    static const c10i_loops loops[] = {
        {.f64 = digamma_loop, .cost = 128},
        {.f64 = trigamma_loop, .cost = 128},
        {.f64 = higher_loop, .cost = 1024},
    };
    const double order = (double)args->n + 1;
    const double factor = args->n % 2 == 1 ? tgamma(order) : -tgamma(order);
    const c10l_scalar constants[] = {*C10L_FLOAT(order), *C10L_FLOAT(factor)};
    return c10i_elementwise(plan, &loops[c10i_min(args->n, 2)], constants, 2);
}
