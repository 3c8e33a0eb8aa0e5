/* Activation functions and their gradients. In a backward formula, x is the input and y the output
 * of the forward pass. */
#pragma once

#include "kernels/pointwise/formula.cuh"

#include <string.h>

namespace {

/* x * sigmoid(u), where u has the sign of x. Below -200 the result is -0 in any case, and the bound
 * makes -inf give that too. */
__device__ inline float sigmoid_gated(float x, float u) {
    return (x < -200 ? -200 : x) / (1 + expf(-u));
}

/* The derivative of x * sigmoid(u), given u and the derivative of u at |x|. The slopes at x and -x
 * add up to 1, and the small one is computed. An infinite x gives NaN. */
__device__ inline float sigmoid_gated_slope(float x, float u, float u_slope) {
    const float e = expf(-u);
    const float rest = 1 / (1 + e);
    const float gate = e * rest;
    const float left_slope = fmaf(gate * -fabsf(x), rest * u_slope, gate);
    return x < 0 ? left_slope : 1 - left_slope;
}

constexpr float INVERSE_SQRT_2 = 0.707106781F;
constexpr float INVERSE_SQRT_2_PI = 0.398942280F;

__device__ inline float normal_cdf(float x) {
    return fmaf(erff(x * INVERSE_SQRT_2), 0.5F, 0.5F);
}

__device__ inline float gelu_slope(float x) {
    return fmaf(x, expf(-0.5F * x * x) * INVERSE_SQRT_2_PI, normal_cdf(x));
}

/* GELU's tanh approximation is x * sigmoid(GELU_LINEAR x + GELU_CUBIC x^3), since (1 + tanh(u)) / 2
 * is sigmoid(2u). The factors are 2 sqrt(2 / pi), and 0.044715 times that. */
constexpr float GELU_LINEAR = 1.59576912F;
constexpr float GELU_CUBIC = 0.0713548163F;

__device__ inline float gelu_tanh_slope(float x) {
    const float a = fminf(fabsf(x), 15); /* where the tail is zero in float32 */
    return sigmoid_gated_slope(x, a * fmaf(a * a, GELU_CUBIC, GELU_LINEAR),
                               fmaf(a * a, 3 * GELU_CUBIC, GELU_LINEAR));
}

/* log(1 + exp(x)) - max(x, 0), which cannot overflow. */
__device__ inline float softplus_excess(float x) {
    return log1pf(expf(-fabsf(x)));
}

__device__ inline float softplus(float x, float beta, float threshold) {
    const float z = x * beta;
    return z > threshold ? x : ((z < 0 ? 0 : z) + softplus_excess(z)) / beta;
}

struct Relu {
    template <typename Number> __device__ Number operator()(Number x) const {
        return x < 0 ? 0 : x;
    }
};

/* k: negative_slope. */
struct LeakyRelu {
    __device__ float operator()(float x, Constants<float> k) const {
        return x > 0 ? x : x * k[0];
    }
};

/* k: alpha, scale, input_scale. */
struct Elu {
    __device__ float operator()(float x, Constants<float> k) const {
        return (x > 0 ? x : expm1f(x * k[2]) * k[0]) * k[1];
    }
};

/* With e = exp(x) and n = e (e + 2), tanh(softplus(x)) is n / (n + 2), which by 20 rounds to 1. The
 * lower bound on x makes -inf give -0. */
struct Mish {
    __device__ float operator()(float x) const {
        const float e = expf(x > 20 ? 20 : x);
        const float n = e * (e + 2);
        return (x < -200 ? -200 : x) * (n / (n + 2));
    }
};

/* k: beta, threshold. */
struct Softplus {
    __device__ float operator()(float x, Constants<float> k) const {
        return softplus(x, k[0], k[1]);
    }
};

struct Sigmoid {
    __device__ float operator()(float x) const {
        return 1 / (1 + expf(-x));
    }
};

struct Tanh {
    __device__ float operator()(float x) const {
        return tanhf(x);
    }
};

struct Silu {
    __device__ float operator()(float x) const {
        return sigmoid_gated(x, x);
    }
};

/* Below -15 the result is -0 in any case, and the bound makes -inf give that too. */
struct Gelu {
    __device__ float operator()(float x) const {
        return (x < -15 ? -15 : x) * normal_cdf(x);
    }
};

struct GeluTanh {
    __device__ float operator()(float x) const {
        return sigmoid_gated(x, x * fmaf(x * x, GELU_CUBIC, GELU_LINEAR));
    }
};

/* k: threshold. */
struct ThresholdBackward {
    __device__ float operator()(float grad, float x, Constants<float> k) const {
        return x <= k[0] ? 0 : grad;
    }
};

/* k: negative_slope. */
struct LeakyReluBackward {
    __device__ float operator()(float grad, float x, Constants<float> k) const {
        return x > 0 ? grad : grad * k[0];
    }
};

/* k: as for Elu. */
struct EluBackward {
    __device__ float operator()(float grad, float x, Constants<float> k) const {
        return grad * ((x > 0 ? 1 : expf(x * k[2]) * (k[0] * k[2])) * k[1]);
    }
};

/* With e and n as in Mish, the slope is (n + 4 x e (e + 1) / (n + 2)) / (n + 2). */
struct MishBackward {
    __device__ float operator()(float grad, float x) const {
        x = x > 20 ? 20 : x;
        const float e = expf(x);
        const float n = e * (e + 2);
        const float inverse = 1 / (n + 2);
        return grad * (fmaf(x, fmaf(e, e, e) * 4 * inverse, n) * inverse);
    }
};

struct SigmoidBackward {
    __device__ float operator()(float grad, float y) const {
        return grad * ((1 - y) * y);
    }
};

struct TanhBackward {
    __device__ float operator()(float grad, float y) const {
        return grad * fmaf(-y, y, 1);
    }
};

struct SiluBackward {
    __device__ float operator()(float grad, float x) const {
        return grad * sigmoid_gated_slope(x, fabsf(x), 1);
    }
};

struct GeluBackward {
    __device__ float operator()(float grad, float x) const {
        return grad * gelu_slope(x);
    }
};

struct GeluTanhBackward {
    __device__ float operator()(float grad, float x) const {
        return grad * gelu_tanh_slope(x);
    }
};

c10l_status elu(const c10l_plan *plan, const c10l_elu_args *args) {
    return map<Elu>(plan, {{args->alpha, integer_scalar(1), integer_scalar(1)}});
}

template <typename Formula, typename Args>
c10l_status scaled_elu(const c10l_plan *plan, const Args *args) {
    return map<Formula>(plan, {{args->alpha, args->scale, args->input_scale}});
}

c10l_status gelu(const c10l_plan *plan, const c10l_gelu_args *args) {
    return strcmp(args->approximate, "tanh") == 0 ? map<GeluTanh>(plan) : map<Gelu>(plan);
}

c10l_status gelu_backward(const c10l_plan *plan, const c10l_gelu_backward_args *args) {
    const bool by_tanh = strcmp(args->approximate, "tanh") == 0;
    return by_tanh ? map<GeluTanhBackward>(plan) : map<GeluBackward>(plan);
}

c10l_status softplus_kernel(const c10l_plan *plan, const c10l_softplus_args *args) {
    return map<Softplus>(plan, {{args->beta, args->threshold}});
}

c10l_status register_activation() {
    return register_kernels({
        {"elu", untyped<elu>},
        {"elu.scaled", untyped<scaled_elu<Elu, c10l_elu_scaled_args>>},
        {C10L_SCHEMA_elu_backward, untyped<scaled_elu<EluBackward, c10l_elu_backward_args>>},
        {"gelu", untyped<gelu>},
        {"gelu_backward", untyped<gelu_backward>},
        {"leaky_relu", with_constant<LeakyRelu, &c10l_leaky_relu_args::negative_slope>},
        {"leaky_relu_backward",
         with_constant<LeakyReluBackward, &c10l_leaky_relu_backward_args::negative_slope>},
        {"mish", plain<Mish>},
        {C10L_SCHEMA_mish_backward, plain<MishBackward>},
        {"relu", plain<Relu>},
        {"sigmoid", plain<Sigmoid>},
        {"sigmoid_backward", plain<SigmoidBackward>},
        {"silu", plain<Silu>},
        {"silu_backward", plain<SiluBackward>},
        {"softplus", untyped<softplus_kernel>},
        {"tanh", plain<Tanh>},
        {"tanh_backward", plain<TanhBackward>},
        {"threshold_backward",
         with_constant<ThresholdBackward, &c10l_threshold_backward_args::threshold>},
    });
}

} // namespace
