/* cross_entropy and nll_loss on the device, with their gradients. */
#include "gpu/check.h"

#include <math.h>

enum { INPUT, TARGET, WEIGHT, GRAD };
enum { IGNORE = 200 };
typedef enum result { LOSS, TARGET_WEIGHT, LOGSUMEXP, INPUT_GRAD, NLL, NLL_WEIGHT } result;

typedef struct request {
    double smoothing;
    result wanted;
} request;

static c10l_tensor *scored(c10l_tensor *const *x, const void *context) {
    const request *asked = context;
    c10l_tensor *r[4];
    const bool is_nll = asked->wanted >= NLL;
    CHECK_OK(is_nll ? c10l_native_nll_loss(x[INPUT], x[TARGET], x[WEIGHT], IGNORE, &r[0], &r[1])
                    : c10l_native_cross_entropy(x[INPUT], x[TARGET], x[WEIGHT], IGNORE,
                                                asked->smoothing, &r[0], &r[1], &r[2], &r[3]));
    for (int i = 0; i < (is_nll ? 2 : 4); i++)
        MADE(r[i]);
    if (asked->wanted != INPUT_GRAD)
        return r[is_nll ? asked->wanted - NLL : asked->wanted];
    CHECK_OK(c10l_backward_with(&r[LOSS], &x[GRAD], 1, &x[INPUT], 1, 0));
    return MADE(c10l_grad(x[INPUT]));
}

/* The first is the last class, and every third from the second on is ignored. */
static c10l_tensor *targets_for(c10l_tensor *input, c10l_dtype dtype) {
    const int64_t dim = c10l_dim(input) == 1 ? 0 : 1;
    const int64_t classes = c10l_size(input, dim);
    c10l_tensor *lines = MADE(c10l_select(input, dim, 0));
    double targets[1024];
    CHECK(c10l_numel(lines) <= COUNT_OF(targets));
    for (int64_t i = 0; i < c10l_numel(lines); i++) {
        const double any =
            (double)(i == 0 ? classes - 1 : (int64_t)random_below((uint64_t)classes));
        targets[i] = i % 3 == 1 ? IGNORE : any;
    }
    return MADE(c10l_view(vector_of(dtype, targets, c10l_numel(lines)), c10l_sizes(lines),
                          c10l_dim(lines)));
}

static void check_losses(c10l_tensor *input, c10l_tensor *target, c10l_tensor *weight,
                         double smoothing) {
    c10l_tensor *grad = random_tensor(C10L_FLOAT32, c10l_sizes(target), c10l_dim(target));
    c10l_tensor *leaf = MADE(c10l_detach(input));
    CHECK_OK(c10l_set_requires_grad(leaf, true));
    for (request asked = {smoothing, LOSS}; asked.wanted <= NLL_WEIGHT; asked.wanted++) {
        /* A gradient is a difference of terms that reach 4. */
        const double of_gradient =
            fmax(2 * tolerance_of(C10L_FLOAT32), tolerance_of(c10l_tensor_dtype(input)));
        const double of_others = asked.wanted >= NLL ? 0 : tolerance_of(C10L_FLOAT32);
        CHECK_LIKE_CPU(asked.wanted == INPUT_GRAD ? of_gradient : of_others, scored, &asked, leaf,
                       target, weight, grad);
    }
}

/* From 0 to 1. */
static c10l_tensor *weights_for(c10l_tensor *input, c10l_dtype dtype) {
    const int64_t classes = c10l_size(input, c10l_dim(input) == 1 ? 0 : 1);
    c10l_tensor *sizes = MADE(c10l_abs(random_tensor(dtype, INTS(classes))));
    return MADE(c10l_mul_scalar(sizes, C10L_FLOAT(0.25)));
}

static void check_plain_and_smoothed(c10l_tensor *input, c10l_dtype weight_dtype) {
    c10l_tensor *target = targets_for(input, C10L_INT64);
    check_losses(input, target, C10L_NONE, 0);
    check_losses(input, target, weights_for(input, weight_dtype), 0.2);
}

TEST(class_losses_take_lines_for_lanes_warps_and_blocks) {
    const int64_t shapes[][2] = {{5, 1}, {19, 10}, {4, 1101}};
    for (int d = 0; d < COUNT_OF(float_dtypes); d++) {
        for (int i = 0; i < COUNT_OF(shapes); i++)
            check_plain_and_smoothed(random_tensor(float_dtypes[d], shapes[i], 2),
                                     i % 2 ? C10L_FLOAT32 : float_dtypes[d]);
    }
    check_plain_and_smoothed(random_tensor(C10L_FLOAT32, INTS(3, 16391)), C10L_FLOAT32);
    check_plain_and_smoothed(random_tensor(C10L_FLOAT32, INTS(531, 19)), C10L_FLOAT32);
}

TEST(class_losses_take_each_option_alone) {
    c10l_tensor *input = random_tensor(C10L_FLOAT32, INTS(7, 33));
    c10l_tensor *target = targets_for(input, C10L_UINT8);
    check_losses(input, target, weights_for(input, C10L_FLOAT32), 0);
    check_losses(input, target, C10L_NONE, 0.2);
    check_losses(input, target, C10L_NONE, 1);
}

TEST(class_losses_take_any_layout) {
    c10l_tensor *image = random_tensor(C10L_BFLOAT16, INTS(2, 11, 3, 5));
    c10l_tensor *const inputs[] = {
        image,
        MADE(c10l_permute(image, INTS(0, 3, 1, 2))),
        MADE(c10l_narrow(image, 3, 1, 3)),
        MADE(c10l_narrow(random_tensor(C10L_FLOAT16, INTS(4, 40)), 1, 1, 37)),
        MADE(c10l_t(random_tensor(C10L_FLOAT32, INTS(301, 4)))),
        MADE(c10l_expand(random_tensor(C10L_FLOAT32, INTS(4, 1)), INTS(4, 9))),
        random_tensor(C10L_FLOAT32, INTS(9)),
        random_tensor(C10L_FLOAT32, INTS(0, 9)),
    };
    for (int i = 0; i < COUNT_OF(inputs); i++)
        check_losses(inputs[i], targets_for(inputs[i], C10L_INT64),
                     weights_for(inputs[i], C10L_FLOAT32), 0.2);
}

TEST(class_losses_take_special_values) {
    c10l_tensor *values =
        vector_of(C10L_FLOAT32, REALS(1, NAN, 1, INFINITY, 1, -INFINITY, -INFINITY, 1, -INFINITY,
                                      -INFINITY, NAN, NAN, 1e6, 1e6 + 1, -3e38, -3e38));
    c10l_tensor *input = MADE(c10l_view(values, INTS(8, 2)));
    c10l_tensor *target = vector_of(C10L_INT64, REALS(0, 0, 0, 0, 0, IGNORE, 0, 0));
    check_losses(input, target, C10L_NONE, 0);
    check_losses(input, target, C10L_NONE, 0.2);

    /* Whole parts of its lines are masked. */
    c10l_tensor *masked = MADE(c10l_t(random_tensor(C10L_FLOAT32, INTS(301, 4))));
    CHECK_OK(c10l_fill_(MADE(c10l_narrow(masked, 1, 0, 250)), C10L_FLOAT(-INFINITY)));
    check_plain_and_smoothed(masked, C10L_FLOAT32);
}

static c10l_tensor *on_device(c10l_tensor *tensor) {
    return MADE(c10l_to_device(tensor, C10L_DTYPE_AUTO, cuda_device(), false));
}

TEST(a_bad_target_is_reported_at_the_next_wait) {
    const c10l_device device = cuda_device();
    c10l_tensor *zeros = on_device(vector_of(C10L_FLOAT32, REALS(0, 0)));
    c10l_tensor *x[] = {on_device(random_tensor(C10L_FLOAT32, INTS(2, 5))), NULL, C10L_NONE};
    x[TARGET] = on_device(vector_of(C10L_INT64, REALS(IGNORE, 5)));
    scored(x, &(request){0, LOSS});
    CHECK_ERROR(c10l_device_synchronize(device), C10L_ERROR_INDEX, "index 5,");
    x[TARGET] = on_device(vector_of(C10L_INT64, REALS(-1, IGNORE)));
    scored(x, &(request){0, NLL});
    CHECK_ERROR(c10l_device_synchronize(device), C10L_ERROR_INDEX, "index -1,");
    MADE(c10l_native_cross_entropy_backward(zeros, x[INPUT], x[TARGET], C10L_NONE, IGNORE, 0, zeros,
                                            zeros));
    CHECK_ERROR(c10l_device_synchronize(device), C10L_ERROR_INDEX, "cross_entropy");
    CHECK_OK(c10l_device_synchronize(device));
}
