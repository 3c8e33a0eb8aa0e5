#include "support/test.h"

static c10l_tensor *copy_alone(void *tensor) {
    return c10l_deep_copy(tensor, C10L_NONE);
}

TEST(deep_copies_of_views_share_one_new_storage) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 3));
    c10l_tensor *row = MADE(c10l_select(x, 0, 1)), *column = MADE(c10l_select(x, 1, 2));
    CHECK(c10l_storage_id(row) == c10l_storage_id(column));
    c10l_tensor *new_row = MADE(copy_alone(row));
    c10l_tensor *new_column = MADE(c10l_deep_copy(column, new_row));
    CHECK(c10l_storage_id(new_row) != c10l_storage_id(x));
    CHECK_OK(c10l_fill_(new_row, C10L_INT(9)));
    CHECK_VALUES(new_column, 2, 9);
    CHECK_VALUES(column, 2, 5);
    CHECK_SURVIVES_ALLOCATION_FAILURES(copy_alone, column);
}

TEST(deep_copy_refuses_bad_arguments) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(4));
    CHECK_ERROR(!c10l_deep_copy(x, counting(C10L_FLOAT32, INTS(3))), C10L_ERROR_VALUE,
                "deep_copy: `sibling` is no copy");
    CHECK_ERROR(!c10l_deep_copy(x, NULL), C10L_ERROR_VALUE, "'sibling' is NULL");
    CHECK_ERROR(!c10l_storage_id(NULL), C10L_ERROR_VALUE, "'tensor' is NULL");
}
