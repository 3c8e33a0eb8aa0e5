/* Max, average and adaptive pooling on the device, with their gradients. */
#include "gpu/samples.h"

#include <math.h>

typedef struct example {
    int axes;
    int64_t input[5];
    int64_t kernel[3]; /* which is also the output size of adaptive pooling */
    int64_t stride[3];
    int64_t padding[3];
    int64_t dilation[3];
    bool ceil_mode;
    bool counts_padding;
    int64_t divisor;
} example;

static const example examples[] = {
    {2, {2, 3, 21, 19}, {3, 3}, {2, 2}, {1, 1}, {1, 1}, false, true},
    {2, {1, 5, 10, 13}, {4, 3}, {3, 4}, {2, 0}, {2, 1}, true, true},
    {2, {2, 2, 7, 5}, {2, 7}, {1, 9}, {1, 3}, {3, 1}, true, false},
    {2, {1, 2, 9, 8}, {2, 5}, {5, 1}, {0, 2}, {1, 2}, false, false, -3},
    {2, {1, 401, 3, 5}, {2, 2}, {2, 2}, {0, 0}, {1, 1}, false, true},
    {1, {2, 3, 301}, {7}, {2}, {3}, {3}, true, false},
    {3, {2, 2, 5, 7, 6}, {2, 3, 4}, {1, 2, 3}, {1, 0, 2}, {2, 1, 1}, true, true},
};

static c10l_tensor *maxima(c10l_tensor *const *x, const void *context) {
    const example *e = context;
    const int n = e->axes;
    return MADE((n == 1   ? c10l_max_pool1d_with
                 : n == 2 ? c10l_max_pool2d_with
                          : c10l_max_pool3d_with)(x[0], e->kernel, n, e->stride, n, e->padding, n,
                                                  e->dilation, n, e->ceil_mode));
}

static c10l_tensor *indices_of_maxima(c10l_tensor *const *x, const void *context) {
    const example *e = context;
    const int n = e->axes;
    c10l_tensor *values, *indices;
    CHECK_OK((n == 1   ? c10l_max_pool1d_with_indices_with
              : n == 2 ? c10l_max_pool2d_with_indices_with
                       : c10l_max_pool3d_with_indices_with)(x[0], e->kernel, n, e->stride, n,
                                                            e->padding, n, e->dilation, n,
                                                            e->ceil_mode, &values, &indices));
    c10l_release(values);
    return MADE(indices);
}

static c10l_tensor *averages(c10l_tensor *const *x, const void *context) {
    const example *e = context;
    const int n = e->axes;
    if (n == 1)
        return MADE(c10l_avg_pool1d_with(x[0], e->kernel, n, e->stride, n, e->padding, n,
                                         e->ceil_mode, e->counts_padding));
    return MADE((n == 2 ? c10l_avg_pool2d_with : c10l_avg_pool3d_with)(
        x[0], e->kernel, n, e->stride, n, e->padding, n, e->ceil_mode, e->counts_padding,
        e->divisor ? &e->divisor : NULL));
}

static c10l_tensor *adaptive_maxima(c10l_tensor *const *x, const void *context) {
    const example *e = context;
    c10l_tensor *values, *indices;
    CHECK_OK((e->axes == 1 ? c10l_adaptive_max_pool1d
              : e->axes == 2
                  ? c10l_adaptive_max_pool2d
                  : c10l_adaptive_max_pool3d)(x[0], e->kernel, e->axes, &values, &indices));
    c10l_release(indices);
    return MADE(values);
}

static c10l_tensor *adaptive_averages(c10l_tensor *const *x, const void *context) {
    const example *e = context;
    return MADE((e->axes == 1   ? c10l_adaptive_avg_pool1d
                 : e->axes == 2 ? c10l_adaptive_avg_pool2d
                                : c10l_adaptive_avg_pool3d)(x[0], e->kernel, e->axes));
}

static void check_poolings(const example *e, c10l_tensor *input) {
    const double tolerance = tolerance_of(c10l_tensor_dtype(input));
    CHECK_LIKE_CPU(0, indices_of_maxima, e, input);
    check_with_gradients(0, maxima, e, &input, 1);
    check_with_gradients(0, adaptive_maxima, e, &input, 1);
    check_with_gradients(tolerance, averages, e, &input, 1);
    check_with_gradients(tolerance, adaptive_averages, e, &input, 1);
}

TEST(poolings_of_every_kind_take_both_layouts) {
    for (int i = 0; i < COUNT_OF(examples); i++) {
        const example *e = &examples[i];
        check_poolings(e, random_tensor(float_dtypes[i % 3], e->input, e->axes + 2));
        check_poolings(
            e, with_channels_last(random_tensor(float_dtypes[(i + 1) % 3], e->input, e->axes + 2)));
    }
}

TEST(poolings_take_any_strides_and_no_batch) {
    for (sample_layout layout = MISALIGNED; layout < LAYOUTS; layout++)
        check_poolings(&examples[1],
                       laid_out(layout, float_dtypes[layout % 3], examples[1].input + 1, 3));
}

static c10l_tensor *tiled_maxima(c10l_tensor *const *x, const void *context) {
    (void)context;
    return MADE(c10l_max_pool2d(x[0], INTS(2)));
}

TEST(the_first_maximum_wins_or_the_last_nan) {
    c10l_tensor *values = vector_of(C10L_FLOAT32, REALS(1, 1, NAN, 5, -INFINITY, -INFINITY, 1, 0,
                                                        NAN, 7, -INFINITY, -INFINITY));
    check_with_gradients(0, tiled_maxima, NULL, TENSORS(MADE(c10l_view(values, INTS(1, 2, 6)))));

    const example only_padding = {2, {1, 1, 1, 1}, {2, 2}, {1, 1}, {1, 1}, {2, 2}};
    c10l_tensor *pixel = random_tensor(C10L_FLOAT16, only_padding.input, 4);
    CHECK_VALUES(CHECK_LIKE_CPU(0, indices_of_maxima, &only_padding, pixel), -1);
    check_with_gradients(0, maxima, &only_padding, &pixel, 1);
}

static c10l_tensor *spread_to_indices(c10l_tensor *const *x, const void *context) {
    (void)context;
    return MADE(c10l_max_pool2d_backward(x[0], x[1], INTS(2, 3, 5, 7)));
}

TEST(the_gradient_of_maxima_takes_any_indices) {
    CHECK_LIKE_CPU(0, spread_to_indices, NULL,
                   indices_between(-4, 5, C10L_FLOAT32, INTS(2, 3, 19, 23)),
                   indices_between(-1, 35, C10L_INT64, INTS(2, 3, 19, 23)));
}

static c10l_tensor *spread_three(c10l_tensor *const *x, const void *context) {
    (void)context;
    c10l_tensor *grad = MADE(c10l_as_strided(x[0], INTS(1, 1, 3), INTS(0, 0, 1), (int64_t[]){1}));
    return MADE(
        c10l_max_pool2d_backward(grad, MADE(c10l_view(x[1], INTS(1, 1, 3))), INTS(1, 1, 5)));
}

TEST(the_gradient_of_maxima_reports_a_bad_index) {
    CHECK_VALUES(after_bad_index(spread_three, NULL, 5, "index 5"), 0, 1, 0, 0, 3);
    CHECK_VALUES(after_bad_index(spread_three, NULL, -2, "index -2"), 0, 1, 0, 0, 3);
}
