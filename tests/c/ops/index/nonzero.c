/* Ops whose result has a size that depends on data. */
#include "support/test.h"

static c10l_tensor *run_nonzero(void *context) {
    return c10l_nonzero(context);
}

static c10l_tensor *mask_above(int64_t threshold, const int64_t *sizes, int64_t ndim) {
    return MADE(c10l_gt_scalar(random_tensor(C10L_INT8, sizes, ndim), C10L_INT(threshold)));
}

TEST(nonzero_of_full_and_sparse_masks_above_the_grain) {
    const int64_t thresholds[] = {-101, 0, 98};
    for (int k = 0; k < COUNT_OF(thresholds); k++) {
        c10l_tensor *mask = mask_above(thresholds[k], INTS(3, 211, 67));
        c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(run_nonzero, mask);
        const double *flags = values_of(mask);
        const double *rows = values_of(result);
        int64_t count = 0;
        for (int64_t i = 0; i < c10l_numel(mask); i++) {
            if (flags[i] == 0)
                continue;
            const double *row = rows + 3 * count++;
            CHECK(row[1] < 211 && row[2] < 67 &&
                  (row[0] * 211 + row[1]) * 67 + row[2] == (double)i);
        }
        CHECK_SHAPE(result, count, 3);
    }
}

TEST(mask_coordinates_refuses_a_wrong_size) {
    c10l_tensor *mask = vector_of(C10L_BOOL, REALS(1, 0, 1));
    CHECK_ERROR(!c10l_mask_coordinates(mask, 1), C10L_ERROR_RUNTIME, "has 2 true elements");
    CHECK_ERROR(!c10l_mask_coordinates(mask, -1), C10L_ERROR_RUNTIME, "negative");
}

static c10l_tensor *run_masked_select(void *context) {
    return c10l_masked_select(context, context);
}

static c10l_tensor *run_repeat_interleave(void *context) {
    return c10l_repeat_interleave_tensor(context, context);
}

static c10l_tensor *run_masked_subscripts(void *context) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *x = c10l_defer(c10l_zeros(INTS(5, 7, 2)));
    c10l_tensor *one = c10l_defer(c10l_tensor_from_number(C10L_INT(1)));
    c10l_tensor *yes = c10l_defer(c10l_any(context));
    if (c10l_subscript_assign(x, C10L_ITEMS(C10L_INDICES(context)), one) ||
        c10l_subscript_assign(x, C10L_ITEMS(C10L_INDICES(context), C10L_INDICES(yes)), one))
        return NULL;
    return c10l_subscript(x, C10L_ITEMS(C10L_INDICES(context), C10L_AT(1)));
}

TEST(sizes_from_data_survive_allocation_failures) {
    c10l_tensor *mask = MADE(c10l_t(mask_above(0, INTS(7, 5))));
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_nonzero, mask);
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_masked_select, mask);
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_masked_subscripts, mask);
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_repeat_interleave, counting(C10L_INT32, INTS(4)));
}
