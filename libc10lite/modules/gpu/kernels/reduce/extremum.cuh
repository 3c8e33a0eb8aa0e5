/* The largest and the smallest element, and their positions. The smallest is found as the largest
 * in the reversed order. */
#pragma once

#include "kernels/reduce/reducers.cuh"

namespace {

/* The largest of the elements times `sign`, compared as integers in which -0 is below +0 and NaN is
 * highest. */
struct FloatExtremum : ReducerTypes<float, int32_t> {
    Target target;
    float sign;
    bool takes_magnitudes;

    /* Maps a float's bits to an integer with the same order, and back. */
    __device__ static int32_t reorder(int32_t bits) {
        return bits < 0 ? bits ^ INT32_MAX : bits;
    }

    __device__ int32_t start(const Source &, int64_t) const {
        return INT32_MIN;
    }
    __device__ int32_t accumulate(int32_t best, float x, int64_t) const {
        x = sign * (takes_magnitudes ? fabsf(x) : x);
        int32_t bits;
        memcpy(&bits, &x, sizeof bits);
        return combine(best, x != x ? INT32_MAX : reorder(bits));
    }
    __device__ int32_t combine(int32_t a, int32_t b) const {
        return a > b ? a : b;
    }
    __device__ void finish(int32_t best, int64_t at) const {
        const int32_t bits = reorder(best);
        float x;
        memcpy(&x, &bits, sizeof x);
        target.store(at, sign * x);
    }
};

/* The counterpart of Decoding for floats. */
struct FloatSign {
    float sign;

    __device__ float operator()(float x) const {
        return sign * x;
    }
    __device__ float unflipped(float x) const {
        return sign * x;
    }
};

template <typename Value> struct Candidate {
    int64_t position;
    Value value;
};

/* The first largest element after decoding. NaN wins, and the two zeros are equal. */
template <typename Value, typename Decode> struct ArgMax : ReducerTypes<Value, Candidate<Value>> {
    using State = Candidate<Value>;
    static constexpr bool WANTS_POSITIONS = true;
    Target values; /* its data may be NULL */
    int64_t *positions;
    Decode decode;

    __device__ State start(const Source &, int64_t) const {
        if constexpr (std::is_integral_v<Value>)
            return {INT64_MAX, INT64_MIN};
        else
            return {INT64_MAX, -INFINITY};
    }
    __device__ State accumulate(State best, Value x, int64_t position) const {
        return combine(best, {position, decode(x)});
    }
    __device__ State combine(State a, State b) const {
        const bool a_holds = (a.value >= b.value) | (a.value != a.value);
        const bool b_holds = (b.value >= a.value) | (b.value != b.value);
        const bool a_wins = a_holds & (!b_holds | (a.position < b.position));
        return {a_wins ? a.position : b.position, a_wins ? a.value : b.value};
    }
    __device__ void finish(State best, int64_t at) const {
        positions[at] = best.position;
        if (values.data)
            values.store(at, decode.unflipped(best.value));
    }
};

template <typename Args, bool smallest>
c10l_status extremum(const c10l_plan *plan, const Args *args) {
    if (is_arithmetic_integer(plan->dtype))
        return fold_integers(plan, args->self, IntegerFold::LARGEST, false, smallest);
    return reduce_floats(plan, args->self,
                         FloatExtremum{{}, target_of(plan), smallest ? -1.F : 1.F, false});
}

/* The positions are the last output, and the values may come before them. */
template <typename Args, bool smallest>
c10l_status arg_extremum(const c10l_plan *plan, const Args *args) {
    const Target values = plan->output_count == 2 ? target_of(plan) : Target{};
    int64_t *positions = data_of<int64_t>(plan->outputs[plan->output_count - 1]);
    if (is_arithmetic_integer(plan->dtype)) {
        const Decoding decoding = decoding_of(args->self, false, smallest);
        return reduce(plan, args->self, ArgMax<int64_t, Decoding>{{}, values, positions, decoding});
    }
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    const FloatSign sign = {smallest ? -1.F : 1.F};
    return reduce(plan, args->self, ArgMax<float, FloatSign>{{}, values, positions, sign});
}

c10l_status register_extremum() {
    return register_kernels({
        {"amax", untyped<extremum<c10l_amax_args, false>>},
        {"amin", untyped<extremum<c10l_amin_args, true>>},
        {"argmax", untyped<arg_extremum<c10l_argmax_args, false>>},
        {"argmin", untyped<arg_extremum<c10l_argmin_args, true>>},
        {"max.dim", untyped<arg_extremum<c10l_max_dim_args, false>>},
        {"min.dim", untyped<arg_extremum<c10l_min_dim_args, true>>},
    });
}

} // namespace
