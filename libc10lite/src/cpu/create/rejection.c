/* The Poisson, binomial and gamma distributions, in float64. A value may take any number of
 * attempts. Each has a Philox block that follows from its number and the value's position, so no
 * value depends on how another fared. */
#include "cpu/create/sample.h"
#include "cpu_kernels.h"

#include <c10lite/dtype_limits.h>
#include <float.h>
#include <math.h>

/* Below this mean the hats do not cover, and a search from 0 is quicker anyway. */
enum { LEAST_MEAN_FOR_REJECTION = 10 };

/* As in c10l_integer_below, the blocks of attempts lie far beyond those of any tensor. */
static const uint64_t blocks_per_attempt = UINT64_C(1) << 56;

/* The words for the values of a chunk. Most need only their first attempt, so those are made all at
 * once, when one is asked for. */
typedef struct attempts {
    const c10i_chunk *chunk;
    const uint32_t *firsts;
    uint32_t buffer[C10I_CHUNK_VALUES * C10L_PHILOX_WORDS + C10I_SPARE_WORDS];
    uint32_t later[C10L_PHILOX_WORDS];
} attempts;

static void start_attempts(attempts *tries, const c10i_chunk *chunk) {
    tries->chunk = chunk;
    tries->firsts = NULL;
}

/* The block for the chunk's value `i`. Attempts count from 1. */
static const uint32_t *words_for(attempts *tries, int64_t i, uint64_t attempt) {
    const c10i_chunk *chunk = tries->chunk;
    const uint64_t start = attempt * blocks_per_attempt + (uint64_t)chunk->position;
    if (attempt > 1) {
        c10l_philox(tries->later, chunk->state, start + (uint64_t)i);
        return tries->later;
    }
    if (!tries->firsts)
        tries->firsts = c10i_random_words(tries->buffer, chunk->state, start * C10L_PHILOX_WORDS,
                                          chunk->count * C10L_PHILOX_WORDS);
    return tries->firsts + i * C10L_PHILOX_WORDS;
}

/* Above 0 and below 1. */
static double open_fraction(const uint32_t *pair) {
    return (double)(int64_t)(c10l_wide_word(pair) >> 11 | 1) * 0x1p-53;
}

/* The log-probability of a count k. With Stirling's series for k!, the large terms cancel before
 * they are rounded. */
static double log_poisson(double k, double mean) {
    enum { LEAST_FOR_STIRLING = 12 }; /* three terms are then within 2e-11 */
    if (k < LEAST_FOR_STIRLING) {
        double odds = 1;
        for (int i = 1; i <= k; i++)
            odds *= mean / i;
        return log(odds) - mean;
    }
    const double square = k * k;
    const double series = (1.0 / 12 - (1.0 / 360 - 1.0 / 1260 / square) / square) / k;
    return k * log1p((mean - k) / k) + (k - mean) - log(2 * M_PI * k) / 2 - series;
}

/* Transformed rejection with a squeeze (Hormann, 1993: PTRS for Poisson, BTRS for binomial). The
 * names a and b, and the constants that fit a hat to each distribution, are from those papers. */
typedef struct hat {
    double a;
    double b;
    double centre;
    double squeeze;
    double height;
} hat;

typedef struct proposal {
    double count;
    bool is_sure;
    double level; /* else the count is taken if its probability reaches this */
} proposal;

static proposal propose(const hat *cover, const uint32_t *words) {
    const double u = open_fraction(words) - 0.5;
    const double v = open_fraction(words + 2);
    const double margin = 0.5 - fabs(u);
    return (proposal){
        floor((2 * cover->a / margin + cover->b) * u + cover->centre),
        margin >= 0.07 && v <= cover->squeeze,
        v * cover->height / (cover->a / (margin * margin) + cover->b),
    };
}

static double poisson_by_rejection(double mean, attempts *tries, int64_t i) {
    const double b = 0.931 + 2.53 * sqrt(mean);
    const hat cover = {-0.059 + 0.02483 * b, b, mean + 0.43, 0.9277 - 3.6224 / (b - 2),
                       1.1239 + 1.1328 / (b - 3.4)};
    for (uint64_t attempt = 1;; attempt++) {
        const proposal next = propose(&cover, words_for(tries, i, attempt));
        if (next.is_sure || (next.count >= 0 && log(next.level) <= log_poisson(next.count, mean)))
            return next.count;
    }
}

/* The count with a given quantile, where P(0) = mass and P(k) = P(k - 1) (first - (k - 1) step) /
 * k. It also ends if rounding has left the quantile out of reach. */
static double search_from_zero(double quantile, double mass, double first, double step) {
    int count = 0;
    while (quantile > mass && mass > 0x1p-60 * quantile) {
        quantile -= mass;
        mass *= (first - count * step) / (count + 1);
        count++;
    }
    return count;
}

static void poisson_loop(const c10i_chunk *chunk, const void *constants) {
    (void)constants;
    const double *means = chunk->in[0];
    double *out = chunk->out;
    attempts tries;
    start_attempts(&tries, chunk);
    for (int64_t i = 0; i < chunk->count; i++) {
        const double mean = means[i];
        if (mean < LEAST_MEAN_FOR_REJECTION)
            out[i] = search_from_zero(open_fraction(chunk->words + 2 * i), exp(-mean), mean, 0);
        else
            out[i] = isfinite(mean) ? poisson_by_rejection(mean, &tries, i) : mean;
    }
}

c10l_status c10i_cpu_poisson(const c10l_plan *plan, const c10l_poisson_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->self));
    C10I_TRY(c10i_check_elements(args->self, INFINITY, "each rate must be at least 0"));
    const c10i_sampler sampler = {poisson_loop, NULL, C10L_FLOAT64, C10L_FLOAT64, 2, {args->self}};
    return c10i_sample(&sampler, plan->outputs[0], args->generator);
}

/* But for a constant: successes and failures are Poisson counts whose sum is given. */
static double log_binomial(double k, double n, double p) {
    return log_poisson(k, n * p) + log_poisson(n - k, n * (1 - p));
}

/* For p up to 1/2. The hat's height is relative to the probability of the mode. */
static double binomial_by_rejection(double n, double p, attempts *tries, int64_t i) {
    const double spread = sqrt(n * p * (1 - p));
    const double b = 1.15 + 2.53 * spread;
    const hat cover = {-0.0873 + 0.0248 * b + 0.01 * p, b, n * p + 0.5, 0.92 - 4.2 / b,
                       (2.83 + 5.1 / b) * spread};
    const double mode = floor((n + 1) * p);
    for (uint64_t attempt = 1;; attempt++) {
        const proposal next = propose(&cover, words_for(tries, i, attempt));
        if (next.count < 0 || next.count > n)
            continue;
        if (next.is_sure ||
            log(next.level) <= log_binomial(next.count, n, p) - log_binomial(mode, n, p))
            return next.count;
    }
}

/* It counts whichever outcome is the rarer. */
static void binomial_loop(const c10i_chunk *chunk, const void *constants) {
    (void)constants;
    const double *trials = chunk->in[0];
    const double *probabilities = chunk->in[1];
    double *out = chunk->out;
    attempts tries;
    start_attempts(&tries, chunk);
    for (int64_t i = 0; i < chunk->count; i++) {
        const double n = floor(trials[i]);
        const bool counts_failures = probabilities[i] > 0.5;
        const double p = counts_failures ? 1 - probabilities[i] : probabilities[i];
        const double odds = p / (1 - p);
        const double rare = n * p >= LEAST_MEAN_FOR_REJECTION && isfinite(n)
                                ? binomial_by_rejection(n, p, &tries, i)
                                : search_from_zero(open_fraction(chunk->words + 2 * i),
                                                   exp(n * log1p(-p)), n * odds, odds);
        out[i] = counts_failures ? n - rare : rare;
    }
}

c10l_status c10i_cpu_binomial(const c10l_plan *plan, const c10l_binomial_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->count, args->prob));
    C10I_TRY(c10i_check_elements(args->count, DBL_MAX, "each count must be finite and at least 0"));
    C10I_TRY(c10i_check_elements(args->prob, 1, "each probability must be from 0 to 1"));
    const c10i_sampler sampler = {binomial_loop, NULL, C10L_FLOAT64,
                                  C10L_FLOAT64,  2,    {args->count, args->prob}};
    return c10i_sample(&sampler, plan->outputs[0], args->generator);
}

/* For a concentration of at least 1, the cube of a normal value (Marsaglia and Tsang, 2000). */
static double gamma_by_rejection(double concentration, attempts *tries, int64_t i) {
    const double centre = concentration - 1.0 / 3;
    const double spread = 1 / sqrt(9 * centre);
    for (uint64_t attempt = 1;; attempt++) {
        const uint32_t *words = words_for(tries, i, attempt);
        const double normal =
            sqrt(-2 * log(open_fraction(words))) * cos(M_PI * (words[2] + 0.5) * 0x1p-32);
        const double root = 1 + spread * normal;
        const double cube = root * root * root;
        const double square = normal * normal;
        const double level = (words[3] + 0.5) * 0x1p-32;
        if (root > 0 && (level < 1 - 0.0331 * square * square ||
                         log(level) < square / 2 + centre * (1 - cube + log(cube))))
            return centre * cube;
    }
}

/* A value for a concentration c below 1 is one for c + 1, times u^(1/c). The constant is the least
 * result, which keeps logarithms of it finite. */
static void gamma_loop(const c10i_chunk *chunk, const void *constants) {
    const double least = *(const double *)constants;
    const double *concentrations = chunk->in[0];
    double *out = chunk->out;
    attempts tries;
    start_attempts(&tries, chunk);
    for (int64_t i = 0; i < chunk->count; i++) {
        const double given = concentrations[i];
        const bool is_small = given < 1;
        const double value = given >= 0 ? gamma_by_rejection(given + is_small, &tries, i) : NAN;
        const double factor =
            is_small ? exp(log(open_fraction(chunk->words + 2 * i)) / fabs(given)) : 1;
        out[i] = value * factor < least ? least : value * factor;
    }
}

c10l_status c10i_cpu__standard_gamma(const c10l_plan *plan, const c10l__standard_gamma_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->self));
    C10I_TRY(c10i_check_elements(args->self, INFINITY, "each concentration must be at least 0"));
    c10l_float_limits limits;
    C10I_TRY(c10l_finfo(plan->dtype, &limits));
    const c10i_sampler sampler = {
        gamma_loop, &limits.smallest_normal, C10L_FLOAT64, C10L_FLOAT64, 2, {args->self}};
    return c10i_sample(&sampler, plan->outputs[0], args->generator);
}
