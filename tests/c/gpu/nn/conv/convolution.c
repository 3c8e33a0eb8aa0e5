/* Convolution on the device, plain and transposed, with its gradients. */
#include "gpu/samples.h"

typedef struct example {
    int axes;
    int64_t input[5];
    int64_t weight[5];
    int64_t groups;
    int64_t stride[3];
    int64_t padding[3];
    int64_t dilation[3];
    bool transposed;
    int64_t output_padding[3];
} example;

static const example examples[] = {
    {2, {3, 9, 7, 9}, {11, 9, 3, 3}, 1, {1, 1}, {1, 1}, {1, 1}},
    {2, {2, 6, 9, 12}, {4, 3, 2, 3}, 2, {2, 3}, {0, 2}, {2, 1}},
    {2, {3, 5, 4, 7}, {7, 5, 1, 1}, 1, {1, 1}, {0, 0}, {1, 1}}, /* channels last needs no copy */
    {2, {1, 6, 4, 7}, {4, 3, 1, 1}, 2, {1, 1}, {0, 0}, {1, 1}}, /* nor does one sample */
    {2, {2, 4, 6, 7}, {3, 4, 1, 1}, 1, {2, 2}, {0, 0}, {1, 1}},
    {2, {2, 1, 3, 3}, {1, 1, 3, 3}, 1, {INT64_MAX / 2, 1}, {0, 0}, {1, 1}},
    {2, {3, 13, 7, 15}, {13, 1, 3, 3}, 13, {1, 1}, {1, 1}, {1, 1}}, /* depthwise */
    {2, {2, 3, 9, 8}, {6, 1, 3, 2}, 3, {2, 1}, {2, 0}, {1, 3}},
    {1, {2, 4, 37}, {6, 2, 5}, 2, {3}, {4}, {2}},
    {3, {2, 2, 5, 4, 7}, {3, 2, 2, 3, 2}, 1, {2, 1, 2}, {1, 1, 0}, {1, 1, 2}},
    {3, {1, 2, 4, 5, 3}, {4, 1, 3, 2, 2}, 2, {1, 2, 1}, {1, 0, 1}, {1, 1, 1}},
    {2, {2, 4, 5, 7}, {4, 3, 3, 2}, 2, {2, 3}, {1, 0}, {1, 2}, true, {1, 2}},
    {2, {2, 3, 4, 5}, {3, 2, 1, 1}, 1, {1, 1}, {0, 0}, {1, 1}, true, {0, 0}},
    {2, {2, 3, 4, 5}, {3, 1, 2, 3}, 3, {2, 1}, {0, 1}, {1, 3}, true, {1, 2}},
    {1, {3, 2, 9}, {2, 3, 4}, 1, {2}, {1}, {1}, true, {0}},
    {3, {1, 2, 3, 2, 4}, {2, 2, 2, 2, 3}, 1, {2, 2, 1}, {0, 0, 1}, {1, 1, 1}, true, {0, 1, 0}},
};

static c10l_tensor *convolved(c10l_tensor *const *x, const void *context) {
    const example *e = context;
    const int n = e->axes;
    if (n == 2 && !e->transposed)
        return MADE(c10l_conv2d_with(x[0], x[1], x[2], e->stride, n, e->padding, n, e->dilation, n,
                                     e->groups));
    return MADE(c10l_convolution(x[0], x[1], x[2], e->stride, n, e->padding, n, e->dilation, n,
                                 e->transposed, e->output_padding, n, e->groups));
}

static c10l_tensor *bias_for(const example *e, c10l_dtype dtype) {
    const int64_t filters = e->transposed ? e->weight[1] * e->groups : e->weight[0];
    return MADE(c10l_slice(indices_between(-3, 4, dtype, INTS(2 * filters)), 0, 0, 2 * filters, 2));
}

/* Every sum of these small integers is exact, even in bfloat16, so no tap can go astray unseen. */
static void check_exactly(const example *e, c10l_dtype dtype, bool channels_last, bool has_bias) {
    c10l_tensor *input = indices_between(-2, 3, dtype, e->input, e->axes + 2);
    c10l_tensor *weight = indices_between(-2, 3, dtype, e->weight, e->axes + 2);
    check_with_gradients(0, convolved, e,
                         TENSORS(channels_last ? with_channels_last(input) : input,
                                 dtype == C10L_FLOAT16 ? with_channels_last(weight) : weight,
                                 has_bias ? bias_for(e, dtype) : C10L_NONE));
}

TEST(convolutions_of_every_kind_are_exact_on_integers) {
    for (int i = 0; i < COUNT_OF(examples); i++) {
        for (int k = 0; k < 4; k++)
            check_exactly(&examples[i], float_dtypes[(i + k) % 3], k / 2, k % 2);
    }
}

/* The terms of a sum reach 16 and may cancel. Those that are folded were rounded to the dtype. */
TEST(convolutions_take_any_strides) {
    const int chosen[] = {1, 7, 11};
    for (int i = 0; i < COUNT_OF(chosen); i++) {
        const example *e = &examples[chosen[i]];
        for (sample_layout layout = DENSE; layout < LAYOUTS; layout++) {
            const c10l_dtype dtype = float_dtypes[(i + layout) % 3];
            check_with_gradients(16 * tolerance_of(dtype), convolved, e,
                                 TENSORS(laid_out(layout, dtype, e->input, 4),
                                         laid_out(layout, dtype, e->weight, 4), C10L_NONE));
        }
    }
}

TEST(a_convolution_takes_no_batch_and_an_empty_one) {
    const int chosen[] = {1, 7};
    for (int i = 0; i < COUNT_OF(chosen); i++) {
        example e = examples[chosen[i]];
        check_with_gradients(0, convolved, &e,
                             TENSORS(indices_between(-2, 3, C10L_FLOAT32, e.input + 1, 3),
                                     indices_between(-2, 3, C10L_FLOAT32, e.weight, 4), C10L_NONE));
        e.input[0] = 0;
        check_exactly(&e, C10L_FLOAT32, false, true);
    }
}
