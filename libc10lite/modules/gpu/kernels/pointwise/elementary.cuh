/* Roots, exponentials, logarithms and trigonometry, by the vendor's math library. */
#pragma once

#include "kernels/pointwise/formula.cuh"

namespace {

struct Sqrt {
    __device__ float operator()(float x) const {
        return sqrtf(x);
    }
};

struct Rsqrt {
    __device__ float operator()(float x) const {
        return 1 / sqrtf(x);
    }
};

struct Exp {
    __device__ float operator()(float x) const {
        return expf(x);
    }
};

struct Exp2 {
    __device__ float operator()(float x) const {
        return exp2f(x);
    }
};

struct Expm1 {
    __device__ float operator()(float x) const {
        return expm1f(x);
    }
};

struct Log {
    __device__ float operator()(float x) const {
        return logf(x);
    }
};

struct Log2 {
    __device__ float operator()(float x) const {
        return log2f(x);
    }
};

struct Log10 {
    __device__ float operator()(float x) const {
        return log10f(x);
    }
};

struct Log1p {
    __device__ float operator()(float x) const {
        return log1pf(x);
    }
};

/* xlogy, which KL divergence uses. */
struct TimesLog {
    __device__ float operator()(float x, float y) const {
        return x == 0 && y == y ? 0 : x * logf(y);
    }
};

/* logaddexp. Equal infinities are 0 apart. */
struct LogOfSum {
    __device__ float operator()(float a, float b) const {
        return larger(a, b) + log1pf(expf(a == b ? 0 : -fabsf(a - b)));
    }
};

struct Sin {
    __device__ float operator()(float x) const {
        return sinf(x);
    }
};

struct Cos {
    __device__ float operator()(float x) const {
        return cosf(x);
    }
};

struct Tan {
    __device__ float operator()(float x) const {
        return tanf(x);
    }
};

struct Asin {
    __device__ float operator()(float x) const {
        return asinf(x);
    }
};

struct Acos {
    __device__ float operator()(float x) const {
        return acosf(x);
    }
};

struct Atan {
    __device__ float operator()(float x) const {
        return atanf(x);
    }
};

struct Sinh {
    __device__ float operator()(float x) const {
        return sinhf(x);
    }
};

struct Cosh {
    __device__ float operator()(float x) const {
        return coshf(x);
    }
};

struct Erf {
    __device__ float operator()(float x) const {
        return erff(x);
    }
};

c10l_status register_elementary() {
    return register_kernels({
        {"acos", plain<Acos>},
        {"asin", plain<Asin>},
        {"atan", plain<Atan>},
        {"cos", plain<Cos>},
        {"cosh", plain<Cosh>},
        {"erf", plain<Erf>},
        {"exp", plain<Exp>},
        {"exp2", plain<Exp2>},
        {"expm1", plain<Expm1>},
        {"log", plain<Log>},
        {"log10", plain<Log10>},
        {"log1p", plain<Log1p>},
        {"log2", plain<Log2>},
        {"rsqrt", plain<Rsqrt>},
        {"sin", plain<Sin>},
        {"sinh", plain<Sinh>},
        {"sqrt", plain<Sqrt>},
        {"tan", plain<Tan>},
        {"logaddexp", plain<LogOfSum>},
        {"xlogy.Tensor", plain<TimesLog>},
    });
}

} // namespace
