/* var and std, in one pass by the shifted-data algorithm. */
#pragma once

#include "kernels/reduce/reducers.cuh"

namespace {

struct ShiftedSums {
    double origin;
    double sum;
    double squares;
};

/* Sums in double the distances from the line's first element, and their squares. A large mean
 * cancels before anything is squared, and unlike Welford's, these states combine by addition. */
struct Variance : ReducerTypes<float, ShiftedSums> {
    Target target;
    double count;
    double degrees_of_freedom;
    bool takes_root;

    __device__ ShiftedSums start(const Source &source, int64_t offset) const {
        return {source.data ? load_float(source.data, source.dtype, offset) : 0, 0, 0};
    }
    __device__ ShiftedSums accumulate(ShiftedSums state, float x, int64_t) const {
        const double distance = x - state.origin;
        return {state.origin, state.sum + distance, fma(distance, distance, state.squares)};
    }
    __device__ ShiftedSums combine(ShiftedSums a, ShiftedSums b) const {
        return {0, a.sum + b.sum, a.squares + b.squares};
    }
    __device__ void finish(ShiftedSums state, int64_t at) const {
        const double squares = state.squares - state.sum * (state.sum / count);
        const double variance = (squares < 0 ? 0 : squares) / degrees_of_freedom;
        target.store(at, static_cast<float>(takes_root ? sqrt(variance) : variance));
    }
};

template <typename Args, bool takes_root>
c10l_status variance(const c10l_plan *plan, const Args *args) {
    if (!is_float(c10l_tensor_dtype(args->self)) || !is_float(plan->dtype))
        return C10L_DECLINED;
    const double count = count_per_output(plan, args->self);
    const double degrees_of_freedom = std::max(count - args->correction.real, 0.0);
    return reduce(plan, args->self,
                  Variance{{}, target_of(plan), count, degrees_of_freedom, takes_root});
}

c10l_status register_variance() {
    return register_kernels({
        {"std", untyped<variance<c10l_std_args, true>>},
        {"var", untyped<variance<c10l_var_args, false>>},
    });
}

} // namespace
