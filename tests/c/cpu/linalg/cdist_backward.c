/* The gradient of cdist. */
#include "support/test.h"

#include <math.h>

typedef struct slope_call {
    c10l_tensor *grad;
    c10l_tensor *a;
    c10l_tensor *b;
    double p;
    c10l_tensor *distances;
} slope_call;

static slope_call call_for(c10l_dtype dtype, int64_t rows, int64_t depth, double p) {
    c10l_tensor *a = random_tensor(dtype, INTS(rows, depth));
    c10l_tensor *b = random_tensor(dtype, INTS(2, 31, depth));
    return (slope_call){random_tensor(dtype, INTS(2, rows, 31)), a, b, p,
                        MADE(c10l_cdist_with(a, b, p, "donot_use_mm_for_euclid_dist"))};
}

static c10l_tensor *run_slopes(void *context) {
    const slope_call *call = context;
    return c10l_cdist_backward(call->grad, call->a, call->b, call->p, call->distances);
}

TEST(gradients_of_distances_have_the_same_bits_everywhere) {
    const c10l_dtype dtypes[] = {C10L_FLOAT64, C10L_FLOAT32, C10L_FLOAT16, C10L_BFLOAT16};
    const double orders[] = {1, 2, 3, INFINITY};
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        for (int i = 0; i < COUNT_OF(orders); i++) {
            const int64_t rows = orders[i] == 3 ? 11 : 67;
            slope_call call = call_for(dtypes[d], rows, 19, orders[i]);
            CHECK_SHAPE(CHECK_SAME_BITS_EVERYWHERE(run_slopes, &call), 2, rows, 19);
        }
    }
}

TEST(cdist_backward_survives_allocation_failures) {
    slope_call call = call_for(C10L_FLOAT16, 1, 5000, 1);
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_slopes, &call);
}

TEST(cdist_backward_refuses_bad_arguments) {
    const slope_call good = call_for(C10L_FLOAT32, 3, 4, 2);
    c10l_tensor *doubles = MADE(c10l_to(good.distances, C10L_FLOAT64));
    CHECK_ERROR(!c10l_cdist_backward(good.a, good.a, good.b, 2, good.distances), C10L_ERROR_RUNTIME,
                "grad is float32 [3, 4]");
    CHECK_ERROR(!c10l_cdist_backward(good.grad, good.a, good.b, 2, doubles), C10L_ERROR_RUNTIME,
                "cdist is float64");
    CHECK_ERROR(!c10l_cdist_backward(good.grad, good.a, good.b, -1, good.distances),
                C10L_ERROR_RUNTIME, "p must be");
    CHECK_ERROR(!c10l_cdist_backward(good.grad, good.a, good.grad, 2, good.distances),
                C10L_ERROR_RUNTIME, "differ in length");
}
