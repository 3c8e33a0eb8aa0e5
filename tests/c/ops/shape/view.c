/* What all views share: storage, version and errors. */
#include "support/test.h"

TEST(views_share_storage_and_version) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 3));
    c10l_tensor *column = MADE(c10l_select(MADE(c10l_t(x)), 0, -1));
    CHECK(c10l_shares_storage(x, column) && !c10l_is_contiguous(column));
    CHECK_EQ(c10l_storage_offset(column), 2);
    CHECK_OK(c10l_zero_(column));
    CHECK_VALUES(x, 0, 1, 0, 3, 4, 0);
    CHECK_EQ(c10l_tensor_version(x), 1);
    CHECK_EQ(c10l_tensor_version(MADE(c10l_clone(x))), 0);
}

TEST(bad_views_give_their_values) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 3));
    CHECK_ERROR(!c10l_select(x, 1, 3), C10L_ERROR_INDEX,
                "select: index 3 is out of bounds for dimension 1 with size 3");
    CHECK_ERROR(!c10l_transpose(x, 0, -3), C10L_ERROR_INDEX, "transpose: dimension out of range");
    CHECK_ERROR(!c10l_permute(x, INTS(1, -1)), C10L_ERROR_RUNTIME,
                "dimension 1 appears twice in [1, -1]");
    CHECK_ERROR(!c10l_expand(x, INTS(4, 3)), C10L_ERROR_RUNTIME,
                "[2, 3] cannot be expanded to [4, 3]");
    CHECK_ERROR(!c10l_view(x, INTS(-1, -1)), C10L_ERROR_RUNTIME, "only one size can be -1");
    CHECK_ERROR(!c10l_view(x, INTS(INT64_MAX, INT64_MAX, 6)), C10L_ERROR_RUNTIME, "overflows");
    CHECK_ERROR(!c10l_narrow(x, 1, 2, INT64_MAX), C10L_ERROR_RUNTIME,
                "does not fit in dimension 1");
    CHECK_ERROR(!c10l_slice(x, 0, 0, 1, 0), C10L_ERROR_VALUE, "step must be greater than zero");
    CHECK_ERROR(!c10l_split(x, 0, 1), C10L_ERROR_RUNTIME, "size of 3 into parts of 0");
    CHECK_ERROR(!c10l_split_with_sizes(x, INTS(4, -1), 1), C10L_ERROR_RUNTIME,
                "[4, -1] must be non-negative");
    CHECK_ERROR(!c10l_as_strided(x, INTS(3), INTS(3), NULL), C10L_ERROR_RUNTIME,
                "need 28 bytes, but the storage has 24");
}

static c10l_tensor *split_and_reshape(void *x) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor_list *parts = c10l_defer(c10l_split(x, 2, 1));
    c10l_tensor_list *rows = c10l_defer(c10l_unbind(c10l_defer(c10l_tensor_list_get(parts, 1)), 2));
    return c10l_reshape(c10l_defer(c10l_tensor_list_get(rows, 0)), INTS(-1));
}

TEST(views_survive_failed_allocations) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 5, 2));
    CHECK_VALUES(MADE(split_and_reshape(x)), 4, 6, 14, 16);
    CHECK_SURVIVES_ALLOCATION_FAILURES(split_and_reshape, x);
}
