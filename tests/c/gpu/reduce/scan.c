/* cumsum on the device. It sums in double as the CPU does, but in another order. */
#include "gpu/samples.h"

#include <math.h>

static c10l_tensor *running_sum(c10l_tensor *const *inputs, const void *dim) {
    return MADE(c10l_cumsum(inputs[0], *(const int64_t *)dim));
}

static c10l_tensor *running_sum_in_place(c10l_tensor *const *inputs, const void *dim) {
    CHECK_OK(c10l_cumsum_(inputs[0], *(const int64_t *)dim));
    return inputs[0];
}

static double sum_tolerance(c10l_dtype dtype) {
    return dtype == C10L_FLOAT64 ? 1e-13 : tolerance_of(dtype);
}

TEST(cumsum_takes_each_dtype_dimension_and_layout) {
    for (c10l_dtype dtype = C10L_BOOL; dtype <= C10L_FLOAT64; dtype++) {
        for (int64_t dim = 0; dim < 3; dim++) {
            const sample_layout layout = (dtype + dim) % LAYOUTS;
            c10l_tensor *x = laid_out(layout, dtype, INTS(3, 19, 11));
            CHECK_LIKE_CPU(sum_tolerance(dtype), running_sum, &(int64_t){dim - 3}, x);
            if (dtype != C10L_BOOL && layout != BROADCAST)
                CHECK_LIKE_CPU(sum_tolerance(dtype), running_sum_in_place, &dim, x);
        }
    }
    CHECK_LIKE_CPU(0, running_sum, &(int64_t){0}, random_tensor(C10L_FLOAT32, NULL, 0));
}

TEST(cumsum_carries_totals_from_chunk_to_chunk) {
    const int64_t shapes[][3] = {{3, 4101, 1}, {2, 1031, 3}, {2, 131, 37}, {1, 4099, 17}};
    for (int i = 0; i < COUNT_OF(shapes); i++)
        CHECK_LIKE_CPU(0, running_sum, &(int64_t){1}, random_tensor(C10L_INT32, shapes[i], 3));
    CHECK_LIKE_CPU(1e-6, running_sum, &(int64_t){1}, random_tensor(C10L_FLOAT32, shapes[0], 3));
}

TEST(an_infinity_or_a_nan_spoils_only_the_sums_after_it) {
    CHECK_LIKE_CPU(0, running_sum, &(int64_t){0},
                   vector_of(C10L_FLOAT32, REALS(1, 2, 3, 4, 5, 6, 7, 8, 9, INFINITY, 1, 2, 3, 4, 5,
                                                 6, 7, 8, -INFINITY, 1)));
}

static c10l_tensor *running_sum_gradient(c10l_tensor *const *inputs, const void *dim) {
    CHECK_OK(c10l_set_requires_grad(inputs[0], true));
    return gradient_from(running_sum(inputs, dim), inputs[1], inputs[0]);
}

TEST(the_gradient_of_cumsum_stays_on_the_device) {
    CHECK_LIKE_CPU(1e-6, running_sum_gradient, &(int64_t){1},
                   random_tensor(C10L_FLOAT32, INTS(5, 33)),
                   random_tensor(C10L_FLOAT32, INTS(5, 33)));
}
