/* The elementwise formulas for integers and bool. */
#pragma once

#include "kernels/pointwise/float_formulas.cuh"

__device__ inline int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

__device__ inline int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* A result wraps around to its dtype. The constants of IS_CLOSE are the bits of doubles. */
enum class Integer {
    SAME,
    CONSTANT,
    NEG,
    ABS,
    SIGN,
    SQUARE,
    RELU,
    CLAMP,
    CLAMP_TENSORS,
    ADD,
    MUL,
    ADDCMUL,
    ADD_CLAMP,
    MAXIMUM,
    MINIMUM,
    POW,
    TRUNC_DIVIDE,
    FLOOR_DIVIDE,
    FMOD,
    REMAINDER,
    AND,
    OR,
    XOR,
    COMPLEMENT,
    IS_ZERO,
    LEFT_SHIFT,
    RIGHT_SHIFT,
    EQ,
    NE,
    LT,
    LE,
    GT,
    GE,
    IS_CLOSE,
    WHERE,
    MASKED_FILL,
    COUNT,
};

template <> struct Family<Integer> {
    using Number = int64_t;
    static constexpr int INPUTS = 3;
    static constexpr bool IS_HOT = false;
};

__device__ __forceinline__ int64_t evaluate(Integer formula, int64_t a, int64_t b, int64_t c,
                                            Constants<int64_t> constants) {
    const auto &k = constants.values;
    switch (formula) {
    case Integer::SAME:
        return a;
    case Integer::CONSTANT:
        return k[0];
    case Integer::NEG:
        return c10l_int_neg(a);
    case Integer::ABS:
        return a < 0 ? c10l_int_neg(a) : a;
    case Integer::SIGN:
        return (a > 0) - (a < 0);
    case Integer::SQUARE:
        return c10l_int_mul(a, a);
    case Integer::RELU:
        return a < 0 ? 0 : a;
    case Integer::CLAMP:
        return smaller(larger(a, k[0]), k[1]);
    case Integer::CLAMP_TENSORS:
        return smaller(larger(a, b), c);
    case Integer::ADD:
        return c10l_int_add(a, c10l_int_mul(k[0], b));
    case Integer::MUL:
        return c10l_int_mul(a, b);
    case Integer::ADDCMUL:
        return c10l_int_add(a, c10l_int_mul(c10l_int_mul(k[0], b), c));
    case Integer::ADD_CLAMP:
        return c10l_int_add_clamp(a, b, k[0], k[1], k[2]);
    case Integer::MAXIMUM:
        return larger(a, b);
    case Integer::MINIMUM:
        return smaller(a, b);
    case Integer::POW:
        return c10l_int_pow(a, b);
    case Integer::TRUNC_DIVIDE:
        return c10l_int_trunc_divide(a, b);
    case Integer::FLOOR_DIVIDE:
        return c10l_int_floor_divide(a, b);
    case Integer::FMOD:
        return c10l_int_fmod(a, b);
    case Integer::REMAINDER:
        return c10l_int_remainder(a, b);
    case Integer::AND:
        return a & b;
    case Integer::OR:
        return a | b;
    case Integer::XOR:
        return a ^ b;
    case Integer::COMPLEMENT:
        return ~a;
    case Integer::IS_ZERO:
        return a == 0;
    case Integer::LEFT_SHIFT:
        return c10l_int_left_shift(a, b);
    case Integer::RIGHT_SHIFT:
        return c10l_int_right_shift(a, b);
    case Integer::EQ:
        return a == b;
    case Integer::NE:
        return a != b;
    case Integer::LT:
        return a < b;
    case Integer::LE:
        return a <= b;
    case Integer::GT:
        return a > b;
    case Integer::GE:
        return a >= b;
    case Integer::IS_CLOSE:
        return is_close(static_cast<double>(a), static_cast<double>(b), double_from_bits(k[0]),
                        double_from_bits(k[1]), false);
    case Integer::WHERE:
        return a != 0 ? b : c;
    case Integer::MASKED_FILL:
        return b != 0 ? k[0] : a;
    default:
        return 0;
    }
}
