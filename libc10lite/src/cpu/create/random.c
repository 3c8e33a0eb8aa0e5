/* The distributions whose values each take a fixed number of random words: uniform, normal,
 * log-normal, Cauchy, exponential, geometric, integers and Bernoulli. */
#include "cpu/create/sample.h"
#include "cpu/driver/cast.h"
#include "cpu/driver/dtypes.h"
#include "cpu/driver/lanes.h"
#include "cpu_kernels.h"
#include "tensor/scalar.h"

#include <c10lite/vec.h>
#include <math.h>

/* A sampler of floating-point values for `dtype`, which takes as many bits as it computes with. */
static c10i_sampler continuous(c10l_dtype dtype, void (*f32)(const c10i_chunk *, const void *),
                               void (*f64)(const c10i_chunk *, const void *),
                               const void *constants) {
    const c10l_dtype computed = c10i_loop_dtype(dtype);
    const bool wide = computed == C10L_FLOAT64;
    return (c10i_sampler){wide ? f64 : f32, constants, computed, computed, wide ? 2 : 1};
}

static void uniform_f32(const c10i_chunk *chunk, const void *constants) {
    const c10l_interval *range = constants;
    const float start = (float)range->start;
    const float width = (float)range->width;
    const float least = (float)range->least;
    const float most = (float)range->most;
    float *out = chunk->out;
    for (int64_t i = 0; i < chunk->count; i++) {
        const float value = start + c10l_fraction_f32(chunk->words[i]) * width;
        const float not_above = value < most ? value : most;
        out[i] = not_above > least ? not_above : least;
    }
}

static void uniform_f64(const c10i_chunk *chunk, const void *constants) {
    const c10l_interval range = *(const c10l_interval *)constants;
    double *out = chunk->out;
    for (int64_t i = 0; i < chunk->count; i++) {
        const double value = range.start + c10l_fraction_f64(chunk->words + 2 * i) * range.width;
        out[i] = value < range.most ? value : range.most;
    }
}

static c10l_status uniform(const c10l_plan *plan, double from, double to,
                           c10l_generator *generator) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS | C10I_CPU_COMPLEX, plan->outputs[0]));
    const c10l_dtype dtype = c10i_real_dtype(plan->dtype);
    const c10l_interval range = c10l_interval_of(from, to, dtype);
    const c10i_sampler sampler = continuous(dtype, uniform_f32, uniform_f64, &range);
    return c10i_sample(&sampler, plan->outputs[0], generator);
}

c10l_status c10i_cpu_rand(const c10l_plan *plan, const c10l_rand_args *args) {
    return uniform(plan, 0, 1, args->generator);
}

c10l_status c10i_cpu_uniform(const c10l_plan *plan, const c10l_uniform_args *args) {
    return uniform(plan, args->from_, args->to, args->generator);
}

/* The Box-Muller transform makes two normal values from two uniform ones. For float32 the two are
 * 16 positions apart. The radius takes 31 bits, so that the tails reach beyond 6 standard
 * deviations. */
static void standard_normals_f32(float *values, const uint32_t *words, int64_t count) {
    for (int64_t first = 0; first < count; first += 2 * VEC_LANES) {
        float *pair = values + first;
        for (int i = 0; i < 2 * VEC_LANES; i++)
            pair[i] = c10l_positive_fraction_f32(words[first + i]);
        const vec_f32 radius = vec_sqrt(vec_mul(vec_log(vec_load(pair)), vec_splat(-2)));
        const vec_angle angle =
            vec_angle_of_magnitude(vec_mul(vec_load(pair + VEC_LANES), vec_splat(2 * M_PI)));
        vec_store(pair, vec_mul(radius, vec_sine_after(angle, 1)));
        vec_store(pair + VEC_LANES, vec_mul(radius, vec_sine_after(angle, 0)));
    }
}

static void standard_normals_f64(double *values, const uint32_t *words, int64_t count) {
    for (int64_t i = 0; i < count; i += 2) {
        const double radius = sqrt(-2 * log(1 - c10l_fraction_f64(words + 2 * i)));
        const double angle = 2 * M_PI * c10l_fraction_f64(words + 2 * i + 2);
        values[i] = radius * cos(angle);
        values[i + 1] = radius * sin(angle);
    }
}

/* The constants of the normal loops. With NULL in their place, the loops take an input for each. */
typedef struct moments {
    double mean;
    double std;
} moments;

static void normal_f32(const c10i_chunk *chunk, const void *constants) {
    const moments *fixed = constants;
    const float *means = chunk->in[0];
    const float *stds = chunk->in[1];
    float *out = chunk->out;
    float values[C10I_CHUNK_VALUES];
    standard_normals_f32(values, chunk->words, chunk->count);
    C10I_INDEPENDENT
    for (int64_t i = 0; i < chunk->count; i++)
        out[i] = fixed ? (float)fixed->mean + (float)fixed->std * values[i]
                       : means[i] + stds[i] * values[i];
}

static void normal_f64(const c10i_chunk *chunk, const void *constants) {
    const moments *fixed = constants;
    const double *means = chunk->in[0];
    const double *stds = chunk->in[1];
    double *out = chunk->out;
    double values[C10I_CHUNK_VALUES];
    standard_normals_f64(values, chunk->words, chunk->count);
    for (int64_t i = 0; i < chunk->count; i++)
        out[i] = fixed ? fixed->mean + fixed->std * values[i] : means[i] + stds[i] * values[i];
}

/* The parts of a complex number share the variance, and as in PyTorch both get the mean. */
static c10l_status normal(const c10l_plan *plan, double mean, double std,
                          c10l_generator *generator) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS | C10I_CPU_COMPLEX, plan->outputs[0]));
    const bool is_complex = c10i_kind_of(plan->dtype) == C10I_KIND_COMPLEX;
    const moments fixed = {mean, is_complex ? std * M_SQRT1_2 : std};
    const c10i_sampler sampler = continuous(plan->dtype, normal_f32, normal_f64, &fixed);
    return c10i_sample(&sampler, plan->outputs[0], generator);
}

c10l_status c10i_cpu_randn(const c10l_plan *plan, const c10l_randn_args *args) {
    return normal(plan, 0, 1, args->generator);
}

c10l_status c10i_cpu_normal(const c10l_plan *plan, const c10l_normal_args *args) {
    return normal(plan, args->mean, args->std, args->generator);
}

c10l_status c10i_cpu_normal_sized(const c10l_plan *plan, const c10l_normal_sized_args *args) {
    return normal(plan, args->mean, args->std, args->generator);
}

c10l_status c10i_cpu_normal_each(const c10l_plan *plan, const c10l_normal_each_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, plan->outputs[0]));
    C10I_TRY(c10i_check_elements(args->std, INFINITY, "each std must be at least 0"));
    c10i_sampler sampler = continuous(plan->dtype, normal_f32, normal_f64, NULL);
    sampler.inputs[0] = args->mean;
    sampler.inputs[1] = args->std;
    return c10i_sample(&sampler, plan->outputs[0], args->generator);
}

static void log_normal_f32(const c10i_chunk *chunk, const void *constants) {
    normal_f32(chunk, constants);
    float *out = chunk->out;
    for (int64_t i = 0; i < chunk->count; i += VEC_LANES)
        c10i_store_up_to(out + i, vec_exp(c10i_load_up_to(out + i, chunk->count - i)),
                         chunk->count - i);
}

static void log_normal_f64(const c10i_chunk *chunk, const void *constants) {
    normal_f64(chunk, constants);
    double *out = chunk->out;
    for (int64_t i = 0; i < chunk->count; i++)
        out[i] = exp(out[i]);
}

c10l_status c10i_cpu_log_normal(const c10l_plan *plan, const c10l_log_normal_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, plan->outputs[0]));
    const moments fixed = {args->mean, args->std};
    const c10i_sampler sampler = continuous(plan->dtype, log_normal_f32, log_normal_f64, &fixed);
    return c10i_sample(&sampler, plan->outputs[0], args->generator);
}

/* Uniform values from -1/2 to 1/2 that are never 0. They are finest near 0, so the quantile
 * functions below put the tails there. */
VEC_INLINE vec_f32 signed_fractions_f32(const uint32_t *words) {
    float values[VEC_LANES];
    C10I_KEEP_LOOP
    for (int i = 0; i < VEC_LANES; i++)
        values[i] = c10l_signed_fraction_f32(words[i]);
    return vec_load(values);
}

static double signed_fraction_f64(const uint32_t *pair) {
    return (double)(int64_t)(c10l_wide_word(pair) | 1) * 0x1p-64;
}

/* The constants are the median and the scale. */
static void cauchy_f32(const c10i_chunk *chunk, const void *constants) {
    const double *fixed = constants;
    for (int64_t i = 0; i < chunk->count; i += VEC_LANES) {
        const vec_f32 angle = vec_mul(signed_fractions_f32(chunk->words + i), vec_splat(M_PI));
        const vec_f32 offset = vec_div(vec_splat((float)fixed[1]), vec_tan(angle));
        c10i_store_up_to((float *)chunk->out + i, vec_add(vec_splat((float)fixed[0]), offset),
                         chunk->count - i);
    }
}

static void cauchy_f64(const c10i_chunk *chunk, const void *constants) {
    const double *fixed = constants;
    double *out = chunk->out;
    for (int64_t i = 0; i < chunk->count; i++)
        out[i] = fixed[0] + fixed[1] / tan(M_PI * signed_fraction_f64(chunk->words + 2 * i));
}

c10l_status c10i_cpu_cauchy(const c10l_plan *plan, const c10l_cauchy_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, plan->outputs[0]));
    const double fixed[] = {args->median, args->sigma};
    const c10i_sampler sampler = continuous(plan->dtype, cauchy_f32, cauchy_f64, fixed);
    return c10i_sample(&sampler, plan->outputs[0], args->generator);
}

/* An exponential value is -log(u) / rate. A geometric one is such a value, rounded up. */
typedef struct waiting {
    double rate;
    bool is_whole;
    double least;
    double most;
} waiting;

/* A negative fraction f stands for u = 1 + f, so both the short and the long waits are fine. */
static void waiting_f32(const c10i_chunk *chunk, const void *constants) {
    const waiting wait = *(const waiting *)constants;
    for (int64_t i = 0; i < chunk->count; i += VEC_LANES) {
        const vec_f32 fraction = signed_fractions_f32(chunk->words + i);
        const vec_f32 log_u = vec_select(vec_lt(fraction, vec_zero()), vec_log1p(fraction),
                                         vec_log(vec_abs(fraction)));
        const vec_f32 time = vec_div(log_u, vec_splat((float)-wait.rate));
        const vec_f32 value = wait.is_whole ? vec_neg(vec_floor(vec_neg(time))) : time;
        c10i_store_up_to((float *)chunk->out + i,
                         vec_greater_or_second(value, vec_splat((float)wait.least)),
                         chunk->count - i);
    }
}

static void waiting_f64(const c10i_chunk *chunk, const void *constants) {
    const waiting wait = *(const waiting *)constants;
    double *out = chunk->out;
    for (int64_t i = 0; i < chunk->count; i++) {
        const double fraction = signed_fraction_f64(chunk->words + 2 * i);
        const double time = (fraction < 0 ? log1p(fraction) : log(fraction)) / -wait.rate;
        out[i] = fmin(fmax(wait.is_whole ? ceil(time) : time, wait.least), wait.most);
    }
}

/* No value is rounded to 0, since callers divide by them and take their logarithms. */
c10l_status c10i_cpu_exponential(const c10l_plan *plan, const c10l_exponential_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, plan->outputs[0]));
    const double least = isinf(args->lambd) ? 0 : c10l_representable(0, plan->dtype, 1);
    const waiting wait = {args->lambd, false, least, INFINITY};
    const c10i_sampler sampler = continuous(plan->dtype, waiting_f32, waiting_f64, &wait);
    return c10i_sample(&sampler, plan->outputs[0], args->generator);
}

/* Integers are computed in float64, and stop at the dtype's largest. */
c10l_status c10i_cpu_geometric(const c10l_plan *plan, const c10l_geometric_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_NUMBERS, plan->outputs[0]));
    waiting wait = {-log1p(-args->p), true, 1, INFINITY};
    c10l_dtype dtype = plan->dtype;
    if (c10i_is_among(dtype, C10I_CPU_INTEGERS)) {
        wait.most = ldexp(1, (int)c10i_item_size(dtype) * 8 - c10i_dtypes[dtype].is_signed) - 1;
        dtype = C10L_FLOAT64;
    }
    const c10i_sampler sampler = continuous(dtype, waiting_f32, waiting_f64, &wait);
    return c10i_sample(&sampler, plan->outputs[0], args->generator);
}

static void integers_loop(const c10i_chunk *chunk, const void *constants) {
    const uint64_t *bounds = constants;
    const uint64_t low = bounds[0];
    const uint64_t range = bounds[1] - low;
    const c10i_chunk own = *chunk; /* which the stores cannot reach */
    for (int64_t i = 0; i < own.count; i++)
        ((uint64_t *)own.out)[i] = low + c10l_integer_below(range, own.words + 2 * i, own.state,
                                                            (uint64_t)(own.position + i));
}

static c10l_status integers(const c10l_plan *plan, int64_t low, int64_t high,
                            c10l_generator *generator) {
    const uint64_t bounds[] = {(uint64_t)low, (uint64_t)high};
    const c10i_sampler sampler = {integers_loop, bounds, C10L_INT64, .words_per_value = 2};
    return c10i_sample(&sampler, plan->outputs[0], generator);
}

c10l_status c10i_cpu_randint(const c10l_plan *plan, const c10l_randint_args *args) {
    return integers(plan, args->low, args->high, args->generator);
}

c10l_status c10i_cpu_random(const c10l_plan *plan, const c10l_random_args *args) {
    return integers(plan, args->from_, args->to.value, args->generator);
}

static void bernoulli_loop(const c10i_chunk *chunk, const void *constants) {
    const uint32_t chances = *(const uint32_t *)constants;
    int32_t *out = chunk->out;
    for (int64_t i = 0; i < chunk->count; i++)
        out[i] = c10l_happens(chunk->words[i], chances);
}

c10l_status c10i_cpu_bernoulli_p(const c10l_plan *plan, const c10l_bernoulli_p_args *args) {
    const uint32_t chances = c10l_chances(args->p);
    const c10i_sampler sampler = {bernoulli_loop, &chances, C10L_INT32, .words_per_value = 1};
    return c10i_sample(&sampler, plan->outputs[0], args->generator);
}

static void bernoulli_each_loop(const c10i_chunk *chunk, const void *constants) {
    (void)constants;
    const double *probabilities = chunk->in[0];
    int32_t *out = chunk->out;
    for (int64_t i = 0; i < chunk->count; i++)
        out[i] = c10l_happens(chunk->words[i], c10l_chances(probabilities[i]));
}

static c10l_status bernoulli_each(const c10l_plan *plan, const c10l_tensor *p,
                                  c10l_generator *generator) {
    C10I_TRY(c10i_check_elements(p, 1, "each probability must be from 0 to 1"));
    const c10i_sampler sampler = {bernoulli_each_loop, NULL, C10L_INT32, C10L_FLOAT64, 1, {p}};
    return c10i_sample(&sampler, plan->outputs[0], generator);
}

c10l_status c10i_cpu_bernoulli(const c10l_plan *plan, const c10l_bernoulli_args *args) {
    return bernoulli_each(plan, args->self, args->generator);
}

c10l_status c10i_cpu_bernoulli_each(const c10l_plan *plan, const c10l_bernoulli_each_args *args) {
    return bernoulli_each(plan, args->p, args->generator);
}
