/* tril and triu. */
#include "support/test.h"

typedef struct triangle {
    c10l_tensor *input;
    int64_t diagonal;
    bool is_lower;
} triangle;

static c10l_tensor *run_triangle(void *context) {
    const triangle *call = context;
    return (call->is_lower ? c10l_tril : c10l_triu)(call->input, call->diagonal);
}

static void check_triangles(c10l_tensor *input, int64_t diagonal) {
    const double *from = values_of(input);
    const int64_t rows = c10l_size(input, -2);
    const int64_t columns = c10l_size(input, -1);
    for (int is_lower = 0; is_lower < 2; is_lower++) {
        triangle call = {input, diagonal, is_lower};
        const double *actual = values_of(CHECK_SAME_BITS_EVERYWHERE(run_triangle, &call));
        for (int64_t i = 0; i < c10l_numel(input); i++) {
            const int64_t own = i % columns - i / columns % rows;
            const bool kept = is_lower ? own <= diagonal : own >= diagonal;
            CHECK(actual[i] == (kept ? from[i] : 0));
        }
    }
}

TEST(triangles_of_every_dtype_and_diagonal) {
    const int64_t diagonals[] = {INT64_MIN, -4, -3, -2, 0, 1, 4, 5, 6, INT64_MAX};
    for (c10l_dtype dtype = 0; dtype < C10L_DTYPE_COUNT; dtype++) {
        c10l_tensor *input = random_tensor(dtype, INTS(2, 3, 5));
        for (int i = 0; i < COUNT_OF(diagonals); i++)
            check_triangles(input, diagonals[i]);
    }
}

TEST(triangles_around_their_block_and_above_the_grain) {
    for (int64_t columns = 8191; columns <= 8193; columns++)
        check_triangles(random_tensor(C10L_FLOAT32, INTS(2, columns)), columns - 2);
    c10l_tensor *batch = random_tensor(C10L_FLOAT32, INTS(3, 151, 173));
    check_triangles(batch, 7);
    check_triangles(MADE(c10l_transpose(batch, 1, 2)), -7);
    check_triangles(random_tensor(C10L_FLOAT32, INTS(40, 1)), -3);
}

TEST(triangles_in_place_and_into_out) {
    c10l_tensor *x = counting(C10L_INT32, INTS(3, 3));
    CHECK_OK(c10l_triu_out(x, MADE(c10l_t(x)), 0));
    CHECK_VALUES(x, 0, 3, 6, 0, 4, 7, 0, 0, 8);
    CHECK_OK(c10l_tril_(x, 1));
    CHECK_VALUES(x, 0, 3, 0, 0, 4, 7, 0, 0, 8);
    CHECK_ERROR(!c10l_tril(counting(C10L_INT32, INTS(3)), 0), C10L_ERROR_RUNTIME, "2 dimensions");
}

TEST(triangles_survive_allocation_failures) {
    triangle call = {counting(C10L_FLOAT32, INTS(3, 3)), 0, true};
    CHECK_SURVIVES_ALLOCATION_FAILURES(run_triangle, &call);
}
