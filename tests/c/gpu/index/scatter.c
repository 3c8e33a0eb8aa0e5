/* index_add and scatter on the device. index_add adds short sums in the CPU's order, so the
 * tolerance is 0, which also holds it to the same bits on every run. */
#include "gpu/samples.h"

static c10l_tensor *added(c10l_tensor *const *inputs, const void *dim) {
    const bool is_real = c10l_dtype_is_floating_point(c10l_tensor_dtype(inputs[0]));
    return MADE(c10l_index_add_alpha(inputs[0], *(const int64_t *)dim, inputs[1], inputs[2],
                                     is_real ? C10L_FLOAT(-0.3) : C10L_INT(-3)));
}

static c10l_tensor *added_in_place(c10l_tensor *const *inputs, const void *dim) {
    CHECK_OK(c10l_index_add_(inputs[0], *(const int64_t *)dim, inputs[1], inputs[2]));
    return inputs[0];
}

TEST(index_add_takes_each_dtype_and_layout) {
    const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_FLOAT16, C10L_BFLOAT16, C10L_INT32, C10L_INT64};
    for (int i = 0; i < COUNT_OF(dtypes); i++) {
        for (sample_layout layout = DENSE; layout < LAYOUTS; layout++) {
            const int64_t dim = (i + (int)layout) % 3;
            int64_t sizes[] = {5, 7, 9};
            c10l_tensor *self = laid_out(layout, dtypes[i], sizes, 3);
            const c10l_dtype kind = i % 2 ? C10L_INT32 : C10L_INT64;
            c10l_tensor *ids = indices_between(0, sizes[dim], kind, INTS(13, 2));
            ids = MADE(c10l_select(ids, 1, 1));
            sizes[dim] = 13;
            c10l_tensor *source = laid_out((layout + 1) % LAYOUTS, dtypes[i], sizes, 3);
            CHECK_LIKE_CPU(0, added, &(int64_t){dim - 3}, self, ids, source);
            if (layout != BROADCAST)
                CHECK_LIKE_CPU(0, added_in_place, &dim, self, ids, source);
        }
    }
}

TEST(index_add_sorts_more_indices_than_one_merge_takes) {
    c10l_tensor *source = random_tensor(C10L_FLOAT32, INTS(16411));
    CHECK_LIKE_CPU(0, added, &(int64_t){0}, random_tensor(C10L_FLOAT32, INTS(1001)),
                   indices_between(0, 1001, C10L_INT64, INTS(16411)), source);
}

TEST(index_add_takes_0d_tensors_and_no_indices) {
    const int64_t *first = &(int64_t){0};
    CHECK_LIKE_CPU(0, added, first, random_tensor(C10L_FLOAT32, NULL, 0),
                   counting(C10L_INT64, NULL, 0), random_tensor(C10L_FLOAT32, NULL, 0));
    CHECK_LIKE_CPU(0, added, first, random_tensor(C10L_FLOAT32, INTS(3, 2)),
                   counting(C10L_INT64, INTS(0)), counting(C10L_FLOAT32, INTS(0, 2)));
}

static c10l_tensor *added_to_itself(c10l_tensor *const *inputs, const void *dim) {
    c10l_tensor *source = MADE(c10l_narrow(inputs[0], 0, 0, c10l_numel(inputs[1])));
    return added_in_place((c10l_tensor *[]){inputs[0], inputs[1], source}, dim);
}

static c10l_tensor *added_through_itself(c10l_tensor *const *inputs, const void *dim) {
    return added_in_place((c10l_tensor *[]){inputs[0], inputs[0], inputs[0]}, dim);
}

TEST(index_add_reads_overlapping_inputs_before_it_writes) {
    c10l_tensor *ids = indices_between(0, 700, C10L_INT64, INTS(700));
    CHECK_LIKE_CPU(0, added_to_itself, &(int64_t){0}, random_tensor(C10L_FLOAT32, INTS(700, 3)),
                   ids);
    CHECK_LIKE_CPU(0, added_through_itself, &(int64_t){0}, ids);
}

TEST(a_bad_row_of_index_add_is_an_index_error_at_the_next_wait) {
    const double bad[] = {5, -1, 0x1p32, -0x1p63};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        CHECK_VALUES(after_bad_index(added_to_itself, &(int64_t){0}, bad[i], "earlier index_add"),
                     0, 1, 2, 3, 4, 6, 8, 10, 8, 9, 10, 11, 12, 13, 14, 15, 24, 26, 28, 30);
    }
}

static c10l_tensor *scattered(c10l_tensor *const *inputs, const void *dim) {
    return MADE(c10l_scatter(inputs[0], *(const int64_t *)dim, inputs[1], inputs[2]));
}

TEST(scatter_takes_one_index_for_each_line) {
    for (int i = 0; i < COUNT_OF(dtype_of_each_size); i++) {
        for (sample_layout layout = DENSE; layout < LAYOUTS; layout++) {
            c10l_tensor *x = laid_out(layout, dtype_of_each_size[i], INTS(5, 7, 16));
            c10l_tensor *values = laid_out(layout, dtype_of_each_size[i], INTS(6, 7, 16));
            for (int64_t dim = 0; dim < 3; dim++) {
                c10l_tensor *ids =
                    indices_between(0, c10l_size(x, dim), C10L_INT64, INTS(4, 7, 15));
                CHECK_LIKE_CPU(0, scattered, &dim, x, MADE(c10l_narrow(ids, dim, 0, 1)), values);
            }
        }
    }
}
