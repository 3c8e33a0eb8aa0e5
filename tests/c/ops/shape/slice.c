/* slice and narrow. */
#include "support/test.h"

TEST(slices_clamp_their_bounds) {
    c10l_tensor *x = counting(C10L_INT64, INTS(7));
    CHECK_VALUES(MADE(c10l_slice(x, 0, -6, INT64_MAX, 2)), 1, 3, 5);
    CHECK_VALUES(MADE(c10l_slice(x, 0, INT64_MIN, 3, INT64_MAX)), 0);
    CHECK_SHAPE(MADE(c10l_slice(x, 0, 5, 2, 1)), 0);
    CHECK_VALUES(MADE(c10l_narrow(x, 0, -2, 2)), 5, 6);
}
