/* The gradient of embedding on the device. The kernel adds in the CPU's order, so the tolerance is
 * 0, which also holds it to the same bits on every run. */
#include "gpu/samples.h"

#include <math.h>

typedef struct table {
    int64_t rows;
    const int64_t *padding;
    bool takes_mean;
} table;

static c10l_tensor *table_gradient(c10l_tensor *const *inputs, const void *context) {
    const table *options = context;
    return MADE(c10l_embedding_dense_backward(inputs[0], inputs[1], options->rows, options->padding,
                                              options->takes_mean));
}

TEST(embedding_backward_takes_each_dtype_and_option) {
    const table tables[] = {
        {65, NULL, false}, {65, &(int64_t){0}, true}, {65, &(int64_t){-1}, false}};
    for (int i = 0; i < COUNT_OF(float_dtypes); i++) {
        for (int k = 0; k < COUNT_OF(tables); k++) {
            const sample_layout layout = (sample_layout)((3 * i + k) % LAYOUTS);
            c10l_tensor *ids = indices_between(0, 65, k % 2 ? C10L_INT32 : C10L_INT64, INTS(99, 3));
            CHECK_LIKE_CPU(0, table_gradient, &tables[k],
                           laid_out(layout, float_dtypes[i], INTS(3, 99, 37)), MADE(c10l_t(ids)));
        }
    }
}

/* Segments that end before, at and after the end of a chunk, and one that spans many. */
TEST(embedding_backward_carries_segments_from_chunk_to_chunk) {
    const int64_t lengths[] = {127, 1, 128, 129, 127, 512, 1, 1100, 2};
    c10l_tensor *ids = counting(C10L_INT64, INTS(2127));
    int64_t *rows = c10l_data(ids);
    for (int64_t row = 0, at = 0; row < COUNT_OF(lengths); row++) {
        for (int64_t k = 0; k < lengths[row]; k++)
            rows[at++ * 5 % 2127] = row;
    }
    const int64_t widths[] = {1, 5, 16, 33};
    for (int i = 0; i < COUNT_OF(widths); i++) {
        const table options = {9, i == 2 ? &(int64_t){7} : NULL, i % 2};
        CHECK_LIKE_CPU(0, table_gradient, &options,
                       random_tensor(C10L_FLOAT32, INTS(2127, widths[i])), ids);
    }
}

TEST(embedding_backward_sums_halves_in_float32) {
    c10l_tensor *ones = MADE(c10l_expand(vector_of(C10L_BFLOAT16, REALS(1)), INTS(1024, 1)));
    c10l_tensor *ids = indices_between(1, 2, C10L_INT64, INTS(1024));
    CHECK_VALUES(CHECK_LIKE_CPU(0, table_gradient, &(table){.rows = 3}, ones, ids), 0, 1024, 0);
}

TEST(embedding_backward_keeps_special_values_in_their_rows) {
    c10l_tensor *grad = vector_of(C10L_FLOAT32, REALS(NAN, INFINITY, 1, -INFINITY, NAN, INFINITY));
    CHECK_LIKE_CPU(0, table_gradient, &((table){6, &(int64_t){4}, false}),
                   MADE(c10l_unsqueeze(grad, 1)), vector_of(C10L_INT32, REALS(0, 1, 2, 1, 4, 5)));
}

TEST(embedding_backward_takes_a_large_table_and_no_indices) {
    const table large = {.rows = 70001};
    CHECK_LIKE_CPU(0, table_gradient, &large, random_tensor(C10L_FLOAT32, INTS(1025, 2)),
                   indices_between(0, large.rows, C10L_INT32, INTS(1025)));
    CHECK_LIKE_CPU(0, table_gradient, &(table){.rows = 3}, counting(C10L_FLOAT32, INTS(0, 2)),
                   counting(C10L_INT64, INTS(0)));
}

static c10l_tensor *backward_of_embedding(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    c10l_tensor *rows =
        MADE(c10l_embedding_with(inputs[1], inputs[0], &(int64_t){2}, NULL, 2, true, false));
    return gradient_from(rows, inputs[2], inputs[0]);
}

static c10l_tensor *backward_of_index_select(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    return gradient_from(MADE(c10l_index_select(inputs[0], 0, inputs[1])), inputs[2], inputs[0]);
}

TEST(backward_reaches_the_sums_of_slices) {
    c10l_tensor *weight = random_tensor(C10L_FLOAT32, INTS(65, 24));
    CHECK_OK(c10l_set_requires_grad(weight, true));
    c10l_tensor *ids = indices_between(0, 65, C10L_INT64, INTS(1024));
    c10l_tensor *grad = random_tensor(C10L_FLOAT32, INTS(1024, 24));
    CHECK_LIKE_CPU(0, backward_of_embedding, NULL, weight, ids, grad);
    CHECK_LIKE_CPU(0, backward_of_index_select, NULL, weight, ids, grad);
}

static c10l_tensor *gradient_of_a_column(c10l_tensor *const *inputs, const void *context) {
    c10l_tensor *grad = MADE(c10l_narrow(MADE(c10l_narrow(inputs[0], 0, 0, 3)), 1, 3, 1));
    return table_gradient((c10l_tensor *[]){grad, inputs[1]}, context);
}

TEST(a_bad_row_is_an_index_error_at_the_next_wait) {
    const double bad[] = {5, -1, 0x1p32, -0x1p63};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        CHECK_VALUES(after_bad_index(gradient_of_a_column, &(table){.rows = 5}, bad[i],
                                     "an earlier embedding_dense_backward"),
                     0, 3, 0, 0, 11);
    }
}
