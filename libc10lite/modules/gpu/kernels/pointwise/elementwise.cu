/* Which formula and which constants each elementwise op takes. */
#include "kernels/pointwise/elementwise.h"

#include "kernels/pointwise/float_formulas.cuh"
#include "kernels/pointwise/integer_formulas.cuh"

#include <float.h>
#include <string.h>

static c10l_scalar real_scalar(double value) {
    return {C10L_SCALAR_FLOAT, 0, value, 0};
}

static c10l_scalar integer_scalar(int64_t value) {
    return {C10L_SCALAR_INT, value, 0, 0};
}

static const MapOptions EXACT_SCALARS = {{}, true};

template <typename Formula>
static c10l_status map_either(const c10l_plan *plan, Formula of_floats, Integer of_integers,
                              const MapOptions &options = {}) {
    return is_float(plan->dtype) ? map(plan, of_floats, options) : map(plan, of_integers, options);
}

/* The kernels of ops that have no arguments but their operands. */
template <auto formula> static c10l_status only(const c10l_plan *plan, const void *) {
    return map(plan, formula);
}

template <auto of_floats, Integer of_integers>
static c10l_status either(const c10l_plan *plan, const void *) {
    return map_either(plan, of_floats, of_integers);
}

template <Unary test, bool of_integers>
static c10l_status predicate(const c10l_plan *plan, const void *) {
    return map_either(plan, test, Integer::CONSTANT, {{integer_scalar(of_integers)}});
}

/* For an op whose one constant is a member of its arguments. */
template <typename Args> static const Args *owner_of(c10l_scalar Args::*);

template <auto formula, auto member>
static c10l_status with_constant(const c10l_plan *plan, const void *args) {
    return map(plan, formula, {{static_cast<decltype(owner_of(member))>(args)->*member}});
}

c10l_status cast_in_family(const c10l_plan *plan) {
    const c10l_dtype to = plan->iter.dtypes[0];
    const c10l_dtype from = plan->iter.dtypes[1];
    if (has_packing<int64_t>(to) && has_packing<int64_t>(from))
        return map(plan, Integer::SAME, {{}, false, from});
    if (has_packing<float>(to) && has_packing<float>(from))
        return map(plan, Unary::SAME, {{}, false, C10L_FLOAT32});
    return C10L_DECLINED;
}

static c10l_status add(const c10l_plan *plan, const c10l_add_args *args) {
    return map_either(plan, Binary::ADD, Integer::ADD, {{args->alpha}});
}

static c10l_status sub(const c10l_plan *plan, const c10l_sub_args *args) {
    const c10l_scalar negated = args->alpha.kind < C10L_SCALAR_FLOAT
                                    ? integer_scalar(c10l_int_neg(args->alpha.integer))
                                    : real_scalar(-args->alpha.real);
    return map_either(plan, Binary::ADD, Integer::ADD, {{negated}});
}

static c10l_status mul(const c10l_plan *plan, const void *) {
    return map_either(plan, Binary::MUL, Integer::MUL, EXACT_SCALARS);
}

static c10l_status add_clamp(const c10l_plan *plan, const c10l_add_clamp_args *args) {
    return map_either(plan, Binary::ADD_CLAMP, Integer::ADD_CLAMP,
                      {{args->alpha, args->min, args->max}});
}

static c10l_status addcmul(const c10l_plan *plan, const c10l_addcmul_args *args) {
    return map_either(plan, Ternary::ADDCMUL, Integer::ADDCMUL, {{args->value}});
}

static c10l_status interpolation(const c10l_plan *plan, const void *) {
    return map(plan, Ternary::LERP, EXACT_SCALARS);
}

/* A zero among integer divisors must be an error at once, so those on the device are declined. */
template <Lengthy of_floats, Integer of_integers, bool exact_scalars>
static c10l_status rounded_division(const c10l_plan *plan, const void * = nullptr) {
    if (is_integral(plan->dtype) && !is_on_host(plan, 2))
        return C10L_DECLINED;
    if (is_integral(plan->dtype) && cast_scalar(host_value(plan, 2), plan->dtype).integer == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "ZeroDivisionError: an integer divisor is 0");
    return map_either(plan, of_floats, of_integers, {{}, exact_scalars});
}

static c10l_status divide(const c10l_plan *plan, const c10l_div_args *args) {
    if (!args->rounding_mode)
        return map(plan, Binary::DIV, EXACT_SCALARS);
    if (strcmp(args->rounding_mode, "floor") == 0)
        return rounded_division<Lengthy::FLOOR_DIVIDE, Integer::FLOOR_DIVIDE, true>(plan);
    /* The quotient of two half tensors is rounded to their dtype before it loses its fraction. */
    if (plan->dtype == C10L_FLOAT16 && c10l_dim(args->other) > 0)
        return map(plan, Lengthy::TRUNC_DIVIDE_FLOAT16, EXACT_SCALARS);
    if (plan->dtype == C10L_BFLOAT16 && c10l_dim(args->other) > 0)
        return map(plan, Lengthy::TRUNC_DIVIDE_BFLOAT16, EXACT_SCALARS);
    return rounded_division<Lengthy::TRUNC_DIVIDE, Integer::TRUNC_DIVIDE, true>(plan);
}

static c10l_status power(const c10l_plan *plan, const c10l_pow_args *args) {
    static const struct {
        double exponent;
        Unary formula;
    } shortcuts[] = {
        {2, Unary::SQUARE},      {3, Unary::CUBE}, {0.5, Unary::SQRT},   {-0.5, Unary::RSQRT},
        {-1, Unary::RECIPROCAL}, {1, Unary::SAME}, {0, Unary::CONSTANT},
    };
    if (is_float(plan->dtype) && c10l_is_number(args->exponent) && is_on_host(plan, 2)) {
        const double exponent = cast_scalar(host_value(plan, 2), C10L_FLOAT64).real;
        for (const auto &shortcut : shortcuts) {
            if (shortcut.exponent == exponent)
                return map(plan, shortcut.formula, {{integer_scalar(1)}});
        }
        if (exponent == -2)
            return map(plan, Lengthy::INVERSE_SQUARE);
    }
    return map_either(plan, Lengthy::POW, Integer::POW);
}

static c10l_status round_decimals(const c10l_plan *plan, const c10l_round_args *args) {
    if (args->decimals == 0)
        return map_either(plan, Unary::ROUND, Integer::SAME);
    double scale = 1;
    for (int k = 0; k < fabs(static_cast<double>(args->decimals)) && scale < INFINITY; k++)
        scale *= 10;
    return map(plan, args->decimals > 0 ? Lengthy::ROUND_FINER : Lengthy::ROUND_COARSER,
               {{real_scalar(scale)}});
}

static c10l_scalar given_or(c10l_optional_float given, double otherwise) {
    return real_scalar(given.present ? given.value : otherwise);
}

static c10l_status nan_to_num(const c10l_plan *plan, const c10l_nan_to_num_args *args) {
    const double largest = plan->dtype == C10L_FLOAT16    ? 0x1.FFCp15
                           : plan->dtype == C10L_BFLOAT16 ? 0x1.FEp127
                                                          : FLT_MAX;
    return map_either(plan, Unary::NAN_TO_NUM, Integer::SAME,
                      {{given_or(args->nan, 0), given_or(args->posinf, largest),
                        given_or(args->neginf, -largest)}});
}

/* An infinity is no bound for integers either, since converting it saturates. */
static c10l_scalar bound_or(const c10l_scalar &bound, double unbounded) {
    return bound.kind == C10L_SCALAR_NONE ? real_scalar(unbounded) : bound;
}

static c10l_status clamp(const c10l_plan *plan, const c10l_clamp_args *args) {
    return map_either(plan, Unary::CLAMP, Integer::CLAMP,
                      {{bound_or(args->min, -INFINITY), bound_or(args->max, INFINITY)}});
}

static c10l_status clamp_tensors(const c10l_plan *plan, const c10l_clamp_tensors_args *args) {
    if (args->max == C10L_NONE)
        return map_either(plan, Binary::MAXIMUM, Integer::MAXIMUM);
    if (args->min == C10L_NONE)
        return map_either(plan, Binary::MINIMUM, Integer::MINIMUM);
    return map_either(plan, Ternary::CLAMP, Integer::CLAMP_TENSORS);
}

static c10l_status masked_fill(const c10l_plan *plan, const c10l_masked_fill_args *args) {
    return map_either(plan, Binary::MASKED_FILL, Integer::MASKED_FILL,
                      {{cast_scalar(args->value, plan->dtype)}});
}

static c10l_status bitwise_not(const c10l_plan *plan, const void *) {
    return map(plan, plan->dtype == C10L_BOOL ? Integer::IS_ZERO : Integer::COMPLEMENT);
}

static c10l_status isclose(const c10l_plan *plan, const c10l_isclose_args *args) {
    if (!is_integral(plan->iter.dtypes[1]))
        return map(
            plan, Binary::IS_CLOSE,
            {{real_scalar(args->rtol), real_scalar(args->atol), integer_scalar(args->equal_nan)}});
    const c10l_scalar rtol = integer_scalar(static_cast<int64_t>(double_to_bits(args->rtol)));
    const c10l_scalar atol = integer_scalar(static_cast<int64_t>(double_to_bits(args->atol)));
    return map(plan, Integer::IS_CLOSE, {{rtol, atol}, false, C10L_INT64});
}

static c10l_status gelu(const c10l_plan *plan, const c10l_gelu_args *args) {
    return map(plan, strcmp(args->approximate, "tanh") == 0 ? Unary::GELU_TANH : Unary::GELU);
}

static c10l_status gelu_backward(const c10l_plan *plan, const c10l_gelu_backward_args *args) {
    const bool by_tanh = strcmp(args->approximate, "tanh") == 0;
    return map(plan, by_tanh ? Binary::GELU_TANH_BACKWARD : Binary::GELU_BACKWARD);
}

static c10l_status softplus_with(const c10l_plan *plan, const c10l_softplus_args *args) {
    return map(plan, Lengthy::SOFTPLUS, {{args->beta, args->threshold}});
}

static c10l_status dropout_backward(const c10l_plan *plan,
                                    const c10l_native_dropout_backward_args *args) {
    return map(plan, Binary::DROPOUT_BACKWARD, {{real_scalar(args->scale)}});
}

static c10l_status entropy(const c10l_plan *plan,
                           const c10l_native_binary_cross_entropy_with_logits_args *args) {
    return map(plan, args->pos_weight == C10L_NONE ? Lengthy::ENTROPY : Lengthy::WEIGHTED_ENTROPY);
}

c10l_status cuda_register_elementwise(void) {
    return register_kernels({
        {"abs", either<Unary::ABS, Integer::ABS>},
        {"acos", only<Lengthy::ACOS>},
        {"add", untyped<add>},
        {"add_clamp", untyped<add_clamp>},
        {"addcdiv", with_constant<Ternary::ADDCDIV, &c10l_addcdiv_args::value>},
        {"addcmul", untyped<addcmul>},
        {"asin", only<Lengthy::ASIN>},
        {"atan", only<Lengthy::ATAN>},
        {"atan2", only<Lengthy::ATAN2>},
        {"bitwise_and", only<Integer::AND>},
        {"bitwise_left_shift", only<Integer::LEFT_SHIFT>},
        {"bitwise_not", bitwise_not},
        {"bitwise_or", only<Integer::OR>},
        {"bitwise_right_shift", only<Integer::RIGHT_SHIFT>},
        {"bitwise_xor", only<Integer::XOR>},
        {"ceil", either<Unary::CEIL, Integer::SAME>},
        {"clamp", untyped<clamp>},
        {"clamp.tensors", untyped<clamp_tensors>},
        {"conj_physical", either<Unary::SAME, Integer::SAME>},
        {"cos", only<Lengthy::COS>},
        {"cosh", only<Lengthy::COSH>},
        {"div", untyped<divide>},
        {"elu", with_constant<Lengthy::ELU, &c10l_elu_args::alpha>},
        {"eq", either<Binary::EQ, Integer::EQ>},
        {"erf", only<Unary::ERF>},
        {"exp", only<Unary::EXP>},
        {"exp2", only<Lengthy::EXP2>},
        {"expm1", only<Lengthy::EXPM1>},
        {"floor", either<Unary::FLOOR, Integer::SAME>},
        {"floor_divide", rounded_division<Lengthy::FLOOR_DIVIDE, Integer::FLOOR_DIVIDE, true>},
        {"fmod", rounded_division<Lengthy::FMOD, Integer::FMOD, false>},
        {"ge", either<Binary::GE, Integer::GE>},
        {"gelu", untyped<gelu>},
        {"gelu_backward", untyped<gelu_backward>},
        {"gt", either<Binary::GT, Integer::GT>},
        {"isclose", untyped<isclose>},
        {"isfinite", predicate<Unary::IS_FINITE, true>},
        {"isinf", predicate<Unary::IS_INF, false>},
        {"isnan", predicate<Unary::IS_NAN, false>},
        {"le", either<Binary::LE, Integer::LE>},
        {"leaky_relu", with_constant<Unary::LEAKY_RELU, &c10l_leaky_relu_args::negative_slope>},
        {"leaky_relu_backward", with_constant<Binary::LEAKY_RELU_BACKWARD,
                                              &c10l_leaky_relu_backward_args::negative_slope>},
        {"lerp", interpolation},
        {"log", only<Unary::LOG>},
        {"log10", only<Lengthy::LOG10>},
        {"log1p", only<Lengthy::LOG1P>},
        {"log2", only<Lengthy::LOG2>},
        {"logical_and", only<Integer::AND>},
        {"logical_not", only<Integer::IS_ZERO>},
        {"logical_or", only<Integer::OR>},
        {"logical_xor", only<Integer::XOR>},
        {"lt", either<Binary::LT, Integer::LT>},
        {"masked_fill", untyped<masked_fill>},
        {"maximum", either<Binary::MAXIMUM, Integer::MAXIMUM>},
        {"minimum", either<Binary::MINIMUM, Integer::MINIMUM>},
        {"mul", mul},
        {"nan_to_num", untyped<nan_to_num>},
        {"native_binary_cross_entropy_with_logits", untyped<entropy>},
        {"native_dropout_backward", untyped<dropout_backward>},
        {"native_mse_loss", only<Binary::SQUARED_ERROR>},
        {"native_mse_loss_backward", only<Ternary::SQUARED_ERROR_BACKWARD>},
        {"ne", either<Binary::NE, Integer::NE>},
        {"neg", either<Unary::NEG, Integer::NEG>},
        {"pow", untyped<power>},
        {"reciprocal", only<Unary::RECIPROCAL>},
        {"relu", either<Unary::RELU, Integer::RELU>},
        {"remainder", rounded_division<Lengthy::REMAINDER, Integer::REMAINDER, false>},
        {"round", untyped<round_decimals>},
        {"rsqrt", only<Unary::RSQRT>},
        {"sigmoid", only<Unary::SIGMOID>},
        {"sigmoid_backward", only<Binary::SIGMOID_BACKWARD>},
        {"sign", either<Unary::SIGN, Integer::SIGN>},
        {"silu", only<Unary::SILU>},
        {"silu_backward", only<Binary::SILU_BACKWARD>},
        {"sin", only<Lengthy::SIN>},
        {"sinh", only<Lengthy::SINH>},
        {"softplus", untyped<softplus_with>},
        {"sqrt", only<Unary::SQRT>},
        {"square", either<Unary::SQUARE, Integer::SQUARE>},
        {"sub", untyped<sub>},
        {"tan", only<Lengthy::TAN>},
        {"tanh", only<Unary::TANH>},
        {"tanh_backward", only<Binary::TANH_BACKWARD>},
        {"threshold_backward",
         with_constant<Binary::THRESHOLD_BACKWARD, &c10l_threshold_backward_args::threshold>},
        {"trunc", either<Unary::TRUNC, Integer::SAME>},
        {"where", either<Ternary::WHERE, Integer::WHERE>},
    });
}
