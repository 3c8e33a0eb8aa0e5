/* The reduction ops, each as a reducer. */
#include "kernels/reduce/reducers.cuh"

#include <c10lite/op_args.h>

static Target target_of(const c10l_plan *plan) {
    return {c10l_data(plan->outputs[0]), c10l_tensor_dtype(plan->outputs[0])};
}

static double count_per_output(const c10l_plan *plan, const c10l_tensor *input) {
    return static_cast<double>(c10l_numel(input) / c10l_numel(plan->outputs[0]));
}

static bool is_integral(c10l_dtype dtype) {
    return !c10l_dtype_is_floating_point(dtype) && !c10l_dtype_is_complex(dtype);
}

static bool is_supported(c10l_dtype dtype) {
    return is_float(dtype) || is_integral(dtype);
}

/* A float's sign is masked off, which makes -0 false. */
static Decoding decoding_of(const c10l_tensor *input, bool takes_truth, bool flips = false) {
    const c10l_dtype dtype = c10l_tensor_dtype(input);
    const uint64_t all_bits = UINT64_MAX >> (64 - 8 * c10l_dtype_size(dtype));
    const uint64_t mask = !is_integral(dtype)           ? all_bits >> 1
                          : c10l_dtype_is_signed(dtype) ? UINT64_MAX
                                                        : all_bits;
    return {static_cast<int64_t>(mask), takes_truth || dtype == C10L_BOOL, flips ? -1 : 0};
}

/* Converts the input to the plan's dtype first, unless reading it does as much. */
template <typename Reducer>
static c10l_status reduce_floats(const c10l_plan *plan, c10l_tensor *input,
                                 const Reducer &reducer) {
    const c10l_dtype dtype = c10l_tensor_dtype(input);
    if (!is_supported(dtype) || !is_float(plan->dtype) || !is_float(target_of(plan).dtype))
        return C10L_DECLINED;
    if (dtype == plan->dtype || (is_float(dtype) && plan->dtype == C10L_FLOAT32))
        return reduce(plan, input, reducer);
    const Owned converted(c10l_plan_contiguous(input, plan->dtype));
    CUDA_TRY(converted.status());
    return reduce(plan, converted, reducer);
}

static c10l_status fold_integers(const c10l_plan *plan, const c10l_tensor *input,
                                 IntegerFold::Kind kind, bool takes_truth, bool flips = false) {
    const Decoding decoding = decoding_of(input, takes_truth, flips);
    return reduce(plan, input, IntegerFold{{}, target_of(plan), kind, decoding});
}

static c10l_status total_of_integers(const c10l_plan *plan, c10l_tensor *input,
                                     IntegerFold::Kind kind) {
    const c10l_dtype dtype = c10l_tensor_dtype(input);
    if (!is_supported(dtype))
        return C10L_DECLINED;
    if (is_integral(dtype) || plan->dtype == C10L_BOOL)
        return fold_integers(plan, input, kind, plan->dtype == C10L_BOOL);
    const Owned converted(c10l_plan_contiguous(input, plan->dtype));
    CUDA_TRY(converted.status());
    return fold_integers(plan, converted, kind, false);
}

static c10l_status sum(const c10l_plan *plan, const c10l_sum_args *args) {
    if (is_integral(plan->dtype))
        return total_of_integers(plan, args->self, IntegerFold::SUM);
    return reduce_floats(plan, args->self, FloatTotal{{}, target_of(plan), FloatTotal::SUM});
}

static c10l_status prod(const c10l_plan *plan, const c10l_prod_args *args) {
    if (is_integral(plan->dtype))
        return total_of_integers(plan, args->self, IntegerFold::PRODUCT);
    return reduce_floats(plan, args->self, FloatTotal{{}, target_of(plan), FloatTotal::PRODUCT});
}

static c10l_status mean(const c10l_plan *plan, const c10l_mean_args *args) {
    const float count = static_cast<float>(count_per_output(plan, args->self));
    return reduce_floats(plan, args->self, FloatTotal{{}, target_of(plan), FloatTotal::SUM, count});
}

static c10l_status norm_of_order(const c10l_plan *plan, const c10l_norm_args *args) {
    const double p = args->p.real;
    const Target target = target_of(plan);
    if (!is_float(target.dtype))
        return C10L_DECLINED;
    if (p == 0)
        return fold_integers(plan, args->self, IntegerFold::SUM, true);
    if (std::isinf(p))
        return reduce_floats(plan, args->self, FloatExtreme{{}, target, p > 0 ? 1.F : -1.F, true});
    FloatTotal total = {{}, target, FloatTotal::POWERS};
    total.kind = p == 1 ? FloatTotal::MAGNITUDES : p == 2 ? FloatTotal::SQUARES : total.kind;
    total.order = static_cast<float>(p);
    total.inverse_order = static_cast<float>(1 / p);
    return reduce_floats(plan, args->self, total);
}

static c10l_status count_nonzero(const c10l_plan *plan, const c10l_count_nonzero_args *args) {
    return fold_integers(plan, args->self, IntegerFold::SUM, true);
}

template <typename Args, bool needs_all>
static c10l_status truth(const c10l_plan *plan, const Args *args) {
    return fold_integers(plan, args->self, IntegerFold::LARGEST, true, needs_all);
}

template <typename Args, bool smallest>
static c10l_status extreme(const c10l_plan *plan, const Args *args) {
    if (is_integral(plan->dtype))
        return fold_integers(plan, args->self, IntegerFold::LARGEST, false, smallest);
    return reduce_floats(plan, args->self,
                         FloatExtreme{{}, target_of(plan), smallest ? -1.F : 1.F, false});
}

/* The positions are the last output, and the values may come before them. */
template <typename Args, bool smallest>
static c10l_status search(const c10l_plan *plan, const Args *args) {
    const Target values = plan->output_count == 2 ? target_of(plan) : Target{};
    int64_t *positions = data_of<int64_t>(plan->outputs[plan->output_count - 1]);
    if (is_integral(plan->dtype)) {
        const Decoding decoding = decoding_of(args->self, false, smallest);
        return reduce(plan, args->self, Search<int64_t, Decoding>{{}, values, positions, decoding});
    }
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    const FloatSign sign = {smallest ? -1.F : 1.F};
    return reduce(plan, args->self, Search<float, FloatSign>{{}, values, positions, sign});
}

template <typename Args, bool takes_root>
static c10l_status spread(const c10l_plan *plan, const Args *args) {
    if (!is_float(c10l_tensor_dtype(args->self)) || !is_float(plan->dtype))
        return C10L_DECLINED;
    const double count = count_per_output(plan, args->self);
    const double freedom = std::max(count - args->correction.real, 0.0);
    return reduce(plan, args->self, Spread{{}, target_of(plan), count, freedom, takes_root});
}

static c10l_status logsumexp(const c10l_plan *plan, const c10l_logsumexp_args *args) {
    return reduce_floats(plan, args->self, LogSumExp{{}, target_of(plan)});
}

c10l_status cuda_register_reduce(void) {
    return register_kernels({
        {"all", untyped<truth<c10l_all_args, true>>},
        {"amax", untyped<extreme<c10l_amax_args, false>>},
        {"amin", untyped<extreme<c10l_amin_args, true>>},
        {"any", untyped<truth<c10l_any_args, false>>},
        {"argmax", untyped<search<c10l_argmax_args, false>>},
        {"argmin", untyped<search<c10l_argmin_args, true>>},
        {"count_nonzero", untyped<count_nonzero>},
        {"logsumexp", untyped<logsumexp>},
        {"max.dim", untyped<search<c10l_max_dim_args, false>>},
        {"mean", untyped<mean>},
        {"min.dim", untyped<search<c10l_min_dim_args, true>>},
        {"norm", untyped<norm_of_order>},
        {"prod", untyped<prod>},
        {"std", untyped<spread<c10l_std_args, true>>},
        {"sum", untyped<sum>},
        {"var", untyped<spread<c10l_var_args, false>>},
    });
}
