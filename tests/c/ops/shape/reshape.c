/* When reshape gives a view, and when a copy. */
#include "support/test.h"

TEST(reshape_copies_only_when_it_must) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 2, 3));
    c10l_tensor *part = MADE(c10l_narrow(x, 2, 0, 2));
    c10l_tensor *merged = MADE(c10l_reshape(part, INTS(-1, 1, 2)));
    CHECK(c10l_shares_storage(merged, x));
    CHECK_VALUES(merged, 0, 1, 3, 4, 6, 7, 9, 10);
    c10l_tensor *flat = MADE(c10l_flatten(part));
    CHECK(!c10l_shares_storage(flat, x));
    CHECK_VALUES(flat, 0, 1, 3, 4, 6, 7, 9, 10);
    CHECK_ERROR(!c10l_view(part, INTS(8)), C10L_ERROR_RUNTIME,
                "view: a tensor of shape [2, 2, 2] and strides [6, 3, 1] has no view of shape [8]");
    CHECK(MADE(c10l_contiguous(x)) == x);
}
