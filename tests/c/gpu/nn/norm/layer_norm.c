/* layer_norm and rms_norm on the device, with their gradients. */
#include "gpu/check.h"

#include <math.h>

enum { INPUT, WEIGHT, BIAS, GRAD };
typedef enum result { OUTPUT, MEAN, RSTD, INPUT_GRAD, WEIGHT_GRAD, BIAS_GRAD } result;

typedef struct request {
    bool is_centered;
    result wanted;
} request;

static c10l_tensor *normalized(c10l_tensor *const *x, const void *context) {
    const request *asked = context;
    const int64_t length = c10l_size(x[INPUT], 1);
    c10l_tensor *r[BIAS_GRAD + 1] = {[MEAN] = C10L_NONE};
    CHECK_OK(asked->is_centered ? c10l_native_layer_norm(x[INPUT], &length, 1, x[WEIGHT], x[BIAS],
                                                         1e-5, &r[OUTPUT], &r[MEAN], &r[RSTD])
                                : c10l_native_rms_norm(x[INPUT], &length, 1, x[WEIGHT], 1e-5,
                                                       &r[OUTPUT], &r[RSTD]));
    if (asked->wanted >= INPUT_GRAD)
        CHECK_OK(c10l_native_layer_norm_backward(
            x[GRAD], x[INPUT], &length, 1, r[MEAN], r[RSTD], x[WEIGHT], asked->wanted == INPUT_GRAD,
            asked->wanted != INPUT_GRAD, &r[INPUT_GRAD], &r[WEIGHT_GRAD], &r[BIAS_GRAD]));
    for (int i = 0; i < COUNT_OF(r); i++)
        r[i] = r[i] && r[i] != C10L_NONE ? MADE(r[i]) : NULL;
    return r[asked->wanted];
}

/* The terms of a result reach 4 or more and may cancel. The errors of a column's terms add up like
 * a random walk. */
static double tolerance_for(result wanted, const c10l_tensor *input) {
    const double single = tolerance_of(C10L_FLOAT32);
    if (wanted == MEAN || wanted == RSTD)
        return single;
    if (wanted >= WEIGHT_GRAD)
        return 2 * single * sqrt((double)c10l_size(input, 0));
    return fmax(2 * single, tolerance_of(c10l_tensor_dtype(input)));
}

static void check_norm(bool is_centered, c10l_tensor *input, c10l_tensor *weight, c10l_tensor *bias,
                       c10l_tensor *grad) {
    for (request asked = {is_centered, OUTPUT}; asked.wanted <= BIAS_GRAD; asked.wanted++) {
        if (is_centered || (asked.wanted != MEAN && asked.wanted != BIAS_GRAD))
            CHECK_LIKE_CPU(tolerance_for(asked.wanted, input), normalized, &asked, input, weight,
                           bias, grad);
    }
}

static void check_input(bool is_centered, c10l_tensor *input, c10l_dtype parameter_dtype) {
    const int64_t length = c10l_size(input, 1);
    check_norm(is_centered, input, random_tensor(parameter_dtype, INTS(length)),
               random_tensor(parameter_dtype, INTS(length)),
               random_tensor(c10l_tensor_dtype(input), c10l_sizes(input), 2));
}

TEST(norms_take_rows_for_lanes_warps_and_blocks) {
    const int64_t shapes[][2] = {{5, 1}, {19, 13}, {3, 512}, {2, 1101}};
    for (int d = 0; d < COUNT_OF(float_dtypes); d++) {
        for (int i = 0; i < COUNT_OF(shapes); i++) {
            c10l_tensor *input = random_tensor(float_dtypes[d], shapes[i], 2);
            check_input(true, input, i % 2 ? C10L_FLOAT32 : float_dtypes[d]);
            if (i == d + 1)
                check_input(false, input, float_dtypes[d]);
        }
    }
}

TEST(norms_cut_long_rows_and_many_rows) {
    check_input(false, random_tensor(C10L_FLOAT32, INTS(2, 16391)), C10L_FLOAT32);
    check_input(true, random_tensor(C10L_BFLOAT16, INTS(1, 32771)), C10L_FLOAT32);
    check_input(true, random_tensor(C10L_FLOAT32, INTS(601, 67)), C10L_FLOAT32);
}

TEST(a_large_mean_costs_no_accuracy) {
    const int64_t lengths[] = {37, 16391};
    for (int i = 0; i < COUNT_OF(lengths); i++) {
        c10l_tensor *spread = random_tensor(C10L_FLOAT32, INTS(2, lengths[i]));
        check_input(true, MADE(c10l_add_scalar(spread, C10L_FLOAT(1e5))), C10L_FLOAT32);
    }
}

TEST(norms_take_any_layout_and_no_parameters) {
    c10l_tensor *flat = random_tensor(C10L_FLOAT16, INTS(121));
    c10l_tensor *misaligned = MADE(c10l_view(MADE(c10l_narrow(flat, 0, 1, 120)), INTS(5, 24)));
    c10l_tensor *transposed = MADE(c10l_t(random_tensor(C10L_FLOAT16, INTS(24, 5))));
    c10l_tensor *strided = MADE(c10l_slice(flat, 0, 0, 48, 2));
    c10l_tensor *expanded = MADE(c10l_expand(strided, INTS(5, 24)));
    check_norm(true, misaligned, C10L_NONE, strided, transposed);
    check_norm(true, transposed, MADE(c10l_narrow(flat, 0, 3, 24)), C10L_NONE, expanded);
    check_norm(false, transposed, C10L_NONE, C10L_NONE, misaligned);
}

TEST(norms_take_special_values_and_empty_inputs) {
    c10l_tensor *values = vector_of(C10L_FLOAT32, REALS(1, NAN, 2, 1, INFINITY, 2, 0, 0, 0));
    for (int is_centered = 0; is_centered < 2; is_centered++) {
        check_input(is_centered, MADE(c10l_view(values, INTS(3, 3))), C10L_FLOAT32);
        check_input(is_centered, random_tensor(C10L_FLOAT32, INTS(0, 5)), C10L_FLOAT32);
        check_input(is_centered, random_tensor(C10L_FLOAT32, INTS(5, 0)), C10L_FLOAT32);
    }
    c10l_tensor *equal = MADE(c10l_full(INTS(2, 777), C10L_FLOAT(1234.567)));
    CHECK_LIKE_CPU(0, normalized, &((request){true, OUTPUT}), equal, C10L_NONE, C10L_NONE);
}

static c10l_tensor *gradient_by_autograd(c10l_tensor *const *x, const void *context) {
    c10l_tensor *output = MADE(c10l_layer_norm(x[INPUT], INTS(3, 7), x[WEIGHT], x[BIAS], 1e-5));
    CHECK_OK(c10l_backward_with(&output, &x[GRAD], 1, x, GRAD, 0));
    return MADE(c10l_grad(x[*(const int *)context]));
}

TEST(autograd_differentiates_layer_norm_on_the_device) {
    c10l_tensor *x[GRAD + 1];
    for (int k = 0; k <= GRAD; k++) {
        const bool is_parameter = k == WEIGHT || k == BIAS;
        x[k] = is_parameter ? random_tensor(C10L_FLOAT32, INTS(3, 7))
                            : random_tensor(C10L_FLOAT32, INTS(2, 2, 3, 7));
        CHECK_OK(c10l_set_requires_grad(x[k], k != GRAD));
    }
    for (int k = 0; k < GRAD; k++)
        CHECK_LIKE_CPU(2 * tolerance_of(C10L_FLOAT32), gradient_by_autograd, &k, x[0], x[1], x[2],
                       x[3]);
}
