/* Division, and the logical and ternary ops. */
#include "cpu/drawn_from.h"
#include "support/test.h"

#include <math.h>

typedef c10l_tensor *(*binary_op)(c10l_tensor *, c10l_tensor *);

typedef struct operands {
    binary_op op;
    c10l_tensor *a;
    c10l_tensor *b;
} operands;

static c10l_tensor *apply(void *context) {
    const operands *call = context;
    return call->op(call->a, call->b);
}

static c10l_tensor *everywhere(binary_op op, c10l_tensor *a, c10l_tensor *b) {
    return CHECK_SAME_BITS_EVERYWHERE(apply, (&(operands){op, a, b}));
}

static c10l_tensor *trunc_divide(c10l_tensor *a, c10l_tensor *b) {
    return c10l_div_mode(a, b, "trunc");
}

static c10l_tensor *lerp_by_end(c10l_tensor *a, c10l_tensor *b) {
    return c10l_lerp(a, b, b);
}

static c10l_tensor *addcmul_twice(c10l_tensor *a, c10l_tensor *b) {
    return c10l_addcmul_value(a, a, b, C10L_INT(2));
}

static c10l_tensor *addcdiv_twice(c10l_tensor *a, c10l_tensor *b) {
    return c10l_addcdiv_value(b, a, b, C10L_INT(2));
}

static c10l_tensor *is_near(c10l_tensor *a, c10l_tensor *b) {
    return c10l_isclose_within(a, b, 0.5, 1, false);
}

/* clang-format off */
static double ref_trunc(double a, double b) { return trunc(a / b); }
static double ref_floor(double a, double b) { return floor(a / b); }
static double ref_remainder(double a, double b) { return a - b * floor(a / b); }
static double ref_fmod(double a, double b) { return a - b * trunc(a / b); }
static double ref_xor(double a, double b) { return (a != 0) != (b != 0); }
static double ref_lerp(double a, double b) { return a + b * (b - a); }
static double ref_addcmul(double a, double b) { return a + 2 * a * b; }
static double ref_addcdiv(double a, double b) { return b + 2 * a / b; }
static double ref_near(double a, double b) { return fabs(a - b) <= 1 + 0.5 * fabs(b); }
static double ref_left(double a, double b) { return b < 0 ? 0 : ldexp(a, (int)b); }
static double ref_right(double a, double b) { return floor(ldexp(a, b < 0 ? -63 : (int)-b)); }
/* clang-format on */

enum { INTEGERS = 1, FLOATS = 2, BOTH = 3 };

static const struct {
    binary_op op;
    double (*reference)(double, double);
    int kinds;
} binary_ops[] = {
    {trunc_divide, ref_trunc, BOTH},
    {c10l_floor_divide, ref_floor, BOTH},
    {c10l_remainder, ref_remainder, BOTH},
    {c10l_fmod, ref_fmod, BOTH},
    {c10l_logical_xor, ref_xor, BOTH},
    {is_near, ref_near, BOTH},
    {addcmul_twice, ref_addcmul, BOTH},
    {addcdiv_twice, ref_addcdiv, FLOATS},
    {lerp_by_end, ref_lerp, FLOATS},
    {c10l_bitwise_left_shift, ref_left, INTEGERS},
    {c10l_bitwise_right_shift, ref_right, INTEGERS},
};

static void check_binary_ops(c10l_dtype dtype, int kind, int64_t count) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *a = drawn_from(dtype, count, REALS(-7, -4, -2.5, 0, 0.75, 1, 3, 6));
    c10l_tensor *b = drawn_from(dtype, count, REALS(-4, -2, -1, 1, 2, 4));
    const double *left = values_of(a);
    const double *right = values_of(b);
    double *exact = c10l_data(MADE(c10l_empty_with(&count, 1, C10L_FLOAT64, C10L_CPU)));
    for (int op = 0; op < COUNT_OF(binary_ops); op++) {
        if (!(binary_ops[op].kinds & kind))
            continue;
        for (int64_t i = 0; i < count; i++)
            exact[i] = binary_ops[op].reference(left[i], right[i]);
        test_check_values(__FILE__, __LINE__, everywhere(binary_ops[op].op, a, b), exact, count);
    }
}

TEST(division_logic_and_ternary_ops_are_right_around_each_tile) {
    const int64_t sizes[] = {0, 1, 15, 16, 17, 511, 513, 1023, 1024, 1025, 4099};
    for (int s = 0; s < COUNT_OF(sizes); s++) {
        for (c10l_dtype dtype = C10L_FLOAT16; dtype <= C10L_FLOAT64; dtype++)
            check_binary_ops(dtype, FLOATS, sizes[s]);
        check_binary_ops(C10L_INT8, INTEGERS, sizes[s]);
        check_binary_ops(C10L_INT64, INTEGERS, sizes[s]);
    }
    check_binary_ops(C10L_FLOAT32, FLOATS, 70001);
    check_binary_ops(C10L_INT32, INTEGERS, 70001);
}

TEST(inexact_quotients_and_ternary_ops_have_the_same_bits_everywhere) {
    c10l_tensor *a = random_tensor(C10L_FLOAT32, INTS(1027));
    c10l_tensor *b = random_tensor(C10L_FLOAT32, INTS(1027));
    for (int op = 0; op < COUNT_OF(binary_ops); op++) {
        if (binary_ops[op].kinds & FLOATS)
            everywhere(binary_ops[op].op, a, b);
    }
}

TEST(the_smallest_integer_over_minus_one_wraps) {
    const c10l_dtype dtypes[] = {C10L_INT8, C10L_INT32, C10L_INT64};
    const double smallest[] = {INT8_MIN, INT32_MIN, -0x1p63};
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        c10l_tensor *a = vector_of(dtypes[d], &smallest[d], 1);
        c10l_tensor *b = vector_of(dtypes[d], REALS(-1));
        CHECK_VALUES(everywhere(trunc_divide, a, b), smallest[d]);
        CHECK_VALUES(everywhere(c10l_floor_divide, a, b), smallest[d]);
        CHECK_VALUES(everywhere(c10l_remainder, a, b), 0);
        CHECK_VALUES(everywhere(c10l_fmod, a, b), 0);
    }
}

TEST(a_refused_division_writes_nothing) {
    c10l_tensor *a = vector_of(C10L_INT32, REALS(8, 9, 10));
    c10l_tensor *b = vector_of(C10L_INT32, REALS(2, 2, 0));
    CHECK_ERROR(c10l_floor_divide_(a, b), C10L_ERROR_RUNTIME, "ZeroDivisionError");
    CHECK_ERROR(c10l_remainder_(a, b), C10L_ERROR_RUNTIME, "ZeroDivisionError");
    CHECK_ERROR(c10l_fmod_out(a, a, b), C10L_ERROR_RUNTIME, "ZeroDivisionError");
    CHECK_ERROR(c10l_div_mode_(a, b, "trunc"), C10L_ERROR_RUNTIME, "ZeroDivisionError");
    CHECK_ERROR(c10l_div_mode_(a, a, "round"), C10L_ERROR_RUNTIME, "not 'round'");
    CHECK_VALUES(a, 8, 9, 10);
}

TEST(division_survives_allocation_failures) {
    operands call = {c10l_remainder, counting(C10L_INT64, INTS(3)), vector_of(C10L_INT8, REALS(2))};
    CHECK_SURVIVES_ALLOCATION_FAILURES(apply, &call);
}
