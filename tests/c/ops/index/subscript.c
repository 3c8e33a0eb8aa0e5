/* c10l_subscript and c10l_subscript_assign, which are x[...] in Python. */
#include "support/test.h"

TEST(subscripts_make_views) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 3, 4));
    c10l_tensor *view = MADE(c10l_subscript(
        x, C10L_ITEMS(C10L_AT(-1), C10L_NEW_AXIS, C10L_ELLIPSIS, C10L_SLICE_BY(1, INT64_MAX, 2))));
    CHECK_SHAPE(view, 1, 3, 2);
    CHECK_VALUES(view, 13, 15, 17, 19, 21, 23);
    CHECK(c10l_shares_storage(view, x));
    c10l_tensor *whole = MADE(c10l_subscript(x, NULL, 0));
    CHECK(whole != x && c10l_shares_storage(whole, x) && same_bits(whole, x));
}

TEST(subscripts_assign_tensors_and_numbers) {
    c10l_tensor *x = counting(C10L_INT32, INTS(2, 3));
    c10l_tensor *seven = MADE(c10l_tensor_from_number(C10L_INT(7)));
    CHECK_OK(c10l_subscript_assign(x, C10L_ITEMS(C10L_ALL, C10L_AT(0)), seven));
    CHECK_OK(c10l_subscript_assign(x, C10L_ITEMS(C10L_AT(1), C10L_SLICE(1, 3)),
                                   counting(C10L_FLOAT32, INTS(1, 1, 2))));
    CHECK_ERROR(c10l_subscript_assign(x, C10L_ITEMS(C10L_AT(0)), x), C10L_ERROR_RUNTIME,
                "shape [2, 3] does not broadcast to shape [3]");
    CHECK_VALUES(x, 7, 1, 2, 7, 0, 1);
    c10l_tensor *first = counting(C10L_INT64, INTS(1));
    CHECK_OK(c10l_subscript_assign(x, C10L_ITEMS(C10L_INDICES(first)), seven));
    CHECK_VALUES(x, 7, 7, 7, 7, 0, 1);
}

TEST(subscript_errors_name_the_original_dimension) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 3, 4));
    c10l_tensor *four = vector_of(C10L_INT64, REALS(4));
    const char *message = "index 4 is out of bounds for dimension 2 with size 4";
    CHECK_ERROR(!c10l_subscript(x, C10L_ITEMS(C10L_AT(0), C10L_AT(0), C10L_AT(4))),
                C10L_ERROR_INDEX, message);
    CHECK_ERROR(!c10l_subscript(x, C10L_ITEMS(C10L_AT(0), C10L_ALL, C10L_INDICES(four))),
                C10L_ERROR_INDEX, message);
}

TEST(subscripts_refuse_malformed_items) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2));
    CHECK_ERROR(!c10l_subscript(x, C10L_ITEMS({0})), C10L_ERROR_VALUE, "kind");
    CHECK_ERROR(!c10l_subscript(x, NULL, -1), C10L_ERROR_VALUE, "negative");
    CHECK_ERROR(!c10l_subscript(x, NULL, 1), C10L_ERROR_VALUE, "items");
    CHECK_ERROR(!c10l_subscript(x, C10L_ITEMS(C10L_INDICES(C10L_NONE))), C10L_ERROR_VALUE, "items");
    CHECK_ERROR(c10l_subscript_assign(x, NULL, 0, NULL), C10L_ERROR_VALUE, "value");
    c10l_set_error(C10L_ERROR_IO, "earlier");
    CHECK_ERROR(!c10l_subscript(x, C10L_ITEMS(C10L_INDICES(NULL))), C10L_ERROR_IO, "earlier");
}
