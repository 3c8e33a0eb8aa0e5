/* The gradients of conv2d, for its input and its weight. */
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

/* The pairs are down, then across. */
typedef struct layer {
    int64_t input[4];
    int64_t weight[4];
    int64_t stride[2];
    int64_t padding[2];
    int64_t dilation[2];
} layer;

typedef struct operands {
    const layer *layer;
    c10l_tensor *input;
    c10l_tensor *weight;
    c10l_tensor *grad;
} operands;

static int64_t groups_of(const layer *l) {
    return l->input[1] / l->weight[1];
}

static c10l_tensor *input_gradient(void *context) {
    const operands *x = context;
    const layer *l = x->layer;
    return c10l_conv2d_backward_input(x->grad, x->weight, l->input, 4, l->stride, 2, l->padding, 2,
                                      l->dilation, 2, groups_of(l));
}

static c10l_tensor *weight_gradient(void *context) {
    const operands *x = context;
    const layer *l = x->layer;
    return c10l_conv2d_backward_weight(x->grad, x->input, l->weight, 4, l->stride, 2, l->padding, 2,
                                       l->dilation, 2, groups_of(l));
}

static operands random_operands(const layer *l, c10l_dtype dtype) {
    int64_t output[4] = {l->input[0], l->weight[0]};
    for (int i = 0; i < 2; i++) {
        const int64_t reach = (l->weight[2 + i] - 1) * l->dilation[i];
        output[2 + i] = (l->input[2 + i] + 2 * l->padding[i] - reach - 1) / l->stride[i] + 1;
    }
    operands x = {l};
    x.input = random_tensor(dtype, l->input, 4);
    x.weight = random_tensor(dtype, l->weight, 4);
    x.grad = random_tensor(dtype, output, 4);
    return x;
}

/* What a gradient's element should be. Its rounding error is a share of `magnitude`. */
typedef struct exact_sum {
    double value;
    double magnitude;
} exact_sum;

static void add_term(exact_sum *sum, double term) {
    sum->value += term;
    sum->magnitude += fabs(term);
}

/* Follows each product of the forward pass back to its two factors. */
static void sum_terms(const operands *x, exact_sum *for_input, exact_sum *for_weight) {
    const layer *l = x->layer;
    const double *input = values_of(x->input);
    const double *weight = values_of(x->weight);
    const double *grad = values_of(x->grad);
    const int64_t *sizes = c10l_sizes(x->grad);
    for (int64_t output = 0; output < c10l_numel(x->grad); output++) {
        const int64_t plane = output / (sizes[2] * sizes[3]);
        const int64_t group = plane / (sizes[1] / groups_of(l));
        const int64_t top = output / sizes[3] % sizes[2] * l->stride[0] - l->padding[0];
        const int64_t left = output % sizes[3] * l->stride[1] - l->padding[1];
        int64_t tap = plane % sizes[1] * l->weight[1] * l->weight[2] * l->weight[3];
        for (int64_t channel = 0; channel < l->weight[1]; channel++) {
            for (int64_t i = 0; i < l->weight[2]; i++) {
                for (int64_t j = 0; j < l->weight[3]; j++, tap++) {
                    const int64_t row = top + i * l->dilation[0];
                    const int64_t column = left + j * l->dilation[1];
                    if (row < 0 || row >= l->input[2] || column < 0 || column >= l->input[3])
                        continue;
                    const int64_t at =
                        ((group * l->weight[1] + channel) * l->input[2] + row) * l->input[3] +
                        column;
                    add_term(&for_input[at], grad[output] * weight[tap]);
                    add_term(&for_weight[tap], grad[output] * input[at]);
                }
            }
        }
    }
}

static void check_sums(const char *name, int index, c10l_tensor *result, const exact_sum *expected,
                       c10l_dtype dtype) {
    const double rounding = dtype == C10L_FLOAT16 ? 0x1p-11 : dtype == C10L_BFLOAT16 ? 0x1p-8 : 0;
    const double share = dtype == C10L_FLOAT64 ? 0x1p-50 : 0x1p-21;
    const double *actual = values_of(result);
    for (int64_t i = 0; i < c10l_numel(result); i++) {
        const exact_sum sum = expected[i];
        if (!(fabs(actual[i] - sum.value) <= rounding * fabs(sum.value) + share * sum.magnitude))
            FAIL("layer %d in %s: element %d for the %s is %.9g, not %.9g", index,
                 c10l_dtype_name(dtype), (int)i, name, actual[i], sum.value);
    }
}

static const layer layers[] = {
    {{2, 35, 7, 7}, {19, 35, 3, 3}, {1, 1}, {1, 1}, {1, 1}},      /* two parts of the channels */
    {{1, 2, 6, 5}, {197, 2, 3, 3}, {1, 1}, {0, 0}, {1, 1}},       /* two parts of the filters */
    {{5, 3, 31, 29}, {9, 3, 3, 3}, {1, 1}, {0, 0}, {1, 1}},       /* several slices and threads */
    {{1, 2, 45, 67}, {5, 2, 7, 7}, {2, 2}, {3, 3}, {1, 1}},       /* phases with unequal taps */
    {{1, 1, 2, 1700}, {5, 1, 2, 5}, {1, 2}, {0, 3}, {1, 3}},      /* pieces of a row */
    {{1, 2, 1, 330}, {5, 2, 1, 300}, {1, 1}, {0, 0}, {1, 1}},     /* a long window */
    {{2, 5, 29, 33}, {5, 1, 3, 3}, {1, 1}, {1, 1}, {1, 1}},       /* depthwise */
    {{1, 4, 20, 35}, {8, 1, 3, 5}, {2, 3}, {2, 7}, {2, 2}},       /* phases that no tap reads */
    {{2, 6, 11, 20}, {52, 3, 1, 1}, {1, 1}, {0, 0}, {1, 1}},      /* pointwise, in groups */
    {{1, 9, 6, 33}, {4, 9, 1, 1}, {2, 2}, {0, 0}, {1, 1}},        /* 1 by 1, but strided */
    {{2, 3, 5, 4}, {6, 3, 2, 1}, {1, 1}, {4, 3}, {1, 1}},         /* more padding than reach */
    {{3, 2, 2, 1}, {7, 2, 4, 3}, {3, 2}, {4, 2}, {1, 1}},         /* phases with no inputs */
    {{3, 2, 5, 6}, {3, 2, 4, 4}, {9, INT64_MAX}, {0, 0}, {1, 1}}, /* one output */
};

static void check_layers(c10l_dtype even, c10l_dtype odd) {
    for (int i = 0; i < COUNT_OF(layers); i++) {
        C10L_SCOPED(c10l_scope_begin());
        const c10l_dtype dtype = i % 2 ? odd : even;
        operands x = random_operands(&layers[i], dtype);
        exact_sum *for_input =
            calloc((size_t)(c10l_numel(x.input) + c10l_numel(x.weight)), sizeof *for_input);
        CHECK(for_input);
        exact_sum *for_weight = for_input + c10l_numel(x.input);
        sum_terms(&x, for_input, for_weight);
        check_sums("input", i, CHECK_SAME_BITS_EVERYWHERE(input_gradient, &x), for_input, dtype);
        check_sums("weight", i, CHECK_SAME_BITS_EVERYWHERE(weight_gradient, &x), for_weight, dtype);
        free(for_input);
    }
}

TEST(convolution_gradients_in_float32) {
    check_layers(C10L_FLOAT32, C10L_FLOAT32);
}

TEST(convolution_gradients_in_float64) {
    check_layers(C10L_FLOAT64, C10L_FLOAT64);
}

TEST(convolution_gradients_in_half_types) {
    check_layers(C10L_FLOAT16, C10L_BFLOAT16);
}

static c10l_tensor *channels_last(c10l_tensor *tensor) {
    c10l_tensor *dense = MADE(c10l_contiguous(MADE(c10l_permute(tensor, INTS(0, 2, 3, 1)))));
    return MADE(c10l_permute(dense, INTS(0, 3, 1, 2)));
}

TEST(convolution_gradients_survive_allocation_failures) {
    operands x =
        random_operands(&(layer){{2, 3, 7, 6}, {5, 3, 3, 2}, {2, 3}, {1, 1}, {1, 1}}, C10L_FLOAT16);
    operands strided = {x.layer, channels_last(x.input), channels_last(x.weight),
                        channels_last(x.grad)};
    CHECK_SURVIVES_ALLOCATION_FAILURES(input_gradient, &strided);
    CHECK_SURVIVES_ALLOCATION_FAILURES(weight_gradient, &strided);
    CHECK(same_bits(MADE(input_gradient(&strided)), MADE(input_gradient(&x))));
    CHECK(same_bits(MADE(weight_gradient(&strided)), MADE(weight_gradient(&x))));
}

TEST(merged_phases_survive_allocation_failures) {
    operands x = random_operands(&(layer){{2, 3, 2, 31}, {5, 3, 1, 11}, {1, 5}, {0, 2}, {1, 1}},
                                 C10L_FLOAT32);
    CHECK_SURVIVES_ALLOCATION_FAILURES(input_gradient, &x);
}

TEST(convolution_gradients_refuse_bad_arguments) {
    const layer good = {{2, 3, 5, 5}, {4, 3, 3, 3}, {1, 1}, {0, 0}, {1, 1}};
    const test_computation gradients[] = {input_gradient, weight_gradient};
    for (int i = 0; i < COUNT_OF(gradients); i++) {
        layer l = good;
        operands x = random_operands(&l, C10L_INT32);
        CHECK_ERROR(!gradients[i](&x), C10L_ERROR_NOT_IMPLEMENTED, "int32");
        x = random_operands(&l, C10L_FLOAT32);
        l.padding[1] = 1;
        CHECK_ERROR(!gradients[i](&x), C10L_ERROR_RUNTIME,
                    "grad_output to have shape [2, 4, 3, 5], but got [2, 4, 3, 3]");
        l.stride[0] = 0;
        CHECK_ERROR(!gradients[i](&x), C10L_ERROR_RUNTIME, "stride must be at least 1");
        l = good;
        l.input[2] = l.weight[2] = -1;
        CHECK_ERROR(!gradients[i](&x), C10L_ERROR_RUNTIME, "negative");
        l = good;
        x.grad = MADE(c10l_to(x.grad, C10L_FLOAT64));
        CHECK_ERROR(!gradients[i](&x), C10L_ERROR_RUNTIME, "grad_output to have the input's dtype");
    }
    const operands x = random_operands(&good, C10L_FLOAT32);
    CHECK_ERROR(
        !c10l_conv2d_backward_input(x.grad, x.weight, INTS(5, 5), INTS(1), INTS(0), INTS(1), 1),
        C10L_ERROR_RUNTIME, "an input of 3 dimensions");
    CHECK_ERROR(!c10l_conv2d_backward_weight(x.grad, x.input, INTS(4, 2, 3, 3), INTS(1), INTS(0),
                                             INTS(1), 1),
                C10L_ERROR_RUNTIME, "needs 2 channels");
}
