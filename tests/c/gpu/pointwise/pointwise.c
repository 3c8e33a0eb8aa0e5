/* The pointwise ops on the device. They share their kernels, so one table has them all. */
#include "gpu/check.h"
#include "op_table.h"

#include <math.h>

enum {
    BOOLS = 1 << C10L_BOOL,
    INTEGERS = 1 << C10L_UINT8 | 1 << C10L_INT8 | 1 << C10L_INT16 | 1 << C10L_INT32 |
        1 << C10L_INT64,
    FLOATS = 1 << C10L_FLOAT16 | 1 << C10L_BFLOAT16 | 1 << C10L_FLOAT32,
    NUMBERS = INTEGERS | FLOATS,
    ALL = BOOLS | NUMBERS,
};

typedef enum accuracy { EXACT, ROUNDED } accuracy;

static c10l_tensor *number(const c10l_scalar *value) {
    return MADE(c10l_tensor_from_number(value));
}

static c10l_tensor *mask_of(c10l_tensor *tensor) {
    return MADE(c10l_to(tensor, C10L_BOOL));
}

/* From 0 to 1, so that it neither magnifies a rounding error nor makes terms cancel. */
static c10l_tensor *unit(c10l_tensor *tensor) {
    return MADE(c10l_clamp(tensor, C10L_INT(0), C10L_INT(1)));
}

/* For each op: a name, its dtypes, its accuracy, and a call with the tensors a, b and c. */
#define EACH_OP(X)                                                                                 \
    X(neg, NUMBERS, EXACT, c10l_neg(a))                                                            \
    X(abs, NUMBERS, EXACT, c10l_abs(a))                                                            \
    X(relu, NUMBERS, EXACT, c10l_relu(a))                                                          \
    X(floor, NUMBERS, EXACT, c10l_floor(a))                                                        \
    X(ceil, NUMBERS, EXACT, c10l_ceil(a))                                                          \
    X(trunc, NUMBERS, EXACT, c10l_trunc(a))                                                        \
    X(round, NUMBERS, EXACT, c10l_round(a))                                                        \
    X(sign, ALL, EXACT, c10l_sign(a))                                                              \
    X(square, ALL, EXACT, c10l_square(a))                                                          \
    X(isnan, ALL, EXACT, c10l_isnan(a))                                                            \
    X(isinf, ALL, EXACT, c10l_isinf(a))                                                            \
    X(isfinite, ALL, EXACT, c10l_isfinite(a))                                                      \
    X(nan_to_num, ALL, EXACT, c10l_nan_to_num(a))                                                  \
    X(logical_not, ALL, EXACT, c10l_logical_not(a))                                                \
    X(conj_physical, ALL, EXACT, c10l_conj_physical(a))                                            \
    X(sqrt, ALL, EXACT, c10l_sqrt(a))                                                              \
    X(rsqrt, ALL, EXACT, c10l_rsqrt(a))                                                            \
    X(reciprocal, ALL, EXACT, c10l_reciprocal(a))                                                  \
    X(bitwise_not, BOOLS | INTEGERS, EXACT, c10l_bitwise_not(a))                                   \
    X(exp, ALL, ROUNDED, c10l_exp(a))                                                              \
    X(sigmoid, ALL, ROUNDED, c10l_sigmoid(a))                                                      \
    X(exp2, FLOATS, ROUNDED, c10l_exp2(a))                                                         \
    X(expm1, FLOATS, ROUNDED, c10l_expm1(a))                                                       \
    X(log, FLOATS, ROUNDED, c10l_log(a))                                                           \
    X(log2, FLOATS, ROUNDED, c10l_log2(a))                                                         \
    X(log10, FLOATS, ROUNDED, c10l_log10(a))                                                       \
    X(log1p, FLOATS, ROUNDED, c10l_log1p(a))                                                       \
    X(sin, FLOATS, ROUNDED, c10l_sin(a))                                                           \
    X(cos, FLOATS, ROUNDED, c10l_cos(a))                                                           \
    X(tan, FLOATS, ROUNDED, c10l_tan(a))                                                           \
    X(asin, FLOATS, ROUNDED, c10l_asin(a))                                                         \
    X(acos, FLOATS, ROUNDED, c10l_acos(a))                                                         \
    X(atan, FLOATS, ROUNDED, c10l_atan(a))                                                         \
    X(sinh, FLOATS, ROUNDED, c10l_sinh(a))                                                         \
    X(cosh, FLOATS, ROUNDED, c10l_cosh(a))                                                         \
    X(erf, FLOATS, ROUNDED, c10l_erf(a))                                                           \
    X(tanh, FLOATS, ROUNDED, c10l_tanh(a))                                                         \
    X(silu, FLOATS, ROUNDED, c10l_silu(a))                                                         \
    X(gelu, FLOATS, ROUNDED, c10l_gelu(a))                                                         \
    X(softplus, FLOATS, ROUNDED, c10l_softplus(a))                                                 \
    X(gelu_tanh, FLOATS, ROUNDED, c10l_gelu_approximate(a, "tanh"))                                \
    X(leaky_relu, FLOATS, EXACT, c10l_leaky_relu_slope(a, C10L_FLOAT(0.3)))                        \
    X(elu, FLOATS, ROUNDED, c10l_elu_alpha(a, C10L_FLOAT(0.7)))                                    \
    X(sharp_softplus, FLOATS, ROUNDED, c10l_softplus_with(a, C10L_FLOAT(2.5), C10L_INT(3)))        \
    X(round_finer, FLOATS, EXACT, c10l_round_decimals(a, 2))                                       \
    X(round_coarser, FLOATS, EXACT, c10l_round_decimals(a, -1))                                    \
    X(replace, FLOATS, EXACT, c10l_nan_to_num_with(a, &(double){1}, &(double){2}, &(double){3}))   \
    X(clamp, NUMBERS, EXACT, c10l_clamp(a, C10L_INT(0), C10L_INT(3)))                              \
    X(clamp_above, NUMBERS, EXACT, c10l_clamp(a, NULL, C10L_INT(2)))                               \
    X(clamp_below, ALL, EXACT, c10l_clamp(a, C10L_FLOAT(0.1), NULL))                               \
    X(add, ALL, EXACT, c10l_add(a, b))                                                             \
    X(mul, ALL, EXACT, c10l_mul(a, b))                                                             \
    X(div, ALL, EXACT, c10l_div(a, b))                                                             \
    X(maximum, ALL, EXACT, c10l_maximum(a, b))                                                     \
    X(minimum, ALL, EXACT, c10l_minimum(a, b))                                                     \
    X(eq, ALL, EXACT, c10l_eq(a, b))                                                               \
    X(ne, ALL, EXACT, c10l_ne(a, b))                                                               \
    X(lt, ALL, EXACT, c10l_lt(a, b))                                                               \
    X(le, ALL, EXACT, c10l_le(a, b))                                                               \
    X(gt, ALL, EXACT, c10l_gt(a, b))                                                               \
    X(ge, ALL, EXACT, c10l_ge(a, b))                                                               \
    X(logical_and, ALL, EXACT, c10l_logical_and(a, b))                                             \
    X(logical_or, ALL, EXACT, c10l_logical_or(a, b))                                               \
    X(logical_xor, ALL, EXACT, c10l_logical_xor(a, b))                                             \
    X(bitwise_and, BOOLS | INTEGERS, EXACT, c10l_bitwise_and(a, b))                                \
    X(bitwise_or, BOOLS | INTEGERS, EXACT, c10l_bitwise_or(a, b))                                  \
    X(bitwise_xor, BOOLS | INTEGERS, EXACT, c10l_bitwise_xor(a, b))                                \
    X(bitwise_left_shift, INTEGERS, EXACT, c10l_bitwise_left_shift(a, b))                          \
    X(bitwise_right_shift, INTEGERS, EXACT, c10l_bitwise_right_shift(a, b))                        \
    X(floor_divide, FLOATS, EXACT, c10l_floor_divide(a, b))                                        \
    X(remainder, FLOATS, EXACT, c10l_remainder(a, b))                                              \
    X(fmod, FLOATS, EXACT, c10l_fmod(a, b))                                                        \
    X(native_mse_loss, FLOATS, EXACT, c10l_native_mse_loss(a, b))                                  \
    X(sigmoid_backward, FLOATS, EXACT, c10l_sigmoid_backward(a, b))                                \
    X(tanh_backward, FLOATS, EXACT, c10l_tanh_backward(a, b))                                      \
    X(pow, NUMBERS, ROUNDED, c10l_pow(a, b))                                                       \
    X(atan2, FLOATS, ROUNDED, c10l_atan2(a, b))                                                    \
    X(sub, NUMBERS, EXACT, c10l_sub_alpha(a, b, C10L_INT(3)))                                      \
    X(add_clamp, NUMBERS, EXACT,                                                                   \
      c10l_add_clamp_alpha(a, b, C10L_INT(1), C10L_INT(90), C10L_INT(2)))                          \
    X(trunc_divide, FLOATS, EXACT, c10l_div_mode(a, b, "trunc"))                                   \
    X(isclose, ALL, EXACT, c10l_isclose_within(a, b, 0.3, 1, true))                                \
    X(isclose_strictly, FLOATS, EXACT, c10l_isclose(a, b))                                         \
    X(at_least, ALL, EXACT, c10l_clamp_tensors(a, b, C10L_NONE))                                   \
    X(at_most, ALL, EXACT, c10l_clamp_tensors(a, C10L_NONE, b))                                    \
    X(between, NUMBERS, EXACT, c10l_clamp_tensors(a, b, c))                                        \
    X(where, ALL | 1 << C10L_UINT64, EXACT, c10l_where(mask_of(c), a, b))                          \
    X(masked_fill, ALL | 1 << C10L_UINT32, EXACT,                                                  \
      c10l_masked_fill(a, mask_of(b), C10L_FLOAT(7.3)))                                            \
    X(lerp, FLOATS, EXACT, c10l_lerp(a, b, c))                                                     \
    X(native_mse_loss_backward, FLOATS, EXACT, c10l_native_mse_loss_backward(a, b, c))             \
    X(addcmul, NUMBERS, EXACT, c10l_addcmul_value(a, b, c, C10L_INT(3)))                           \
    X(addcdiv, FLOATS, EXACT, c10l_addcdiv_value(a, b, c, C10L_FLOAT(0.3)))                        \
    X(threshold_backward, FLOATS, EXACT, c10l_threshold_backward(a, b, C10L_INT(1)))               \
    X(leaky_relu_backward, FLOATS, EXACT, c10l_leaky_relu_backward(a, b, C10L_FLOAT(0.3)))         \
    X(dropout_backward, FLOATS, EXACT, c10l_native_dropout_backward(a, mask_of(b), 1.25))          \
    X(silu_slope, FLOATS, ROUNDED, c10l_silu_backward(unit(a), b))                                 \
    X(gelu_slope, FLOATS, ROUNDED, c10l_gelu_backward(unit(a), b, "none"))                         \
    X(gelu_tanh_slope, FLOATS, ROUNDED, c10l_gelu_backward(unit(a), b, "tanh"))                    \
    X(hardtanh, NUMBERS, EXACT, c10l_hardtanh_with(a, C10L_INT(0), C10L_INT(3)))                   \
    X(relu6, NUMBERS, EXACT, c10l_relu6(a))                                                        \
    X(hardsigmoid, FLOATS, EXACT, c10l_hardsigmoid(a))                                             \
    X(hardswish, FLOATS, EXACT, c10l_hardswish(a))                                                 \
    X(sloped, FLOATS, EXACT, c10i_sloped(a, b))                                                    \
    X(sloped_backward, FLOATS, EXACT, c10i_sloped_backward(a, b, c))                               \
    X(slope_backward, FLOATS, EXACT, c10i_slope_backward(a, b))                                    \
    X(hardtanh_backward, FLOATS, EXACT,                                                            \
      c10i_hardtanh_backward(a, b, C10L_FLOAT(-2.5001), C10L_INT(2)))                              \
    X(hardsigmoid_backward, FLOATS, EXACT, c10i_hardsigmoid_backward(a, b))                        \
    X(hardswish_backward, FLOATS, EXACT, c10i_hardswish_backward(a, b))                            \
    X(selu, FLOATS, ROUNDED, c10l_selu(a))                                                         \
    X(elu_slope, FLOATS, ROUNDED,                                                                  \
      c10i_elu_backward(unit(a), b, C10L_FLOAT(0.7), C10L_FLOAT(1.1), C10L_INT(2)))                \
    X(mish, FLOATS, ROUNDED, c10l_mish(a))                                                         \
    X(mish_slope, FLOATS, ROUNDED, c10i_mish_backward(unit(a), b))                                 \
    X(xlogy, FLOATS, ROUNDED, c10l_xlogy_tensor(a, b))                                             \
    X(logaddexp, FLOATS, ROUNDED, c10l_logaddexp(a, b))                                            \
    X(entropy, FLOATS, ROUNDED,                                                                    \
      c10l_native_binary_cross_entropy_with_logits(a, unit(b), C10L_NONE))                         \
    X(weighted_entropy, FLOATS, ROUNDED,                                                           \
      c10l_native_binary_cross_entropy_with_logits(a, unit(b), unit(c)))

#define DEFINE_CALL(name, dtypes, accuracy, call)                                                  \
    static c10l_tensor *call_##name(c10l_tensor *a, c10l_tensor *b, c10l_tensor *c) {              \
        (void)b;                                                                                   \
        (void)c;                                                                                   \
        return call;                                                                               \
    }
EACH_OP(DEFINE_CALL)

typedef struct op_case {
    const char *name;
    unsigned dtypes;
    accuracy accuracy;
    c10l_tensor *(*call)(c10l_tensor *, c10l_tensor *, c10l_tensor *);
} op_case;

#define LIST_CASE(name, dtypes, accuracy, call) {#name, dtypes, accuracy, call_##name},
static const op_case cases[] = {EACH_OP(LIST_CASE)};

static c10l_tensor *run_case(c10l_tensor *const *inputs, const void *context) {
    return MADE(((const op_case *)context)->call(inputs[0], inputs[1], inputs[2]));
}

/* An exact op must also agree in the signs of its zeros. */
static void check_case(const op_case *op, c10l_tensor *a, c10l_tensor *b, c10l_tensor *c) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *expected = MADE(op->call(a, b, c));
    const double tolerance = op->accuracy == EXACT ? 0 : tolerance_of(c10l_tensor_dtype(expected));
    c10l_tensor *actual = check_like_cpu(op->name, 0, tolerance, run_case, op, TENSORS(a, b, c));
    if (op->accuracy == EXACT && !same_bits(actual, expected))
        FAIL("%s of %s differs in its bits", op->name, c10l_dtype_name(c10l_tensor_dtype(a)));
}

#define CHECK_EXACT(name, a, b, c) check_case(&(op_case){#name, 0, EXACT, call_##name}, a, b, c)

static const double specials[] = {0,  -0.0, 1,     -1,  0.5,   2,        -2.5,      7,
                                  63, -100, 1e-40, 3e9, -1e30, INFINITY, -INFINITY, NAN};
enum {
    SPECIALS = sizeof specials / sizeof *specials,
    PAIRS = SPECIALS * SPECIALS,
    LENGTH = PAIRS + 64
};

/* Operands 0 and 1 have every pair of the special values, and then random ones. */
static c10l_tensor *operand(c10l_dtype dtype, int which) {
    double values[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        const int picks[] = {i % SPECIALS, i / SPECIALS, (int)random_below(SPECIALS)};
        values[i] = i < PAIRS ? specials[picks[which]] : (double)random_below(8000) / 999 - 4;
    }
    return MADE(c10l_to(vector_of(C10L_FLOAT64, values, LENGTH), dtype));
}

static c10l_tensor *misaligned(c10l_tensor *vector) {
    return MADE(c10l_narrow(vector, 0, 1, c10l_numel(vector) - 1));
}

TEST(every_op_agrees_with_the_cpu_in_packets_and_by_elements) {
    for (c10l_dtype dtype = 0; dtype < C10L_DTYPE_COUNT; dtype++) {
        c10l_tensor *a = operand(dtype, 0);
        c10l_tensor *b = operand(dtype, 1);
        c10l_tensor *c = operand(dtype, 2);
        for (int i = 0; i < COUNT_OF(cases); i++) {
            if (!(cases[i].dtypes >> dtype & 1))
                continue;
            check_case(&cases[i], a, b, c);
            check_case(&cases[i], misaligned(a), misaligned(b), misaligned(c));
        }
    }
}

TEST(operands_may_have_any_layout) {
    for (c10l_dtype dtype = C10L_UINT8; dtype <= C10L_FLOAT32; dtype++) {
        c10l_tensor *block = random_tensor(dtype, INTS(3, 5, 32));
        c10l_tensor *row = random_tensor(dtype, INTS(32));
        c10l_tensor *column = random_tensor(dtype, INTS(5, 1));
        c10l_tensor *single = random_tensor(dtype, NULL, 0);
        c10l_tensor *wide = random_tensor(dtype, INTS(3, 5, 96));
        c10l_tensor *turned = MADE(c10l_t(random_tensor(dtype, INTS(32, 5))));
        CHECK_EXACT(addcmul, block, row, column);
        CHECK_EXACT(addcmul, single, MADE(c10l_narrow(wide, 2, 16, 32)), row);
        CHECK_EXACT(addcmul, MADE(c10l_slice(wide, 2, 1, 96, 3)), turned, column);
        CHECK_EXACT(addcmul, single, single, single);
        CHECK_EXACT(lt, column, block, C10L_NONE);
        CHECK_EXACT(where, block, column, row);
    }
}

TEST(long_operands_stride_over_the_grid_and_leave_a_tail) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_BFLOAT16, C10L_INT64};
    for (int i = 0; i < COUNT_OF(dtypes); i++) {
        c10l_tensor *a = random_tensor(dtypes[i], INTS(33003));
        c10l_tensor *b = random_tensor(dtypes[i], INTS(33003));
        CHECK_EXACT(add_clamp, a, b, C10L_NONE);
        CHECK_EXACT(add_clamp, misaligned(a), misaligned(b), C10L_NONE);
    }
}

TEST(operands_may_have_many_dimensions) {
    c10l_tensor *a = random_tensor(C10L_FLOAT32, INTS(2, 1, 3, 1, 2, 1, 2, 1, 3, 1));
    c10l_tensor *b = random_tensor(C10L_FLOAT32, INTS(1, 3, 1, 2, 1, 2, 1, 2, 1, 4));
    CHECK_EXACT(sub, a, b, C10L_NONE);
}

TEST(dtypes_may_be_mixed) {
    for (c10l_dtype first = 0; first <= C10L_FLOAT32; first++) {
        for (c10l_dtype second = 0; second <= C10L_FLOAT64; second++) {
            c10l_tensor *a = operand(first, 0);
            c10l_tensor *b = operand(second, 1);
            CHECK_EXACT(logical_and, a, b, C10L_NONE);
            if (second != C10L_FLOAT64) {
                CHECK_EXACT(add, a, b, C10L_NONE);
                CHECK_EXACT(le, a, b, C10L_NONE);
            }
        }
    }
}

/* mul, div and lerp take a 0-d operand as it is, and the others round it to a half type. */
TEST(numbers_and_zero_dimensional_tensors_are_converted_as_on_the_cpu) {
    c10l_tensor *on_device = MADE(c10l_view(vector_of(C10L_FLOAT64, REALS(0.1)), NULL, 0));
    c10l_tensor *scalars[] = {number(C10L_FLOAT(0.1)), number(C10L_INT(1001)), on_device,
                              MADE(c10l_to(on_device, C10L_FLOAT32))};
    for (c10l_dtype dtype = 0; dtype <= C10L_FLOAT32; dtype++) {
        c10l_tensor *a = operand(dtype, 0);
        for (int i = 0; i < (FLOATS >> dtype & 1 ? COUNT_OF(scalars) : 2); i++) {
            CHECK_EXACT(add, a, scalars[i], C10L_NONE);
            CHECK_EXACT(mul, scalars[i], a, C10L_NONE);
            CHECK_EXACT(div, misaligned(a), scalars[i], C10L_NONE);
            CHECK_EXACT(gt, a, scalars[i], C10L_NONE);
            if (FLOATS >> dtype & 1) {
                CHECK_EXACT(lerp, a, operand(dtype, 1), scalars[i]);
                CHECK_EXACT(trunc_divide, a, scalars[i], C10L_NONE);
                CHECK_EXACT(floor_divide, a, scalars[i], C10L_NONE);
                CHECK_EXACT(remainder, a, scalars[i], C10L_NONE);
            }
        }
    }
}

TEST(common_exponents_are_exact) {
    const double exponents[] = {2, 3, 0.5, -0.5, -1, -2, 1, 0};
    for (int i = 0; i < COUNT_OF(exponents); i++) {
        for (int k = 0; k < COUNT_OF(float_dtypes); k++)
            CHECK_EXACT(pow, operand(float_dtypes[k], 0), number(C10L_FLOAT(exponents[i])),
                        C10L_NONE);
    }
    CHECK_EXACT(pow, operand(C10L_INT16, 0), number(C10L_INT(5)), C10L_NONE);
}

TEST(integers_are_divided_by_a_number) {
    const int64_t divisors[] = {7, -3, -1};
    for (c10l_dtype dtype = C10L_UINT8; dtype <= C10L_INT64; dtype++) {
        c10l_tensor *a = operand(dtype, 0);
        for (int i = 0; i < COUNT_OF(divisors); i++) {
            c10l_tensor *divisor = number(C10L_INT(divisors[i]));
            CHECK_EXACT(floor_divide, a, divisor, C10L_NONE);
            CHECK_EXACT(trunc_divide, a, divisor, C10L_NONE);
            CHECK_EXACT(remainder, misaligned(a), divisor, C10L_NONE);
            CHECK_EXACT(fmod, a, divisor, C10L_NONE);
        }
    }
}

TEST(an_integer_divisor_of_zero_is_an_error) {
    c10l_tensor *x =
        MADE(c10l_to_device(counting(C10L_UINT8, INTS(4)), C10L_DTYPE_AUTO, cuda_device(), false));
    CHECK_ERROR(!c10l_remainder(x, number(C10L_INT(0))), C10L_ERROR_RUNTIME, "ZeroDivisionError");
    CHECK_ERROR(!c10l_floor_divide(x, number(C10L_INT(256))), C10L_ERROR_RUNTIME,
                "ZeroDivisionError");
    CHECK_ERROR(!c10l_fmod(x, x), C10L_ERROR_RUNTIME, "ZeroDivisionError");
}

static c10l_tensor *added_into(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    CHECK_OK(c10l_add_out(inputs[0], inputs[1], inputs[2]));
    return inputs[0];
}

static c10l_tensor *updated_in_place(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    CHECK_OK(c10l_mul_(inputs[0], inputs[1]));
    CHECK_OK(c10l_lt_(inputs[1], inputs[0]));
    CHECK_OK(c10l_add_(inputs[0], inputs[1]));
    return inputs[0];
}

TEST(a_result_is_rounded_to_its_own_dtype_and_then_to_the_outputs) {
    for (c10l_dtype dtype = 0; dtype <= C10L_FLOAT32; dtype++) {
        for (c10l_dtype out = 0; out <= C10L_FLOAT64; out++) {
            if (c10l_can_cast(dtype, out))
                CHECK_LIKE_CPU(0, added_into, NULL, operand(out, 2), operand(dtype, 0),
                               operand(dtype, 1));
        }
    }
    CHECK_LIKE_CPU(0, updated_in_place, NULL, operand(C10L_FLOAT16, 0), operand(C10L_FLOAT32, 1));
}

static c10l_tensor *gradient_of(c10l_tensor *const *inputs, const void *context) {
    c10l_tensor *y = run_case(inputs, context);
    CHECK_OK(c10l_backward_with(&y, &inputs[2], 1, NULL, 0, 0));
    return MADE(c10l_grad(inputs[0]));
}

TEST(activations_have_their_gradients) {
    const op_case ops[] = {{.call = call_relu},      {.call = call_leaky_relu},
                           {.call = call_sigmoid},   {.call = call_tanh},
                           {.call = call_silu},      {.call = call_gelu},
                           {.call = call_gelu_tanh}, {.call = call_native_mse_loss}};
    for (int k = 0; k < COUNT_OF(float_dtypes); k++) {
        c10l_tensor *x = random_tensor(float_dtypes[k], INTS(5, 24));
        c10l_tensor *other = random_tensor(float_dtypes[k], INTS(24));
        c10l_tensor *seed = unit(random_tensor(float_dtypes[k], INTS(5, 24)));
        CHECK_OK(c10l_set_requires_grad(x, true));
        for (int i = 0; i < COUNT_OF(ops); i++)
            CHECK_LIKE_CPU(tolerance_of(float_dtypes[k]), gradient_of, &ops[i], x, other, seed);
    }
}

/* With a second input, the gradient. */
static c10l_tensor *gated(c10l_tensor *const *inputs, const void *context) {
    const int64_t dim = *(const int64_t *)context;
    return MADE(inputs[1] == C10L_NONE ? c10l_glu_with(inputs[0], dim)
                                       : c10i_glu_backward(inputs[1], inputs[0], dim));
}

TEST(glu_and_its_gradient_halve_any_dimension) {
    for (int64_t dim = -3; dim < 0; dim++) {
        const c10l_dtype dtype = float_dtypes[dim + 3];
        c10l_tensor *x = MADE(c10l_transpose(random_tensor(dtype, INTS(14, 6, 22)), 0, 2));
        c10l_tensor *y = CHECK_LIKE_CPU(tolerance_of(dtype), gated, &dim, x, C10L_NONE);
        CHECK_LIKE_CPU(tolerance_of(dtype), gated, &dim, x, MADE(c10l_tanh(y)));
    }
}
