/* The ops that count on the device: nonzero, subscripts by a mask, masked_scatter and bincount. */
#include "gpu/samples.h"

#include <math.h>

static c10l_tensor *random_mask(const int64_t *sizes, int64_t ndim) {
    return indices_between(0, 2, C10L_BOOL, sizes, ndim);
}

static c10l_tensor *coordinates(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    return MADE(c10l_nonzero(inputs[0]));
}

/* Doubles the rows that a mask picks. */
static c10l_tensor *doubled_by_mask(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    const c10l_subscript_item item = {.kind = C10L_SUBSCRIPT_TENSOR, .tensor = inputs[1]};
    c10l_tensor *picked = MADE(c10l_subscript(inputs[0], &item, 1));
    CHECK_OK(c10l_subscript_assign(inputs[0], &item, 1, MADE(c10l_add(picked, picked))));
    return inputs[0];
}

TEST(a_mask_gives_its_coordinates_and_serves_as_a_subscript) {
    CHECK_LIKE_CPU(0, coordinates, NULL, MADE(c10l_transpose(random_mask(INTS(13, 9, 23)), 0, 2)));
    CHECK_LIKE_CPU(0, coordinates, NULL, vector_of(C10L_FLOAT32, REALS(NAN, 0, -0.0, 2)));
    CHECK_LIKE_CPU(0, coordinates, NULL, vector_of(C10L_BOOL, REALS(0, 0)));
    CHECK_LIKE_CPU(0, doubled_by_mask, NULL, random_tensor(C10L_BFLOAT16, INTS(9, 11, 5)),
                   random_mask(INTS(9, 11)));
}

static c10l_tensor *filled_from_source(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    return MADE(c10l_masked_scatter(inputs[0], inputs[1], inputs[2]));
}

TEST(masked_scatter_takes_its_source_in_order) {
    const c10l_dtype dtypes[] = {C10L_INT8, C10L_BFLOAT16, C10L_FLOAT32, C10L_INT64, C10L_FLOAT64};
    for (sample_layout layout = DENSE; layout < LAYOUTS; layout++)
        CHECK_LIKE_CPU(0, filled_from_source, NULL,
                       laid_out(layout, dtypes[layout], INTS(3, 41, 19)),
                       random_mask(INTS(41, layout % 2 ? 1 : 19)),
                       laid_out(REVERSED, dtypes[layout], INTS(123, 19)));
}

/* Each index that is not 0 takes one of two values. */
static c10l_tensor *filled_from_two(c10l_tensor *const *inputs, const void *context) {
    c10l_tensor *row = MADE(c10l_select(inputs[0], 0, 4));
    return filled_from_source((c10l_tensor *[]){MADE(c10l_narrow(row, 0, 0, 3)),
                                                MADE(c10l_to(inputs[1], C10L_BOOL)),
                                                MADE(c10l_narrow(row, 0, 2, 2))},
                              context);
}

TEST(a_source_that_is_too_short_is_an_error_at_the_next_wait) {
    CHECK_VALUES(after_bad_input(C10L_ERROR_RUNTIME, filled_from_two, NULL, 1,
                                 "source needs an element for each place"),
                 18, 19, 18);
}

/* It counts the second input. */
static c10l_tensor *counted(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    return MADE(c10l_bincount_with(inputs[1], C10L_NONE, 6));
}

TEST(bincount_counts_each_element_and_reports_a_negative_one) {
    CHECK_LIKE_CPU(0, counted, NULL, C10L_NONE, indices_between(3, 1001, C10L_INT32, INTS(2501)));
    CHECK_LIKE_CPU(0, counted, NULL, C10L_NONE, counting(C10L_INT64, INTS(0)));
    CHECK_VALUES(after_bad_index(counted, NULL, -1, "earlier bincount"), 0, 1, 0, 0, 1, 0);
}
