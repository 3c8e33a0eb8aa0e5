/* Matrix products on the device. These cases hold with cuBLAS and without. */
#include "gpu/check.h"

#include <math.h>

/* Small whole numbers, whose products add up exactly in any order. */
static c10l_tensor *whole(c10l_dtype dtype, const int64_t *sizes, int64_t ndim) {
    c10l_tensor *reals = random_tensor(C10L_FLOAT32, sizes, ndim);
    return MADE(c10l_to(MADE(c10l_to(reals, C10L_INT8)), dtype));
}

static c10l_tensor *product(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    return MADE(c10l_matmul(inputs[0], inputs[1]));
}

/* The context is beta and alpha. */
static c10l_tensor *with_bias(c10l_tensor *const *inputs, const void *context) {
    const double *factors = context;
    return MADE(c10l_addmm_scaled(inputs[0], inputs[1], inputs[2], C10L_FLOAT(factors[0]),
                                  C10L_FLOAT(factors[1])));
}

enum { DENSE, TRANSPOSED, PADDED, PADDED_TRANSPOSED, SPREAD, SAME_ROWS, LAYOUT_COUNT };

/* The padded ones are misaligned too. */
static c10l_tensor *matrix(c10l_dtype dtype, int layout, int64_t rows, int64_t columns) {
    const int64_t strides[LAYOUT_COUNT][2] = {
        {columns, 1}, {1, rows}, {columns + 3, 1}, {1, rows + 3}, {2 * columns, 2}, {0, 1},
    };
    const int64_t offset = layout == PADDED || layout == PADDED_TRANSPOSED;
    c10l_tensor *flat = whole(dtype, INTS(2 * (rows + 3) * (columns + 3)));
    return MADE(c10l_as_strided(flat, INTS(rows, columns), strides[layout], 2, &offset));
}

TEST(matrices_of_any_layout_are_multiplied) {
    const int64_t sizes[][3] = {{5, 19, 7}, {1, 3, 4}, {4, 3, 1}, {3, 1, 4}};
    for (int s = 0; s < COUNT_OF(sizes); s++) {
        for (int i = 0; i < 2 * LAYOUT_COUNT; i++) {
            const c10l_dtype dtype = float_dtypes[(s + i) % 3];
            CHECK_LIKE_CPU(0, product, NULL, matrix(dtype, i / 2, sizes[s][0], sizes[s][1]),
                           matrix(dtype, (i + s) % LAYOUT_COUNT, sizes[s][1], sizes[s][2]));
        }
    }
}

TEST(products_span_several_tiles_in_each_dtype) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT16, C10L_BFLOAT16, C10L_INT32};
    for (int i = 0; i < COUNT_OF(dtypes); i++) {
        CHECK_LIKE_CPU(0, product, NULL, matrix(dtypes[i], i, 67, 35),
                       matrix(dtypes[i], (i + 1) % 4, 35, 130));
    }
}

TEST(products_of_integers_wrap) {
    const c10l_dtype dtypes[] = {C10L_UINT8, C10L_INT8, C10L_INT16, C10L_INT32, C10L_INT64};
    for (int i = 0; i < COUNT_OF(dtypes); i++) {
        CHECK_LIKE_CPU(0, with_bias, ((double[]){3, 101}), random_tensor(dtypes[i], INTS(6)),
                       random_tensor(dtypes[i], INTS(5, 37)),
                       random_tensor(dtypes[i], INTS(37, 6)));
    }
    c10l_tensor *large =
        MADE(c10l_mul_scalar(random_tensor(C10L_INT64, INTS(4, 4)), C10L_INT(123456789012345)));
    CHECK_LIKE_CPU(0, product, NULL, large, large);
}

/* TF32 would be off by about 1e-2 here. A sum's terms are up to 16 each, whatever it comes to. */
TEST(products_keep_the_precision_of_float32) {
    for (int i = 0; i < 3; i++) {
        const c10l_dtype dtype = float_dtypes[i];
        CHECK_LIKE_CPU(fmax(tolerance_of(dtype), 16 * tolerance_of(C10L_FLOAT32)), product, NULL,
                       random_tensor(dtype, INTS(9, 40)), random_tensor(dtype, INTS(40, 11)));
    }
}

TEST(deep_products_are_summed_in_float32) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT16, C10L_BFLOAT16, C10L_INT64};
    for (int i = 0; i < COUNT_OF(dtypes); i++) {
        CHECK_LIKE_CPU(0, with_bias, ((double[]){2, -1}), whole(dtypes[i], INTS(3, 1)),
                       whole(dtypes[i], INTS(3, 1551)), whole(dtypes[i], INTS(1551, 5)));
    }
    CHECK_LIKE_CPU(0, product, NULL, whole(C10L_FLOAT32, INTS(2, 3, 1030)),
                   whole(C10L_FLOAT32, INTS(2, 1030, 2)));
    c10l_tensor *ones = MADE(c10l_ones_with(INTS(4096), C10L_BFLOAT16, C10L_CPU));
    CHECK_VALUES(CHECK_LIKE_CPU(0, product, NULL, ones, ones), 4096);
}

static c10l_tensor *floats(const int64_t *sizes, int64_t ndim) {
    return whole(C10L_FLOAT32, sizes, ndim);
}

static c10l_tensor *swapped(c10l_tensor *tensor, int64_t first, int64_t second) {
    return MADE(c10l_transpose(tensor, first, second));
}

TEST(vectors_are_rows_or_columns) {
    c10l_tensor *spread = MADE(c10l_select(floats(INTS(7, 3)), 1, 1));
    c10l_tensor *repeated = MADE(c10l_expand(floats(INTS(1)), INTS(7)));
    c10l_tensor *vectors[] = {floats(INTS(7)), spread, repeated};
    for (int i = 0; i < COUNT_OF(vectors); i++) {
        CHECK_LIKE_CPU(0, product, NULL, vectors[i], vectors[(i + 1) % 3]);
        CHECK_LIKE_CPU(0, product, NULL, vectors[i], floats(INTS(2, 7, 5)));
        CHECK_LIKE_CPU(0, product, NULL, swapped(floats(INTS(3, 2, 5, 7)), 0, 1), vectors[i]);
    }
    CHECK_LIKE_CPU(0, product, NULL, spread, swapped(floats(INTS(5, 5, 7, 2)), 0, 1));
    CHECK_LIKE_CPU(0, product, NULL, swapped(floats(INTS(5, 5, 2, 7)), 0, 1), spread);
}

TEST(batches_broadcast) {
    c10l_tensor *pairs[][2] = {
        /* One batch, longer than the host's grid. */
        {floats(INTS(37, 2, 3)), floats(INTS(37, 3, 4))},
        {floats(INTS(2, 3)), floats(INTS(2, 1, 3, 3, 4))},
        /* One taller product, or a batch of them. */
        {floats(INTS(2, 3, 4, 5)), floats(INTS(5, 6))},
        {floats(INTS(3, 1, 5)), floats(INTS(5, 6))},
        {floats(INTS(2, 3, 4, 5)), floats(INTS(2, 1, 5, 6))},
        {swapped(floats(INTS(3, 5, 4)), 1, 2), floats(INTS(5, 6))},
        {floats(INTS(1, 5)), MADE(c10l_expand(floats(INTS(5, 6)), INTS(3, 5, 6)))},
        /* A few calls. */
        {floats(INTS(2, 1, 4, 5)), floats(INTS(3, 5, 2))},
        {floats(INTS(3, 1, 4, 5)), floats(INTS(2, 5, 2))},
        {floats(INTS(2, 1, 2, 4, 5)), floats(INTS(3, 1, 5, 2))},
        /* Copies, of one factor or both. */
        {floats(INTS(5, 1, 2, 3)), floats(INTS(6, 3, 2))},
        {swapped(floats(INTS(5, 2, 5, 3)), 1, 2), floats(INTS(5, 5, 3, 2))},
        {floats(INTS(5, 5, 2, 1, 3)), swapped(floats(INTS(5, 5, 1, 3, 2)), 0, 1)},
    };
    for (int i = 0; i < COUNT_OF(pairs); i++)
        CHECK_LIKE_CPU(0, product, NULL, pairs[i][0], pairs[i][1]);
}

TEST(a_bias_broadcasts_and_is_scaled) {
    for (int i = 0; i < 3; i++) {
        const c10l_dtype dtype = float_dtypes[i];
        c10l_tensor *biases[] = {whole(dtype, NULL, 0), whole(dtype, INTS(7)),
                                 whole(dtype, INTS(5, 1)), matrix(dtype, PADDED_TRANSPOSED, 5, 7)};
        for (int k = 0; k < COUNT_OF(biases); k++)
            CHECK_LIKE_CPU(0, with_bias, ((double[]){0.5, -2}), biases[k], whole(dtype, INTS(5, 9)),
                           matrix(dtype, TRANSPOSED, 9, 7));
    }
}

TEST(a_term_whose_factor_is_zero_is_not_read) {
    c10l_tensor *x = floats(INTS(3, 3));
    c10l_tensor *nans = MADE(c10l_mul_scalar(x, C10L_FLOAT(NAN)));
    CHECK_LIKE_CPU(0, with_bias, ((double[]){0, 2}), nans, x, x);
    CHECK_LIKE_CPU(0, with_bias, ((double[]){2, 0}), x, nans, x);
    CHECK_LIKE_CPU(0, with_bias, ((double[]){0, 0}), nans, nans, x);
}

TEST(a_product_of_no_depth_is_zero) {
    CHECK_LIKE_CPU(0, product, NULL, floats(INTS(2, 3, 0)), floats(INTS(0, 4)));
    CHECK_LIKE_CPU(0, product, NULL, floats(INTS(0)), floats(INTS(0)));
    CHECK_LIKE_CPU(0, with_bias, ((double[]){2, INFINITY}), floats(INTS(3, 1)), floats(INTS(3, 0)),
                   floats(INTS(0, 4)));
}

TEST(infinities_and_nans_stay_in_their_rows) {
    for (int i = 0; i < 3; i++) {
        c10l_tensor *a = vector_of(float_dtypes[i], REALS(INFINITY, 1, NAN, 2, 3, 4, 1, -INFINITY));
        c10l_tensor *b = vector_of(float_dtypes[i], REALS(1, 0, -1, 2, 3, 4));
        CHECK_LIKE_CPU(0, product, NULL, MADE(c10l_view(a, INTS(4, 2))),
                       MADE(c10l_view(b, INTS(2, 3))));
    }
}

static c10l_tensor *added_to_its_square(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    CHECK_OK(c10l_addmm_(inputs[0], inputs[0], inputs[0]));
    return inputs[0];
}

TEST(addmm_may_overwrite_its_factor) {
    CHECK_LIKE_CPU(0, added_to_its_square, NULL, floats(INTS(6, 6)));
    CHECK_LIKE_CPU(0, added_to_its_square, NULL, matrix(C10L_FLOAT16, PADDED_TRANSPOSED, 6, 6));
}

/* Of linear, for whichever of its input and weight requires it. */
static c10l_tensor *linear_gradient(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    c10l_tensor *output = MADE(c10l_linear(inputs[0], inputs[1], inputs[2]));
    CHECK_OK(c10l_backward_with(&output, &inputs[3], 1, NULL, 0, 0));
    return MADE(c10l_grad(inputs[c10l_requires_grad(inputs[1])]));
}

TEST(linear_has_its_gradients) {
    for (int i = 0; i < 6; i++) {
        const c10l_dtype dtype = float_dtypes[i / 2];
        c10l_tensor *factors[] = {whole(dtype, INTS(2, 5, 7)), whole(dtype, INTS(3, 7))};
        CHECK_OK(c10l_set_requires_grad(factors[i % 2], true));
        CHECK_LIKE_CPU(0, linear_gradient, NULL, factors[0], factors[1], whole(dtype, INTS(3)),
                       whole(dtype, INTS(2, 5, 3)));
    }
}
