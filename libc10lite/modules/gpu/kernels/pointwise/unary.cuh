/* Signs, squares, rounding, and the tests for NaN and infinity. */
#pragma once

#include "kernels/pointwise/formula.cuh"

#include <float.h>

namespace {

struct Neg {
    __device__ float operator()(float x) const {
        return -x;
    }
    __device__ int64_t operator()(int64_t x) const {
        return c10l_int_neg(x);
    }
};

struct Abs {
    __device__ float operator()(float x) const {
        return fabsf(x);
    }
    __device__ int64_t operator()(int64_t x) const {
        return x < 0 ? c10l_int_neg(x) : x;
    }
};

struct Sign {
    __device__ float operator()(float x) const {
        return x > 0 ? 1.0F : x < 0 ? -1.0F : 0.0F;
    }
    __device__ int64_t operator()(int64_t x) const {
        return (x > 0) - (x < 0);
    }
};

struct Square {
    __device__ float operator()(float x) const {
        return x * x;
    }
    __device__ int64_t operator()(int64_t x) const {
        return c10l_int_mul(x, x);
    }
};

struct Reciprocal {
    __device__ float operator()(float x) const {
        return 1 / x;
    }
};

struct Floor {
    __device__ float operator()(float x) const {
        return floorf(x);
    }
};

struct Ceil {
    __device__ float operator()(float x) const {
        return ceilf(x);
    }
};

struct Trunc {
    __device__ float operator()(float x) const {
        return truncf(x);
    }
};

struct Round {
    __device__ float operator()(float x) const {
        return rintf(x);
    }
};

/* k: 10^decimals. */
struct RoundToDecimals {
    __device__ float operator()(float x, Constants<float> k) const {
        return rintf(x * k[0]) / k[0];
    }
};

/* k: 10^-decimals. */
struct RoundToTens {
    __device__ float operator()(float x, Constants<float> k) const {
        return rintf(x / k[0]) * k[0];
    }
};

struct IsNan {
    __device__ float operator()(float x) const {
        return x != x;
    }
};

struct IsInf {
    __device__ float operator()(float x) const {
        return fabsf(x) == INFINITY;
    }
};

struct IsFinite {
    __device__ float operator()(float x) const {
        return fabsf(x) < INFINITY;
    }
};

/* k: what replaces NaN, +inf and -inf. */
struct NanToNum {
    __device__ float operator()(float x, Constants<float> k) const {
        return x != x ? k[0] : x == INFINITY ? k[1] : x == -INFINITY ? k[2] : x;
    }
};

/* A test whose answer is the same for all integers. */
template <typename Test, bool of_integers>
c10l_status predicate(const c10l_plan *plan, const void *) {
    return map_either<Test, Constant>(plan, {{integer_scalar(of_integers)}});
}

c10l_status round_decimals(const c10l_plan *plan, const c10l_round_args *args) {
    if (args->decimals == 0)
        return map_either<Round, Identity>(plan);
    double scale = 1;
    for (int k = 0; k < fabs(static_cast<double>(args->decimals)) && scale < INFINITY; k++)
        scale *= 10;
    const MapOptions options = {{real_scalar(scale)}};
    return args->decimals > 0 ? map<RoundToDecimals>(plan, options)
                              : map<RoundToTens>(plan, options);
}

c10l_scalar given_or(c10l_optional_float given, double otherwise) {
    return real_scalar(given.present ? given.value : otherwise);
}

c10l_status nan_to_num(const c10l_plan *plan, const c10l_nan_to_num_args *args) {
    const double largest = plan->dtype == C10L_FLOAT16    ? 0x1.FFCp15
                           : plan->dtype == C10L_BFLOAT16 ? 0x1.FEp127
                                                          : FLT_MAX;
    return map_either<NanToNum, Identity>(plan,
                                          {{given_or(args->nan, 0), given_or(args->posinf, largest),
                                            given_or(args->neginf, -largest)}});
}

c10l_status register_unary() {
    return register_kernels({
        {"abs", plain<Abs>},
        {"ceil", plain<Ceil, Identity>},
        {"floor", plain<Floor, Identity>},
        {"isfinite", predicate<IsFinite, true>},
        {"isinf", predicate<IsInf, false>},
        {"isnan", predicate<IsNan, false>},
        {"nan_to_num", untyped<nan_to_num>},
        {"neg", plain<Neg>},
        {"reciprocal", plain<Reciprocal>},
        {"round", untyped<round_decimals>},
        {"sign", plain<Sign>},
        {"square", plain<Square>},
        {"trunc", plain<Trunc, Identity>},
    });
}

} // namespace
