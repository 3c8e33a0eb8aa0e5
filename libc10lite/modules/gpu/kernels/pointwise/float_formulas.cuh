/* The elementwise formulas for float32 and the half types. `k` holds an op's constants, in the
 * order in which elementwise.cu gives them. */
#pragma once

#include "device/map.cuh"

#include <c10lite/formulas.h>

/* NaN wins, and -0 is less than +0. */
__device__ inline float larger(float a, float b) {
    return a != a || a > b || (a == b && c10l_float_to_bits(b) >> 31) ? a : b;
}

__device__ inline float smaller(float a, float b) {
    return a != a || a < b || (a == b && c10l_float_to_bits(a) >> 31) ? a : b;
}

/* x * sigmoid(u), where u has the sign of x. The bound makes -inf give -0. */
__device__ inline float sigmoid_gated(float x, float u) {
    return (x < -200 ? -200 : x) / (1 + expf(-u));
}

/* Its slope, given u and the derivative of u at |x|. The slopes at x and -x add up to 1, and the
 * small one is computed. An infinite x gives NaN. */
__device__ inline float sigmoid_gated_slope(float x, float u, float u_slope) {
    const float e = expf(-u);
    const float rest = 1 / (1 + e);
    const float gate = e * rest;
    const float left_slope = fmaf(gate * -fabsf(x), rest * u_slope, gate);
    return x < 0 ? left_slope : 1 - left_slope;
}

__device__ inline float normal_distribution(float x) {
    return fmaf(erff(x * 0.707106781F), 0.5F, 0.5F);
}

__device__ inline float gelu_slope(float x) {
    return fmaf(x, expf(-0.5F * x * x) * 0.398942280F, normal_distribution(x));
}

/* The gate of GELU's estimate is sigmoid(GELU_LINEAR x + GELU_CUBIC x^3). */
constexpr float GELU_LINEAR = 1.59576912F;
constexpr float GELU_CUBIC = 0.0713548163F;

__device__ inline float gelu_tanh_slope(float x) {
    const float a = fminf(fabsf(x), 15); /* where the tail is zero in float32 */
    return sigmoid_gated_slope(x, a * fmaf(a * a, GELU_CUBIC, GELU_LINEAR),
                               fmaf(a * a, 3 * GELU_CUBIC, GELU_LINEAR));
}

/* What log(1 + exp(x)) has over max(x, 0). */
__device__ inline float softplus_bend(float x) {
    return log1pf(expf(-fabsf(x)));
}

__device__ inline float softplus(float x, float beta, float threshold) {
    const float z = x * beta;
    return z > threshold ? x : ((z < 0 ? 0 : z) + softplus_bend(z)) / beta;
}

__device__ inline float logit_entropy(float x, float target, float pos_weight) {
    const float bend = softplus_bend(x);
    return fmaf(1 - target, bend + (x > 0 ? x : 0), pos_weight * target * (bend - (x < 0 ? x : 0)));
}

/* It starts from the nearer end, so that both ends are exact. */
__device__ inline float interpolate(float start, float end, float weight) {
    const bool near_start = fabsf(weight) < 0.5F;
    return fmaf(near_start ? weight : weight - 1, end - start, near_start ? start : end);
}

template <typename Real>
__device__ bool is_close(Real a, Real b, Real rtol, Real atol, bool equal_nan) {
    const Real gap = fabs(a - b);
    return a == b || (gap < INFINITY && gap <= atol + fabs(rtol * b)) ||
           (equal_nan && a != a && b != b);
}

/* The common functions of one input. */
enum class Unary {
    SAME,
    CONSTANT,
    NEG,
    ABS,
    SIGN,
    SQUARE,
    CUBE,
    SQRT,
    RSQRT,
    RECIPROCAL,
    FLOOR,
    CEIL,
    TRUNC,
    ROUND,
    IS_NAN,
    IS_INF,
    IS_FINITE,
    NAN_TO_NUM,
    CLAMP,
    EXP,
    LOG,
    ERF,
    RELU,
    LEAKY_RELU,
    SIGMOID,
    TANH,
    SILU,
    GELU,
    GELU_TANH,
    COUNT,
};

template <> struct Family<Unary> {
    using Number = float;
    static constexpr int INPUTS = 1;
    static constexpr bool IS_HOT = true;
};

__device__ __forceinline__ float evaluate(Unary formula, float x, float, float,
                                          Constants<float> constants) {
    const auto &k = constants.values;
    switch (formula) {
    case Unary::SAME:
        return x;
    case Unary::CONSTANT:
        return k[0];
    case Unary::NEG:
        return -x;
    case Unary::ABS:
        return fabsf(x);
    case Unary::SIGN:
        return x > 0 ? 1.0F : x < 0 ? -1.0F : 0.0F;
    case Unary::SQUARE:
        return x * x;
    case Unary::CUBE:
        return x * x * x;
    case Unary::SQRT:
        return sqrtf(x);
    case Unary::RSQRT:
        return 1 / sqrtf(x);
    case Unary::RECIPROCAL:
        return 1 / x;
    case Unary::FLOOR:
        return floorf(x);
    case Unary::CEIL:
        return ceilf(x);
    case Unary::TRUNC:
        return truncf(x);
    case Unary::ROUND:
        return rintf(x);
    case Unary::IS_NAN:
        return x != x;
    case Unary::IS_INF:
        return fabsf(x) == INFINITY;
    case Unary::IS_FINITE:
        return fabsf(x) < INFINITY;
    case Unary::NAN_TO_NUM:
        return x != x ? k[0] : x == INFINITY ? k[1] : x == -INFINITY ? k[2] : x;
    case Unary::CLAMP:
        return smaller(larger(x, k[0]), k[1]);
    case Unary::EXP:
        return expf(x);
    case Unary::LOG:
        return logf(x);
    case Unary::ERF:
        return erff(x);
    case Unary::RELU:
        return x < 0 ? 0 : x;
    case Unary::LEAKY_RELU:
        return x > 0 ? x : x * k[0];
    case Unary::SIGMOID:
        return 1 / (1 + expf(-x));
    case Unary::TANH:
        return tanhf(x);
    case Unary::SILU:
        return sigmoid_gated(x, x);
    case Unary::GELU:
        return (x < -15 ? -15 : x) * normal_distribution(x);
    case Unary::GELU_TANH:
        return sigmoid_gated(x, x * fmaf(x * x, GELU_CUBIC, GELU_LINEAR));
    default:
        return 0;
    }
}

/* In a backward formula, a is the gradient and b what the forward pass saved. */
enum class Binary {
    ADD,
    MUL,
    DIV,
    MAXIMUM,
    MINIMUM,
    ADD_CLAMP,
    EQ,
    NE,
    LT,
    LE,
    GT,
    GE,
    IS_CLOSE,
    MASKED_FILL,
    SQUARED_ERROR,
    THRESHOLD_BACKWARD,
    LEAKY_RELU_BACKWARD,
    SIGMOID_BACKWARD,
    TANH_BACKWARD,
    SILU_BACKWARD,
    GELU_BACKWARD,
    GELU_TANH_BACKWARD,
    DROPOUT_BACKWARD,
    COUNT,
};

template <> struct Family<Binary> {
    using Number = float;
    static constexpr int INPUTS = 2;
    static constexpr bool IS_HOT = true;
};

__device__ __forceinline__ float evaluate(Binary formula, float a, float b, float,
                                          Constants<float> constants) {
    const auto &k = constants.values;
    switch (formula) {
    case Binary::ADD:
        return fmaf(k[0], b, a);
    case Binary::MUL:
        return a * b;
    case Binary::DIV:
        return a / b;
    case Binary::MAXIMUM:
        return larger(a, b);
    case Binary::MINIMUM:
        return smaller(a, b);
    case Binary::ADD_CLAMP:
        return smaller(larger(fmaf(k[0], b, a), k[1]), k[2]);
    case Binary::EQ:
        return a == b;
    case Binary::NE:
        return a != b;
    case Binary::LT:
        return a < b;
    case Binary::LE:
        return a <= b;
    case Binary::GT:
        return a > b;
    case Binary::GE:
        return a >= b;
    case Binary::IS_CLOSE:
        return is_close(a, b, k[0], k[1], k[2] != 0);
    case Binary::MASKED_FILL:
        return b != 0 ? k[0] : a;
    case Binary::SQUARED_ERROR:
        return (a - b) * (a - b);
    case Binary::THRESHOLD_BACKWARD:
        return b <= k[0] ? 0 : a;
    case Binary::LEAKY_RELU_BACKWARD:
        return b > 0 ? a : a * k[0];
    case Binary::SIGMOID_BACKWARD:
        return a * ((1 - b) * b);
    case Binary::TANH_BACKWARD:
        return a * fmaf(-b, b, 1);
    case Binary::SILU_BACKWARD:
        return a * sigmoid_gated_slope(b, fabsf(b), 1);
    case Binary::GELU_BACKWARD:
        return a * gelu_slope(b);
    case Binary::GELU_TANH_BACKWARD:
        return a * gelu_tanh_slope(b);
    case Binary::DROPOUT_BACKWARD:
        return a * (b * k[0]);
    default:
        return 0;
    }
}

/* The short formulas of three inputs. */
enum class Ternary {
    WHERE,
    CLAMP,
    LERP,
    ADDCMUL,
    ADDCDIV,
    SQUARED_ERROR_BACKWARD,
    COUNT,
};

template <> struct Family<Ternary> {
    using Number = float;
    static constexpr int INPUTS = 3;
    static constexpr bool IS_HOT = false;
};

__device__ __forceinline__ float evaluate(Ternary formula, float a, float b, float c,
                                          Constants<float> constants) {
    const auto &k = constants.values;
    switch (formula) {
    case Ternary::WHERE:
        return a != 0 ? b : c;
    case Ternary::CLAMP:
        return smaller(larger(a, b), c);
    case Ternary::LERP:
        return interpolate(a, b, c);
    case Ternary::ADDCMUL:
        return fmaf(k[0] * b, c, a);
    case Ternary::ADDCDIV:
        return a + k[0] * b / c;
    case Ternary::SQUARED_ERROR_BACKWARD:
        return 2 * (a - b) * c;
    default:
        return 0;
    }
}

/* Long or rare formulas, kept apart so that their registers do not slow the others. */
enum class Lengthy {
    INVERSE_SQUARE,
    ROUND_FINER,
    ROUND_COARSER,
    EXP2,
    EXPM1,
    LOG2,
    LOG10,
    LOG1P,
    SIN,
    COS,
    TAN,
    ASIN,
    ACOS,
    ATAN,
    SINH,
    COSH,
    ELU,
    SOFTPLUS,
    POW,
    ATAN2,
    FMOD,
    REMAINDER,
    FLOOR_DIVIDE,
    TRUNC_DIVIDE,
    TRUNC_DIVIDE_FLOAT16,
    TRUNC_DIVIDE_BFLOAT16,
    ENTROPY,
    WEIGHTED_ENTROPY,
    COUNT,
};

template <> struct Family<Lengthy> {
    using Number = float;
    static constexpr int INPUTS = 3;
    static constexpr bool IS_HOT = false;
};

__device__ __forceinline__ float evaluate(Lengthy formula, float a, float b, float c,
                                          Constants<float> constants) {
    const auto &k = constants.values;
    switch (formula) {
    case Lengthy::INVERSE_SQUARE:
        return 1 / a / a;
    case Lengthy::ROUND_FINER:
        return rintf(a * k[0]) / k[0];
    case Lengthy::ROUND_COARSER:
        return rintf(a / k[0]) * k[0];
    case Lengthy::EXP2:
        return exp2f(a);
    case Lengthy::EXPM1:
        return expm1f(a);
    case Lengthy::LOG2:
        return log2f(a);
    case Lengthy::LOG10:
        return log10f(a);
    case Lengthy::LOG1P:
        return log1pf(a);
    case Lengthy::SIN:
        return sinf(a);
    case Lengthy::COS:
        return cosf(a);
    case Lengthy::TAN:
        return tanf(a);
    case Lengthy::ASIN:
        return asinf(a);
    case Lengthy::ACOS:
        return acosf(a);
    case Lengthy::ATAN:
        return atanf(a);
    case Lengthy::SINH:
        return sinhf(a);
    case Lengthy::COSH:
        return coshf(a);
    case Lengthy::ELU:
        return a > 0 ? a : expm1f(a) * k[0];
    case Lengthy::SOFTPLUS:
        return softplus(a, k[0], k[1]);
    case Lengthy::POW:
        return powf(a, b);
    case Lengthy::ATAN2:
        return atan2f(a, b);
    case Lengthy::FMOD:
        return fmodf(a, b);
    case Lengthy::REMAINDER:
        return static_cast<float>(c10l_real_remainder(b, fmodf(a, b)));
    case Lengthy::FLOOR_DIVIDE:
        return static_cast<float>(c10l_real_floor_divide(a, b, fmodf(a, b)));
    case Lengthy::TRUNC_DIVIDE:
        return truncf(a / b);
    case Lengthy::TRUNC_DIVIDE_FLOAT16:
        return truncf(widen(narrow<__half>(a / b)));
    case Lengthy::TRUNC_DIVIDE_BFLOAT16:
        return truncf(widen(narrow<__nv_bfloat16>(a / b)));
    case Lengthy::ENTROPY:
        return logit_entropy(a, b, 1);
    case Lengthy::WEIGHTED_ENTROPY:
        return logit_entropy(a, b, c);
    default:
        return 0;
    }
}
