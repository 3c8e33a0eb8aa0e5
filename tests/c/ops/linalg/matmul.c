/* The shapes and the errors of matrix products. */
#include "support/test.h"

TEST(matmul_drops_the_dimension_of_a_vector) {
    c10l_tensor *matrix = counting(C10L_FLOAT32, INTS(2, 3));
    c10l_tensor *vector = counting(C10L_FLOAT32, INTS(3));
    c10l_tensor *product = MADE(c10l_matmul(matrix, vector));
    CHECK_SHAPE(product, 2);
    CHECK_VALUES(product, 5, 14);
    CHECK_VALUES(MADE(c10l_matmul(product, matrix)), 42, 61, 80);
    CHECK_VALUES(MADE(c10l_matmul(vector, vector)), 5);
}

TEST(matmul_takes_64_dimensions) {
    int64_t sizes[C10L_MAX_DIMS];
    for (int dim = 0; dim < C10L_MAX_DIMS; dim++)
        sizes[dim] = dim == 0 || dim == C10L_MAX_DIMS - 1 ? 2 : 1;
    c10l_tensor *rows = counting(C10L_INT32, sizes, C10L_MAX_DIMS);
    c10l_tensor *columns = MADE(c10l_transpose(rows, -1, -2));
    CHECK_VALUES(MADE(c10l_matmul(rows, columns)), 1, 13);
}

static c10l_tensor *compute_linear(void *context) {
    c10l_tensor **x = context;
    return c10l_linear(x[0], x[1], x[2]);
}

TEST(linear_with_each_kind_of_bias) {
    c10l_tensor *x[] = {counting(C10L_FLOAT32, INTS(2, 1, 2)), counting(C10L_FLOAT32, INTS(2, 2)),
                        C10L_NONE};
    CHECK_VALUES(MADE(compute_linear(x)), 1, 3, 3, 13);
    x[2] = counting(C10L_FLOAT32, INTS(2));
    CHECK_VALUES(MADE(compute_linear(x)), 1, 4, 3, 14);
    CHECK_SURVIVES_ALLOCATION_FAILURES(compute_linear, x);
    x[2] = counting(C10L_FLOAT32, INTS(2, 1, 2));
    CHECK_VALUES(MADE(compute_linear(x)), 1, 4, 5, 16);
    CHECK_SURVIVES_ALLOCATION_FAILURES(compute_linear, x);
}

TEST(a_product_with_no_scratch_space_writes_nothing) {
    c10l_tensor *a = random_tensor(C10L_FLOAT32, INTS(2, 1000));
    c10l_tensor *b = random_tensor(C10L_FLOAT32, INTS(1000, 2));
    c10l_tensor *out = counting(C10L_FLOAT32, INTS(2, 2));
    fail_allocation_after(0);
    const c10l_status status = c10l_matmul_out(out, a, b);
    fail_allocation_after(-1);
    CHECK_ERROR(status, C10L_ERROR_OUT_OF_MEMORY, "matmul");
    CHECK_VALUES(out, 0, 1, 2, 3);
}

TEST(products_refuse_bad_arguments) {
    c10l_tensor *wide = counting(C10L_FLOAT32, INTS(2, 3));
    c10l_tensor *square = counting(C10L_FLOAT32, INTS(2, 2));
    c10l_tensor *bytes = counting(C10L_INT8, INTS(2, 2));
    CHECK_ERROR(!c10l_matmul(wide, wide), C10L_ERROR_RUNTIME, "sizes 3 and 2 differ");
    CHECK_ERROR(!c10l_mm(square, bytes), C10L_ERROR_RUNTIME, "float32 and int8");
    CHECK_ERROR(!c10l_bmm(square, square), C10L_ERROR_RUNTIME, "must have 3 dimensions");
    CHECK_ERROR(!c10l_addmm(wide, square, square), C10L_ERROR_RUNTIME, "cannot be added");
    CHECK_ERROR(!c10l_addmm_scaled(bytes, bytes, bytes, C10L_INT(1), C10L_INT(1000)),
                C10L_ERROR_RUNTIME, "1000");
    CHECK_ERROR(!c10l_linear(square, wide, C10L_NONE), C10L_ERROR_RUNTIME, "sizes 2 and 3 differ");
}
