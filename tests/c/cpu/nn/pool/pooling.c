/* Max and average pooling. */
#include "support/test.h"

#include <math.h>

typedef struct pooling {
    int64_t sizes[3];
    int64_t kernel;
    int64_t stride;
    int64_t padding;
    c10l_tensor *input;
} pooling;

static c10l_tensor *largest(void *context) {
    const pooling *p = context;
    return c10l_max_pool2d_with(p->input, &p->kernel, 1, &p->stride, 1, &p->padding, 1, INTS(1),
                                true);
}

static c10l_tensor *indices_of_largest(void *context) {
    const pooling *p = context;
    c10l_tensor *values = NULL;
    c10l_tensor *indices = NULL;
    if (c10l_max_pool2d_indices(p->input, &p->kernel, 1, &p->stride, 1, &p->padding, 1, INTS(1),
                                true, &values, &indices) != C10L_OK)
        return NULL;
    c10l_release(values);
    return indices;
}

static c10l_tensor *average(void *context) {
    const pooling *p = context;
    return c10l_avg_pool2d_with(p->input, &p->kernel, 1, &p->stride, 1, &p->padding, 1, true, false,
                                NULL);
}

static c10l_tensor *adaptive_average(void *context) {
    return c10l_adaptive_avg_pool2d(((const pooling *)context)->input, INTS(3, 2));
}

static c10l_tensor *adaptive_largest(void *context) {
    c10l_tensor *values = NULL;
    c10l_tensor *indices = NULL;
    if (c10l_adaptive_max_pool2d(((const pooling *)context)->input, INTS(4, 5), &values,
                                 &indices) != C10L_OK)
        return NULL;
    c10l_release(indices);
    return values;
}

/* float64 is pooled one output at a time, and so is a check on the vectors. */
static void check_against_float64(test_computation compute, pooling p, c10l_dtype dtype,
                                  double tolerance) {
    C10L_SCOPED(c10l_scope_begin());
    p.input = random_tensor(dtype, p.sizes, 3);
    c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(compute, &p);
    p.input = MADE(c10l_to(p.input, C10L_FLOAT64));
    const double *actual = values_of(result);
    const double *expected = values_of(MADE(compute(&p)));
    for (int64_t i = 0; i < c10l_numel(result); i++) {
        if (!(fabs(actual[i] - expected[i]) <= tolerance))
            FAIL("%s, kernel size %d: output %d is %.9g, not %.9g", c10l_dtype_name(dtype),
                 (int)p.kernel, (int)i, actual[i], expected[i]);
    }
}

static const pooling poolings[] = {
    {{3, 9, 33}, 2, 2, 0},  {{2, 61, 63}, 3, 2, 1}, {{7, 45, 47}, 3, 1, 1},
    {{1, 3, 900}, 3, 1, 0}, {{2, 11, 50}, 5, 3, 2}, {{2, 20, 21}, 17, 2, 8},
};

TEST(max_pooling) {
    for (int i = 0; i < COUNT_OF(poolings); i++) {
        check_against_float64(largest, poolings[i], i % 2 ? C10L_FLOAT16 : C10L_FLOAT32, 0);
        check_against_float64(indices_of_largest, poolings[i], i % 2 ? C10L_FLOAT32 : C10L_BFLOAT16,
                              0);
    }
    check_against_float64(largest, poolings[1], C10L_INT8, 0);
    check_against_float64(adaptive_largest, poolings[2], C10L_FLOAT32, 0);
}

TEST(average_pooling) {
    for (int i = 0; i < COUNT_OF(poolings); i++)
        check_against_float64(average, poolings[i], C10L_FLOAT32, 1e-6);
    check_against_float64(average, poolings[1], C10L_FLOAT16, 0x1p-10 + 1e-6);
    check_against_float64(adaptive_average, poolings[1], C10L_FLOAT32, 1e-6);
}

static c10l_tensor *indices_in_volumes(void *context) {
    const pooling *p = context;
    c10l_tensor *volumes = c10l_unsqueeze(p->input, 0);
    c10l_tensor *values = NULL;
    c10l_tensor *indices = NULL;
    const c10l_status status = c10l_max_pool3d_with_indices_with(
        volumes, &p->kernel, 1, &p->stride, 1, &p->padding, 1, INTS(1), true, &values, &indices);
    c10l_release(volumes);
    c10l_release(values);
    return status == C10L_OK ? indices : NULL;
}

static c10l_tensor *average_in_volumes(void *context) {
    const pooling *p = context;
    c10l_tensor *volumes = c10l_unsqueeze(p->input, 0);
    c10l_tensor *means = c10l_avg_pool3d_with(volumes, &p->kernel, 1, &p->stride, 1, &p->padding, 1,
                                              true, false, NULL);
    c10l_release(volumes);
    return means;
}

TEST(pooling_over_three_axes) {
    for (int i = 0; i < COUNT_OF(poolings); i++) {
        if (poolings[i].sizes[0] + 2 * poolings[i].padding < poolings[i].kernel)
            continue;
        check_against_float64(indices_in_volumes, poolings[i], i % 2 ? C10L_FLOAT32 : C10L_BFLOAT16,
                              0);
        check_against_float64(average_in_volumes, poolings[i], C10L_FLOAT32, 1e-6);
    }
}

TEST(pooling_with_channels_last) {
    pooling p = {.kernel = 3, .stride = 2, .padding = 1};
    p.input =
        MADE(c10l_permute(random_tensor(C10L_FLOAT32, INTS(2, 31, 30, 43)), INTS(0, 3, 1, 2)));
    CHECK_SAME_BITS_EVERYWHERE(largest, &p);
    CHECK_SAME_BITS_EVERYWHERE(indices_of_largest, &p);
    CHECK_SAME_BITS_EVERYWHERE(average, &p);
    CHECK_SURVIVES_ALLOCATION_FAILURES(indices_of_largest, &p);
}

TEST(pooling_survives_allocation_failures) {
    pooling p = poolings[0];
    p.input = MADE(c10l_permute(random_tensor(C10L_FLOAT32, INTS(1, 6, 4, 3)), INTS(0, 3, 1, 2)));
    CHECK_SURVIVES_ALLOCATION_FAILURES(indices_of_largest, &p);
    CHECK_SURVIVES_ALLOCATION_FAILURES(adaptive_average, &p);
    CHECK_SURVIVES_ALLOCATION_FAILURES(adaptive_largest, &p);
    CHECK_SURVIVES_ALLOCATION_FAILURES(indices_in_volumes, &p);
}
