/* What the files of pointwise ops share. Each has its formulas, as device/map.cuh describes them,
 * and the host functions that choose a formula and its constants. pointwise.cu puts each formula in
 * a set.
 *
 * A formula for integers computes in int64_t, and its result wraps around to the dtype. */
#pragma once

#include "device/map.cuh"
#include "device/registration.cuh"

#include <c10lite/formulas.h>
#include <c10lite/internal_ops.h>

namespace {

/* NaN wins, and -0 is less than +0. */
__device__ inline float larger(float a, float b) {
    return a != a || a > b || (a == b && c10l_float_to_bits(b) >> 31) ? a : b;
}

__device__ inline float smaller(float a, float b) {
    return a != a || a < b || (a == b && c10l_float_to_bits(a) >> 31) ? a : b;
}

__device__ inline int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

__device__ inline int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

struct Identity {
    template <typename Number> __device__ Number operator()(Number x) const {
        return x;
    }
};

struct Constant {
    template <typename Number> __device__ Number operator()(Number, Constants<Number> k) const {
        return k[0];
    }
};

c10l_scalar real_scalar(double value) {
    return {C10L_SCALAR_FLOAT, 0, value, 0};
}

c10l_scalar integer_scalar(int64_t value) {
    return {C10L_SCALAR_INT, value, 0, 0};
}

/* Runs a formula in the set that has it for the dtype, or declines. pointwise.cu defines it. */
template <typename Formula> c10l_status map(const c10l_plan *plan, const MapOptions &options = {});

template <typename ForFloats, typename ForIntegers>
c10l_status map_either(const c10l_plan *plan, const MapOptions &options = {}) {
    return is_float(plan->dtype) ? map<ForFloats>(plan, options) : map<ForIntegers>(plan, options);
}

/* The kernel of an op that has no arguments but its operands. */
template <typename ForFloats, typename ForIntegers = ForFloats>
c10l_status plain(const c10l_plan *plan, const void *) {
    return map_either<ForFloats, ForIntegers>(plan);
}

template <typename Args> const Args &args_with(c10l_scalar Args::*, const void *args) {
    return *static_cast<const Args *>(args);
}

/* The kernel of an op whose one constant is a field of its arguments. */
template <typename Formula, auto field>
c10l_status with_constant(const c10l_plan *plan, const void *args) {
    return map<Formula>(plan, {{args_with(field, args).*field}});
}

} // namespace
