/* Division in each rounding mode, and the remainders. */
#pragma once

#include "kernels/pointwise/formula.cuh"

#include <string.h>

namespace {

struct Div {
    __device__ float operator()(float a, float b) const {
        return a / b;
    }
};

struct FloorDivide {
    __device__ float operator()(float a, float b) const {
        return static_cast<float>(c10l_real_floor_divide(a, b, fmodf(a, b)));
    }
    __device__ int64_t operator()(int64_t a, int64_t b) const {
        return c10l_int_floor_divide(a, b);
    }
};

struct TruncDivide {
    __device__ float operator()(float a, float b) const {
        return truncf(a / b);
    }
    __device__ int64_t operator()(int64_t a, int64_t b) const {
        return c10l_int_trunc_divide(a, b);
    }
};

struct Fmod {
    __device__ float operator()(float a, float b) const {
        return fmodf(a, b);
    }
    __device__ int64_t operator()(int64_t a, int64_t b) const {
        return c10l_int_fmod(a, b);
    }
};

struct Remainder {
    __device__ float operator()(float a, float b) const {
        return static_cast<float>(c10l_real_remainder(b, fmodf(a, b)));
    }
    __device__ int64_t operator()(int64_t a, int64_t b) const {
        return c10l_int_remainder(a, b);
    }
};

/* A zero among integer divisors must be an error at once, so integer divisors on the device are
 * declined. */
template <typename Formula>
c10l_status rounded_division(const c10l_plan *plan, const void * = nullptr) {
    if (is_integral(plan->dtype) && !is_on_host(plan, 2))
        return C10L_DECLINED;
    if (is_integral(plan->dtype) && cast_scalar(host_value(plan, 2), plan->dtype).integer == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "ZeroDivisionError: an integer divisor is 0");
    return map<Formula>(plan);
}

c10l_status divide(const c10l_plan *plan, const c10l_div_args *args) {
    if (!args->rounding_mode)
        return map<Div>(plan);
    if (strcmp(args->rounding_mode, "floor") == 0)
        return rounded_division<FloorDivide>(plan);
    return rounded_division<TruncDivide>(plan);
}

c10l_status register_division() {
    return register_kernels({
        {"div", untyped<divide>},
        {"floor_divide", rounded_division<FloorDivide>},
        {"fmod", rounded_division<Fmod>},
        {"remainder", rounded_division<Remainder>},
    });
}

} // namespace
