/* The gradients of pooling, and unpooling. */
#include "support/test.h"

#include <math.h>
#include <string.h>

/* Windows of 3 by 3 with a stride of 2 overlap, and the last ones reach past the padding. */
static const int64_t input_size[] = {3, 5, 62, 67};
static const int64_t output_size[] = {3, 5, 32, 34};

typedef struct operands {
    c10l_tensor *grad;
    c10l_tensor *indices;
} operands;

static c10l_tensor *max_gradient(void *context) {
    const operands *x = context;
    return c10l_max_pool2d_backward(x->grad, x->indices, input_size, 4);
}

static c10l_tensor *average_gradient(void *context) {
    const operands *x = context;
    return c10l_avg_pool2d_backward(x->grad, input_size, 4, INTS(3), INTS(2), INTS(1), true, false,
                                    NULL);
}

static c10l_tensor *adaptive_gradient(void *context) {
    return c10l_adaptive_avg_pool2d_backward(((const operands *)context)->grad, input_size, 4);
}

static c10l_tensor *unpooled(void *context) {
    const operands *x = context;
    return c10l_max_unpool2d(x->grad, x->indices, input_size + 2, 2);
}

static const test_computation gradients[] = {max_gradient, average_gradient, adaptive_gradient};

static operands strided_operands(c10l_dtype dtype) {
    c10l_tensor *values = NULL;
    c10l_tensor *indices = NULL;
    CHECK_OK(c10l_max_pool2d_indices(random_tensor(C10L_FLOAT32, input_size, 4), INTS(3), INTS(2),
                                     INTS(1), INTS(1), true, &values, &indices));
    c10l_release(values);
    c10l_tensor *image = random_tensor(dtype, INTS(output_size[2], output_size[3], output_size[1]));
    c10l_tensor *planes = MADE(c10l_permute(image, INTS(2, 0, 1)));
    return (operands){MADE(c10l_expand(planes, output_size, 4)), MADE(indices)};
}

/* `rounding` is the relative error of the dtype. */
static void check_against_float64(c10l_dtype dtype, double rounding) {
    C10L_SCOPED(c10l_scope_begin());
    operands x = strided_operands(dtype);
    operands exact = {MADE(c10l_contiguous(MADE(c10l_to(x.grad, C10L_FLOAT64)))), x.indices};
    for (int k = 0; k < COUNT_OF(gradients); k++) {
        c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(gradients[k], &x);
        const double *actual = values_of(result);
        const double *expected = values_of(MADE(gradients[k](&exact)));
        for (int64_t i = 0; i < c10l_numel(result); i++) {
            if (!(fabs(actual[i] - expected[i]) <= rounding * fabs(expected[i]) + 1e-6))
                FAIL("gradient %d in %s: element %d is %.9g, not %.9g", k, c10l_dtype_name(dtype),
                     (int)i, actual[i], expected[i]);
        }
    }
}

TEST(pooling_gradients) {
    check_against_float64(C10L_FLOAT32, 0x1p-24);
    check_against_float64(C10L_FLOAT16, 0x1p-11);
    check_against_float64(C10L_BFLOAT16, 0x1p-8);
    check_against_float64(C10L_FLOAT64, 0);
}

TEST(unpooling) {
    operands x = strided_operands(C10L_BFLOAT16);
    c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(unpooled, &x);
    c10l_tensor *blank = MADE(c10l_flatten_dims(MADE(c10l_zeros_like(result)), 2, 3));
    c10l_tensor *scattered = MADE(c10l_scatter(blank, 2, MADE(c10l_flatten_dims(x.indices, 2, 3)),
                                               MADE(c10l_flatten_dims(x.grad, 2, 3))));
    CHECK(memcmp(values_of(result), values_of(scattered),
                 (size_t)c10l_numel(result) * sizeof(double)) == 0);
    CHECK_SURVIVES_ALLOCATION_FAILURES(unpooled, &x);
}

TEST(max_pooling_is_differentiated_from_c) {
    c10l_tensor *x = MADE(c10l_view(vector_of(C10L_FLOAT32, REALS(1, 5, 2, 3)), INTS(1, 1, 4)));
    x = MADE(c10l_clone(x));
    CHECK_OK(c10l_set_requires_grad(x, true));
    c10l_tensor *y = MADE(c10l_max_pool2d_with(x, INTS(1, 2), INTS(1), INTS(0), INTS(1), false));
    CHECK_OK(c10l_backward(MADE(c10l_sum(y))));
    CHECK_VALUES(MADE(c10l_grad(x)), 0, 2, 0, 1);
}

TEST(pooling_gradients_survive_allocation_failures) {
    operands x = strided_operands(C10L_BFLOAT16);
    x.indices = MADE(c10l_expand(MADE(c10l_select(x.indices, 0, 0)), output_size, 4));
    for (int k = 0; k < COUNT_OF(gradients); k++)
        CHECK_SURVIVES_ALLOCATION_FAILURES(gradients[k], &x);
}

static c10l_tensor *add_one_at(double index) {
    c10l_tensor *grad = MADE(c10l_view(vector_of(C10L_FLOAT32, REALS(1)), INTS(1, 1, 1)));
    c10l_tensor *indices = MADE(c10l_view(vector_of(C10L_INT64, &index, 1), INTS(1, 1, 1)));
    return c10l_max_pool2d_backward(grad, indices, INTS(1, 2, 2));
}

TEST(max_pooling_gradient_checks_its_indices) {
    CHECK_VALUES(MADE(add_one_at(3)), 0, 0, 0, 1);
    CHECK_VALUES(MADE(add_one_at(-1)), 0, 0, 0, 0);
    CHECK_ERROR(!add_one_at(4), C10L_ERROR_INDEX, "index 4 is outside a plane of 4 elements");
    CHECK_ERROR(!add_one_at(-2), C10L_ERROR_INDEX, "index -2 is outside");
}

TEST(pooling_gradients_refuse_bad_arguments) {
    const operands x = strided_operands(C10L_FLOAT32);
    operands one_image = {MADE(c10l_select(x.grad, 0, 0)), MADE(c10l_select(x.indices, 0, 0))};
    operands integers = {x.indices, x.indices};
    for (int k = 0; k < COUNT_OF(gradients); k++) {
        CHECK_ERROR(!gradients[k](&one_image), C10L_ERROR_RUNTIME,
                    "grad_output to have shape [3, 5, 32, 34]");
        CHECK_ERROR(!gradients[k](&integers), C10L_ERROR_NOT_IMPLEMENTED, "int64");
    }
    CHECK_ERROR(!max_gradient(&(operands){x.grad, x.grad}), C10L_ERROR_RUNTIME, "int64 indices");
    CHECK_ERROR(!max_gradient(&(operands){x.grad, one_image.indices}), C10L_ERROR_RUNTIME,
                "indices of shape [3, 5, 32, 34]");
    CHECK_ERROR(!c10l_adaptive_avg_pool2d_backward(x.grad, INTS(3, 5, 0, 1)), C10L_ERROR_RUNTIME,
                "must not be empty");
    CHECK_ERROR(!c10l_adaptive_avg_pool2d_backward(x.grad, INTS(7)), C10L_ERROR_RUNTIME,
                "an input of 3 dimensions");
}
