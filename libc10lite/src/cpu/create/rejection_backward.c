/* How a gamma value x moves with the concentration a while its quantile P(a, x) stays:
 * dx/da = -(dP/da) / (dP/dx). This is implicit reparameterization (Figurnov, Mohamed and Mnih,
 * 2018). It is computed in float64, in whichever of three ways converges quickly. */
#include "cpu/driver/dtypes.h"
#include "cpu/driver/map.h"
#include "cpu_kernels.h"

#include <math.h>

/* log(x) - digamma(a), by the asymptotic series once the recurrence has taken a to 10 or more. */
static double log_less_digamma(double x, double a) {
    static const double series[] = {1.0 / 12,  -1.0 / 120,     1.0 / 252, -1.0 / 240,
                                    1.0 / 132, -691.0 / 32760, 1.0 / 12};
    double steps = 0;
    while (a < 10) {
        steps += 1 / a;
        a += 1;
    }
    const double inverse_square = 1 / (a * a);
    double tail = 0;
    for (int i = C10I_COUNT_OF(series) - 1; i >= 0; i--)
        tail = (tail + series[i]) * inverse_square;
    return log(x / a) + 0.5 / a + tail + steps;
}

/* Differentiates P = x^a e^-x sum_n x^n / gamma(a + n + 1), term by term. */
static double by_series(double a, double x, double tolerance) {
    double factor = -log_less_digamma(x, a + 1);
    double sum = factor;
    double term = 1;
    for (int n = 1; term > tolerance; n++) {
        const double inverse = 1 / (a + n);
        term *= x * inverse;
        factor += inverse;
        sum += term * factor;
    }
    return x / a * sum;
}

/* Differentiates 1 - P = x^a e^-x / (gamma(a) f), where f is Legendre's continued fraction. Lentz's
 * method gives f as a product of ratios c / d, so its logarithmic derivative is a sum. */
static double by_fraction(double a, double x, double tolerance) {
    enum { MOST_STEPS = 200 }; /* for rounding that keeps the change above the tolerance */
    double f = x + 1 - a;
    double inverse_c = 1 / f;
    double inverse_d = 0;
    double c_slope = -inverse_c; /* each slope is the derivative of a logarithm */
    double d_slope = 0;
    double f_slope = c_slope;
    for (int n = 1; n < MOST_STEPS; n++) {
        const double numerator = n * (a - n);
        const double denominator = x + 1 - a + 2 * n;
        const double c = denominator + numerator * inverse_c;
        const double c_change = (n - numerator * c_slope) * inverse_c - 1;
        const double d_change = (n - numerator * d_slope) * inverse_d - 1;
        inverse_c = 1 / c;
        inverse_d = 1 / (denominator + numerator * inverse_d);
        c_slope = c_change * inverse_c;
        d_slope = d_change * inverse_d;
        f *= c * inverse_d;
        f_slope += c_slope - d_slope;
        if (fabs(c * inverse_d - 1) + fabs(c_slope - d_slope) < tolerance)
            break;
    }
    return x / f * (log_less_digamma(x, a) - f_slope);
}

/* The series cancels as x passes a. */
static double by_series_or_fraction(double a, double x, double tolerance) {
    if (!(a > 0 && x > 0 && isfinite(a) && isfinite(x)))
        return a >= 0 && x == 0 ? 0 : NAN;
    return x <= a + 4 ? by_series(a, x, tolerance) : by_fraction(a, x, tolerance);
}

/* Near x = a those two take some sqrt(a) steps, so an asymptotic expansion serves there. With
 * t = log(x / a), the result is (x / a) w, where w (e^t - 1) = t + (dw/dt) / a + a constant. So
 * w = sum_k w_k(t) / a^k, with w_0 = t / (e^t - 1) and w_(k+1) = w_0 (w_k'(t) - w_k'(0)) / t. */
enum {
    LEAST_FOR_EXPANSION = 8, /* order k is about k! / (2 pi a)^k */
    MOST_ORDERS = 14,
    MOST_TERMS = 20, /* of the power series of a w_k, which for |t| < 1 fall by 2 pi each */
    BLOCK = 32,      /* elements that go through the expansion side by side */
};

typedef struct accuracy {
    double tolerance;
    int orders;
    int terms;
    double series[MOST_ORDERS][MOST_TERMS + 2 * MOST_ORDERS]; /* each order uses up two terms */
} accuracy;

static void find_series(accuracy *wanted) {
    int length = wanted->terms + 2 * wanted->orders;
    double *first = wanted->series[0];
    double divisor[C10I_COUNT_OF(wanted->series[0])]; /* the series of (e^t - 1) / t */
    for (int n = 0; n < length; n++) {
        divisor[n] = n == 0 ? 1 : divisor[n - 1] / (n + 1);
        first[n] = n == 0;
        for (int j = 0; j < n; j++)
            first[n] -= first[j] * divisor[n - j];
    }
    for (int k = 1; k < wanted->orders; k++) {
        length -= 2;
        for (int j = 0; j < length; j++) {
            for (int n = j; n < length; n++)
                wanted->series[k][n] += (j + 2) * wanted->series[k - 1][j + 2] * first[n - j];
        }
    }
}

/* Horner's method in t, within Horner's method in 1 / a. */
static void expand(double *restrict w, const double *t, const double *inverse_a,
                   const accuracy *wanted) {
    for (int k = wanted->orders - 1; k >= 0; k--) {
        double order[BLOCK] = {0};
        for (int n = wanted->terms - 1; n >= 0; n--) {
            for (int i = 0; i < BLOCK; i++)
                order[i] = order[i] * t[i] + wanted->series[k][n];
        }
        for (int i = 0; i < BLOCK; i++)
            w[i] = w[i] * inverse_a[i] + order[i];
    }
}

static void find_slopes(double *out, const double *a, const double *x, int64_t count,
                        const accuracy *wanted) {
    double t[BLOCK] = {0};
    double inverse_a[BLOCK] = {0}; /* 0 where the expansion does not hold */
    double w[BLOCK] = {0};
    bool has_any = false;
    for (int64_t i = 0; i < count; i++) {
        if (a[i] >= LEAST_FOR_EXPANSION && x[i] * M_E > a[i] && x[i] < M_E * a[i]) {
            inverse_a[i] = 1 / a[i];
            t[i] = log(x[i] * inverse_a[i]);
            has_any = true;
        }
    }
    if (has_any)
        expand(w, t, inverse_a, wanted);
    for (int64_t i = 0; i < count; i++)
        out[i] = inverse_a[i] > 0 ? x[i] * inverse_a[i] * w[i]
                                  : by_series_or_fraction(a[i], x[i], wanted->tolerance);
}

static void slope_loop(void *out, const void *const *in, const void *constants, int64_t count) {
    for (int64_t i = 0; i < count; i += BLOCK)
        find_slopes((double *)out + i, (const double *)in[0] + i, (const double *)in[1] + i,
                    c10i_min(BLOCK, count - i), constants);
}

c10l_status c10i_cpu__standard_gamma_grad(const c10l_plan *plan,
                                          const c10l__standard_gamma_grad_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->self, args->output));
    accuracy wanted = plan->dtype == C10L_FLOAT64 ? (accuracy){1e-15, MOST_ORDERS, MOST_TERMS}
                                                  : (accuracy){1e-8, 6, 9};
    find_series(&wanted);
    const c10i_map_job job = {
        .iter = &plan->iter,
        .loop = slope_loop,
        .constants = &wanted,
        .loop_dtypes = {C10L_FLOAT64, C10L_FLOAT64, C10L_FLOAT64},
        .via_dtypes = {C10L_FLOAT64, C10L_FLOAT64, C10L_FLOAT64},
        .cost = 200,
    };
    return c10i_map(&job);
}
