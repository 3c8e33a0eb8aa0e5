/* What all reductions share: dimensions, dtypes, `out` and errors. */
#include "support/test.h"

#include <math.h>

TEST(reductions_give_shapes_and_dtypes) {
    c10l_tensor *x = counting(C10L_INT16, INTS(2, 3, 4));
    c10l_tensor *sums = MADE(c10l_sum_dims(x, INTS(-1, 0), true, C10L_DTYPE_AUTO));
    CHECK_SHAPE(sums, 1, 3, 1);
    CHECK_VALUES(sums, 60, 92, 124);
    CHECK_EQ(c10l_tensor_dtype(sums), C10L_INT64);
    CHECK_EQ(c10l_dim(MADE(c10l_sum(x))), 0);
    CHECK_SHAPE(MADE(c10l_argmax_dim(x, NULL, true)), 1, 1, 1);
    CHECK_EQ(c10l_tensor_dtype(MADE(c10l_amin(x))), C10L_INT16);
}

TEST(reductions_take_64_dimensions) {
    int64_t sizes[C10L_MAX_DIMS];
    for (int d = 0; d < C10L_MAX_DIMS; d++)
        sizes[d] = d % 63 == 0 ? 2 : 1;
    c10l_tensor *x = counting(C10L_FLOAT32, sizes, C10L_MAX_DIMS);
    CHECK_VALUES(MADE(c10l_sum(x)), 6);
    CHECK_VALUES(MADE(c10l_amax_dims(x, INTS(63), true)), 1, 3);
}

TEST(reductions_of_no_elements) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 0));
    CHECK_VALUES(MADE(c10l_sum_dims(x, INTS(1), false, C10L_DTYPE_AUTO)), 0, 0);
    CHECK_VALUES(MADE(c10l_mean(x)), NAN);
    CHECK_SHAPE(MADE(c10l_amax_dims(x, INTS(0), false)), 0);
    CHECK_ERROR(!c10l_amax(x), C10L_ERROR_RUNTIME, "no elements");
    CHECK_ERROR(!c10l_amin_dims(x, INTS(1), false), C10L_ERROR_INDEX, "no elements");
    CHECK_ERROR(!c10l_argmax(x), C10L_ERROR_INDEX, "no elements");
    CHECK_ERROR(!c10l_norm_dims(x, C10L_FLOAT(INFINITY), NULL, 0, false, C10L_DTYPE_AUTO),
                C10L_ERROR_RUNTIME, "no elements");
}

TEST(reductions_check_their_arguments) {
    c10l_tensor *x = counting(C10L_INT32, INTS(2, 3));
    CHECK_ERROR(!c10l_amax_dims(x, INTS(2), false), C10L_ERROR_INDEX, "out of range");
    CHECK_ERROR(!c10l_amax_dims(x, INTS(1, -1), false), C10L_ERROR_RUNTIME, "twice");
    CHECK_ERROR(!c10l_mean(x), C10L_ERROR_RUNTIME, "floating point");
    CHECK_ERROR(!c10l_norm(x), C10L_ERROR_RUNTIME, "floating point");
    CHECK_ERROR(!c10l_amax(counting(C10L_COMPLEX64, INTS(2))), C10L_ERROR_NOT_IMPLEMENTED,
                "complex64");
}

TEST(two_results_are_returned_or_written) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 3));
    c10l_tensor *values;
    c10l_tensor *indices;
    CHECK_OK(c10l_max_dim(x, -1, false, &values, &indices));
    CHECK_VALUES(MADE(values), 2, 5);
    CHECK_VALUES(MADE(indices), 2, 2);
    CHECK_OK(c10l_min_dim_out(values, indices, x, 1, false));
    CHECK_VALUES(values, 0, 3);
    CHECK_VALUES(indices, 0, 0);

    c10l_tensor *empty = MADE(c10l_clone(counting(C10L_INT64, INTS(0))));
    c10l_tensor *column = MADE(c10l_select(x, 1, 0));
    CHECK_OK(c10l_max_dim_out(column, empty, x, 1, false));
    CHECK_VALUES(x, 2, 1, 2, 5, 4, 5);
    CHECK_VALUES(empty, 2, 2);
}

TEST(a_refused_second_result_leaves_the_first_alone) {
    c10l_tensor *x = counting(C10L_INT64, INTS(2, 3));
    c10l_tensor *values = vector_of(C10L_INT64, REALS(7, 7));
    c10l_tensor *indices = vector_of(C10L_INT32, REALS(7, 7));
    CHECK_ERROR(c10l_max_dim_out(values, indices, x, 1, false), C10L_ERROR_RUNTIME, "dtype int64");
    CHECK_ERROR(c10l_max_dim_out(values, values, x, 1, false), C10L_ERROR_RUNTIME, "same tensor");
    CHECK_VALUES(values, 7, 7);
    CHECK_ERROR(c10l_max_dim(x, 2, false, &values, &indices), C10L_ERROR_INDEX, "out of range");
    CHECK(!values && !indices);
}
