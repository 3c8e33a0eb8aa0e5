/* pow and atan2. */
#pragma once

#include "kernels/pointwise/elementary.cuh"
#include "kernels/pointwise/formula.cuh"
#include "kernels/pointwise/unary.cuh"

namespace {

struct Pow {
    __device__ float operator()(float base, float exponent) const {
        return powf(base, exponent);
    }
    __device__ int64_t operator()(int64_t base, int64_t exponent) const {
        return c10l_int_pow(base, exponent);
    }
};

struct Cube {
    __device__ float operator()(float x) const {
        return x * x * x;
    }
};

struct InverseSquare {
    __device__ float operator()(float x) const {
        return 1 / x / x;
    }
};

struct Atan2 {
    __device__ float operator()(float a, float b) const {
        return atan2f(a, b);
    }
};

/* Common exponents have formulas that are quicker than powf, and round as the CPU's do. */
c10l_status power(const c10l_plan *plan, const c10l_pow_args *args) {
    static const struct {
        double exponent;
        c10l_status (*run)(const c10l_plan *, const MapOptions &);
    } shortcuts[] = {
        {2, map<Square>},      {3, map<Cube>},           {0.5, map<Sqrt>},   {-0.5, map<Rsqrt>},
        {-1, map<Reciprocal>}, {-2, map<InverseSquare>}, {1, map<Identity>}, {0, map<Constant>},
    };
    if (is_float(plan->dtype) && c10l_is_number(args->exponent) && is_on_host(plan, 2)) {
        const double exponent = cast_scalar(host_value(plan, 2), C10L_FLOAT64).real;
        for (const auto &shortcut : shortcuts) {
            if (shortcut.exponent == exponent)
                return shortcut.run(plan, {{integer_scalar(1)}}); /* the 1 is for Constant */
        }
    }
    return map<Pow>(plan);
}

c10l_status register_power() {
    return register_kernels({
        {"atan2", plain<Atan2>},
        {"pow", untyped<power>},
    });
}

} // namespace
