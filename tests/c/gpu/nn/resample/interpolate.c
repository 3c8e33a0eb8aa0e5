/* Nearest and linear resampling on the device, with their gradients. */
#include "gpu/samples.h"

typedef struct example {
    int axes;
    int64_t input[5];
    int64_t size[3]; /* or else the factors count */
    double factors[3];
} example;

static const example examples[] = {
    {2, {2, 3, 7, 9}, {14, 18}},
    {2, {1, 2, 23, 5}, {6, 17}},
    {2, {2, 3, 5, 1}, {1, 4}},
    {2, {1, 3, 9, 10}, {0}, {1.7, 0.45}},
    {2, {1, 2, 5, 7}, {0}, {1.19, 2.1}}, /* sizes that the factors keep and double */
    {1, {1, 2, 601}, {1303}},
    {3, {2, 2, 3, 5, 4}, {5, 3, 9}},
};

typedef struct request {
    const example *sizes;
    const char *mode;
    const bool *align_corners;
    bool antialias;
} request;

static c10l_tensor *resize(c10l_tensor *input, const request *asked) {
    const example *e = asked->sizes;
    const bool has_size = e->size[0] > 0;
    return c10l_interpolate_with(input, has_size ? e->size : NULL, has_size ? e->axes : 0,
                                 has_size ? NULL : e->factors, has_size ? 0 : e->axes, asked->mode,
                                 asked->align_corners, NULL, asked->antialias);
}

static c10l_tensor *resized(c10l_tensor *const *x, const void *context) {
    return MADE(resize(x[0], context));
}

static void check_modes(const example *e, c10l_tensor *input) {
    const char *linear = e->axes == 1 ? "linear" : e->axes == 2 ? "bilinear" : "trilinear";
    const double tolerance = tolerance_of(c10l_tensor_dtype(input));
    check_with_gradients(0, resized, &(request){e, "nearest"}, &input, 1);
    check_with_gradients(0, resized, &(request){e, "nearest-exact"}, &input, 1);
    check_with_gradients(tolerance, resized, &(request){e, linear}, &input, 1);
    check_with_gradients(tolerance, resized, &(request){e, linear, &(bool){true}}, &input, 1);
}

TEST(resampling_takes_sizes_and_factors_in_both_layouts) {
    for (int i = 0; i < COUNT_OF(examples); i++) {
        const example *e = &examples[i];
        check_modes(e, random_tensor(C10L_FLOAT32, e->input, e->axes + 2));
        check_modes(
            e, with_channels_last(random_tensor(float_dtypes[1 + i % 2], e->input, e->axes + 2)));
    }
}

TEST(resampling_takes_any_strides) {
    for (sample_layout layout = MISALIGNED; layout < LAYOUTS; layout++)
        check_modes(&examples[0], laid_out(layout, float_dtypes[layout % 3], examples[0].input, 4));
}

TEST(other_filters_are_left_to_the_fallback) {
    c10l_tensor *input = random_tensor(C10L_FLOAT32, examples[1].input, 4);
    input = MADE(c10l_to_device(input, C10L_DTYPE_AUTO, cuda_device(), false));
    const c10l_fallback_policy policy = c10l_get_fallback_policy();
    CHECK_OK(c10l_set_fallback_policy(C10L_FALLBACK_ERROR));
    CHECK_ERROR(!resize(input, &(request){&examples[1], "bicubic"}), C10L_ERROR_NOT_IMPLEMENTED,
                "resample");
    CHECK_ERROR(!resize(input, &(request){&examples[1], "bilinear", NULL, true}),
                C10L_ERROR_NOT_IMPLEMENTED, "resample");
    CHECK_OK(c10l_set_fallback_policy(policy));
}
