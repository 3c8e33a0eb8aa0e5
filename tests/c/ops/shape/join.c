/* cat and stack. */
#include "support/test.h"

typedef struct join {
    c10l_tensor *const *tensors;
    int64_t count;
    int64_t dim;
    bool is_stack;
} join;

static c10l_tensor *run_join(void *context) {
    const join *call = context;
    return (call->is_stack ? c10l_stack : c10l_cat)(call->tensors, call->count, call->dim);
}

/* For inputs whose values the promoted dtype holds exactly. */
static void check_join(join call) {
    c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(run_join, &call);
    const double *actual = values_of(result);
    const int64_t columns = c10l_size(result, call.dim) * c10l_stride(result, call.dim);
    const int64_t rows = c10l_numel(result) / columns;
    int64_t start = 0;
    for (int64_t k = 0; k < call.count; k++) {
        const double *expected = values_of(call.tensors[k]);
        const int64_t width = c10l_numel(call.tensors[k]) / rows;
        for (int64_t i = 0; i < rows * width; i++)
            CHECK(actual[i / width * columns + start + i % width] == expected[i]);
        start += width;
    }
    CHECK_EQ(start, columns);
}

TEST(joins_move_every_dtype_in_any_layout) {
    for (c10l_dtype dtype = 0; dtype < C10L_KNOWN_DTYPE_COUNT; dtype++) {
        c10l_tensor *const tensors[] = {
            random_tensor(dtype, INTS(2, 3, 17)),
            MADE(c10l_permute(random_tensor(dtype, INTS(17, 2, 3)), INTS(1, 2, 0))),
            MADE(c10l_expand(random_tensor(dtype, INTS(3, 1)), INTS(2, 3, 17))),
        };
        for (int64_t dim = 0; dim < 3; dim++)
            check_join((join){tensors, 3, dim, false});
        for (int64_t dim = 0; dim < 4; dim++)
            check_join((join){tensors, 3, dim, true});
    }
}

TEST(cat_converts_around_its_staging_buffer) {
    const int64_t widths[] = {1, 3, 255, 256, 257};
    for (int i = 0; i < COUNT_OF(widths); i++) {
        c10l_tensor *narrow = MADE(c10l_t(random_tensor(C10L_INT8, INTS(widths[i], 90))));
        check_join((join){TENSORS(narrow, random_tensor(C10L_FLOAT32, INTS(90, 2))), 1, false});
    }
}

TEST(joins_above_the_grain) {
    c10l_tensor *dense = random_tensor(C10L_FLOAT32, INTS(211, 307));
    c10l_tensor *transposed = MADE(c10l_t(random_tensor(C10L_FLOAT32, INTS(307, 211))));
    c10l_tensor *half = random_tensor(C10L_FLOAT16, INTS(211, 307));
    c10l_tensor *empty = MADE(c10l_empty(INTS(0)));
    check_join((join){TENSORS(empty, dense, transposed, empty, half), 0, false});
    check_join((join){TENSORS(dense, transposed, half), 1, false});
    check_join((join){TENSORS(dense, transposed), 2, true});
}

TEST(joins_of_thousands_of_inputs) {
    c10l_tensor_list *rows = MADE(c10l_unbind(random_tensor(C10L_FLOAT64, INTS(3000, 13)), 0));
    check_join((join){c10l_tensor_list_items(rows), 3000, 0, false});
    check_join((join){c10l_tensor_list_items(rows), 3000, 1, true});
}

TEST(joins_refuse_bad_arguments) {
    c10l_tensor *a = counting(C10L_FLOAT32, INTS(2, 3));
    c10l_tensor *b = counting(C10L_FLOAT32, INTS(2, 4));
    CHECK_ERROR(!c10l_cat(NULL, 0, 0), C10L_ERROR_VALUE, "non-empty");
    CHECK_ERROR(!c10l_cat(TENSORS(a, b), 0), C10L_ERROR_RUNTIME, "tensor 1 has shape [2, 4]");
    CHECK_ERROR(!c10l_cat(TENSORS(a, b), 2), C10L_ERROR_INDEX, "out of range");
    CHECK_ERROR(!c10l_stack(TENSORS(a, b), 0), C10L_ERROR_RUNTIME, "must be equal");
    c10l_tensor *huge = MADE(c10l_expand(counting(C10L_UINT8, INTS(1)), INTS(INT64_MAX)));
    CHECK_ERROR(!c10l_cat(TENSORS(huge, huge, huge), 0), C10L_ERROR_RUNTIME, "overflows");
    CHECK_ERROR(!c10l_stack(TENSORS(huge, huge), 0), C10L_ERROR_RUNTIME, "overflows");
}

TEST(joins_survive_allocation_failures) {
    join call = {TENSORS(counting(C10L_INT8, INTS(2, 3)), counting(C10L_FLOAT32, INTS(2, 3))), 1};
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_join, &call);
    call.is_stack = true;
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_join, &call);
}
