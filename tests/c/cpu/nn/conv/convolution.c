/* Convolution, by each of its methods and in each dtype. */
#include "op_table.h"
#include "support/test.h"

#include <math.h>

/* The pairs are down, then across. */
typedef struct layer {
    int64_t input[4];
    int64_t weight[4];
    int64_t stride[2];
    int64_t padding[2];
    int64_t dilation[2];
} layer;

typedef struct inputs {
    const layer *layer;
    c10l_tensor *input;
    c10l_tensor *weight;
    c10l_tensor *bias;
} inputs;

static int64_t groups_of(const layer *l) {
    return l->input[1] / l->weight[1];
}

static c10l_tensor *convolve(void *context) {
    const inputs *x = context;
    const layer *l = x->layer;
    return c10l_conv2d_with(x->input, x->weight, x->bias, l->stride, 2, l->padding, 2, l->dilation,
                            2, groups_of(l));
}

static inputs random_inputs(const layer *l, c10l_dtype dtype) {
    inputs x = {l};
    x.input = random_tensor(dtype, l->input, 4);
    x.weight = random_tensor(dtype, l->weight, 4);
    x.bias = random_tensor(dtype, l->weight, 1);
    return x;
}

/* One output without its bias, from the planes of its group and the weights of its filter. */
static double correlate(const layer *l, const double *planes, const double *weights, int64_t row,
                        int64_t column) {
    double sum = 0;
    for (int64_t channel = 0; channel < l->weight[1]; channel++) {
        for (int64_t i = 0; i < l->weight[2]; i++) {
            for (int64_t j = 0; j < l->weight[3]; j++, weights++) {
                const int64_t y = row * l->stride[0] + i * l->dilation[0] - l->padding[0];
                const int64_t x = column * l->stride[1] + j * l->dilation[1] - l->padding[1];
                if (y >= 0 && y < l->input[2] && x >= 0 && x < l->input[3])
                    sum += *weights * planes[(channel * l->input[2] + y) * l->input[3] + x];
            }
        }
    }
    return sum;
}

/* `rounding` is the relative error of the result's dtype, and `per_term` that of the sum. */
static void check_layer(const layer *l, c10l_dtype dtype, double rounding, double per_term) {
    C10L_SCOPED(c10l_scope_begin());
    inputs x = random_inputs(l, dtype);
    c10l_tensor *output = CHECK_SAME_BITS_EVERYWHERE(convolve, &x);
    const double *actual = values_of(output);
    const double *input = values_of(x.input);
    const double *weight = values_of(x.weight);
    const double *bias = values_of(x.bias);
    const int64_t *sizes = c10l_sizes(output);
    const int64_t terms = l->weight[1] * l->weight[2] * l->weight[3];
    for (int64_t i = 0; i < c10l_numel(output); i++) {
        const int64_t plane = i / (sizes[2] * sizes[3]);
        const int64_t filter = plane % sizes[1];
        const int64_t group = plane / (sizes[1] / groups_of(l));
        const double *planes = input + group * l->weight[1] * l->input[2] * l->input[3];
        const double expected = bias[filter] + correlate(l, planes, weight + filter * terms,
                                                         i / sizes[3] % sizes[2], i % sizes[3]);
        if (!(fabs(actual[i] - expected) <= rounding * fabs(expected) + per_term * (double)terms))
            FAIL("%s, %d terms: output %d is %.9g, not %.9g", c10l_dtype_name(dtype), (int)terms,
                 (int)i, actual[i], expected);
    }
}

static const layer layers[] = {
    {{2, 35, 7, 7}, {11, 35, 3, 3}, {1, 1}, {1, 1}, {1, 1}},  /* two runs of channels */
    {{1, 3, 9, 9}, {70, 3, 3, 3}, {1, 1}, {0, 0}, {1, 1}},    /* many tiles of filters */
    {{1, 2, 45, 67}, {3, 2, 7, 7}, {2, 2}, {3, 3}, {1, 1}},   /* several blocks of rows */
    {{1, 1, 2, 1700}, {3, 1, 2, 5}, {1, 2}, {0, 3}, {1, 3}},  /* pieces of a row */
    {{1, 1, 1, 400}, {2, 1, 1, 300}, {1, 1}, {0, 0}, {1, 1}}, /* two runs of one window */
    {{2, 5, 19, 23}, {5, 1, 3, 3}, {1, 1}, {1, 1}, {1, 1}},   /* depthwise */
    {{1, 4, 20, 35}, {8, 1, 3, 5}, {2, 3}, {2, 7}, {2, 2}},   /* two filters to a channel */
    {{2, 6, 21, 20}, {52, 3, 1, 1}, {1, 1}, {0, 0}, {1, 1}},  /* pointwise */
    {{1, 9, 5, 5}, {4, 9, 1, 1}, {1, 1}, {0, 0}, {1, 1}},     /* pointwise, with few filters */
    {{1, 9, 6, 33}, {4, 9, 1, 1}, {2, 2}, {0, 0}, {1, 1}},    /* 1 by 1, but strided */
};

TEST(convolution_in_float32) {
    for (int i = 0; i < COUNT_OF(layers); i++)
        check_layer(&layers[i], C10L_FLOAT32, 0x1p-24, 2e-6);
}

TEST(convolution_in_half_types) {
    for (int i = 0; i < COUNT_OF(layers); i++)
        check_layer(&layers[i], i % 2 ? C10L_FLOAT16 : C10L_BFLOAT16, i % 2 ? 0x1p-11 : 0x1p-8,
                    2e-6);
}

TEST(convolution_in_float64_and_integers) {
    for (int i = 0; i < COUNT_OF(layers); i++)
        check_layer(&layers[i], i % 2 ? C10L_FLOAT64 : C10L_INT32, 0, 1e-14);
}

TEST(threads_share_the_filters_of_one_block) {
    check_layer(&(layer){{1, 33, 7, 7}, {100, 33, 3, 3}, {1, 1}, {1, 1}, {1, 1}}, C10L_FLOAT32,
                0x1p-24, 2e-6);
    check_layer(&(layer){{1, 150, 9, 9}, {97, 150, 1, 1}, {1, 1}, {0, 0}, {1, 1}}, C10L_FLOAT32,
                0x1p-24, 2e-6);
}

typedef struct volumes {
    c10l_tensor *input;
    c10l_tensor *weight;
    c10l_tensor *bias;
    bool transposed;
} volumes;

static c10l_tensor *convolve_volumes(void *context) {
    const volumes *x = context;
    return c10l_convolution(x->input, x->weight, x->bias, INTS(2, 1, 3), INTS(1, 2, 0),
                            INTS(1, 2, 1), x->transposed, INTS(1, 0, 2), 1);
}

static c10l_tensor *gradient_of_weight(void *context) {
    C10L_SCOPED(c10l_scope_begin());
    volumes x = *(const volumes *)context;
    x.weight = MADE(c10l_detach(x.weight));
    CHECK_OK(c10l_set_requires_grad(x.weight, true));
    c10l_tensor *output = MADE(convolve_volumes(&x));
    c10l_tensor *grad = MADE(c10l_detach(output));
    return c10l_tensor_list_get(MADE(c10l_gradients(&output, &grad, 1, &x.weight, 1, 0)), 0);
}

static volumes random_volumes(c10l_dtype dtype, int64_t channels, int64_t width, bool transposed) {
    volumes x = {.transposed = transposed};
    x.input = random_tensor(dtype, INTS(1, channels, 4, 7, width));
    x.weight = random_tensor(dtype, INTS(channels, channels, 3, 3, 2));
    x.bias = random_tensor(dtype, INTS(channels));
    return x;
}

static double largest_magnitude(c10l_tensor *tensor) {
    return values_of(MADE(c10l_amax(MADE(c10l_abs(tensor)))))[0];
}

/* float64 goes by plain im2col, and so is a check on the shared copies. */
TEST(three_axes_and_their_transpose) {
    for (int transposed = 0; transposed < 2; transposed++) {
        volumes x = random_volumes(C10L_FLOAT32, 19, 23, transposed);
        c10l_tensor *output = CHECK_SAME_BITS_EVERYWHERE(convolve_volumes, &x);
        volumes wide = {MADE(c10l_to(x.input, C10L_FLOAT64)), MADE(c10l_to(x.weight, C10L_FLOAT64)),
                        MADE(c10l_to(x.bias, C10L_FLOAT64)), transposed};
        c10l_tensor *error = MADE(c10l_sub(output, MADE(convolve_volumes(&wide))));
        const double terms = (double)c10l_numel(x.weight) / (double)c10l_numel(x.bias);
        CHECK(largest_magnitude(error) <= 2e-6 * terms);
        c10l_tensor *exact = MADE(gradient_of_weight(&wide));
        error = MADE(c10l_sub(CHECK_SAME_BITS_EVERYWHERE(gradient_of_weight, &x), exact));
        CHECK(largest_magnitude(error) <= 1e-5 * largest_magnitude(exact));
        x = random_volumes(C10L_FLOAT16, 2, 4, transposed);
        CHECK_SURVIVES_ALLOCATION_FAILURES(convolve_volumes, &x);
    }
}

static c10l_tensor *convolve_same_in_one_dimension(void *context) {
    const inputs *x = context;
    return c10l_conv1d_padding(x->input, x->weight, x->bias, INTS(1), "same", INTS(1), 1);
}

TEST(convolution_survives_allocation_failures) {
    inputs x = random_inputs(&layers[0], C10L_FLOAT16);
    c10l_tensor *channels_last = random_tensor(C10L_FLOAT16, INTS(2, 7, 7, 35));
    x.input = MADE(c10l_permute(channels_last, INTS(0, 3, 1, 2)));
    x.weight = MADE(c10l_transpose(x.weight, 2, 3));
    CHECK_SURVIVES_ALLOCATION_FAILURES(convolve, &x);

    x.input = counting(C10L_FLOAT32, INTS(1, 4));
    x.weight = counting(C10L_FLOAT32, INTS(1, 1, 2));
    x.bias = C10L_NONE;
    CHECK_SURVIVES_ALLOCATION_FAILURES(convolve_same_in_one_dimension, &x);
    CHECK_VALUES(MADE(convolve_same_in_one_dimension(&x)), 1, 2, 3, 0);
}

TEST(a_complex_convolution_has_the_same_bits_everywhere_and_survives_allocation_failures) {
    static const layer l = {{2, 3, 5, 7}, {3, 3, 3, 2}, {1, 2}, {1, 0}, {1, 1}};
    inputs x = random_inputs(&l, C10L_FLOAT32);
    x.input = MADE(c10l_complex(x.input, random_tensor(C10L_FLOAT32, l.input, 4)));
    x.weight = MADE(c10l_complex(x.weight, random_tensor(C10L_FLOAT32, l.weight, 4)));
    x.bias = MADE(c10l_complex(x.bias, x.bias));
    CHECK_SAME_BITS_EVERYWHERE(convolve, &x);
    CHECK_SURVIVES_ALLOCATION_FAILURES(convolve, &x);
}

/* These pack their weights for the methods with channels last, or are linear layers. */
static const layer packed_layers[] = {
    {{1, 48, 23, 26}, {41, 48, 3, 3}, {1, 1}, {1, 1}, {1, 1}}, /* Winograd, in bands */
    {{9, 70, 3, 4}, {40, 35, 3, 3}, {1, 1}, {1, 1}, {1, 1}},   /* Winograd, with groups */
    {{3, 3, 40, 61}, {37, 3, 5, 21}, {2, 4}, {2, 3}, {1, 1}},  /* direct, in two chunks */
    {{4, 70, 9, 15}, {70, 1, 5, 5}, {1, 1}, {2, 2}, {1, 1}},   /* depthwise */
    {{3, 20, 2, 2}, {9, 20, 2, 2}, {1, 1}, {0, 0}, {1, 1}},    /* linear */
};

static c10l_tensor *convolve_packed(void *context) {
    const inputs *x = context;
    const layer *l = x->layer;
    c10l_tensor *packed =
        c10i_pack_convolution(x->weight, l->stride, 2, l->dilation, 2, groups_of(l));
    c10l_tensor *output =
        packed ? c10i_packed_convolution(x->input, packed, l->weight, 4, x->bias, l->stride, 2,
                                         l->padding, 2, l->dilation, 2, groups_of(l))
               : NULL;
    c10l_release(packed);
    return output;
}

/* The layer keeps its input's shape, so that can stand for the gradient of its result. */
static c10l_tensor *gradient_of_depthwise_weight(void *context) {
    const inputs *x = context;
    const layer *l = x->layer;
    return c10l_conv2d_backward_weight(x->input, x->input, l->weight, 4, l->stride, 2, l->padding,
                                       2, l->dilation, 2, groups_of(l));
}

TEST(gradient_of_a_depthwise_weight_on_a_small_plane) {
    inputs x = random_inputs(&packed_layers[3], C10L_FLOAT32);
    CHECK_SAME_BITS_EVERYWHERE(gradient_of_depthwise_weight, &x);
    CHECK_SURVIVES_ALLOCATION_FAILURES(gradient_of_depthwise_weight, &x);
}

TEST(convolution_by_packed_weights) {
    for (int i = 0; i < COUNT_OF(packed_layers); i++) {
        C10L_SCOPED(c10l_scope_begin());
        inputs x = random_inputs(&packed_layers[i], C10L_FLOAT32);
        inputs wide = {x.layer, MADE(c10l_to(x.input, C10L_FLOAT64)),
                       MADE(c10l_to(x.weight, C10L_FLOAT64)), MADE(c10l_to(x.bias, C10L_FLOAT64))};
        c10l_tensor *exact = MADE(convolve(&wide));
        c10l_tensor *results[] = {CHECK_SAME_BITS_EVERYWHERE(convolve, &x),
                                  CHECK_SAME_BITS_EVERYWHERE(convolve_packed, &x)};
        for (int j = 0; j < COUNT_OF(results); j++)
            CHECK(largest_magnitude(MADE(c10l_sub(results[j], exact))) <=
                  1e-5 * largest_magnitude(exact));
        CHECK_SURVIVES_ALLOCATION_FAILURES(convolve, &x);
        CHECK_SURVIVES_ALLOCATION_FAILURES(convolve_packed, &x);
    }
    inputs narrow = random_inputs(&layers[6], C10L_FLOAT32);
    CHECK_SURVIVES_ALLOCATION_FAILURES(convolve_packed, &narrow);
}
