/* The losses that are a formula of each element. They are compiled with pointwise/pointwise.cu,
 * whose kernels they share. */
#pragma once

#include "kernels/pointwise/activation.cuh"
#include "kernels/pointwise/formula.cuh"

namespace {

__device__ inline float logit_cross_entropy(float x, float target, float pos_weight) {
    const float excess = softplus_excess(x);
    return fmaf(1 - target, excess + (x > 0 ? x : 0),
                pos_weight * target * (excess - (x < 0 ? x : 0)));
}

struct SquaredError {
    __device__ float operator()(float input, float target) const {
        return (input - target) * (input - target);
    }
};

struct SquaredErrorBackward {
    __device__ float operator()(float input, float target, float grad) const {
        return 2 * (input - target) * grad;
    }
};

struct LogitCrossEntropy {
    __device__ float operator()(float logit, float target) const {
        return logit_cross_entropy(logit, target, 1);
    }
};

struct WeightedLogitCrossEntropy {
    __device__ float operator()(float logit, float target, float pos_weight) const {
        return logit_cross_entropy(logit, target, pos_weight);
    }
};

c10l_status
logit_cross_entropy_kernel(const c10l_plan *plan,
                           const c10l_native_binary_cross_entropy_with_logits_args *args) {
    return args->pos_weight == C10L_NONE ? map<LogitCrossEntropy>(plan)
                                         : map<WeightedLogitCrossEntropy>(plan);
}

c10l_status register_pointwise_loss() {
    return register_kernels({
        {"native_binary_cross_entropy_with_logits", untyped<logit_cross_entropy_kernel>},
        {"native_mse_loss", plain<SquaredError>},
        {"native_mse_loss_backward", plain<SquaredErrorBackward>},
    });
}

} // namespace
