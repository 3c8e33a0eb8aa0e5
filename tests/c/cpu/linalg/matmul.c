/* Matrix products, around the sizes at which their paths and blocks change. */
#include "support/test.h"

#include <math.h>

typedef enum layout { BY_ROWS, BY_COLUMNS, SPREAD } layout;

typedef struct operands {
    c10l_tensor *bias;
    c10l_tensor *a;
    c10l_tensor *b;
} operands;

static c10l_tensor *random_matrix(c10l_dtype dtype, int64_t rows, int64_t columns, layout order) {
    if (order == BY_ROWS)
        return random_tensor(dtype, INTS(rows, columns));
    if (order == BY_COLUMNS)
        return MADE(c10l_t(random_tensor(dtype, INTS(columns, rows))));
    c10l_tensor *storage = random_tensor(dtype, INTS(2 * rows * columns - 1));
    return MADE(c10l_as_strided(storage, INTS(rows, columns), INTS(2 * columns, 2), NULL));
}

static c10l_tensor *compute_addmm(void *context) {
    const operands *x = context;
    return c10l_addmm_scaled(x->bias, x->a, x->b, C10L_INT(3), C10L_INT(-2));
}

static c10l_tensor *compute_matmul(void *context) {
    const operands *x = context;
    return c10l_matmul(x->a, x->b);
}

/* Allows for rounding while summing, which goes by the size of the terms, and once at the end. */
static double allowed_error(c10l_dtype dtype, double value, double magnitude) {
    if (!c10l_dtype_is_floating_point(dtype))
        return 0;
    if (dtype == C10L_FLOAT64)
        return 1e-14 * magnitude;
    const double last_rounding = dtype == C10L_BFLOAT16  ? 0x1p-8
                                 : dtype == C10L_FLOAT16 ? 0x1p-11
                                                         : 0;
    return 5e-7 * magnitude + last_rounding * fabs(value);
}

static void check_addmm(c10l_dtype dtype, int64_t rows, int64_t depth, int64_t columns,
                        layout b_order) {
    C10L_SCOPED(c10l_scope_begin());
    const int64_t bias_rows = random_below(2) ? rows : 1;
    operands x;
    x.bias = random_tensor(dtype, INTS(bias_rows, columns));
    x.a = random_matrix(dtype, rows, depth, (layout)random_below(3));
    x.b = random_matrix(dtype, depth, columns, b_order);
    const double *actual = values_of(CHECK_SAME_BITS_EVERYWHERE(compute_addmm, &x));
    const double *bias = values_of(x.bias);
    const double *a = values_of(x.a);
    const double *b = values_of(x.b);
    for (int64_t i = 0; i < rows * columns; i++) {
        double expected = 3 * bias[i % (bias_rows * columns)];
        double magnitude = fabs(expected);
        for (int64_t k = 0; k < depth; k++) {
            const double term = -2 * a[i / columns * depth + k] * b[k * columns + i % columns];
            expected += term;
            magnitude += fabs(term);
        }
        if (!(fabs(actual[i] - expected) <= allowed_error(dtype, expected, magnitude)))
            FAIL("%s, %d by %d by %d, layout %d: element %d is %g, not %g", c10l_dtype_name(dtype),
                 (int)rows, (int)depth, (int)columns, b_order, (int)i, actual[i], expected);
    }
}

static void check_layouts(c10l_dtype dtype, int64_t rows, int64_t depth, int64_t columns) {
    for (layout order = BY_ROWS; order <= SPREAD; order++)
        check_addmm(dtype, rows, depth, columns, order);
}

TEST(products_of_every_height) {
    for (int64_t rows = 1; rows <= 33; rows++) {
        check_layouts(C10L_FLOAT32, rows, 5, 50);
        check_layouts(C10L_FLOAT16, rows, 5,
                      50); /* the path of small products leaves it to others */
        check_addmm(C10L_FLOAT32, rows, 16 * rows + 3, 7, BY_COLUMNS);
    }
}

static const int64_t height_of_each_path[] = {1, 3, 25};

TEST(products_around_the_tile_widths) {
    const int64_t widths[] = {1,  2,  5,  6,  7,  8,  9,  15,  16,  17,  32,
                              33, 47, 48, 49, 64, 65, 97, 191, 192, 193, 385};
    for (int i = 0; i < COUNT_OF(height_of_each_path); i++) {
        for (int j = 0; j < COUNT_OF(widths); j++) {
            check_layouts(C10L_FLOAT32, height_of_each_path[i], i == 1 ? 49 : 17, widths[j]);
            check_addmm(C10L_BFLOAT16, height_of_each_path[i], 17, widths[j], BY_ROWS);
        }
    }
}

TEST(products_around_the_block_depths) {
    const int64_t depths[] = {1, 7, 8, 9, 15, 16, 17, 511, 512, 513, 2047, 2048, 2049};
    for (int i = 0; i < COUNT_OF(height_of_each_path); i++) {
        for (int j = 0; j < COUNT_OF(depths); j++)
            check_layouts(C10L_FLOAT32, height_of_each_path[i], depths[j], 3);
    }
}

TEST(products_of_other_dtypes) {
    const c10l_dtype dtypes[] = {C10L_FLOAT16, C10L_BFLOAT16, C10L_FLOAT64, C10L_INT32, C10L_INT64};
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        for (int i = 0; i < COUNT_OF(height_of_each_path); i++) {
            check_layouts(dtypes[d], height_of_each_path[i], 517, 5);
            check_layouts(dtypes[d], height_of_each_path[i], 18, 131);
        }
    }
}

TEST(thin_products_around_the_length_of_a_run) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT64, C10L_INT32, C10L_INT64};
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        check_layouts(dtypes[d], 1, 2050, 1);
        check_layouts(dtypes[d], 4, 1025, 2);
        check_layouts(dtypes[d], 1, 2, 1025);
    }
}

TEST(a_batch_of_tiny_products) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT64};
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        operands x = {.a = random_tensor(dtypes[d], INTS(301, 1, 2, 3)),
                      .b = MADE(c10l_transpose(random_tensor(dtypes[d], INTS(7, 4, 3)), 1, 2))};
        const double *actual = values_of(CHECK_SAME_BITS_EVERYWHERE(compute_matmul, &x));
        const double *a = values_of(x.a);
        const double *b = values_of(x.b);
        for (int64_t i = 0; i < (int64_t)301 * 56; i++) {
            double expected = 0;
            for (int64_t k = 0; k < 3; k++)
                expected += a[i / 56 * 6 + i / 4 % 2 * 3 + k] * b[i / 8 % 7 * 12 + k * 4 + i % 4];
            CHECK(fabs(actual[i] - expected) <= allowed_error(dtypes[d], expected, 48));
        }
    }
}

TEST(deep_products_with_few_results_are_shared_among_threads) {
    enum { DEPTH = 100003 };
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT64, C10L_BFLOAT16};
    for (int d = 0; d < COUNT_OF(dtypes); d++) {
        for (layout order = BY_ROWS; order <= SPREAD; order++) {
            C10L_SCOPED(c10l_scope_begin());
            const int64_t rows = 1 + (order != SPREAD);
            const int64_t columns = 1 + (order == BY_ROWS);
            operands x = {.a = random_matrix(dtypes[d], rows, DEPTH, order),
                          .b = random_matrix(dtypes[d], DEPTH, columns, order)};
            const double *actual = values_of(CHECK_SAME_BITS_EVERYWHERE(compute_matmul, &x));
            const double *a = values_of(x.a);
            const double *b = values_of(x.b);
            for (int64_t i = 0; i < rows * columns; i++) {
                double expected = 0;
                double magnitude = 0;
                for (int64_t k = 0; k < DEPTH; k++) {
                    const double term = a[i / columns * DEPTH + k] * b[k * columns + i % columns];
                    expected += term;
                    magnitude += fabs(term);
                }
                CHECK(fabs(actual[i] - expected) <= allowed_error(dtypes[d], expected, magnitude));
            }
        }
    }
}

TEST(products_shared_among_threads) {
    for (layout order = BY_ROWS; order <= BY_COLUMNS; order++) {
        check_addmm(C10L_FLOAT32, 1, 50, 4100, order);
        check_addmm(C10L_FLOAT32, 9, 400, 250, order);
        check_addmm(C10L_FLOAT32, 70, 520, 60, order);
        check_addmm(C10L_BFLOAT16, 1030, 10, 50, order);
    }
    check_addmm(C10L_FLOAT64, 100, 130, 100, BY_ROWS);
}

TEST(a_batch_gives_the_products_of_its_matrices) {
    operands x = {.a = random_tensor(C10L_FLOAT32, INTS(20, 1, 3, 64)),
                  .b = random_tensor(C10L_FLOAT32, INTS(5, 64, 20))};
    c10l_tensor *batch = CHECK_SAME_BITS_EVERYWHERE(compute_matmul, &x);
    for (int64_t i = 0; i < 100; i++) {
        c10l_tensor *a = MADE(c10l_select(MADE(c10l_select(x.a, 0, i / 5)), 0, 0));
        c10l_tensor *b = MADE(c10l_select(x.b, 0, i % 5));
        c10l_tensor *actual = MADE(c10l_select(MADE(c10l_select(batch, 0, i / 5)), 0, i % 5));
        CHECK(same_bits(actual, MADE(c10l_mm(a, b))));
    }
}

TEST(products_survive_allocation_failures) {
    operands x = {.bias = random_tensor(C10L_FLOAT16, INTS(50)),
                  .a = random_tensor(C10L_FLOAT16, INTS(30, 100)),
                  .b = random_tensor(C10L_FLOAT16, INTS(100, 50))};
    CHECK_SURVIVES_ALLOCATION_FAILURES(compute_addmm, &x);
    CHECK_SURVIVES_ALLOCATION_FAILURES(compute_matmul, &x);
}
