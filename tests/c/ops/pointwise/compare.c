/* equal and allclose. */
#include "support/test.h"

#include <math.h>

static bool equal(c10l_tensor *a, c10l_tensor *b) {
    bool result = false;
    CHECK_OK(c10l_equal(a, b, &result));
    return result;
}

static bool allclose(c10l_tensor *a, c10l_tensor *b, double atol, bool equal_nan) {
    bool result = false;
    CHECK_OK(c10l_allclose(a, b, 0, atol, equal_nan, &result));
    return result;
}

TEST(equal_compares_shapes_and_values) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(3));
    c10l_tensor *not_a_number = vector_of(C10L_FLOAT32, REALS(NAN));
    CHECK(equal(x, counting(C10L_INT64, INTS(3))));
    CHECK(equal(counting(C10L_FLOAT32, INTS(0)), counting(C10L_FLOAT32, INTS(0))));
    CHECK(!equal(x, vector_of(C10L_FLOAT32, REALS(0, 1, 3))));
    CHECK(!equal(x, counting(C10L_FLOAT32, INTS(1, 3))));
    CHECK(!equal(x, counting(C10L_FLOAT32, INTS(2))));
    CHECK(!equal(not_a_number, not_a_number));
}

TEST(allclose_broadcasts) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(3)), *one = vector_of(C10L_FLOAT32, REALS(1));
    c10l_tensor *not_a_number = vector_of(C10L_FLOAT32, REALS(NAN));
    CHECK(allclose(x, one, 1, false));
    CHECK(!allclose(x, one, 0.5, false));
    CHECK(allclose(not_a_number, not_a_number, 0, true));
    CHECK(!allclose(not_a_number, not_a_number, 0, false));
}

TEST(whole_comparisons_refuse_bad_arguments) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(3));
    bool result = true;
    CHECK_ERROR(c10l_equal(x, NULL, &result), C10L_ERROR_VALUE, "'other' is NULL");
    CHECK_ERROR(c10l_equal(x, x, NULL), C10L_ERROR_VALUE, "'result' is NULL");
    CHECK_ERROR(c10l_allclose(NULL, x, 0, 0, false, &result), C10L_ERROR_VALUE, "'self' is NULL");
    CHECK_ERROR(c10l_allclose(x, x, -1, 0, false, &result), C10L_ERROR_RUNTIME,
                "allclose: isclose: rtol and atol");
    CHECK(result);
}
