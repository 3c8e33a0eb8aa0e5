/* index and index_select. */
#include "support/test.h"

static c10l_tensor *random_indices(c10l_dtype dtype, int64_t count, int64_t low, int64_t high) {
    c10l_tensor *indices = MADE(c10l_empty_with(INTS(count), C10L_INT64, C10L_CPU));
    int64_t *values = c10l_data(indices);
    for (int64_t i = 0; i < count; i++)
        values[i] = low + (int64_t)random_below((uint64_t)(high - low));
    return MADE(c10l_to(indices, dtype));
}

typedef struct pick {
    c10l_tensor *source;
    int64_t dim;
    c10l_tensor *indices;
} pick;

static c10l_tensor *run_index_select(void *context) {
    const pick *call = context;
    return c10l_index_select(call->source, call->dim, call->indices);
}

static void check_index_select(c10l_tensor *source, int64_t dim, c10l_tensor *indices) {
    pick call = {source, dim, indices};
    c10l_tensor *result = CHECK_SAME_BITS_EVERYWHERE(run_index_select, &call);
    const int64_t size = c10l_size(source, dim);
    const int64_t count = c10l_numel(indices);
    CHECK_EQ(c10l_numel(result), c10l_numel(source) / size * count);
    const int64_t inner = c10l_stride(result, dim);
    const double *from = values_of(source);
    const double *picks = values_of(indices);
    const double *actual = values_of(result);
    for (int64_t i = 0; i < c10l_numel(result); i++) {
        const int64_t row = i / inner / count * size + (int64_t)picks[i / inner % count];
        CHECK(actual[i] == from[row * inner + i % inner]);
    }
}

TEST(index_select_moves_every_dtype_in_any_layout) {
    for (c10l_dtype dtype = 0; dtype < C10L_KNOWN_DTYPE_COUNT; dtype++) {
        c10l_tensor *dense = random_tensor(dtype, INTS(3, 5, 4));
        c10l_tensor *permuted = MADE(c10l_permute(dense, INTS(2, 0, 1)));
        c10l_tensor *expanded = MADE(c10l_expand(random_tensor(dtype, INTS(5, 1)), INTS(3, 5, 4)));
        for (int64_t dim = 0; dim < 3; dim++) {
            check_index_select(dense, dim, random_indices(C10L_INT64, 7, 0, 3));
            check_index_select(permuted, dim, random_indices(C10L_INT32, 7, 0, 3));
            check_index_select(expanded, dim, random_indices(C10L_INT64, 1, 0, 3));
        }
    }
}

TEST(index_select_around_its_stack_buffer_and_above_the_grain) {
    c10l_tensor *vector = random_tensor(C10L_FLOAT32, INTS(1000));
    const int64_t counts[] = {255, 256, 257, 70001};
    for (int i = 0; i < COUNT_OF(counts); i++)
        check_index_select(vector, 0, random_indices(C10L_INT32, counts[i], 0, 1000));
    c10l_tensor *cube = random_tensor(C10L_FLOAT64, INTS(7, 11, 13));
    check_index_select(cube, 1, random_indices(C10L_INT64, 1001, 0, 11));
    c10l_tensor *long_rows = random_tensor(C10L_FLOAT64, INTS(2, 70001));
    check_index_select(long_rows, 0, random_indices(C10L_INT64, 1, 1, 2));
}

TEST(index_places_separated_indices_first) {
    c10l_tensor *x = counting(C10L_INT32, INTS(2, 3, 4));
    c10l_tensor *a = vector_of(C10L_INT64, REALS(1, -2));
    c10l_tensor *b = vector_of(C10L_INT32, REALS(-1, 1));
    c10l_tensor *adjacent = MADE(c10l_index(x, TENSORS(C10L_NONE, a, b)));
    CHECK_SHAPE(adjacent, 2, 2);
    CHECK_VALUES(adjacent, 7, 5, 19, 17);
    c10l_tensor *separated = MADE(c10l_index(x, TENSORS(a, C10L_NONE, b)));
    CHECK_SHAPE(separated, 2, 3);
    CHECK_VALUES(separated, 15, 19, 23, 1, 5, 9);
    CHECK(same_bits(MADE(c10l_index(x, TENSORS(C10L_NONE))), x));
}

TEST(the_first_bad_index_is_reported_and_out_is_untouched) {
    enum { COUNT = 200000, FIRST_BAD = COUNT / 2 - 1 };
    c10l_tensor *x = counting(C10L_UINT8, INTS(1, 10));
    c10l_tensor *indices = random_indices(C10L_INT64, COUNT, -10, 10);
    int64_t *values = c10l_data(indices);
    for (int64_t i = FIRST_BAD; i < COUNT; i++)
        values[i] = i == FIRST_BAD ? -11 : INT64_MIN;
    c10l_tensor *out = random_tensor(C10L_UINT8, INTS(1, COUNT));
    c10l_tensor *before = MADE(c10l_clone(out));
    const int32_t threads_before = c10l_get_num_threads();
    for (int32_t threads = 1; threads <= 4; threads++) {
        CHECK_OK(c10l_set_num_threads(threads));
        CHECK_ERROR(c10l_index_out(out, x, TENSORS(C10L_NONE, indices)), C10L_ERROR_INDEX,
                    "index -11 is out of bounds for dimension 1 with size 10");
    }
    CHECK_OK(c10l_set_num_threads(threads_before));
    CHECK(same_bits(out, before));
}

TEST(index_refuses_bad_arguments) {
    c10l_tensor *x = counting(C10L_FLOAT32, INTS(2, 3));
    c10l_tensor *two = counting(C10L_INT64, INTS(2));
    c10l_tensor *three = counting(C10L_INT64, INTS(3));
    CHECK_ERROR(!c10l_index(x, TENSORS(two, three)), C10L_ERROR_INDEX, "[2] and [3]");
    CHECK_ERROR(!c10l_index(x, TENSORS(two, two, two)), C10L_ERROR_INDEX, "too many");
    CHECK_ERROR(!c10l_index(x, TENSORS(x)), C10L_ERROR_INDEX, "float32");
    CHECK_ERROR(!c10l_index(x, TENSORS(counting(C10L_BOOL, INTS(2)))), C10L_ERROR_INDEX, "bool");
    CHECK_ERROR(c10l_index_select_out(three, x, 0, two), C10L_ERROR_RUNTIME, "dtype float32");
}

static c10l_tensor *run_subscript(void *context) {
    const pick *call = context;
    return c10l_subscript(call->source, C10L_ITEMS(C10L_AT(1), C10L_NEW_AXIS, C10L_SLICE(1, 3),
                                                   C10L_INDICES(call->indices)));
}

TEST(indexing_survives_allocation_failures) {
    pick call = {counting(C10L_FLOAT32, INTS(2, 3, 4)), 2, random_indices(C10L_INT64, 300, 0, 4)};
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_index_select, &call);
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_subscript, &call);
}
