/* The reducers, as reduce_driver.cuh describes them. Each is a kernel to compile, so one serves
 * several ops and dtypes by choices that are the same for all threads. */
#pragma once

#include "device/mass.cuh"
#include "device/reduce_driver.cuh"

namespace {

/* A contiguous output. */
struct Target {
    void *data;
    c10l_dtype dtype;

    __device__ void store(int64_t at, float value) const {
        store_float(data, dtype, at, value);
    }

    __device__ void store(int64_t at, int64_t value) const {
        if (dtype == C10L_INT64)
            static_cast<int64_t *>(data)[at] = value;
        else if (dtype == C10L_INT32)
            static_cast<int32_t *>(data)[at] = static_cast<int32_t>(value);
        else if (dtype == C10L_INT16)
            static_cast<int16_t *>(data)[at] = static_cast<int16_t>(value);
        else if (is_float(dtype))
            store(at, static_cast<float>(value));
        else
            static_cast<uint8_t *>(data)[at] = dtype == C10L_BOOL ? value != 0 : value & 0xFF;
    }
};

template <typename V, typename S = V> struct Reduces {
    using Value = V;
    using State = S;
    static constexpr bool WANTS_POSITIONS = false;
};

/* Not inlined, since it is long and seldom used. */
__device__ __attribute__((noinline)) float power_of(float base, float exponent) {
    return powf(base, exponent);
}

/* Sums, means, products, and the norms of a finite order other than 0. */
struct FloatTotal : Reduces<float> {
    enum Kind { SUM, PRODUCT, MAGNITUDES, SQUARES, POWERS };
    Target target;
    Kind kind;
    float divisor = 1;
    float order = 1;
    float inverse_order = 1;

    __device__ float start(const Source &, int64_t) const {
        return kind == PRODUCT ? 1 : 0;
    }
    __device__ float take(float total, float x, int64_t) const {
        if (kind == POWERS)
            return total + power_of(fabsf(x), order);
        return join(total, kind == SQUARES ? x * x : kind == MAGNITUDES ? fabsf(x) : x);
    }
    __device__ float join(float a, float b) const {
        return kind == PRODUCT ? a * b : a + b;
    }
    __device__ void finish(float total, int64_t at) const {
        target.store(at, kind == POWERS    ? power_of(total, inverse_order)
                         : kind == SQUARES ? sqrtf(total)
                                           : total / divisor);
    }
};

/* The largest of the elements times `sign`, by ranks in which -0 is below +0 and NaN is highest. */
struct FloatExtreme : Reduces<float, int32_t> {
    Target target;
    float sign;
    bool takes_magnitudes;

    /* It is its own inverse. */
    __device__ static int32_t reorder(int32_t bits) {
        return bits < 0 ? bits ^ INT32_MAX : bits;
    }

    __device__ int32_t start(const Source &, int64_t) const {
        return INT32_MIN;
    }
    __device__ int32_t take(int32_t best, float x, int64_t) const {
        x = sign * (takes_magnitudes ? fabsf(x) : x);
        int32_t bits;
        memcpy(&bits, &x, sizeof bits);
        return join(best, x != x ? INT32_MAX : reorder(bits));
    }
    __device__ int32_t join(int32_t a, int32_t b) const {
        return a > b ? a : b;
    }
    __device__ void finish(int32_t best, int64_t at) const {
        const int32_t bits = reorder(best);
        float x;
        memcpy(&x, &bits, sizeof x);
        target.store(at, sign * x);
    }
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
struct IntegerFold : Reduces<int64_t> {
    enum Kind { SUM, PRODUCT, LARGEST };
    Target target;
    Kind kind;
    Decoding decode;

    __device__ int64_t start(const Source &, int64_t) const {
        return kind == LARGEST && !decode.takes_truth ? INT64_MIN : kind == PRODUCT;
    }
    __device__ int64_t take(int64_t total, int64_t bits, int64_t) const {
        return join(total, decode(bits));
    }
    __device__ int64_t join(int64_t a, int64_t b) const {
        if (kind == LARGEST)
            return a > b ? a : b;
        const uint64_t wrapping = a;
        return static_cast<int64_t>(kind == SUM ? wrapping + b : wrapping * b);
    }
    __device__ void finish(int64_t total, int64_t at) const {
        target.store(at, decode.unflipped(total));
    }
};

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
template <typename Value, typename Decode> struct Search : Reduces<Value, Candidate<Value>> {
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
    __device__ State take(State best, Value x, int64_t position) const {
        return join(best, {position, decode(x)});
    }
    __device__ State join(State a, State b) const {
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

struct Distances {
    double origin;
    double sum;
    double squares;
};

/* In double, and measured from the output's first element, so a large mean cancels before anything
 * is squared and states join by addition. */
struct Spread : Reduces<float, Distances> {
    Target target;
    double count;
    double freedom;
    bool takes_root;

    __device__ Distances start(const Source &source, int64_t offset) const {
        return {source.data ? load_float(source.data, source.dtype, offset) : 0, 0, 0};
    }
    __device__ Distances take(Distances state, float x, int64_t) const {
        const double distance = x - state.origin;
        return {state.origin, state.sum + distance, fma(distance, distance, state.squares)};
    }
    __device__ Distances join(Distances a, Distances b) const {
        return {0, a.sum + b.sum, a.squares + b.squares};
    }
    __device__ void finish(Distances state, int64_t at) const {
        const double squares = state.squares - state.sum * (state.sum / count);
        const double variance = (squares < 0 ? 0 : squares) / freedom;
        target.store(at, static_cast<float>(takes_root ? sqrt(variance) : variance));
    }
};

struct LogSumExp : Reduces<float, Mass> {
    Target target;

    __device__ Mass start(const Source &, int64_t) const {
        return {-INFINITY, 0};
    }
    __device__ Mass take(Mass mass, float x, int64_t) const {
        return join_masses(mass, {x, 1});
    }
    __device__ Mass join(Mass a, Mass b) const {
        return join_masses(a, b);
    }
    __device__ void finish(Mass mass, int64_t at) const {
        target.store(at, mass.largest + logf(mass.sum));
    }
};

} // namespace
