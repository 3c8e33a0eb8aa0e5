/* The math functions of vec/, through the ops that use them. */
#include "support/test.h"

#include <float.h>
#include <math.h>

static c10l_tensor *run_exp(void *x) {
    return c10l_exp(x);
}

static c10l_tensor *run_sqrt(void *x) {
    return c10l_sqrt(x);
}

static c10l_tensor *run_gelu(void *x) {
    return c10l_gelu(x);
}

static c10l_tensor *run_gelu_tanh(void *x) {
    return c10l_gelu_approximate(x, "tanh");
}

static double gelu(double x) {
    return x * erfc(-x * M_SQRT1_2) / 2;
}

static double gelu_tanh(double x) {
    return x / (1 + exp(-2 * sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

/* Evenly spaced values, or with low == high floats of every exponent and both signs. */
static c10l_tensor *sweep(double low, double high) {
    enum { COUNT = 100003 };
    c10l_tensor *x = MADE(c10l_empty(INTS(COUNT)));
    float *values = c10l_data(x);
    for (uint32_t i = 0; i < COUNT; i++)
        values[i] = low == high ? c10l_float_from_bits(i * (UINT32_MAX / COUNT))
                                : (float)(low + (high - low) * i / COUNT);
    return x;
}

static void check_ulps(test_computation op, double (*reference)(double), c10l_tensor *x,
                       double allowed) {
    const float *inputs = c10l_data(x);
    const float *results = c10l_data(CHECK_SAME_BITS_EVERYWHERE(op, x));
    for (int64_t i = 0; i < c10l_numel(x); i++) {
        const double exact = reference(inputs[i]);
        const double ulp = ldexp(1, ilogb(fmax(fabs(exact), FLT_MIN)) - 23);
        const bool same = results[i] == (float)exact || (isnan(results[i]) && isnan(exact));
        if (!same && !(fabs(results[i] - exact) <= allowed * ulp))
            FAIL("%.9g gives %.9g, expected %.9g", inputs[i], results[i], exact);
    }
}

TEST(exp_is_within_one_ulp_and_sqrt_is_exact) {
    check_ulps(run_exp, exp, sweep(-105, 90), 1);
    check_ulps(run_exp, exp, sweep(0, 0), 1);
    check_ulps(run_sqrt, sqrt, sweep(0, 0), 0.5);
    c10l_tensor *ends = vector_of(C10L_FLOAT32, REALS(-INFINITY, INFINITY, NAN, 0));
    CHECK_VALUES(CHECK_SAME_BITS_EVERYWHERE(run_exp, ends), 0, INFINITY, NAN, 1);
}

TEST(gelu_keeps_its_relative_accuracy_in_the_tail) {
    check_ulps(run_gelu, gelu, sweep(-15, 12), 7);
    check_ulps(run_gelu, gelu, sweep(-0.001, 0.001), 4);
    check_ulps(run_gelu_tanh, gelu_tanh, sweep(-1, 12), 4);
    /* The rounding of the cubic is magnified by the exponential. */
    check_ulps(run_gelu_tanh, gelu_tanh, sweep(-5, -1), 48);
}

TEST(gelu_is_right_at_the_ends_and_at_any_position) {
    const test_computation kinds[] = {run_gelu, run_gelu_tanh};
    for (int kind = 0; kind < 2; kind++) {
        for (c10l_dtype dtype = C10L_FLOAT32; dtype <= C10L_FLOAT64; dtype++) {
            c10l_tensor *ends = vector_of(dtype, REALS(INFINITY, -INFINITY, 3e38F, -3e38F, NAN));
            CHECK_VALUES(CHECK_SAME_BITS_EVERYWHERE(kinds[kind], ends), INFINITY, 0, 3e38F, 0, NAN);
        }
        c10l_tensor *x = random_tensor(C10L_FLOAT32, INTS(2048));
        c10l_tensor *together = MADE(kinds[kind](x));
        for (int i = 0; i < 2048; i++)
            CHECK(same_bits(MADE(kinds[kind](MADE(c10l_select(x, 0, i)))),
                            MADE(c10l_select(together, 0, i))));
    }
}
