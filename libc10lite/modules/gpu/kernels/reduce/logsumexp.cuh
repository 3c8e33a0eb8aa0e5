/* logsumexp, in one pass. */
#pragma once

#include "device/online_softmax.cuh"
#include "kernels/reduce/reducers.cuh"

namespace {

struct LogSumExp : ReducerTypes<float, ExpSum> {
    Target target;

    __device__ ExpSum start(const Source &, int64_t) const {
        return {-INFINITY, 0};
    }
    __device__ ExpSum accumulate(ExpSum state, float x, int64_t) const {
        return combine_exp_sums(state, {x, 1});
    }
    __device__ ExpSum combine(ExpSum a, ExpSum b) const {
        return combine_exp_sums(a, b);
    }
    __device__ void finish(ExpSum state, int64_t at) const {
        target.store(at, state.largest + logf(state.sum));
    }
};

c10l_status logsumexp(const c10l_plan *plan, const c10l_logsumexp_args *args) {
    return reduce_floats(plan, args->self, LogSumExp{{}, target_of(plan)});
}

c10l_status register_logsumexp() {
    return register_kernels({
        {"logsumexp", untyped<logsumexp>},
    });
}

} // namespace
