#include "support/test.h"

#include <math.h>

TEST(a_tensor_describes_itself) {
    const int16_t data[] = {1, 2, 3, 4, 5, 6};
    c10l_tensor *x = MADE(c10l_tensor_from_data(data, INTS(2, 3), C10L_INT16));
    CHECK_VALUES(x, 1, 2, 3, 4, 5, 6);
    CHECK(c10l_data(x) != data && c10l_is_contiguous(x));
    CHECK_EQ(c10l_size(x, -1), 3);
    CHECK_EQ(c10l_stride(x, 0), 3);
    CHECK_EQ(c10l_tensor_dtype(x), C10L_INT16);
    CHECK_ERROR(c10l_size(x, 2) < 0, C10L_ERROR_INDEX,
                "size: dimension out of range (expected to be in range of [-2, 1], but got 2)");
}

TEST(impossible_shapes_are_refused) {
    const int64_t huge = (int64_t)1 << 31;
    CHECK_ERROR(!c10l_empty(INTS(2, -1)), C10L_ERROR_RUNTIME,
                "empty: negative size -1 in shape [2, -1]");
    CHECK_ERROR(!c10l_empty(INTS(huge, huge)), C10L_ERROR_RUNTIME,
                "[2147483648, 2147483648] of float32 overflows");
    CHECK_ERROR(!c10l_empty(INTS(huge, 0, huge, huge)), C10L_ERROR_RUNTIME, "overflows");

    int64_t ones[C10L_MAX_DIMS + 1];
    for (int d = 0; d <= C10L_MAX_DIMS; d++)
        ones[d] = 1;
    c10l_tensor *deepest = MADE(c10l_ones(ones, C10L_MAX_DIMS));
    CHECK_VALUES(MADE(c10l_add(deepest, deepest)), 2);
    CHECK_ERROR(!c10l_ones(ones, C10L_MAX_DIMS + 1), C10L_ERROR_RUNTIME,
                "0 to 64 dimensions, not 65");
    CHECK_ERROR(!c10l_unsqueeze(deepest, 0), C10L_ERROR_RUNTIME, "0 to 64 dimensions, not 65");

    c10l_tensor *one = MADE(c10l_ones(INTS(1, 1)));
    c10l_tensor *tall = MADE(c10l_expand(one, INTS(2 * huge, 1)));
    CHECK_ERROR(!c10l_add(tall, MADE(c10l_t(tall))), C10L_ERROR_RUNTIME, "add: the size in bytes");
}

static void set_flag(void *flag) {
    *(bool *)flag = true;
}

TEST(borrowed_memory_keeps_its_owner_for_as_long_as_any_view) {
    float data[] = {1, 2, 3, 4, 5, 6};
    bool freed = false;
    c10l_capsule *owner = c10l_capsule_new(&freed, set_flag);
    c10l_tensor *x =
        c10l_tensor_from_blob(data, (int64_t[]){3, 2}, INTS(1, 3), C10L_FLOAT32, false, owner);
    c10l_release(owner);
    c10l_tensor *row = c10l_select(x, 0, 1);
    c10l_release(x);
    CHECK_OK(c10l_fill_(row, C10L_INT(9)));
    CHECK(!freed && data[1] == 9 && data[4] == 9 && data[2] == 3);
    c10l_release(row);
    CHECK(freed);
}

TEST(bad_borrowed_memory_is_refused) {
    float data[4];
    CHECK_ERROR(!c10l_tensor_from_blob((char *)data + 1, (int64_t[]){2}, INTS(1), C10L_FLOAT32,
                                       false, C10L_NONE),
                C10L_ERROR_VALUE, "not aligned for float32");
    CHECK_ERROR(
        !c10l_tensor_from_blob(data, (int64_t[]){2}, INTS(-1), C10L_FLOAT32, false, C10L_NONE),
        C10L_ERROR_RUNTIME, "strides [-1]");
    CHECK_ERROR(!c10l_tensor_from_blob(data, (int64_t[]){3}, INTS(INT64_MAX), C10L_FLOAT32, false,
                                       C10L_NONE),
                C10L_ERROR_RUNTIME, "overflow");
    CHECK_ERROR(!c10l_tensor_from_data(NULL, INTS(1), C10L_FLOAT32), C10L_ERROR_VALUE,
                "'data' is NULL");
    CHECK_SHAPE(MADE(c10l_tensor_from_data(NULL, INTS(0, 2), C10L_FLOAT32)), 0, 2);
}

TEST(item_is_exact_or_an_error) {
    const uint64_t largest = UINT64_MAX;
    c10l_tensor *big = MADE(c10l_tensor_from_data(&largest, NULL, 0, C10L_UINT64));
    c10l_scalar value;
    CHECK_OK(c10l_item(big, &value));
    CHECK(value.kind == C10L_SCALAR_UINT && (uint64_t)value.integer == UINT64_MAX);

    int64_t integer;
    CHECK_ERROR(c10l_item_int64(big, &integer), C10L_ERROR_RUNTIME,
                "18446744073709551615 cannot be converted to int64");
    CHECK_ERROR(c10l_item_int64(vector_of(C10L_FLOAT32, REALS(NAN)), &integer), C10L_ERROR_RUNTIME,
                "nan");
    CHECK_OK(c10l_item_int64(vector_of(C10L_FLOAT16, REALS(-2.5)), &integer));
    CHECK_EQ(integer, -2);
    CHECK_ERROR(c10l_item(counting(C10L_INT8, INTS(2)), &value), C10L_ERROR_RUNTIME,
                "item: a tensor with 2 elements");
}

TEST(dtypes_promote_as_in_pytorch) {
    const c10l_dtype cases[][3] = {
        {C10L_BOOL, C10L_INT8, C10L_INT8},
        {C10L_UINT8, C10L_INT8, C10L_INT16},
        {C10L_UINT8, C10L_INT32, C10L_INT32},
        {C10L_INT64, C10L_FLOAT16, C10L_FLOAT16},
        {C10L_FLOAT16, C10L_BFLOAT16, C10L_FLOAT32},
        {C10L_UINT64, C10L_FLOAT32, C10L_FLOAT32},
        {C10L_INT64, C10L_COMPLEX32, C10L_COMPLEX32},
        {C10L_BFLOAT16, C10L_COMPLEX32, C10L_COMPLEX64},
        {C10L_FLOAT64, C10L_COMPLEX64, C10L_COMPLEX128},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        CHECK_EQ(c10l_promote_types(cases[i][0], cases[i][1]), cases[i][2]);
        CHECK_EQ(c10l_promote_types(cases[i][1], cases[i][0]), cases[i][2]);
    }
    CHECK_ERROR(c10l_promote_types(C10L_UINT32, C10L_INT8) < 0, C10L_ERROR_RUNTIME,
                "uint32 and int8");
}

TEST(lower_ranks_decide_only_with_a_higher_kind) {
    c10l_tensor *bytes = counting(C10L_UINT8, INTS(1));
    c10l_tensor *halves = counting(C10L_FLOAT16, INTS(1));
    c10l_tensor *one_long = counting(C10L_INT64, NULL, 0);
    c10l_tensor *one_double = counting(C10L_FLOAT64, NULL, 0);
    c10l_tensor *number = MADE(c10l_tensor_from_number(C10L_FLOAT(0.5)));
    CHECK_EQ(c10l_result_type(TENSORS(bytes, one_long)), C10L_UINT8);
    CHECK_EQ(c10l_result_type(TENSORS(bytes, one_double)), C10L_FLOAT64);
    CHECK_EQ(c10l_result_type(TENSORS(halves, one_double)), C10L_FLOAT16);
    CHECK_EQ(c10l_result_type(TENSORS(bytes, number)), C10L_FLOAT32);
    CHECK_EQ(c10l_result_type(TENSORS(one_double, number)), C10L_FLOAT64);
    CHECK_EQ(c10l_result_type(TENSORS(one_long, number)), C10L_FLOAT32);
}
