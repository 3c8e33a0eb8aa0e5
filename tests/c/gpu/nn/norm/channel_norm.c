/* batch_norm, group_norm and instance_norm on the device, with their gradients. */
#include "gpu/samples.h"

#include <math.h>

enum { INPUT, WEIGHT, BIAS, GRAD, RUNNING_MEAN, RUNNING_VAR };
typedef enum result { OUTPUT, MEAN, RSTD, VARIANCE, INPUT_GRAD, WEIGHT_GRAD, BIAS_GRAD } result;

/* In place of a number of groups. */
enum { TRAINING = -1, EVALUATION = -2 };

typedef struct request {
    int64_t groups;
    result wanted;
} request;

static c10l_tensor *normalized(c10l_tensor *const *x, const void *context) {
    const request *asked = context;
    const bool trains = asked->groups == TRAINING;
    const bool for_input = asked->wanted == INPUT_GRAD;
    c10l_tensor *r[BIAS_GRAD + 1] = {0};
    CHECK_OK(asked->groups > 0 ? c10l_native_group_norm(x[INPUT], asked->groups, x[WEIGHT], x[BIAS],
                                                        1e-5, &r[OUTPUT], &r[MEAN], &r[RSTD])
                               : c10l_native_batch_norm(
                                     x[INPUT], x[RUNNING_MEAN], x[RUNNING_VAR], x[WEIGHT], x[BIAS],
                                     trains, 1e-5, &r[OUTPUT], &r[MEAN], &r[RSTD], &r[VARIANCE]));
    if (asked->wanted >= INPUT_GRAD && asked->groups > 0)
        CHECK_OK(c10l_native_group_norm_backward(x[GRAD], x[INPUT], asked->groups, r[MEAN], r[RSTD],
                                                 x[WEIGHT], for_input, !for_input, &r[INPUT_GRAD],
                                                 &r[WEIGHT_GRAD], &r[BIAS_GRAD]));
    else if (asked->wanted >= INPUT_GRAD)
        CHECK_OK(c10l_native_batch_norm_backward(x[GRAD], x[INPUT], r[MEAN], r[RSTD], x[WEIGHT],
                                                 trains, for_input, !for_input, &r[INPUT_GRAD],
                                                 &r[WEIGHT_GRAD], &r[BIAS_GRAD]));
    for (int i = 0; i < COUNT_OF(r); i++)
        r[i] = r[i] ? MADE(r[i]) : NULL;
    return r[asked->wanted];
}

/* The terms of a result reach 4 or more and may cancel. The errors of a channel's terms add up like
 * a random walk. */
static double tolerance_for(result wanted, const c10l_tensor *input) {
    const double single = tolerance_of(C10L_FLOAT32);
    if (wanted >= WEIGHT_GRAD)
        return 2 * single * sqrt((double)c10l_numel(input) / (double)c10l_size(input, 1));
    if (wanted == OUTPUT || wanted == INPUT_GRAD)
        return fmax(2 * single, tolerance_of(c10l_tensor_dtype(input)));
    return single;
}

static c10l_tensor *variances(c10l_dtype dtype, int64_t channels) {
    return indices_between(2, 9, dtype, &channels, 1);
}

/* C10L_DTYPE_AUTO stands for no weight and no bias. */
static void check_norm(int64_t groups, c10l_tensor *input, c10l_tensor *grad,
                       c10l_dtype parameter_dtype) {
    const int64_t channels = c10l_size(input, 1);
    const bool is_affine = parameter_dtype != C10L_DTYPE_AUTO;
    const c10l_dtype dtype = is_affine ? parameter_dtype : C10L_FLOAT32;
    c10l_tensor *weight = is_affine ? laid_out(GAPPED, dtype, &channels, 1) : C10L_NONE;
    c10l_tensor *bias = is_affine ? random_tensor(dtype, &channels, 1) : C10L_NONE;
    c10l_tensor *mean = random_tensor(dtype, &channels, 1);
    for (request asked = {groups, OUTPUT}; asked.wanted <= BIAS_GRAD; asked.wanted++) {
        if (groups < 0 || asked.wanted != VARIANCE)
            CHECK_LIKE_CPU(tolerance_for(asked.wanted, input), normalized, &asked, input, weight,
                           bias, grad, mean, variances(dtype, channels));
    }
}

static c10l_tensor *random_like(const c10l_tensor *tensor) {
    return random_tensor(c10l_tensor_dtype(tensor), c10l_sizes(tensor), c10l_dim(tensor));
}

TEST(channel_norms_take_each_dtype_in_both_layouts) {
    const int64_t kinds[] = {TRAINING, EVALUATION, 1, 2, 6};
    for (int k = 0; k < COUNT_OF(kinds); k++) {
        for (int d = 0; d < COUNT_OF(float_dtypes); d++) {
            c10l_tensor *input = random_tensor(float_dtypes[d], INTS(3, 6, 7, 11));
            check_norm(kinds[k], (k + d) % 2 ? with_channels_last(input) : input,
                       d == 1 ? with_channels_last(random_like(input)) : random_like(input),
                       k % 2 ? C10L_FLOAT32 : float_dtypes[d]);
        }
    }
}

TEST(channel_norms_take_long_channels_and_many) {
    c10l_tensor *inputs[] = {
        random_tensor(C10L_FLOAT32, INTS(2, 2, 4099)),
        with_channels_last(random_tensor(C10L_FLOAT32, INTS(1, 2, 13, 17, 19))),
        random_tensor(C10L_FLOAT32, INTS(9, 802)),
    };
    for (int i = 0; i < COUNT_OF(inputs); i++) {
        check_norm(TRAINING, inputs[i], random_like(inputs[i]), C10L_FLOAT32);
        check_norm(EVALUATION, inputs[i], random_like(inputs[i]), C10L_FLOAT32);
        check_norm(2, inputs[i], random_like(inputs[i]), C10L_FLOAT32);
    }
}

TEST(channel_norms_take_any_strides_and_no_parameters) {
    for (sample_layout layout = MISALIGNED; layout < LAYOUTS; layout++)
        check_norm(layout % 2 ? TRAINING : 2, laid_out(layout, C10L_FLOAT32, INTS(3, 4, 5, 3)),
                   laid_out(LAYOUTS - layout, C10L_FLOAT32, INTS(3, 4, 5, 3)), C10L_DTYPE_AUTO);
}

TEST(a_channel_with_a_large_mean_costs_no_accuracy) {
    c10l_tensor *spread = random_tensor(C10L_FLOAT32, INTS(3, 2, 211));
    c10l_tensor *input = MADE(c10l_add_scalar(spread, C10L_FLOAT(1e5)));
    check_norm(TRAINING, input, random_like(input), C10L_FLOAT32);
    check_norm(1, input, random_like(input), C10L_FLOAT32);
}

TEST(channel_norms_take_nan_and_empty_inputs) {
    c10l_tensor *values = vector_of(C10L_FLOAT32, REALS(1, NAN, 2, 1, 5, 2, 7, 7, 7));
    c10l_tensor *inputs[] = {MADE(c10l_view(values, INTS(1, 3, 3))),
                             random_tensor(C10L_FLOAT32, INTS(0, 3, 5)),
                             random_tensor(C10L_FLOAT32, INTS(2, 3, 0))};
    for (int i = 0; i < COUNT_OF(inputs); i++) {
        check_norm(TRAINING, inputs[i], random_like(inputs[i]), C10L_DTYPE_AUTO);
        check_norm(EVALUATION, inputs[i], random_like(inputs[i]), C10L_DTYPE_AUTO);
        check_norm(3, inputs[i], random_like(inputs[i]), C10L_DTYPE_AUTO);
    }
}

/* Gives the output, and after it the running statistics that the call has moved. */
static c10l_tensor *tracked(c10l_tensor *const *x, const void *context) {
    c10l_tensor *output =
        *(const bool *)context
            ? MADE(c10l_instance_norm(x[0], C10L_NONE, C10L_NONE, x[1], x[2], true, 0.3, 1e-5,
                                      false))
            : MADE(c10l_batch_norm(x[0], x[1], x[2], C10L_NONE, C10L_NONE, true, 0.3, 1e-5));
    return MADE(c10l_cat(TENSORS(MADE(c10l_view(output, INTS(-1))), x[1], x[2]), 0));
}

TEST(training_moves_the_running_statistics_on_the_device) {
    for (int k = 0; k < 2 * COUNT_OF(float_dtypes); k++) {
        const c10l_dtype dtype = float_dtypes[k / 2];
        CHECK_LIKE_CPU(tolerance_of(dtype), tracked, &(bool){k % 2},
                       random_tensor(dtype, INTS(3, 5, 4, 7)), random_tensor(dtype, INTS(5)),
                       variances(dtype, 5));
    }
}
