/* Logical and bitwise ops. A logical op is the bitwise one, on operands that the plan converts to
 * bool. */
#pragma once

#include "kernels/pointwise/formula.cuh"

namespace {

struct BitwiseAnd {
    __device__ int64_t operator()(int64_t a, int64_t b) const {
        return a & b;
    }
};

struct BitwiseOr {
    __device__ int64_t operator()(int64_t a, int64_t b) const {
        return a | b;
    }
};

struct BitwiseXor {
    __device__ int64_t operator()(int64_t a, int64_t b) const {
        return a ^ b;
    }
};

struct Complement {
    __device__ int64_t operator()(int64_t x) const {
        return ~x;
    }
};

struct IsZero {
    __device__ int64_t operator()(int64_t x) const {
        return x == 0;
    }
};

struct LeftShift {
    __device__ int64_t operator()(int64_t x, int64_t count) const {
        return c10l_int_left_shift(x, count);
    }
};

struct RightShift {
    __device__ int64_t operator()(int64_t x, int64_t count) const {
        return c10l_int_right_shift(x, count);
    }
};

c10l_status bitwise_not(const c10l_plan *plan, const void *) {
    return plan->dtype == C10L_BOOL ? map<IsZero>(plan) : map<Complement>(plan);
}

c10l_status register_logical() {
    return register_kernels({
        {"bitwise_and", plain<BitwiseAnd>},
        {"bitwise_left_shift", plain<LeftShift>},
        {"bitwise_not", bitwise_not},
        {"bitwise_or", plain<BitwiseOr>},
        {"bitwise_right_shift", plain<RightShift>},
        {"bitwise_xor", plain<BitwiseXor>},
        {"logical_and", plain<BitwiseAnd>},
        {"logical_not", plain<IsZero>},
        {"logical_or", plain<BitwiseOr>},
        {"logical_xor", plain<BitwiseXor>},
    });
}

} // namespace
