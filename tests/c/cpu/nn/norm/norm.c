/* layer_norm, rms_norm, group_norm and batch_norm. */
#include "support/near.h"

#include <math.h>
#include <stdlib.h>

typedef enum layer { LAYER, RMS, GROUP, BATCH } layer;

typedef struct problem {
    layer kind;
    c10l_tensor *x;
    c10l_tensor *weight;
    c10l_tensor *bias;
} problem;

enum { GROUPS = 3 };

static c10l_tensor *standardize(void *context) {
    const problem *p = context;
    const int64_t channels = c10l_size(p->x, 1);
    switch (p->kind) {
    case LAYER:
        return c10l_layer_norm(p->x, &channels, 1, p->weight, p->bias, 1e-5);
    case RMS:
        return c10l_rms_norm(p->x, &channels, 1, p->weight, &(double){1e-5});
    case GROUP:
        return c10l_group_norm(p->x, GROUPS, p->weight, p->bias, 1e-5);
    default:
        return c10l_batch_norm(p->x, C10L_NONE, C10L_NONE, p->weight, p->bias, true, 0.1, 1e-5);
    }
}

static problem problem_of(layer kind, c10l_tensor *x) {
    const int64_t channels = c10l_size(x, 1);
    const c10l_dtype dtype = c10l_tensor_dtype(x);
    return (problem){kind, x, random_tensor(dtype, &channels, 1),
                     random_tensor(dtype, &channels, 1)};
}

/* The elements that share their statistics have the same number. */
static int64_t set_of(layer kind, int64_t plane, int64_t channels) {
    if (kind == BATCH)
        return plane % channels;
    return kind == GROUP ? plane / (channels / GROUPS) : plane / channels;
}

static void check_layer(layer kind, c10l_tensor *input, double tolerance) {
    problem p = problem_of(kind, input);
    const double *actual = values_of(CHECK_SAME_BITS_EVERYWHERE(standardize, &p));
    const double *x = values_of(input);
    const double *weight = values_of(p.weight);
    const double *bias = values_of(p.bias);
    const int64_t numel = c10l_numel(input);
    const int64_t channels = c10l_size(input, 1);
    const int64_t inner = numel / channels / c10l_size(input, 0);
    const int64_t sets = set_of(kind, numel / inner - 1, channels) + 1;
    const double share = (double)sets / (double)numel;
    double *means = calloc((size_t)(2 * sets), sizeof(double));
    CHECK(means);
    double *variances = means + sets;
    for (int64_t i = 0; kind != RMS && i < numel; i++)
        means[set_of(kind, i / inner, channels)] += x[i] * share;
    for (int64_t i = 0; i < numel; i++) {
        const int64_t set = set_of(kind, i / inner, channels);
        variances[set] += (x[i] - means[set]) * (x[i] - means[set]) * share;
    }
    for (int64_t i = 0; i < numel; i++) {
        const int64_t set = set_of(kind, i / inner, channels);
        const int64_t channel = i / inner % channels;
        const double scaled = (x[i] - means[set]) / sqrt(variances[set] + 1e-5) * weight[channel];
        const double offset = kind == RMS ? 0 : bias[channel];
        check_near(actual[i], scaled + offset, tolerance * (1 + fabs(scaled) + fabs(offset)));
    }
    free(means);
}

static c10l_tensor *channels_last(c10l_dtype dtype, const int64_t *shape) {
    c10l_tensor *x = random_tensor(dtype, INTS(shape[0], shape[2], shape[3], shape[1]));
    return MADE(c10l_permute(x, INTS(0, 3, 1, 2)));
}

TEST(row_norms_around_each_tile) {
    static const int64_t shapes[][2] = {{1, 1},  {15, 15},  {16, 16},  {17, 17},  {3, 31},  {3, 32},
                                        {3, 33}, {2, 1023}, {2, 1024}, {2, 1025}, {70, 601}};
    for (layer kind = LAYER; kind <= RMS; kind++) {
        for (int i = 0; i < COUNT_OF(shapes); i++)
            check_layer(kind, random_tensor(C10L_FLOAT32, shapes[i], 2), 4e-7);
        check_layer(kind, random_tensor(C10L_FLOAT16, INTS(5, 77)), 5e-4);
        check_layer(kind, random_tensor(C10L_BFLOAT16, INTS(2, 2077)), 4e-3);
        check_layer(kind, random_tensor(C10L_FLOAT64, INTS(2, 1025)), 1e-14);
    }
}

TEST(channel_norms_around_each_tile) {
    /* Short last lines, a last band of part of a line, several strips, and long runs. */
    static const int64_t shapes[][4] = {
        {2, 3, 1, 1}, {44, 3, 1, 1}, {1, 3, 1, 2753}, {2, 513, 1, 65}, {7, 6, 2, 3}, {2, 6, 25, 41},
    };
    for (layer kind = GROUP; kind <= BATCH; kind++) {
        for (int i = 0; i < COUNT_OF(shapes); i++) {
            check_layer(kind, random_tensor(C10L_FLOAT32, shapes[i], 4), 4e-7);
            check_layer(kind, channels_last(C10L_FLOAT32, shapes[i]), 4e-7);
        }
        check_layer(kind, random_tensor(C10L_BFLOAT16, shapes[5], 4), 4e-3);
        check_layer(kind, channels_last(C10L_FLOAT16, shapes[4]), 5e-4);
        check_layer(kind, random_tensor(C10L_FLOAT64, shapes[5], 4), 1e-14);
        check_layer(kind, channels_last(C10L_FLOAT64, shapes[4]), 1e-14);
    }
}

/* Its weight and bias are the running statistics. A failure must leave both alone. */
static c10l_tensor *train(void *context) {
    const problem *p = context;
    c10l_tensor *result =
        c10l_batch_norm(p->x, p->weight, p->bias, C10L_NONE, C10L_NONE, true, 0.5, 1e-5);
    CHECK_EQ(c10l_tensor_version(p->weight), c10l_tensor_version(p->bias));
    return result;
}

TEST(normalization_layers_survive_allocation_failures) {
    c10l_tensor *x = MADE(c10l_t(random_tensor(C10L_FLOAT16, INTS(9, 5))));
    for (layer kind = LAYER; kind <= BATCH; kind++) {
        problem p = problem_of(kind, x);
        CHECK_SURVIVES_ALLOCATION_FAILURES(standardize, &p);
    }
    problem p = problem_of(BATCH, x);
    CHECK_SURVIVES_ALLOCATION_FAILURES(train, &p);
}

TEST(batch_norm_updates_and_then_uses_its_running_statistics) {
    c10l_tensor *x = MADE(c10l_view(vector_of(C10L_FLOAT32, REALS(1, 7)), INTS(2, 1)));
    c10l_tensor *mean = vector_of(C10L_FLOAT32, REALS(2));
    c10l_tensor *var = vector_of(C10L_FLOAT32, REALS(0));
    CHECK_VALUES(MADE(c10l_batch_norm(x, mean, var, C10L_NONE, C10L_NONE, true, 0.5, 7)), -0.75,
                 0.75);
    CHECK_VALUES(mean, 3);
    CHECK_VALUES(var, 9);
    CHECK_VALUES(MADE(c10l_batch_norm(x, mean, var, C10L_NONE, C10L_NONE, false, 0.5, 7)), -0.5, 1);
}

TEST(layer_norm_checks_its_arguments) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 3));
    CHECK_ERROR(!c10l_layer_norm(x, INTS(1, 2, 3), C10L_NONE, C10L_NONE, 0), C10L_ERROR_RUNTIME,
                "does not end with");
    CHECK_ERROR(!c10l_layer_norm(x, INTS(3), C10L_NONE, x, 0), C10L_ERROR_RUNTIME,
                "bias has shape");
}
