/* What the reductions share: their output, and the reducer of integers. device/reduce_driver.cuh
 * says what a reducer is. Each is a kernel to compile, so one serves several ops and dtypes, by
 * branches that all threads take alike. */
#pragma once

#include "device/reduce_driver.cuh"
#include "device/registration.cuh"

namespace {

/* A contiguous output, of a dtype that is_reducible. */
struct Target {
    void *data;
    c10l_dtype dtype;

    __device__ void store(int64_t at, float value) const {
        store_float(data, dtype, at, value);
    }

    __device__ void store(int64_t at, int64_t value) const {
        if (is_float(dtype))
            store(at, static_cast<float>(value));
        else
            store_integer(data, dtype, at, dtype == C10L_BOOL ? value != 0 : value);
    }
};

template <typename V, typename S = V> struct ReducerTypes {
    using Value = V;
    using State = S;
    static constexpr bool WANTS_POSITIONS = false;
};

/* How an integer is made of the sign-extended bits of an element. */
struct Decoding {
    int64_t mask;
    bool takes_truth;
    int64_t flip; /* all ones reverses the order, and makes a truth its opposite */

    __device__ int64_t operator()(int64_t bits) const {
        bits &= mask;
        return takes_truth ? (bits != 0) ^ (flip & 1) : bits ^ flip;
    }
    __device__ int64_t unflipped(int64_t value) const {
        return value ^ (takes_truth ? flip & 1 : flip);
    }
};

/* Sums and products wrap around, so a narrower result is the low bits. */
struct IntegerFold : ReducerTypes<int64_t> {
    enum Kind { SUM, PRODUCT, LARGEST };
    Target target;
    Kind kind;
    Decoding decode;

    __device__ int64_t start(const Source &, int64_t) const {
        return kind == LARGEST && !decode.takes_truth ? INT64_MIN : kind == PRODUCT;
    }
    __device__ int64_t accumulate(int64_t total, int64_t bits, int64_t) const {
        return combine(total, decode(bits));
    }
    __device__ int64_t combine(int64_t a, int64_t b) const {
        if (kind == LARGEST)
            return a > b ? a : b;
        const uint64_t wrapping = a;
        return static_cast<int64_t>(kind == SUM ? wrapping + b : wrapping * b);
    }
    __device__ void finish(int64_t total, int64_t at) const {
        target.store(at, decode.unflipped(total));
    }
};

Target target_of(const c10l_plan *plan) {
    return {c10l_data(plan->outputs[0]), c10l_tensor_dtype(plan->outputs[0])};
}

double count_per_output(const c10l_plan *plan, const c10l_tensor *input) {
    return static_cast<double>(c10l_numel(input) / c10l_numel(plan->outputs[0]));
}

bool is_reducible(c10l_dtype dtype) {
    return is_float(dtype) || is_integral(dtype);
}

/* A float is read only for its truth. Its sign is masked off, which makes -0 false. */
Decoding decoding_of(const c10l_tensor *input, bool takes_truth, bool flips = false) {
    const c10l_dtype dtype = c10l_tensor_dtype(input);
    const uint64_t all_bits = UINT64_MAX >> (64 - 8 * c10l_dtype_size(dtype));
    const uint64_t mask = !is_integral(dtype)           ? all_bits >> 1
                          : c10l_dtype_is_signed(dtype) ? UINT64_MAX
                                                        : all_bits;
    return {static_cast<int64_t>(mask), takes_truth || dtype == C10L_BOOL, flips ? -1 : 0};
}

/* Converts the input to the plan's dtype first, unless reading it does as much. */
template <typename Reducer>
c10l_status reduce_floats(const c10l_plan *plan, c10l_tensor *input, const Reducer &reducer) {
    const c10l_dtype dtype = c10l_tensor_dtype(input);
    if (!is_reducible(dtype) || !is_float(plan->dtype) || !is_float(target_of(plan).dtype))
        return C10L_DECLINED;
    if (dtype == plan->dtype || (is_float(dtype) && plan->dtype == C10L_FLOAT32))
        return reduce(plan, input, reducer);
    const Owned converted(c10l_plan_contiguous(input, plan->dtype));
    CUDA_TRY(converted.status());
    return reduce(plan, converted, reducer);
}

c10l_status fold_integers(const c10l_plan *plan, const c10l_tensor *input, IntegerFold::Kind kind,
                          bool takes_truth, bool flips = false) {
    const c10l_dtype dtype = c10l_tensor_dtype(input);
    if (!(takes_truth ? is_castable(dtype) : is_integral(dtype)) ||
        !is_reducible(target_of(plan).dtype))
        return C10L_DECLINED;
    const Decoding decoding = decoding_of(input, takes_truth, flips);
    return reduce(plan, input, IntegerFold{{}, target_of(plan), kind, decoding});
}

} // namespace
