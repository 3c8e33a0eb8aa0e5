/* add_clamp, an addition and a clamp in one pass. */
#pragma once

#include "kernels/pointwise/formula.cuh"

namespace {

/* k: alpha, min, max. */
struct AddClamp {
    __device__ float operator()(float a, float b, Constants<float> k) const {
        return smaller(larger(fmaf(k[0], b, a), k[1]), k[2]);
    }
    __device__ int64_t operator()(int64_t a, int64_t b, Constants<int64_t> k) const {
        return c10l_int_add_clamp(a, b, k[0], k[1], k[2]);
    }
};

c10l_status add_clamp(const c10l_plan *plan, const c10l_add_clamp_args *args) {
    return map<AddClamp>(plan, {{args->alpha, args->min, args->max}});
}

c10l_status register_add_clamp() {
    return register_kernels({
        {"add_clamp", untyped<add_clamp>},
    });
}

} // namespace
