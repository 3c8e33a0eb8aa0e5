/* The fused gradients of the activations and of softmax. */
#include "support/near.h"

typedef enum kernel {
    THRESHOLD,
    LEAKY_RELU,
    SIGMOID,
    TANH,
    SILU,
    GELU,
    GELU_TANH,
    SOFTMAX,
    LOG_SOFTMAX,
    DROPOUT,
} kernel;

typedef struct backward_call {
    kernel which;
    c10l_tensor *grad;
    c10l_tensor *saved;
    int64_t dim;
} backward_call;

static const c10l_dtype dtypes[] = {C10L_FLOAT64, C10L_FLOAT32, C10L_FLOAT16, C10L_BFLOAT16};

static c10l_tensor *run_backward(void *context) {
    const backward_call *call = context;
    switch (call->which) {
    case THRESHOLD:
        return c10l_threshold_backward(call->grad, call->saved, C10L_FLOAT(0.5));
    case LEAKY_RELU:
        return c10l_leaky_relu_backward(call->grad, call->saved, C10L_FLOAT(0.25));
    case SIGMOID:
        return c10l_sigmoid_backward(call->grad, call->saved);
    case TANH:
        return c10l_tanh_backward(call->grad, call->saved);
    case SILU:
        return c10l_silu_backward(call->grad, call->saved);
    case GELU:
        return c10l_gelu_backward(call->grad, call->saved, "none");
    case GELU_TANH:
        return c10l_gelu_backward(call->grad, call->saved, "tanh");
    case SOFTMAX:
        return c10l_softmax_backward_data(call->grad, call->saved, call->dim);
    case LOG_SOFTMAX:
        return c10l_log_softmax_backward_data(call->grad, call->saved, call->dim);
    default:
        return c10l_native_dropout_backward(call->grad, call->saved, 1.25);
    }
}

TEST(elementwise_gradients_have_the_same_bits_everywhere) {
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        c10l_tensor *grad = random_tensor(dtypes[d], INTS(70001));
        c10l_tensor *saved = random_tensor(dtypes[d], INTS(70001));
        for (kernel which = THRESHOLD; which < SOFTMAX; which++)
            CHECK_SAME_BITS_EVERYWHERE(run_backward, &((backward_call){which, grad, saved, 0}));
        c10l_tensor *mask = MADE(c10l_gt(grad, saved));
        CHECK_SAME_BITS_EVERYWHERE(run_backward, &((backward_call){DROPOUT, grad, mask, 0}));
    }
}

TEST(softmax_gradients_have_the_same_bits_everywhere) {
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        for (int k = 0; k < 4; k++) {
            const int64_t shapes[][3] = {{3, 11, 1043}, {3, 1043, 11}};
            c10l_tensor *grad = random_tensor(dtypes[d], shapes[k / 2], 3);
            c10l_tensor *saved = random_tensor(dtypes[d], shapes[k / 2], 3);
            const int64_t dim = 1 + k % 2;
            CHECK_SAME_BITS_EVERYWHERE(run_backward, &((backward_call){SOFTMAX, grad, saved, dim}));
            CHECK_SAME_BITS_EVERYWHERE(run_backward,
                                       &((backward_call){LOG_SOFTMAX, grad, saved, dim}));
        }
    }
}

TEST(threshold_backward_passes_only_what_is_above) {
    c10l_tensor *grad = vector_of(C10L_FLOAT32, REALS(INFINITY, 2, 3, 4));
    c10l_tensor *saved = vector_of(C10L_FLOAT32, REALS(0, 0.5, 1, NAN));
    CHECK_VALUES(MADE(c10l_threshold_backward(grad, saved, C10L_FLOAT(0.5))), 0, 0, 3, 4);
}

TEST(gelu_backward_keeps_its_precision_in_the_tail) {
    c10l_tensor *points = vector_of(C10L_FLOAT32, REALS(-12, -8, -5, -2, 0, 2, 3e38, -3e38));
    c10l_tensor *ones = MADE(c10l_ones_like(points));
    const double *slopes = values_of(MADE(c10l_gelu_backward(ones, points, "none")));
    for (int i = 0; i < 8; i++) {
        const double x = values_of(points)[i];
        const double expected = erfc(-x / sqrt(2)) / 2 + x * exp(-x * x / 2) / sqrt(2 * M_PI);
        check_near(slopes[i], expected, 1e-6 * fabs(expected));
    }
}

TEST(activation_gradients_survive_allocation_failures) {
    c10l_tensor *strided = MADE(c10l_t(random_tensor(C10L_FLOAT16, INTS(5, 7))));
    c10l_tensor *mask = MADE(c10l_isnan(strided));
    for (kernel which = THRESHOLD; which <= DROPOUT; which++) {
        backward_call call = {which, strided, which == DROPOUT ? mask : strided, 0};
        CHECK_SURVIVES_ALLOCATION_FAILURES(run_backward, &call);
    }
}

TEST(activation_gradients_refuse_bad_arguments) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 3));
    c10l_tensor *integers = counting(C10L_INT64, INTS(2, 3));
    c10l_tensor *wider = counting(C10L_FLOAT32, INTS(2, 4));
    for (kernel which = THRESHOLD; which <= DROPOUT; which++) {
        c10l_tensor *saved = which == DROPOUT ? MADE(c10l_isnan(x)) : x;
        CHECK_ERROR(!run_backward(&(backward_call){which, wider, saved, 0}), C10L_ERROR_RUNTIME,
                    "4");
        CHECK_ERROR(!run_backward(&(backward_call){which, integers, integers, 0}),
                    C10L_ERROR_NOT_IMPLEMENTED, "int64");
    }
    CHECK_ERROR(!c10l_gelu_backward(x, x, "erf"), C10L_ERROR_RUNTIME, "not 'erf'");
    CHECK_ERROR(!c10l_leaky_relu_backward(x, x, C10L_FLOAT(1e300)), C10L_ERROR_RUNTIME, "float32");
    CHECK_ERROR(!c10l_softmax_backward_data(x, x, 2), C10L_ERROR_INDEX, "2");
    CHECK_ERROR(!c10l_softmax_backward_data(integers, x, 0), C10L_ERROR_RUNTIME,
                "grad_output is int64");
    CHECK_ERROR(!c10l_native_dropout_backward(x, x, 2), C10L_ERROR_RUNTIME, "mask must be bool");
}
