/* Comparisons. A formula gives 0 or 1, which is stored as a bool. */
#pragma once

#include "kernels/pointwise/formula.cuh"

namespace {

template <typename Real>
__device__ bool is_close(Real a, Real b, Real rtol, Real atol, bool equal_nan) {
    const Real gap = fabs(a - b);
    return a == b || (gap < INFINITY && gap <= atol + fabs(rtol * b)) ||
           (equal_nan && a != a && b != b);
}

struct Equal {
    template <typename Number> __device__ Number operator()(Number a, Number b) const {
        return a == b;
    }
};

struct NotEqual {
    template <typename Number> __device__ Number operator()(Number a, Number b) const {
        return a != b;
    }
};

struct Less {
    template <typename Number> __device__ Number operator()(Number a, Number b) const {
        return a < b;
    }
};

struct LessEqual {
    template <typename Number> __device__ Number operator()(Number a, Number b) const {
        return a <= b;
    }
};

struct Greater {
    template <typename Number> __device__ Number operator()(Number a, Number b) const {
        return a > b;
    }
};

struct GreaterEqual {
    template <typename Number> __device__ Number operator()(Number a, Number b) const {
        return a >= b;
    }
};

/* k: rtol, atol, equal_nan. For integers, the first two are the bits of doubles. */
struct IsClose {
    __device__ float operator()(float a, float b, Constants<float> k) const {
        return is_close(a, b, k[0], k[1], k[2] != 0);
    }
    __device__ int64_t operator()(int64_t a, int64_t b, Constants<int64_t> k) const {
        return is_close(static_cast<double>(a), static_cast<double>(b), double_from_bits(k[0]),
                        double_from_bits(k[1]), false);
    }
};

c10l_status isclose(const c10l_plan *plan, const c10l_isclose_args *args) {
    if (!is_integral(plan->iter.dtypes[1]))
        return map<IsClose>(plan, {{real_scalar(args->rtol), real_scalar(args->atol),
                                    integer_scalar(args->equal_nan)}});
    const c10l_scalar rtol = integer_scalar(static_cast<int64_t>(double_to_bits(args->rtol)));
    const c10l_scalar atol = integer_scalar(static_cast<int64_t>(double_to_bits(args->atol)));
    return map<IsClose>(plan, {{rtol, atol}, C10L_INT64});
}

c10l_status register_compare() {
    return register_kernels({
        {"eq", plain<Equal>},
        {"ge", plain<GreaterEqual>},
        {"gt", plain<Greater>},
        {"isclose", untyped<isclose>},
        {"le", plain<LessEqual>},
        {"lt", plain<Less>},
        {"ne", plain<NotEqual>},
    });
}

} // namespace
