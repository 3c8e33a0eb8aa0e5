/* Sums, products, maxima and minima of two tensors, and lerp, addcmul and addcdiv. */
#pragma once

#include "kernels/pointwise/formula.cuh"

namespace {

/* Linear interpolation. It starts from the nearer end, so that both ends are exact. */
__device__ inline float interpolate(float start, float end, float weight) {
    const bool near_start = fabsf(weight) < 0.5F;
    return fmaf(near_start ? weight : weight - 1, end - start, near_start ? start : end);
}

/* k: alpha. */
struct Add {
    __device__ float operator()(float a, float b, Constants<float> k) const {
        return fmaf(k[0], b, a);
    }
    __device__ int64_t operator()(int64_t a, int64_t b, Constants<int64_t> k) const {
        return c10l_int_add(a, c10l_int_mul(k[0], b));
    }
};

struct Mul {
    __device__ float operator()(float a, float b) const {
        return a * b;
    }
    __device__ int64_t operator()(int64_t a, int64_t b) const {
        return c10l_int_mul(a, b);
    }
};

struct Maximum {
    template <typename Number> __device__ Number operator()(Number a, Number b) const {
        return larger(a, b);
    }
};

struct Minimum {
    template <typename Number> __device__ Number operator()(Number a, Number b) const {
        return smaller(a, b);
    }
};

struct Lerp {
    __device__ float operator()(float start, float end, float weight) const {
        return interpolate(start, end, weight);
    }
};

/* k: value. */
struct Addcmul {
    __device__ float operator()(float a, float b, float c, Constants<float> k) const {
        return fmaf(k[0] * b, c, a);
    }
    __device__ int64_t operator()(int64_t a, int64_t b, int64_t c, Constants<int64_t> k) const {
        return c10l_int_add(a, c10l_int_mul(c10l_int_mul(k[0], b), c));
    }
};

/* k: value. */
struct Addcdiv {
    __device__ float operator()(float a, float b, float c, Constants<float> k) const {
        return a + k[0] * b / c;
    }
};

c10l_status add(const c10l_plan *plan, const c10l_add_args *args) {
    return map<Add>(plan, {{args->alpha}});
}

c10l_status sub(const c10l_plan *plan, const c10l_sub_args *args) {
    const c10l_scalar negated = args->alpha.kind < C10L_SCALAR_FLOAT
                                    ? integer_scalar(c10l_int_neg(args->alpha.integer))
                                    : real_scalar(-args->alpha.real);
    return map<Add>(plan, {{negated}});
}

c10l_status mul(const c10l_plan *plan, const void *) {
    return map<Mul>(plan);
}

c10l_status addcmul(const c10l_plan *plan, const c10l_addcmul_args *args) {
    return map<Addcmul>(plan, {{args->value}});
}

c10l_status lerp_kernel(const c10l_plan *plan, const void *) {
    return map<Lerp>(plan);
}

c10l_status register_binary() {
    return register_kernels({
        {"add", untyped<add>},
        {"addcdiv", with_constant<Addcdiv, &c10l_addcdiv_args::value>},
        {"addcmul", untyped<addcmul>},
        {"lerp", lerp_kernel},
        {"maximum", plain<Maximum>},
        {"minimum", plain<Minimum>},
        {"mul", mul},
        {"sub", untyped<sub>},
    });
}

} // namespace
