/* pow and atan2, against the C library in double precision. */
#include "support/test.h"

#include <float.h>
#include <math.h>

typedef struct call {
    c10l_tensor *(*op)(c10l_tensor *, c10l_tensor *);
    c10l_tensor *a;
    c10l_tensor *b;
} call;

static c10l_tensor *apply(void *context) {
    const call *made = context;
    return made->op(made->a, made->b);
}

static void check_against(double (*reference)(double, double), call made, double ulps) {
    c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(apply, &made);
    const double *a = values_of(MADE(c10l_expand_as(made.a, result)));
    const double *b = values_of(MADE(c10l_expand_as(made.b, result)));
    const double *results = values_of(result);
    for (int64_t i = 0; i < c10l_numel(result); i++) {
        const double exact = reference(a[i], b[i]);
        const double ulp = ldexp(1, ilogb(fmin(fmax(fabs(exact), FLT_MIN), FLT_MAX)) - 23);
        const bool is_close = results[i] == (float)exact || fabs(results[i] - exact) <= ulps * ulp;
        if (isnan(exact) ? !isnan(results[i])
                         : !is_close || !signbit(results[i]) != !signbit(exact))
            FAIL("%.9g and %.9g give %.9g, expected %.9g", a[i], b[i], results[i], exact);
    }
}

static c10l_tensor *any_floats(int64_t count) {
    c10l_tensor *x = MADE(c10l_empty(&count, 1));
    for (int64_t i = 0; i < count; i++)
        ((float *)c10l_data(x))[i] = c10l_float_from_bits((uint32_t)random_below(UINT32_MAX));
    return x;
}

static c10l_tensor *special_values(void) {
    c10l_tensor *positive =
        vector_of(C10L_FLOAT32, REALS(0, FLT_TRUE_MIN, FLT_MIN, 0.5, 1 - 0x1p-24, 1, 1 + 0x1p-23,
                                      1.5, 2, 3, 127, 128, 149, 150, 0x1p23 - 0.5, 0x1p23 + 1,
                                      0x1p24 - 1, 0x1p24 + 2, FLT_MAX, INFINITY, NAN));
    return MADE(c10l_cat(TENSORS(positive, MADE(c10l_neg(positive))), 0));
}

TEST(pow_and_atan2_are_right_at_every_pair_of_special_values) {
    c10l_tensor *row = special_values();
    c10l_tensor *column = MADE(c10l_unsqueeze(row, 1));
    check_against(pow, (call){c10l_pow, column, row}, 0.6);
    check_against(atan2, (call){c10l_atan2, column, row}, 0.6);
}

TEST(pow_is_accurate_for_results_of_every_size) {
    enum { COUNT = 20011 };
    c10l_tensor *const choices[] = {any_floats(COUNT), random_tensor(C10L_FLOAT32, INTS(COUNT))};
    for (int k = 0; k < COUNT_OF(choices); k++) {
        c10l_tensor *base = MADE(c10l_abs(choices[k]));
        c10l_tensor *logarithm =
            MADE(c10l_mul_scalar(random_tensor(C10L_FLOAT32, INTS(COUNT)), C10L_INT(38)));
        c10l_tensor *exponent = MADE(c10l_div(logarithm, MADE(c10l_log2(base))));
        check_against(pow, (call){c10l_pow, base, exponent}, 0.6);
        check_against(pow, (call){c10l_pow, choices[k], MADE(c10l_round(exponent))}, 0.6);
    }
}

TEST(atan2_is_accurate_at_every_slope) {
    enum { COUNT = 20011 };
    check_against(atan2, (call){c10l_atan2, any_floats(COUNT), any_floats(COUNT)}, 0.6);
    c10l_tensor *y = random_tensor(C10L_FLOAT32, INTS(COUNT));
    check_against(atan2, (call){c10l_atan2, y, random_tensor(C10L_FLOAT32, INTS(COUNT))}, 0.6);
}

/* As in PyTorch and NumPy, these two are square roots, which differ from pow at -0 and -inf. */
static double pow_of_number(double base, double exponent) {
    if (fabs(exponent) == 0.5)
        return exponent > 0 ? sqrt(base) : 1 / sqrt(base);
    return pow(base, exponent);
}

TEST(common_exponents_take_shortcuts_that_are_accurate) {
    const double exponents[][2] = {{0, 0},   {1, 0},    {2, 0.5},    {0.5, 0.5}, {-1, 0.5},
                                   {3, 1.5}, {-2, 1.5}, {-0.5, 1.5}, {4, 0.6}};
    c10l_tensor *base = MADE(c10l_cat(TENSORS(special_values(), any_floats(2003)), 0));
    for (int i = 0; i < COUNT_OF(exponents); i++) {
        c10l_tensor *number = MADE(c10l_tensor_from_number(C10L_FLOAT(exponents[i][0])));
        check_against(pow_of_number, (call){c10l_pow, base, number}, exponents[i][1]);
    }
}

TEST(integer_powers_wrap_around_and_drop_fractions) {
    c10l_tensor *base = vector_of(C10L_INT8, REALS(-2, -1, 0, 1, 7));
    CHECK_VALUES(MADE(c10l_pow_scalar(base, C10L_INT(3))), -8, -1, 0, 1, 87);
    c10l_tensor *exponents = MADE(c10l_unsqueeze(vector_of(C10L_INT64, REALS(-0x1p63, -3, 0)), 1));
    c10l_tensor *powers = CHECK_SAME_BITS_EVERYWHERE(apply, (&(call){c10l_pow, base, exponents}));
    CHECK_VALUES(powers, 0, 1, 0, 1, 0, 0, -1, 0, 1, 0, 1, 1, 1, 1, 1);
    CHECK_ERROR(c10l_pow_scalar_(base, C10L_INT(-1)), C10L_ERROR_RUNTIME, "negative power -1");
    CHECK_VALUES(base, -2, -1, 0, 1, 7);
}

TEST(pow_and_atan2_survive_allocation_failures) {
    c10l_tensor *x = random_tensor(C10L_FLOAT32, INTS(33));
    CHECK_SURVIVES_ALLOCATION_FAILURES(apply, (&(call){c10l_pow, x, x}));
    CHECK_SURVIVES_ALLOCATION_FAILURES(apply, (&(call){c10l_atan2, x, x}));
}
