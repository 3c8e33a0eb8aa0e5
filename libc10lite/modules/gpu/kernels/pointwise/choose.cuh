/* Ops that choose among their operands: clamp, where and masked_fill. */
#pragma once

#include "kernels/pointwise/binary.cuh"
#include "kernels/pointwise/formula.cuh"

namespace {

/* k: min, max. */
struct Clamp {
    template <typename Number> __device__ Number operator()(Number x, Constants<Number> k) const {
        return smaller(larger(x, k[0]), k[1]);
    }
};

struct ClampTensors {
    template <typename Number>
    __device__ Number operator()(Number x, Number low, Number high) const {
        return smaller(larger(x, low), high);
    }
};

struct Where {
    template <typename Number>
    __device__ Number operator()(Number condition, Number a, Number b) const {
        return condition != 0 ? a : b;
    }
};

/* k: value. */
struct MaskedFill {
    template <typename Number>
    __device__ Number operator()(Number x, Number mask, Constants<Number> k) const {
        return mask != 0 ? k[0] : x;
    }
};

/* An infinity is no bound for integers either, since converting it saturates. */
c10l_scalar bound_or(const c10l_scalar &bound, double unbounded) {
    return bound.kind == C10L_SCALAR_NONE ? real_scalar(unbounded) : bound;
}

c10l_status clamp(const c10l_plan *plan, const c10l_clamp_args *args) {
    return map<Clamp>(plan, {{bound_or(args->min, -INFINITY), bound_or(args->max, INFINITY)}});
}

c10l_status clamp_tensors(const c10l_plan *plan, const c10l_clamp_tensors_args *args) {
    if (args->max == C10L_NONE)
        return map<Maximum>(plan);
    if (args->min == C10L_NONE)
        return map<Minimum>(plan);
    return map<ClampTensors>(plan);
}

c10l_status masked_fill(const c10l_plan *plan, const c10l_masked_fill_args *args) {
    return map<MaskedFill>(plan, {{cast_scalar(args->value, plan->dtype)}});
}

c10l_status register_choose() {
    return register_kernels({
        {"clamp", untyped<clamp>},
        {"clamp.tensors", untyped<clamp_tensors>},
        {"masked_fill", untyped<masked_fill>},
        {"where", plain<Where>},
    });
}

} // namespace
