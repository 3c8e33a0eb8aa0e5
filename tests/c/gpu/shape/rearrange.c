/* flip on the device, and tril and triu on the same inputs. */
#include "gpu/samples.h"

static c10l_tensor *flipped(c10l_tensor *const *inputs, const void *context) {
    const c10l_ints *dims = context;
    return MADE(c10l_flip(inputs[0], dims->items, dims->count));
}

static c10l_tensor *lower(c10l_tensor *const *inputs, const void *diagonal) {
    return MADE(c10l_tril(inputs[0], *(const int64_t *)diagonal));
}

static c10l_tensor *upper(c10l_tensor *const *inputs, const void *diagonal) {
    return MADE(c10l_triu(inputs[0], *(const int64_t *)diagonal));
}

static c10l_tensor *upper_in_place(c10l_tensor *const *inputs, const void *diagonal) {
    CHECK_OK(c10l_triu_(inputs[0], *(const int64_t *)diagonal));
    return inputs[0];
}

TEST(flip_and_triangles_take_every_item_size_and_layout) {
    const c10l_ints dims[] = {{INTS(0)}, {INTS(-1)}, {INTS(1, 2)}};
    for (int i = 0; i < COUNT_OF(dtype_of_each_size); i++) {
        for (sample_layout layout = DENSE; layout < LAYOUTS; layout++) {
            c10l_tensor *x = laid_out(layout, dtype_of_each_size[i], INTS(3, 19, 32));
            for (int k = 0; k < COUNT_OF(dims); k++)
                CHECK_LIKE_CPU(0, flipped, &dims[k], x);
            CHECK_LIKE_CPU(0, lower, &(int64_t){i - 2}, x);
            CHECK_LIKE_CPU(0, layout == BROADCAST ? upper : upper_in_place, &(int64_t){i - 2}, x);
        }
    }
}

TEST(flip_and_triangles_take_odd_shapes_and_far_diagonals) {
    const int64_t shapes[][3] = {{1, 131, 67}, {16, 1, 16}, {4, 16, 1}, {16, 1, 1}};
    const int64_t diagonals[] = {INT64_MIN, -15, 0, 15, INT64_MAX};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        c10l_tensor *x = random_tensor(i % 2 ? C10L_BOOL : C10L_FLOAT16, shapes[i], 3);
        for (int k = 0; k < COUNT_OF(diagonals); k++) {
            CHECK_LIKE_CPU(0, lower, &diagonals[k], x);
            CHECK_LIKE_CPU(0, upper, &diagonals[k], x);
        }
        CHECK_LIKE_CPU(0, flipped, &((c10l_ints){INTS(0, 1, 2)}), x);
    }
    CHECK_LIKE_CPU(0, flipped, &((c10l_ints){INTS(-1)}), random_tensor(C10L_FLOAT32, NULL, 0));
    CHECK_LIKE_CPU(0, flipped, &((c10l_ints){INTS(0, 2, 4, 6)}),
                   random_tensor(C10L_INT16, INTS(2, 3, 2, 3, 2, 3, 2, 3)));
}
