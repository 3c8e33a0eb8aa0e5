/* sort and topk on the device, whose indices are the CPU's even among ties. */
#include "gpu/samples.h"

#include <math.h>

typedef struct sorting {
    int64_t dim;
    bool descending;
    int64_t k; /* 0 for sort */
    bool gives_values;
} sorting;

static c10l_tensor *sorted(c10l_tensor *const *inputs, const void *context) {
    const sorting *how = context;
    c10l_tensor *values, *indices;
    CHECK_OK(how->k ? c10l_topk_dim(inputs[0], how->k, how->dim, how->descending, true, &values,
                                    &indices)
                    : c10l_sort_dim(inputs[0], how->dim, how->descending, true, &values, &indices));
    MADE(values);
    MADE(indices);
    return how->gives_values ? values : indices;
}

static void check_both_results(sorting how, c10l_tensor *x) {
    CHECK_LIKE_CPU(0, sorted, &how, x);
    how.gives_values = true;
    CHECK(same_bits(CHECK_LIKE_CPU(0, sorted, &how, x), sorted(&x, &how)));
}

TEST(sort_orders_special_values_and_ties_in_each_dtype) {
    c10l_tensor *reals = vector_of(C10L_FLOAT64, REALS(0, NAN, -0.0, 3, -INFINITY, -NAN, 1e-40, 0,
                                                       INFINITY, -1e-40, 3, -2.5, NAN, -0.0));
    c10l_tensor *integers = vector_of(C10L_INT64, REALS(0, -1, 127, -128, 0x1p15, 3, 0x1p31, -1,
                                                        -0x1p63, 0x1p31 - 1, 0x1p62, 3, 0));
    for (c10l_dtype dtype = C10L_BOOL; dtype < C10L_DTYPE_COUNT; dtype++) {
        const bool is_wide_unsigned = dtype >= C10L_UINT16 && dtype <= C10L_UINT64;
        if (dtype > C10L_FLOAT64 && !is_wide_unsigned)
            continue;
        c10l_tensor *x =
            MADE(c10l_to(c10l_dtype_is_floating_point(dtype) ? reals : integers, dtype));
        check_both_results((sorting){0, false}, x);
        check_both_results((sorting){0, true}, x);
    }
}

TEST(sort_and_topk_take_each_dimension_and_layout) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_BFLOAT16, C10L_INT64};
    for (sample_layout layout = DENSE; layout < LAYOUTS; layout++) {
        for (int dim = 0; dim < 3; dim++) {
            c10l_tensor *x = laid_out(layout, dtypes[(dim + layout) % 3], INTS(3, 37, 8));
            check_both_results((sorting){dim - 3, layout % 2, (dim + layout) % 2 ? 2 : 0}, x);
        }
    }
    check_both_results((sorting){0}, random_tensor(C10L_FLOAT32, NULL, 0));
    check_both_results((sorting){1, true, 1}, random_tensor(C10L_FLOAT32, INTS(70, 1)));
}

TEST(long_lines_are_merged_from_tiles) {
    c10l_tensor *ties = indices_between(-50, 50, C10L_INT64, INTS(2, 2051));
    CHECK_LIKE_CPU(0, sorted, (&(sorting){1, true}), ties);
    CHECK_LIKE_CPU(0, sorted, (&(sorting){1, false, 2049}), MADE(c10l_to(ties, C10L_FLOAT16)));
    c10l_tensor *two_merges = random_tensor(C10L_BFLOAT16, INTS(16384 + 2048 + 7));
    CHECK_LIKE_CPU(0, sorted, (&(sorting){0, true}), two_merges);
    CHECK_LIKE_CPU(0, sorted, (&(sorting){0, true, 50}), two_merges);
}

static c10l_tensor *sorted_gradient(c10l_tensor *const *inputs, const void *context) {
    CHECK_OK(c10l_set_requires_grad(inputs[0], true));
    return gradient_from(sorted(inputs, context), inputs[1], inputs[0]);
}

TEST(the_gradients_of_sort_and_topk_stay_on_the_device) {
    c10l_tensor *x = random_tensor(C10L_FLOAT32, INTS(19, 23));
    CHECK_LIKE_CPU(0, sorted_gradient, (&(sorting){0, false, 0, true}), x,
                   random_tensor(C10L_FLOAT32, INTS(19, 23)));
    CHECK_LIKE_CPU(0, sorted_gradient, (&(sorting){1, true, 4, true}), x,
                   random_tensor(C10L_FLOAT32, INTS(19, 4)));
}
