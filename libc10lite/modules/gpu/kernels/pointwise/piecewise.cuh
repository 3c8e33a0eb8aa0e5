/* The activations that are made of a few straight or quadratic pieces, and their gradients. */
#pragma once

#include "kernels/pointwise/formula.cuh"

namespace {

/* Unlike Clamp, it keeps a zero's sign where the bound is the other zero. */
template <typename Number> __device__ Number bounded(Number x, Number low, Number high) {
    return x < low ? low : x > high ? high : x;
}

/* k: min_val, max_val. */
struct Hardtanh {
    template <typename Number> __device__ Number operator()(Number x, Constants<Number> k) const {
        return bounded(x, k[0], k[1]);
    }
};

struct Hardsigmoid {
    __device__ float operator()(float x) const {
        return bounded(x + 3, 0.0F, 6.0F) * (1.0F / 6);
    }
};

struct Hardswish {
    __device__ float operator()(float x) const {
        return x * Hardsigmoid{}(x);
    }
};

struct Sloped {
    __device__ float operator()(float x, float slope) const {
        return x > 0 ? x : x * slope;
    }
};

/* k: two bounds, and the slope strictly between them. */
struct RampBackward {
    __device__ float operator()(float grad, float x, Constants<float> k) const {
        return x <= k[0] || x >= k[1] ? 0 : grad * k[2];
    }
};

struct HardswishBackward {
    __device__ float operator()(float grad, float x) const {
        return x <= -3 ? 0 : x < 3 ? grad * fmaf(x, 1.0F / 3, 0.5F) : grad;
    }
};

struct SlopedBackward {
    __device__ float operator()(float grad, float x, float slope) const {
        return x > 0 ? grad : grad * slope;
    }
};

struct SlopeBackward {
    __device__ float operator()(float grad, float x) const {
        return x > 0 ? 0 : grad * x;
    }
};

c10l_status hardtanh(const c10l_plan *plan, const c10l_hardtanh_args *args) {
    return map<Hardtanh>(plan, {{args->min_val, args->max_val}});
}

c10l_status relu6(const c10l_plan *plan, const void *) {
    return map<Hardtanh>(plan, {{integer_scalar(0), integer_scalar(6)}});
}

/* The bounds are those that the result held, so an element that was clamped is not between them. */
c10l_status hardtanh_backward(const c10l_plan *plan, const c10l_hardtanh_backward_args *args) {
    const c10l_dtype dtype = c10l_tensor_dtype(args->self);
    if (!is_float(dtype))
        return C10L_DECLINED;
    return map<RampBackward>(plan, {{cast_scalar(args->min_val, dtype),
                                     cast_scalar(args->max_val, dtype), integer_scalar(1)}});
}

c10l_status hardsigmoid_backward(const c10l_plan *plan, const void *) {
    return map<RampBackward>(plan, {{integer_scalar(-3), integer_scalar(3), real_scalar(1.0 / 6)}});
}

c10l_status register_piecewise() {
    return register_kernels({
        {"hardsigmoid", plain<Hardsigmoid>},
        {C10L_SCHEMA_hardsigmoid_backward, hardsigmoid_backward},
        {"hardswish", plain<Hardswish>},
        {C10L_SCHEMA_hardswish_backward, plain<HardswishBackward>},
        {"hardtanh", untyped<hardtanh>},
        {C10L_SCHEMA_hardtanh_backward, untyped<hardtanh_backward>},
        {"relu6", relu6},
        {C10L_SCHEMA_slope_backward, plain<SlopeBackward>},
        {C10L_SCHEMA_sloped, plain<Sloped>},
        {C10L_SCHEMA_sloped_backward, plain<SlopedBackward>},
    });
}

} // namespace
