/* The math functions and activations, against the C library in double precision. */
#include "support/test.h"

#include <float.h>
#include <math.h>

static c10l_tensor *nan_to_small(c10l_tensor *x) {
    return c10l_nan_to_num_with(x, &(double){1}, &(double){2}, &(double){3});
}

/* clang-format off */
static double ref_sign(double x) { return (x > 0) - (x < 0); }
static double ref_square(double x) { return x * x; }
static double ref_isnan(double x) { return isnan(x) != 0; }
static double ref_isinf(double x) { return isinf(x) != 0; }
static double ref_isfinite(double x) { return isfinite(x) != 0; }
static double ref_nan_to_small(double x) { return isfinite(x) ? x : isnan(x) ? 1 : x > 0 ? 2 : 3; }
static double ref_reciprocal(double x) { return 1 / x; }
static double ref_rsqrt(double x) { return 1 / sqrt(x); }
static double ref_relu(double x) { return x < 0 ? 0 : x; }
static double ref_sigmoid(double x) { return 1 / (1 + exp(-x)); }
static double ref_silu(double x) { return x == -INFINITY ? -0.0 : x / (1 + exp(-x)); }
static double ref_leaky_relu(double x) { return x > 0 ? x : x * 0.01; }
static double ref_elu(double x) { return x > 0 ? x : expm1(x); }
static double ref_softplus(double x) { return x > 20 ? x : log1p(exp(x)); }
static double ref_frac(double x) { return x - trunc(x); }
static double ref_signbit(double x) { return signbit(x) != 0; }
static double ref_acosh(double x) { return x < 1 ? NAN : acosh(x); } /* musl's has no such test */
static double ref_entr(double x) { return x < 0 ? -INFINITY : x == 0 ? 0 : -x * log(x); }
/* clang-format on */

typedef struct function {
    const char *name;
    c10l_tensor *(*op)(c10l_tensor *);
    double (*reference)(double);
    double ulps;
} function;

static const function functions[] = {
    {"sign", c10l_sign, ref_sign, 0},
    {"square", c10l_square, ref_square, 0.5},
    {"floor", c10l_floor, floor, 0},
    {"ceil", c10l_ceil, ceil, 0},
    {"trunc", c10l_trunc, trunc, 0},
    {"round", c10l_round, rint, 0},
    {"isnan", c10l_isnan, ref_isnan, 0},
    {"isinf", c10l_isinf, ref_isinf, 0},
    {"isfinite", c10l_isfinite, ref_isfinite, 0},
    {"reciprocal", c10l_reciprocal, ref_reciprocal, 0.5},
    {"rsqrt", c10l_rsqrt, ref_rsqrt, 2},
    {"exp2", c10l_exp2, exp2, 2},
    {"expm1", c10l_expm1, expm1, 2},
    {"log", c10l_log, log, 2},
    {"log2", c10l_log2, log2, 2},
    {"log10", c10l_log10, log10, 2},
    {"log1p", c10l_log1p, log1p, 2},
    {"sin", c10l_sin, sin, 2},
    {"cos", c10l_cos, cos, 2},
    {"tan", c10l_tan, tan, 4},
    {"asin", c10l_asin, asin, 4},
    {"acos", c10l_acos, acos, 2},
    {"atan", c10l_atan, atan, 2},
    {"sinh", c10l_sinh, sinh, 4},
    {"cosh", c10l_cosh, cosh, 4},
    {"erf", c10l_erf, erf, 4},
    {"asinh", c10l_asinh, asinh, 3},
    {"acosh", c10l_acosh, ref_acosh, 3},
    {"atanh", c10l_atanh, atanh, 3},
    {"erfc", c10l_erfc, erfc, 8},
    {"entr", c10l_special_entr, ref_entr, 2},
    {"frac", c10l_frac, ref_frac, 0},
    {"signbit", c10l_signbit, ref_signbit, 0},
    {"relu", c10l_relu, ref_relu, 0},
    {"sigmoid", c10l_sigmoid, ref_sigmoid, 4},
    {"tanh", c10l_tanh, tanh, 2},
    {"silu", c10l_silu, ref_silu, 4},
    {"leaky_relu", c10l_leaky_relu, ref_leaky_relu, 2},
    {"elu", c10l_elu, ref_elu, 2},
    {"softplus", c10l_softplus, ref_softplus, 4},
    {"nan_to_num", nan_to_small, ref_nan_to_small, 0},
};

typedef struct call {
    const function *function;
    c10l_tensor *x;
} call;

static c10l_tensor *apply(void *context) {
    const call *made = context;
    return made->function->op(made->x);
}

static bool is_within(double result, double exact, double ulps) {
    if (isnan(result) || isnan(exact))
        return isnan(result) && isnan(exact);
    if (!signbit(result) != !signbit(exact))
        return false;
    const double ulp = ldexp(1, ilogb(fmin(fmax(fabs(exact), FLT_MIN), FLT_MAX)) - 23);
    return result == (float)exact || fabs(result - exact) <= ulps * ulp;
}

static void check_every_function(c10l_tensor *x) {
    const double *inputs = values_of(x);
    for (const function *f = functions; f < functions + COUNT_OF(functions); f++) {
        C10L_SCOPED(c10l_scope_begin());
        const double *results = values_of(CHECK_SAME_BITS_EVERYWHERE(apply, (&(call){f, x})));
        for (int64_t i = 0; i < c10l_numel(x); i++) {
            const double exact = f->reference(inputs[i]);
            if (!is_within(results[i], exact, f->ulps))
                FAIL("%s(%.9g) gives %.9g, expected %.9g", f->name, inputs[i], results[i], exact);
        }
    }
}

TEST(math_is_accurate_for_floats_of_every_exponent) {
    enum { COUNT = 70001 }; /* above every grain */
    c10l_tensor *x = MADE(c10l_empty(INTS(COUNT)));
    float *values = c10l_data(x);
    for (uint32_t i = 0; i < COUNT; i++)
        values[i] = c10l_float_from_bits(i * (UINT32_MAX / COUNT));
    check_every_function(x);
}

TEST(acosh_in_float64_is_nan_below_one) {
    c10l_tensor *x = vector_of(C10L_FLOAT64, REALS(0.5, -1, -7170.306640625, -1e9));
    const double *results = values_of(MADE(c10l_acosh(x)));
    for (int64_t i = 0; i < c10l_numel(x); i++)
        CHECK(isnan(results[i]));
}

TEST(math_is_accurate_at_sizes_around_each_tile) {
    const int64_t sizes[] = {0, 1, 3, 4, 5, 7, 8, 9, 15, 16, 17, 1023, 1024, 1025, 8193};
    for (int s = 0; s < COUNT_OF(sizes); s++)
        check_every_function(random_tensor(C10L_FLOAT32, &sizes[s], 1));
}

TEST(math_is_right_at_special_values_and_where_formulas_meet) {
    const float edges[] = {0,        FLT_TRUE_MIN, FLT_MIN,  0x1p-25F, 0.5F, 0.75F, 1,
                           1.5F,     2.5F,         4,        10,       20,   64,    88.7228F,
                           89.4159F, 100,          104,      108,      128,  150,   0x1p17F,
                           0x1p23F,  FLT_MAX,      INFINITY, NAN};
    c10l_tensor *x = MADE(c10l_empty(INTS(COUNT_OF(edges), 6)));
    float *values = c10l_data(x);
    for (int i = 0; i < COUNT_OF(edges); i++) {
        const float around[] = {nextafterf(edges[i], 0), edges[i], nextafterf(edges[i], INFINITY)};
        for (int k = 0; k < 6; k++)
            *values++ = k < 3 ? around[k] : -around[k - 3];
    }
    check_every_function(x);
}

TEST(angles_near_multiples_of_a_quarter_turn_lose_no_accuracy) {
    enum { COUNT = 4000 };
    c10l_tensor *x = MADE(c10l_empty(INTS(COUNT)));
    float *values = c10l_data(x);
    for (int i = 0; i < COUNT; i++)
        values[i] = (float)(M_PI_2 * (i < COUNT / 2 ? i : i * 31));
    values[0] = 0x1.F37C8Ap95F; /* within 2e-9 of one */
    check_every_function(x);
}

TEST(half_types_round_the_float32_result_once) {
    for (c10l_dtype dtype = C10L_FLOAT16; dtype <= C10L_BFLOAT16; dtype++) {
        c10l_tensor *x = random_tensor(dtype, INTS(1031));
        c10l_tensor *widened = MADE(c10l_to(x, C10L_FLOAT32));
        for (const function *f = functions; f < functions + COUNT_OF(functions); f++) {
            c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(apply, (&(call){f, x}));
            CHECK(
                same_bits(result, MADE(c10l_to(MADE(f->op(widened)), c10l_tensor_dtype(result)))));
        }
    }
}

TEST(logarithms_and_exp2_are_exact_at_powers_of_the_base) {
    c10l_tensor *exponents = vector_of(C10L_FLOAT32, REALS(-149, -127, -1, 0, 3, 127));
    c10l_tensor *powers = MADE(c10l_exp2(exponents));
    CHECK_VALUES(powers, 0x1p-149, 0x1p-127, 0.5, 1, 8, 0x1p127);
    CHECK(same_bits(MADE(c10l_log2(powers)), exponents));
    c10l_tensor *tens =
        vector_of(C10L_FLOAT32, REALS(1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10));
    CHECK(same_bits(MADE(c10l_log10(tens)), counting(C10L_FLOAT32, INTS(11))));
}

TEST(round_takes_decimals_on_either_side_of_the_point) {
    c10l_tensor *x = vector_of(C10L_FLOAT32, REALS(0.125, -0.375, 250, 1351));
    CHECK_VALUES(MADE(c10l_round_decimals(x, 2)), 0.12F, -0.38F, 250, 1351);
    CHECK_VALUES(MADE(c10l_round_decimals(x, -2)), 0, 0, 200, 1400);
    CHECK_VALUES(MADE(c10l_round_decimals(x, INT64_MIN)), NAN, NAN, NAN, NAN);
}

TEST(math_refuses_what_it_cannot_compute) {
    c10l_tensor *integers = counting(C10L_INT32, INTS(3));
    CHECK_ERROR(!c10l_round_decimals(integers, 1), C10L_ERROR_NOT_IMPLEMENTED, "int32");
    CHECK_ERROR(!c10l_silu(integers), C10L_ERROR_NOT_IMPLEMENTED, "int32");
    CHECK_ERROR(c10l_log_(integers), C10L_ERROR_RUNTIME, "int32");
    CHECK_VALUES(integers, 0, 1, 2);
    CHECK_ERROR(!c10l_elu_alpha(counting(C10L_FLOAT32, INTS(3)), C10L_FLOAT(1e300)),
                C10L_ERROR_RUNTIME, "float32");
}

TEST(math_survives_allocation_failures) {
    c10l_tensor *x = random_tensor(C10L_FLOAT32, INTS(33));
    for (const function *f = functions; f < functions + COUNT_OF(functions); f++)
        CHECK_SURVIVES_ALLOCATION_FAILURES(apply, (&(call){f, x}));
}
