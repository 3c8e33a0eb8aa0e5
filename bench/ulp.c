/* Measures the worst error of each float32 function over all 2^32 inputs, against the C library in
 * double. It fails if a function is over its limit or gets a special value wrong.
 *
 * Every result is compared with an estimate from ulp_oracle.h. One that may be the worst so far is
 * compared with the C library's own value, and only those errors are reported. */
#include "ulp_oracle.h"

#include <c10lite/c10lite.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: ulp [--stride N] [--near X] [--direct] [FUNCTION...]\n"
    "  --stride N  take every Nth input\n"
    "  --near X    take only the inputs with the sign and the exponent of X\n"
    "  --direct    call the C library for every input, which is slow, to check the estimates\n";

/* A binade is the floats that share a sign and an exponent. */
enum { BINADES = 512, BINADE_SIZE = 1 << 23 };

static c10l_tensor *gelu_by_tanh(c10l_tensor *x) {
    return c10l_gelu_approximate(x, "tanh");
}

static double times_weight(double x, double weight) {
    return x == -INFINITY ? -0.0 : x * weight;
}

/* clang-format off */
static double reciprocal(double x) { return 1 / x; }
static double rsqrt_of(double x) { return 1 / sqrt(x); }
static double sigmoid(double x) { return 1 / (1 + exp(-x)); }
static double silu(double x) { return times_weight(x, sigmoid(x)); }
static double elu(double x) { return x > 0 ? x : expm1(x); }
static double softplus(double x) { return x > 20 ? x : log1p(exp(x)); }
static double gelu(double x) { return times_weight(x, erfc(-x * M_SQRT1_2) / 2); }
/* clang-format on */

static double gelu_tanh(double x) {
    return times_weight(x, sigmoid(M_2_SQRTPI * M_SQRT2 * (x + 0.044715 * x * x * x)));
}

typedef struct function {
    const char *name;
    c10l_tensor *(*op)(c10l_tensor *);
    reference_fn reference;
    double limit;
} function;

static const function functions[] = {
    {"exp", c10l_exp, exp, 2},
    {"log", c10l_log, log, 2},
    {"sin", c10l_sin, sin, 2},
    {"cos", c10l_cos, cos, 2},
    {"tanh", c10l_tanh, tanh, 2},
    {"reciprocal", c10l_reciprocal, reciprocal, 4},
    {"sqrt", c10l_sqrt, sqrt, 4},
    {"rsqrt", c10l_rsqrt, rsqrt_of, 4},
    {"exp2", c10l_exp2, exp2, 4},
    {"expm1", c10l_expm1, expm1, 4},
    {"log2", c10l_log2, log2, 4},
    {"log10", c10l_log10, log10, 4},
    {"log1p", c10l_log1p, log1p, 4},
    {"tan", c10l_tan, tan, 4},
    {"asin", c10l_asin, asin, 4},
    {"acos", c10l_acos, acos, 4},
    {"atan", c10l_atan, atan, 4},
    {"sinh", c10l_sinh, sinh, 4},
    {"cosh", c10l_cosh, cosh, 4},
    {"erf", c10l_erf, erf, 4},
    {"sigmoid", c10l_sigmoid, sigmoid, 4},
    {"silu", c10l_silu, silu, 4},
    {"elu", c10l_elu, elu, 4},
    {"softplus", c10l_softplus, softplus, 4},
    {"gelu", c10l_gelu, gelu, 8},
    /* Far below 0 the exponential magnifies the rounding of the cubic. */
    {"gelu_tanh", gelu_by_tanh, gelu_tanh, 256},
};

enum { FUNCTION_COUNT = sizeof functions / sizeof *functions };

typedef struct options {
    uint32_t stride;
    int first_binade;
    int end_binade;
    bool direct;
    uint64_t chosen; /* a bit for each function */
} options;

typedef struct finding {
    double error;
    float input;
} finding;

typedef struct sweep {
    const function *function;
    const options *options;
    finding worst[BINADES];
} sweep;

/* In ULP, and infinite for a wrong sign, or where NaN, an overflow or an exact 0 is missed. */
static inline double error_of(float result, double exact) {
    const double got = within_range(result);
    const double wanted = within_range(exact);
    union {
        double value;
        uint64_t bits;
    } scale = {fabs(wanted) < FLT_MIN ? FLT_MIN : fabs(wanted)};
    scale.bits = (2 * 1023 + 23 - (scale.bits >> 52)) << 52;
    const double error = fabs(got - wanted) * scale.value;

    const bool is_special = (wanted == 0) | (fabs(wanted) == 0x1p128);
    const bool is_wrong = (copysign(1, got) != copysign(1, wanted)) | (is_special & (error != 0));
    const bool are_nan = (got != got) & (wanted != wanted);
    return are_nan ? 0 : is_wrong | (error != error) ? INFINITY : error;
}

static void keep_worse(finding *worst, finding other) {
    if (other.error > worst->error)
        *worst = other;
}

static c10l_tensor *apply(const function *f, float *inputs, int64_t count) {
    c10l_tensor *x = c10l_tensor_from_blob(inputs, &count, NULL, 1, C10L_FLOAT32, true, C10L_NONE);
    c10l_tensor *results = f->op(x);
    c10l_release(x);
    return results;
}

static void judge_run(const sweep *job, const oracle *estimator, const float *inputs,
                      const float *results, int count, finding *worst) {
    double estimates[RUN_LENGTH];
    oracle_estimate(estimator, isinf(inputs[0]) ? NAN : inputs[0], count, estimates);

    /* The margin spares a call for each of many errors that are nearly equal. */
    const double margin = job->options->direct ? -INFINITY : 0.002;
    int64_t suspects = 0;
    for (int i = 0; i < count; i++)
        suspects += error_of(results[i], estimates[i]) > worst->error + margin;
    for (int i = 0; i < count && suspects > 0; i++) {
        if (error_of(results[i], estimates[i]) > worst->error + margin) {
            const double exact = job->function->reference(inputs[i]);
            keep_worse(worst, (finding){error_of(results[i], exact), inputs[i]});
        }
    }
}

static c10l_status sweep_binade(const sweep *job, uint32_t binade, finding *worst) {
    const uint32_t stride = job->options->stride;
    const uint32_t start = binade * BINADE_SIZE;
    const double spacing = (double)c10l_float_from_bits(start + 1) - c10l_float_from_bits(start);
    oracle estimator;
    oracle_start(&estimator, job->function->reference, spacing * stride);
    for (uint32_t left = (BINADE_SIZE - 1) / stride + 1, bits = start; left > 0;) {
        const int count = left < RUN_LENGTH ? (int)left : RUN_LENGTH;
        float inputs[RUN_LENGTH];
        for (int i = 0; i < count; i++, bits += stride)
            inputs[i] = c10l_float_from_bits(bits);
        c10l_tensor *results = apply(job->function, inputs, count);
        if (!results)
            return c10l_last_error();
        judge_run(job, &estimator, inputs, c10l_data(results), count, worst);
        c10l_release(results);
        left -= (uint32_t)count;
    }
    return C10L_OK;
}

static c10l_status sweep_binades(void *context, int64_t begin, int64_t end) {
    sweep *job = context;
    c10l_status status = C10L_OK;
    for (int64_t binade = begin; binade < end && status == C10L_OK; binade++) {
        finding worst = {0};
        status = sweep_binade(job, (uint32_t)binade, &worst);
        job->worst[binade] = worst;
    }
    return status;
}

/* At zero and infinity, only the nearest float will do. */
static c10l_status check_ends(const function *f, finding *worst) {
    float ends[] = {0, -0.0F, INFINITY, -INFINITY};
    c10l_tensor *results = apply(f, ends, 4);
    if (!results)
        return c10l_last_error();
    for (int i = 0; i < 4; i++) {
        if (error_of(((float *)c10l_data(results))[i], (float)f->reference(ends[i])) > 0)
            keep_worse(worst, (finding){INFINITY, ends[i]});
    }
    c10l_release(results);
    return C10L_OK;
}

/* Prints the function's row, and returns whether it is within its limit. */
static bool measure(const function *f, const options *given) {
    sweep job = {f, given};
    finding worst = {0};
    if (check_ends(f, &worst) ||
        c10l_parallel_for(given->first_binade, given->end_binade, 1, sweep_binades, &job)) {
        fprintf(stderr, "ulp: %s\n", c10l_last_error_message());
        return false;
    }
    for (int binade = 0; binade < BINADES; binade++)
        keep_worse(&worst, job.worst[binade]);
    const bool passes = worst.error <= f->limit;
    const char *verdict = isinf(worst.error) ? " **wrong special value**" : " **over the limit**";
    printf("| `%s` | %.2f%s | %.9g | %g |\n", f->name, worst.error, passes ? "" : verdict,
           worst.input, f->limit);
    fflush(stdout);
    return passes;
}

static bool choose_function(options *given, const char *name) {
    for (int i = 0; i < FUNCTION_COUNT; i++) {
        if (strcmp(functions[i].name, name) == 0) {
            given->chosen |= UINT64_C(1) << i;
            return true;
        }
    }
    return false;
}

static bool read_number_option(options *given, const char *name, const char *text) {
    char *end;
    const float number = strtof(text, &end);
    if (end == text || *end != '\0')
        return false;
    if (strcmp(name, "--near") == 0) {
        given->first_binade = (int)(c10l_float_to_bits(number) / BINADE_SIZE);
        given->end_binade = given->first_binade + 1;
        return true;
    }
    if (strcmp(name, "--stride") != 0 || !(number >= 1 && number <= BINADE_SIZE))
        return false;
    given->stride = (uint32_t)number;
    return true;
}

int main(int argc, char **argv) {
    options given = {.stride = 1, .end_binade = BINADES};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--direct") == 0) {
            given.direct = true;
        } else if (i + 1 < argc && read_number_option(&given, argv[i], argv[i + 1])) {
            i++;
        } else if (!choose_function(&given, argv[i])) {
            fprintf(stderr, "ulp: cannot make sense of '%s'\n%s", argv[i], usage);
            return 2;
        }
    }
    puts("| Function | Worst error (ULP) | At | Limit |\n|---|---|---|---|");
    bool passes = true;
    for (int i = 0; i < FUNCTION_COUNT; i++) {
        if (given.chosen == 0 || given.chosen >> i & 1)
            passes &= measure(&functions[i], &given);
    }
    return passes ? 0 : 1;
}
