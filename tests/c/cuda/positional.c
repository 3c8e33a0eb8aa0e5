#include "cuda/moves.h"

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

/* The input gives the dtype and the device. */
static c10l_tensor *range_like(c10l_tensor *const *inputs, const void *context) {
    const c10l_scalar *bounds = context;
    return MADE(c10l_arange_with(&bounds[0], &bounds[1], &bounds[2], c10l_tensor_dtype(inputs[0]),
                                 c10l_tensor_device(inputs[0])));
}

TEST(arange_rounds_and_wraps_as_on_the_cpu) {
    const c10l_scalar integers[] = {*C10L_INT(100), *C10L_INT(-27001), *C10L_INT(-3)};
    const c10l_scalar reals[] = {*C10L_FLOAT(-7.3), *C10L_INT(900), *C10L_FLOAT(0.1)};
    for (c10l_dtype dtype = C10L_UINT8; dtype <= C10L_FLOAT64; dtype++) {
        const bool is_real = c10l_dtype_is_floating_point(dtype);
        CHECK_LIKE_CPU(0, range_like, is_real ? reals : integers, counting(dtype, INTS(1)));
    }
    const c10l_scalar huge[] = {*C10L_INT(INT64_MIN + 1), *C10L_INT(INT64_MAX),
                                *C10L_INT(INT64_MAX / 5)};
    CHECK_LIKE_CPU(0, range_like, huge, counting(C10L_INT64, INTS(1)));
}
