/* The gradient of dropout. Its forward pass draws random numbers, and falls back. */
#pragma once

#include "kernels/pointwise/formula.cuh"

namespace {

/* k: scale. */
struct DropoutBackward {
    __device__ float operator()(float grad, float mask, Constants<float> k) const {
        return grad * (mask * k[0]);
    }
};

c10l_status dropout_backward(const c10l_plan *plan, const c10l_native_dropout_backward_args *args) {
    return map<DropoutBackward>(plan, {{real_scalar(args->scale)}});
}

c10l_status register_dropout() {
    return register_kernels({
        {"native_dropout_backward", untyped<dropout_backward>},
    });
}

} // namespace
