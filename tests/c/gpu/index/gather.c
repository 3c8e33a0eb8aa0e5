/* Gathers on the device: index, index_select, gather, and embedding's lookup, which share a kernel.
 */
#include "gpu/samples.h"

static c10l_tensor *selected(c10l_tensor *const *inputs, const void *dim) {
    return MADE(c10l_index_select(inputs[0], *(const int64_t *)dim, inputs[1]));
}

static c10l_tensor *gathered(c10l_tensor *const *inputs, const void *dim) {
    return MADE(c10l_gather(inputs[0], *(const int64_t *)dim, inputs[1]));
}

static c10l_tensor *indexed(c10l_tensor *const *inputs, const void *dim) {
    c10l_tensor *indices[] = {C10L_NONE, C10L_NONE, C10L_NONE};
    indices[*(const int64_t *)dim] = inputs[1];
    return MADE(c10l_index(inputs[0], indices, c10l_dim(inputs[0])));
}

static c10l_tensor *embedded(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    return MADE(c10l_embedding(inputs[1], inputs[0]));
}

TEST(gathers_take_every_item_size_and_layout) {
    for (int i = 0; i < COUNT_OF(dtype_of_each_size); i++) {
        for (sample_layout layout = DENSE; layout < LAYOUTS; layout++) {
            c10l_tensor *x = laid_out(layout, dtype_of_each_size[i], INTS(5, 7, 16));
            for (int64_t dim = 0; dim < 3; dim++) {
                const c10l_dtype kind = (dim + i) % 2 ? C10L_INT32 : C10L_INT64;
                const int64_t size = c10l_size(x, dim);
                c10l_tensor *ids = MADE(c10l_t(indices_between(0, size, kind, INTS(3, 4))));
                CHECK_LIKE_CPU(0, selected, &(int64_t){dim - 3}, x, MADE(c10l_select(ids, 0, 1)));
                CHECK_LIKE_CPU(0, indexed, &dim, x,
                               MADE(c10l_t(indices_between(-size, size, kind, INTS(3, 4)))));
                ids = MADE(c10l_transpose(indices_between(0, size, kind, INTS(11, 6, 4)), 0, 2));
                CHECK_LIKE_CPU(0, gathered, &dim, x, ids);
            }
        }
    }
}

TEST(embedding_takes_rows_of_any_alignment) {
    const int64_t widths[] = {1, 3, 6, 12, 264};
    for (int i = 0; i < COUNT_OF(widths); i++) {
        c10l_tensor *table = random_tensor(C10L_FLOAT16, INTS(65, widths[i]));
        CHECK_LIKE_CPU(0, embedded, NULL, table, indices_between(0, 65, C10L_INT64, INTS(3, 101)));
    }
    /* The rows are a multiple of 16 bytes long, but do not lie so far apart. */
    c10l_tensor *table = MADE(c10l_narrow(random_tensor(C10L_FLOAT32, INTS(9, 9)), 1, 0, 8));
    CHECK_LIKE_CPU(0, embedded, NULL, table, indices_between(0, 9, C10L_INT32, INTS(20)));
}

TEST(gather_takes_a_broadcast_index) {
    c10l_tensor *ids = indices_between(0, 9, C10L_INT64, INTS(3, 5, 1));
    CHECK_LIKE_CPU(0, gathered, &(int64_t){-2}, random_tensor(C10L_FLOAT32, INTS(3, 9, 8)),
                   MADE(c10l_expand(ids, INTS(3, 5, 8))));
}

TEST(gathers_take_0d_tensors) {
    const int64_t *first = &(int64_t){0};
    c10l_tensor *number = random_tensor(C10L_FLOAT32, NULL, 0);
    c10l_tensor *table = random_tensor(C10L_FLOAT32, INTS(5, 3));
    c10l_tensor *zero = counting(C10L_INT64, NULL, 0);
    c10l_tensor *two = indices_between(2, 3, C10L_INT64, NULL, 0);
    CHECK_LIKE_CPU(0, selected, first, number, zero);
    CHECK_LIKE_CPU(0, selected, first, number, counting(C10L_INT64, INTS(1)));
    CHECK_LIKE_CPU(0, selected, first, table, two);
    CHECK_LIKE_CPU(0, gathered, first, number, vector_of(C10L_INT64, REALS(0, 0, 0)));
    CHECK_LIKE_CPU(0, gathered, first, random_tensor(C10L_INT8, INTS(3)), two);
    CHECK_LIKE_CPU(0, indexed, &(int64_t){1}, table, two);
    CHECK_LIKE_CPU(0, indexed, first, table, C10L_NONE);
    CHECK_LIKE_CPU(0, embedded, NULL, table, two);
}

static c10l_tensor *gathered_from_last_column(c10l_tensor *const *inputs, const void *dim) {
    return gathered((c10l_tensor *[]){MADE(c10l_select(inputs[0], 1, 3)), inputs[1]}, dim);
}

TEST(a_bad_gather_is_an_index_error_at_the_next_wait) {
    const int64_t *first = &(int64_t){0};
    c10l_tensor *results[] = {
        after_bad_index(selected, first, 5, "index 5, which is out of range for size 5"),
        after_bad_index(selected, first, -1, "an earlier index_select"),
        after_bad_index(embedded, NULL, 0x1p62, "an earlier embedding"),
        after_bad_index(embedded, NULL, 0x1p32, "index 4294967296,"),
        after_bad_index(indexed, first, -6, "index -6,"),
        after_bad_index(indexed, first, -0x1p63, "an earlier index "),
    };
    for (int i = 0; i < COUNT_OF(results); i++)
        CHECK_VALUES(results[i], 4, 5, 6, 7, 0, 0, 0, 0, 16, 17, 18, 19);
    CHECK_VALUES(after_bad_index(gathered_from_last_column, first, 5, "an earlier gather"), 7, 0,
                 19);
}
