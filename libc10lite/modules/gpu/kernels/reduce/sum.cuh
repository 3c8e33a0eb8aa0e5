/* Sums, means, products, norms, and counts of true elements. */
#pragma once

#include "kernels/reduce/extremum.cuh"
#include "kernels/reduce/reducers.cuh"

namespace {

/* Not inlined, since it is long and seldom used. */
__device__ __attribute__((noinline)) float power_of(float base, float exponent) {
    return powf(base, exponent);
}

/* Sums, means, products, and the norms of a finite order other than 0. */
struct FloatFold : ReducerTypes<float> {
    enum Kind { SUM, PRODUCT, MAGNITUDES, SQUARES, POWERS };
    Target target;
    Kind kind;
    float divisor = 1;
    float order = 1;
    float inverse_order = 1;

    __device__ float start(const Source &, int64_t) const {
        return kind == PRODUCT ? 1 : 0;
    }
    __device__ float accumulate(float total, float x, int64_t) const {
        if (kind == POWERS)
            return total + power_of(fabsf(x), order);
        return combine(total, kind == SQUARES ? x * x : kind == MAGNITUDES ? fabsf(x) : x);
    }
    __device__ float combine(float a, float b) const {
        return kind == PRODUCT ? a * b : a + b;
    }
    __device__ void finish(float total, int64_t at) const {
        target.store(at, kind == POWERS    ? power_of(total, inverse_order)
                         : kind == SQUARES ? sqrtf(total)
                                           : total / divisor);
    }
};

c10l_status total_as_integers(const c10l_plan *plan, c10l_tensor *input, IntegerFold::Kind kind) {
    const c10l_dtype dtype = c10l_tensor_dtype(input);
    if (!is_reducible(dtype))
        return C10L_DECLINED;
    if (is_integral(dtype) || plan->dtype == C10L_BOOL)
        return fold_integers(plan, input, kind, plan->dtype == C10L_BOOL);
    const Owned converted(c10l_plan_contiguous(input, plan->dtype));
    CUDA_TRY(converted.status());
    return fold_integers(plan, converted, kind, false);
}

c10l_status sum(const c10l_plan *plan, const c10l_sum_args *args) {
    if (is_integral(plan->dtype))
        return total_as_integers(plan, args->self, IntegerFold::SUM);
    return reduce_floats(plan, args->self, FloatFold{{}, target_of(plan), FloatFold::SUM});
}

c10l_status prod(const c10l_plan *plan, const c10l_prod_args *args) {
    if (is_integral(plan->dtype))
        return total_as_integers(plan, args->self, IntegerFold::PRODUCT);
    return reduce_floats(plan, args->self, FloatFold{{}, target_of(plan), FloatFold::PRODUCT});
}

c10l_status mean(const c10l_plan *plan, const c10l_mean_args *args) {
    const float count = static_cast<float>(count_per_output(plan, args->self));
    return reduce_floats(plan, args->self, FloatFold{{}, target_of(plan), FloatFold::SUM, count});
}

c10l_status norm_of_order(const c10l_plan *plan, const c10l_norm_args *args) {
    const double p = args->p.real;
    const Target target = target_of(plan);
    if (!is_float(target.dtype))
        return C10L_DECLINED;
    if (p == 0)
        return fold_integers(plan, args->self, IntegerFold::SUM, true);
    if (std::isinf(p))
        return reduce_floats(plan, args->self, FloatExtremum{{}, target, p > 0 ? 1.F : -1.F, true});
    FloatFold total = {{}, target, FloatFold::POWERS};
    total.kind = p == 1 ? FloatFold::MAGNITUDES : p == 2 ? FloatFold::SQUARES : total.kind;
    total.order = static_cast<float>(p);
    total.inverse_order = static_cast<float>(1 / p);
    return reduce_floats(plan, args->self, total);
}

c10l_status count_nonzero(const c10l_plan *plan, const c10l_count_nonzero_args *args) {
    return fold_integers(plan, args->self, IntegerFold::SUM, true);
}

/* any is the largest truth, and all the smallest. */
template <typename Args, bool needs_all>
c10l_status truth(const c10l_plan *plan, const Args *args) {
    return fold_integers(plan, args->self, IntegerFold::LARGEST, true, needs_all);
}

c10l_status register_sum() {
    return register_kernels({
        {"all", untyped<truth<c10l_all_args, true>>},
        {"any", untyped<truth<c10l_any_args, false>>},
        {"count_nonzero", untyped<count_nonzero>},
        {"mean", untyped<mean>},
        {"norm", untyped<norm_of_order>},
        {"prod", untyped<prod>},
        {"sum", untyped<sum>},
    });
}

} // namespace
