/* The pointwise family as one unit: which formulas share their kernels. */
#include "kernels/nn/loss/pointwise_loss.cuh"
#include "kernels/pointwise/activation.cuh"
#include "kernels/pointwise/add_clamp.cuh"
#include "kernels/pointwise/binary.cuh"
#include "kernels/pointwise/cast.h"
#include "kernels/pointwise/choose.cuh"
#include "kernels/pointwise/compare.cuh"
#include "kernels/pointwise/complex.cuh"
#include "kernels/pointwise/division.cuh"
#include "kernels/pointwise/dropout.cuh"
#include "kernels/pointwise/elementary.cuh"
#include "kernels/pointwise/glu.cuh"
#include "kernels/pointwise/logical.cuh"
#include "kernels/pointwise/piecewise.cuh"
#include "kernels/pointwise/power.cuh"
#include "kernels/pointwise/unary.cuh"

namespace {

/* The common functions of one input. */
struct Unary : FormulaSet<float, 1, Identity, Constant, Neg, Abs, Sign, Square, Cube, Sqrt, Rsqrt,
                          Reciprocal, Floor, Ceil, Trunc, Round, IsNan, IsInf, IsFinite, NanToNum,
                          Clamp, Exp, Log, Erf, Relu, LeakyRelu, Hardtanh, Hardsigmoid, Hardswish,
                          Sigmoid, Tanh, Silu, Gelu, GeluTanh> {
    static constexpr bool SPECIALIZES_DTYPES = true;
};

/* The common functions of two inputs. */
struct Binary
    : FormulaSet<float, 2, Add, Mul, Div, Maximum, Minimum, AddClamp, Equal, NotEqual, Less,
                 LessEqual, Greater, GreaterEqual, IsClose, MaskedFill, SquaredError,
                 ThresholdBackward, LeakyReluBackward, SigmoidBackward, TanhBackward, SiluBackward,
                 GeluBackward, GeluTanhBackward, DropoutBackward, RampBackward, HardswishBackward> {
    static constexpr bool SPECIALIZES_DTYPES = true;
};

/* The short formulas of three inputs. */
struct Ternary : FormulaSet<float, 3, Where, ClampTensors, Lerp, Addcmul, Addcdiv,
                            SquaredErrorBackward, Sloped, SlopedBackward, SlopeBackward> {};

/* Long or rare formulas, kept apart so that their registers do not slow the others. */
struct Expensive
    : FormulaSet<float, 3, InverseSquare, RoundToDecimals, RoundToTens, Exp2, Expm1, Log2, Log10,
                 Log1p, Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Elu, EluBackward, Mish,
                 MishBackward, Softplus, TimesLog, LogOfSum, Pow, Atan2, Fmod, Remainder,
                 FloorDivide, TruncDivide, LogitCrossEntropy, WeightedLogitCrossEntropy> {};

/* All formulas for integers and bool. */
struct Integral : FormulaSet<int64_t, 3, Identity, Constant, Neg, Abs, Sign, Square, Relu, Hardtanh,
                             Clamp, ClampTensors, Add, Mul, Addcmul, AddClamp, Maximum, Minimum,
                             Pow, TruncDivide, FloorDivide, Fmod, Remainder, BitwiseAnd, BitwiseOr,
                             BitwiseXor, Complement, IsZero, LeftShift, RightShift, Equal, NotEqual,
                             Less, LessEqual, Greater, GreaterEqual, IsClose, Where, MaskedFill> {};

/* Tries each set that has the formula, until one takes the dtype. */
template <typename Formula, typename... Sets>
c10l_status map_in(const c10l_plan *plan, const MapOptions &options) {
    static_assert(((Sets::template number_of<Formula>() >= 0) || ...), "the formula is in no set");
    c10l_status status = C10L_DECLINED;
    const auto run = [&](auto set) {
        constexpr int number = decltype(set)::template number_of<Formula>();
        if constexpr (number >= 0) {
            if (status == C10L_DECLINED)
                status = run_formula<decltype(set)>(plan, number, options);
        }
    };
    (run(Sets{}), ...);
    return status;
}

template <typename Formula> c10l_status map(const c10l_plan *plan, const MapOptions &options) {
    return map_in<Formula, Unary, Binary, Ternary, Expensive, Integral>(plan, options);
}

} // namespace

c10l_status cast_vectorized(const c10l_plan *plan) {
    const c10l_dtype to = plan->iter.dtypes[0];
    const c10l_dtype from = plan->iter.dtypes[1];
    if (has_packing<int64_t>(to) && has_packing<int64_t>(from))
        return map<Identity>(plan, {{}, from});
    if (has_packing<float>(to) && has_packing<float>(from))
        return map<Identity>(plan, {{}, C10L_FLOAT32});
    return C10L_DECLINED;
}

c10l_status cuda_register_pointwise(void) {
    return register_each({register_activation, register_add_clamp, register_binary, register_choose,
                          register_compare, register_complex, register_division, register_dropout,
                          register_elementary, register_glu, register_logical, register_piecewise,
                          register_pointwise_loss, register_power, register_unary});
}
