#include "support/test.h"

#include <float.h>

TEST(float_limits_are_those_of_the_bits) {
    c10l_float_limits limits;
    CHECK_OK(c10l_finfo(C10L_COMPLEX32, &limits));
    CHECK_EQ(limits.dtype, C10L_FLOAT16);
    CHECK(limits.max == c10l_float16_to_float(0x7BFF) && limits.min == -limits.max);
    CHECK(limits.smallest_normal == c10l_float16_to_float(0x0400));
    CHECK_OK(c10l_finfo(C10L_BFLOAT16, &limits));
    CHECK(limits.max == c10l_bfloat16_to_float(0x7F7F));
    CHECK(1 + limits.eps == c10l_bfloat16_to_float(0x3F81));
    CHECK(limits.smallest_normal == FLT_MIN);
    CHECK_ERROR(c10l_finfo(C10L_INT8, &limits), C10L_ERROR_TYPE, "int8 is not a floating-point");
    CHECK_ERROR(c10l_finfo(99, &limits), C10L_ERROR_TYPE, "99 is not a dtype");
    CHECK_ERROR(c10l_finfo(C10L_FLOAT32, NULL), C10L_ERROR_VALUE, "'limits' is NULL");
}

TEST(int_limits_reach_both_ends_of_64_bits) {
    c10l_int_limits limits;
    CHECK_OK(c10l_iinfo(C10L_INT64, &limits));
    CHECK(limits.min == INT64_MIN && limits.max == INT64_MAX);
    CHECK_OK(c10l_iinfo(C10L_UINT64, &limits));
    CHECK(limits.min == 0 && limits.max == UINT64_MAX);
    CHECK_ERROR(c10l_iinfo(C10L_BOOL, &limits), C10L_ERROR_TYPE, "bool is not an integer");
}
