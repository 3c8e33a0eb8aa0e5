/* The distributions whose values each take a fixed number of random words. They follow the CPU's
 * steps, so the values are the CPU's but for the last bits of logarithms, sines and the like.
 *
 * A distribution is a function from a Draw to a float or an int64_t. */
#pragma once

#include "device/bits.cuh"
#include "device/random.cuh"
#include "device/registration.cuh"
#include "device/value_check.cuh"

#include <math.h>

namespace {

constexpr float PI = 3.14159265358979323846F;

/* What one value is made from. */
struct Draw {
    c10l_generator_state state;
    int64_t position;
    uint32_t word;
};

struct Samples {
    char *data;
    int64_t count;
    c10l_dtype dtype;
    int item_size;

    /* For a contiguous tensor. */
    static Samples of(const c10l_tensor *tensor) {
        const c10l_dtype dtype = c10l_tensor_dtype(tensor);
        return {data_of<char>(tensor), c10l_numel(tensor), dtype,
                static_cast<int>(c10l_dtype_size(dtype))};
    }

    __device__ void store(int64_t at, float value) const {
        store_float(data, dtype, at, value);
    }
    __device__ void store(int64_t at, int64_t value) const {
        store_bits(data + at * item_size, item_size, Bits::of(cast_integer(value, dtype)));
    }
};

/* A thread takes the positions of one block of words. */
template <typename Distribution>
__global__ void __launch_bounds__(BLOCK_SIZE)
    fill_with_samples(const Samples samples, c10l_generator_state state,
                      const Distribution distribution) {
    for (int64_t number = grid_thread(); number * C10L_PHILOX_WORDS < samples.count;
         number += grid_stride()) {
        const RandomBlock block(state, number);
#pragma unroll
        for (int k = 0; k < C10L_PHILOX_WORDS; k++) {
            const int64_t position = number * C10L_PHILOX_WORDS + k;
            if (position < samples.count)
                samples.store(position, distribution({state, position, block.words[k]}));
        }
    }
}

/* For both sides, since hipcc lets no host function name a device function, even in decltype. */
template <typename Distribution> __host__ __device__ constexpr bool gives_reals() {
    return sizeof(std::declval<Distribution>()(Draw{})) == sizeof(float);
}

template <typename Distribution>
c10l_status sample(const c10l_plan *plan, c10l_generator *generator,
                   const Distribution &distribution) {
    constexpr bool IS_REAL = gives_reals<Distribution>();
    const c10l_dtype dtype = c10l_tensor_dtype(plan->outputs[0]);
    if (!(IS_REAL ? is_float(dtype) : is_castable(dtype)))
        return C10L_DECLINED;
    const RowMajorOutput output(plan);
    CUDA_TRY(output.status());
    const Samples samples = Samples::of(output);
    const unsigned blocks = blocks_for(plan, samples.count, BLOCK_SIZE * C10L_PHILOX_WORDS);
    return with_draw(generator, [&](c10l_generator_state state) {
        CUDA_TRY(launch(plan, fill_with_samples<Distribution>, blocks, BLOCK_SIZE, samples, state,
                        distribution));
        return output.deliver();
    });
}

/* A parameter of a distribution: one for each position, or else a constant. */
struct Parameter {
    const float *values;
    float constant;

    __device__ float at(int64_t position) const {
        return values ? values[position] : constant;
    }
};

Parameter constant(double value) {
    return {nullptr, static_cast<float>(value)};
}

/* Holds a tensor of a castable dtype as a Parameter for the plan's output. */
class ParameterTensor {
  public:
    ParameterTensor(const c10l_plan *plan, c10l_tensor *tensor)
        : tensor_(tensor), values_(c10l_tensor_device(tensor) == plan->device
                                       ? c10l_plan_scratch(plan, c10l_sizes(plan->outputs[0]),
                                                           c10l_dim(plan->outputs[0]), C10L_FLOAT32)
                                       : C10L_NONE) {
    }

    c10l_status read(Parameter *parameter) const {
        CUDA_TRY(values_.status());
        *parameter = {data_of<float>(values_), 0};
        if (values_ != C10L_NONE)
            return c10l_plan_copy(values_, tensor_);
        const c10l_scalar value = c10l_element_load(c10l_data(tensor_), c10l_tensor_dtype(tensor_));
        c10l_element_store(&parameter->constant, C10L_FLOAT32, &value);
        return C10L_OK;
    }

  private:
    c10l_tensor *tensor_;
    Owned values_;
};

struct Uniform {
    float start, width, least, most;

    __device__ float operator()(Draw draw) const {
        const float value = start + c10l_fraction_f32(draw.word) * width;
        const float not_above = value < most ? value : most;
        return not_above > least ? not_above : least;
    }
};

c10l_status uniform_between(const c10l_plan *plan, double from, double to,
                            c10l_generator *generator) {
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    const c10l_interval range = c10l_interval_of(from, to, plan->dtype);
    return sample(plan, generator,
                  Uniform{static_cast<float>(range.start), static_cast<float>(range.width),
                          static_cast<float>(range.least), static_cast<float>(range.most)});
}

c10l_status unit_uniform(const c10l_plan *plan, const c10l_rand_args *args) {
    return uniform_between(plan, 0, 1, args->generator);
}

c10l_status uniform(const c10l_plan *plan, const c10l_uniform_args *args) {
    return uniform_between(plan, args->from_, args->to, args->generator);
}

/* The Box-Muller transform. Of two positions that are 16 apart, the first has the word of the
 * radius and gets the cosine, and the second has that of the angle and gets the sine. */
struct Normal {
    static constexpr int64_t PARTNER = 16;
    Parameter mean, std;
    bool exponentiates = false;
    ValueCheck check = {}; /* for a std that the host has not seen */

    __device__ float operator()(Draw draw) const {
        const bool is_second = draw.position & PARTNER;
        const uint32_t other = random_word(draw.state, draw.position ^ PARTNER);
        const float radius =
            sqrtf(logf(c10l_positive_fraction_f32(is_second ? other : draw.word)) * -2);
        float sine, cosine;
        sincosf(c10l_positive_fraction_f32(is_second ? draw.word : other) * (2 * PI), &sine,
                &cosine);
        const float scale = std.at(draw.position);
        check.require(!std.values || scale >= 0, draw.position);
        const float value = mean.at(draw.position) + scale * (radius * (is_second ? sine : cosine));
        return exponentiates ? expf(value) : value;
    }
};

c10l_status standard_normal(const c10l_plan *plan, const c10l_randn_args *args) {
    return sample(plan, args->generator, Normal{constant(0), constant(1)});
}

template <typename Args, bool EXPONENTIATES = false>
c10l_status normal(const c10l_plan *plan, const Args *args) {
    return sample(plan, args->generator,
                  Normal{constant(args->mean), constant(args->std), EXPONENTIATES});
}

c10l_status normal_each(const c10l_plan *plan, const c10l_normal_each_args *args) {
    if (!is_float(plan->dtype) || !is_castable(c10l_tensor_dtype(args->mean)) ||
        !is_castable(c10l_tensor_dtype(args->std)))
        return C10L_DECLINED;
    const ParameterTensor mean(plan, args->mean), std(plan, args->std);
    Normal distribution = {};
    CUDA_TRY(mean.read(&distribution.mean));
    CUDA_TRY(std.read(&distribution.std));
    if (!(distribution.std.constant >= 0))
        return c10l_fail(C10L_ERROR_RUNTIME, "each std must be at least 0, but one is %g",
                         static_cast<double>(distribution.std.constant));
    CUDA_TRY(make_value_check(plan, "normal (each std must be at least 0)", &distribution.check));
    return sample(plan, args->generator, distribution);
}

struct Cauchy {
    float median, scale;

    __device__ float operator()(Draw draw) const {
        return median + scale / tanf(c10l_signed_fraction_f32(draw.word) * PI);
    }
};

c10l_status cauchy(const c10l_plan *plan, const c10l_cauchy_args *args) {
    return sample(plan, args->generator,
                  Cauchy{static_cast<float>(args->median), static_cast<float>(args->sigma)});
}

/* -log(u) / rate, where a negative fraction f stands for u = 1 + f. */
struct Exponential {
    float rate, least;

    __device__ float operator()(Draw draw) const {
        const float fraction = c10l_signed_fraction_f32(draw.word);
        const float time = (fraction < 0 ? log1pf(fraction) : logf(fraction)) / -rate;
        return time > least ? time : least;
    }
};

/* No value is rounded to 0, since callers divide by them and take their logarithms. */
c10l_status exponential(const c10l_plan *plan, const c10l_exponential_args *args) {
    if (!is_float(plan->dtype))
        return C10L_DECLINED;
    const double least = isinf(args->lambd) ? 0 : c10l_representable(0, plan->dtype, 1);
    return sample(plan, args->generator,
                  Exponential{static_cast<float>(args->lambd), static_cast<float>(least)});
}

struct Integers {
    uint64_t low, high;

    __device__ int64_t operator()(Draw draw) const {
        const RandomPair pair(draw.state, draw.position);
        return static_cast<int64_t>(
            low + c10l_integer_below(high - low, pair.words, draw.state, draw.position));
    }
};

Integers integers_between(int64_t low, int64_t high) {
    return {static_cast<uint64_t>(low), static_cast<uint64_t>(high)};
}

c10l_status randint(const c10l_plan *plan, const c10l_randint_args *args) {
    return sample(plan, args->generator, integers_between(args->low, args->high));
}

c10l_status random_integers(const c10l_plan *plan, const c10l_random_args *args) {
    return sample(plan, args->generator, integers_between(args->from_, args->to.value));
}

struct Bernoulli {
    uint32_t chances;
    const float *probabilities = nullptr; /* in place of `chances` */
    ValueCheck check = {};

    __device__ int64_t operator()(Draw draw) const {
        if (!probabilities)
            return c10l_happens(draw.word, chances);
        const float p = probabilities[draw.position];
        const bool is_valid = p >= 0 && p <= 1;
        check.require(is_valid, draw.position);
        return is_valid && c10l_happens(draw.word, c10l_chances(p));
    }
};

c10l_status bernoulli_p(const c10l_plan *plan, const c10l_bernoulli_p_args *args) {
    return sample(plan, args->generator, Bernoulli{c10l_chances(args->p)});
}

/* A `p` that is in host memory, and so is 0-d, is left to the CPU. */
c10l_status bernoulli_of(const c10l_plan *plan, c10l_tensor *p, c10l_generator *generator) {
    if (!is_float(c10l_tensor_dtype(p)) || !is_castable(plan->dtype) ||
        c10l_tensor_device(p) != plan->device)
        return C10L_DECLINED;
    const ParameterTensor tensor(plan, p);
    Parameter probabilities;
    CUDA_TRY(tensor.read(&probabilities));
    Bernoulli distribution = {0, probabilities.values};
    CUDA_TRY(make_value_check(plan, "bernoulli (each probability must be from 0 to 1)",
                              &distribution.check));
    return sample(plan, generator, distribution);
}

c10l_status bernoulli(const c10l_plan *plan, const c10l_bernoulli_args *args) {
    return bernoulli_of(plan, args->self, args->generator);
}

c10l_status bernoulli_each(const c10l_plan *plan, const c10l_bernoulli_each_args *args) {
    return bernoulli_of(plan, args->p, args->generator);
}

c10l_status register_random() {
    return register_kernels({
        {"bernoulli", untyped<bernoulli>},
        {"bernoulli.each", untyped<bernoulli_each>},
        {"bernoulli.p", untyped<bernoulli_p>},
        {"cauchy_", untyped<cauchy>},
        {"exponential_", untyped<exponential>},
        {"log_normal_", untyped<normal<c10l_log_normal_args, true>>},
        {"normal.each", untyped<normal_each>},
        {"normal.sized", untyped<normal<c10l_normal_sized_args>>},
        {"normal_", untyped<normal<c10l_normal_args>>},
        {"rand", untyped<unit_uniform>},
        {"randint", untyped<randint>},
        {"randn", untyped<standard_normal>},
        {"random_", untyped<random_integers>},
        {"uniform_", untyped<uniform>},
    });
}

} // namespace
