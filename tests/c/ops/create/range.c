/* arange, linspace and eye. */
#include "support/test.h"

#include <math.h>

typedef struct range {
    double start;
    double step;
    int64_t length;
    c10l_dtype dtype;
} range;

static c10l_tensor *run_arange(void *context) {
    const range *call = context;
    const double end = call->start + call->step * (double)call->length;
    return c10l_arange_with(C10L_FLOAT(call->start), C10L_FLOAT(end), C10L_FLOAT(call->step),
                            call->dtype, C10L_DEVICE_AUTO);
}

/* Every value here is exact in double, so the dtype's rounding is the only one. */
static void check_range(range call) {
    c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(run_arange, &call);
    c10l_tensor *exact = MADE(c10l_empty_with(INTS(call.length), C10L_FLOAT64, C10L_CPU));
    double *values = c10l_data(exact);
    for (int64_t i = 0; i < call.length; i++)
        values[i] = call.start + call.step * (double)i;
    CHECK(same_bits(result, MADE(c10l_to(exact, call.dtype))));
}

TEST(arange_around_its_block_and_above_the_grain) {
    const int64_t lengths[] = {0, 1, 511, 512, 513, 70001};
    for (int i = 0; i < COUNT_OF(lengths); i++) {
        check_range((range){-5, 3, lengths[i], C10L_INT64});
        check_range((range){9, -2, lengths[i], C10L_INT32});
        check_range((range){0.125, 0.75, lengths[i], C10L_FLOAT32});
        check_range((range){7.5, -0.25, lengths[i], C10L_FLOAT64});
        check_range((range){-3, 0.5, lengths[i], C10L_BFLOAT16});
    }
}

TEST(arange_is_exact_over_all_of_int64) {
    c10l_tensor *up =
        MADE(c10l_arange(C10L_INT(INT64_MIN), C10L_INT(INT64_MAX), C10L_INT(INT64_MAX)));
    CHECK_SHAPE(up, 3);
    CHECK_EQ(((const int64_t *)c10l_data(up))[2], INT64_MAX - 1);
    c10l_tensor *down = MADE(c10l_arange(C10L_INT(INT64_MAX), C10L_INT(-2), C10L_INT(INT64_MIN)));
    CHECK_SHAPE(down, 2);
    CHECK_EQ(((const int64_t *)c10l_data(down))[1], -1);
}

TEST(arange_refuses_bad_ranges) {
    const c10l_scalar *zero = C10L_INT(0);
    const c10l_scalar *one = C10L_INT(1);
    CHECK_ERROR(!c10l_arange(zero, one, zero), C10L_ERROR_RUNTIME, "nonzero");
    CHECK_ERROR(!c10l_arange(zero, one, C10L_FLOAT(NAN)), C10L_ERROR_RUNTIME, "nonzero");
    CHECK_ERROR(!c10l_arange(one, zero, one), C10L_ERROR_RUNTIME, "away from the end");
    CHECK_ERROR(!c10l_arange(C10L_INT(INT64_MAX), C10L_INT(INT64_MAX - 1), one), C10L_ERROR_RUNTIME,
                "away from the end");
    CHECK_ERROR(!c10l_arange(zero, C10L_FLOAT(INFINITY), one), C10L_ERROR_RUNTIME, "finite");
    CHECK_ERROR(!c10l_arange(C10L_INT(-1), C10L_INT(INT64_MAX), one), C10L_ERROR_RUNTIME,
                "length overflows");
    CHECK_ERROR(!c10l_arange(zero, one, C10L_FLOAT(1e-300)), C10L_ERROR_RUNTIME,
                "length overflows");
    CHECK_ERROR(!c10l_arange_with(zero, one, one, C10L_BOOL, C10L_CPU), C10L_ERROR_NOT_IMPLEMENTED,
                "bool");
}

TEST(arange_survives_allocation_failures) {
    range call = {0, 1, 100, C10L_FLOAT32};
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_arange, &call);
}

typedef struct linspace_call {
    int64_t steps;
    c10l_dtype dtype;
} linspace_call;

static c10l_tensor *run_linspace(void *context) {
    const linspace_call *call = context;
    return c10l_linspace_with(C10L_FLOAT(-0.3), C10L_INT(7), call->steps, call->dtype, C10L_CPU);
}

TEST(linspace_around_its_block_and_above_the_grain) {
    const int64_t lengths[] = {2, 3, 511, 512, 513, 1025, 70001};
    for (int k = 0; k < COUNT_OF(lengths); k++) {
        const int64_t last = lengths[k] - 1;
        linspace_call call = {lengths[k], C10L_FLOAT32};
        const double *actual = values_of(CHECK_SAME_BITS_EVERYWHERE(run_linspace, &call));
        CHECK(actual[0] == -0.3f && actual[last] == 7);
        for (int64_t i = 0; i <= last; i++) {
            const double expected = -0.3 + 7.3 * (double)i / (double)last;
            CHECK(fabs(actual[i] - expected) <= 0x1p-24 * fabs(expected) + 1e-14);
        }
    }
    CHECK_SAME_BITS_EVERYWHERE(run_linspace, (&(linspace_call){600, C10L_BFLOAT16}));
    CHECK_VALUES(MADE(run_linspace(&(linspace_call){3, C10L_INT8})), 0, 3, 7);
}

static c10l_tensor *run_eye(void *context) {
    return c10l_eye_with(2, (int64_t[]){3}, *(c10l_dtype *)context, C10L_CPU);
}

TEST(eye_of_every_dtype) {
    for (c10l_dtype dtype = 0; dtype < C10L_DTYPE_COUNT; dtype++)
        CHECK_VALUES(CHECK_SAME_BITS_EVERYWHERE(run_eye, &dtype), 1, 0, 0, 0, 1, 0);
}

TEST(eye_and_linspace_refuse_extreme_sizes) {
    CHECK_ERROR(!c10l_eye(INT64_MAX), C10L_ERROR_RUNTIME, "overflow");
    CHECK_ERROR(!run_linspace(&(linspace_call){INT64_MAX, C10L_FLOAT32}), C10L_ERROR_RUNTIME,
                "overflow");
}
