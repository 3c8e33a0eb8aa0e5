/* cat and stack on the device. */
#include "gpu/samples.h"

static c10l_tensor *cat_three(c10l_tensor *const *inputs, const void *dim) {
    return MADE(c10l_cat(inputs, 3, *(const int64_t *)dim));
}

static c10l_tensor *stack_three(c10l_tensor *const *inputs, const void *dim) {
    return MADE(c10l_stack(inputs, 3, *(const int64_t *)dim));
}

TEST(cat_and_stack_take_every_item_size_and_layout) {
    for (int i = 0; i < COUNT_OF(dtype_of_each_size); i++) {
        const c10l_dtype dtype = dtype_of_each_size[i];
        for (sample_layout layout = DENSE; layout < LAYOUTS; layout++) {
            c10l_tensor *x = laid_out(layout, dtype, INTS(3, 13, 16));
            c10l_tensor *y = laid_out(DENSE, dtype, INTS(3, 13, 16));
            for (int64_t dim = -1; dim < 2; dim++) {
                c10l_tensor *thin = MADE(c10l_narrow(y, dim, 1, 1));
                CHECK_LIKE_CPU(0, cat_three, &dim, x, thin, y);
                CHECK_LIKE_CPU(0, stack_three, &dim, x, y, x);
            }
        }
    }
}

TEST(cat_skips_empty_inputs_and_stack_takes_0d_ones) {
    c10l_tensor *x = random_tensor(C10L_FLOAT32, INTS(301, 67));
    CHECK_LIKE_CPU(0, cat_three, &(int64_t){1}, counting(C10L_FLOAT32, INTS(0)), x,
                   counting(C10L_FLOAT32, INTS(301, 0)));
    c10l_tensor *one = random_tensor(C10L_INT16, NULL, 0);
    CHECK_LIKE_CPU(0, stack_three, &(int64_t){0}, one, random_tensor(C10L_INT16, NULL, 0), one);
}

TEST(cat_takes_more_dimensions_than_its_kernel_walks) {
    c10l_tensor *x = laid_out(REVERSED, C10L_INT16, INTS(2, 2, 2, 2, 2, 2, 2, 2, 2, 2));
    const c10l_device device = cuda_device();
    c10l_tensor *there = MADE(c10l_to_device(x, C10L_DTYPE_AUTO, device, false));
    CHECK_EQ(c10l_stride(there, 0), 1);
    c10l_tensor *joined = MADE(c10l_cat(TENSORS(there, there), 4));
    CHECK(same_bits(MADE(c10l_to_device(joined, C10L_DTYPE_AUTO, C10L_CPU, false)),
                    MADE(c10l_cat(TENSORS(x, x), 4))));
}

/* Bands of the two inputs in turn, of 1 to `most_columns` columns. */
static c10l_tensor *cat_many(c10l_tensor *const *inputs, const void *most_columns) {
    c10l_tensor *bands[150];
    for (int i = 0; i < COUNT_OF(bands); i++)
        bands[i] = MADE(c10l_narrow(inputs[i % 2], 1, i, 1 + i % *(const int *)most_columns));
    return MADE(c10l_cat(bands, COUNT_OF(bands), 1));
}

TEST(cat_of_many_inputs_fills_several_batches) {
    c10l_tensor *x = random_tensor(C10L_FLOAT32, INTS(17, 200));
    c10l_tensor *y = laid_out(REVERSED, C10L_FLOAT32, INTS(17, 200));
    CHECK_LIKE_CPU(0, cat_many, &(int){1}, x, y);  /* it runs out of pieces */
    CHECK_LIKE_CPU(0, cat_many, &(int){41}, x, y); /* and here out of dimensions */
}

TEST(cat_and_stack_promote_mixed_dtypes) {
    c10l_tensor *x = laid_out(GAPPED, C10L_FLOAT16, INTS(7, 200));
    c10l_tensor *y = random_tensor(C10L_INT32, INTS(7, 200));
    c10l_tensor *z = random_tensor(C10L_FLOAT32, INTS(7, 200));
    CHECK_LIKE_CPU(0, cat_three, &(int64_t){1}, x, y, z);
    CHECK_LIKE_CPU(0, stack_three, &(int64_t){1}, y, random_tensor(C10L_BOOL, INTS(7, 200)), x);
    CHECK_LIKE_CPU(0, cat_many, &(int){41}, x, y);
}

static c10l_tensor *gradient_of_middle(c10l_tensor *const *inputs, const void *context) {
    (void)context;
    return gradient_from(cat_three(inputs, &(int64_t){1}), inputs[3], inputs[1]);
}

TEST(a_gradient_passes_through_cat) {
    c10l_tensor *side = random_tensor(C10L_FLOAT32, INTS(5, 3));
    c10l_tensor *middle = random_tensor(C10L_FLOAT32, INTS(5, 7));
    CHECK_OK(c10l_set_requires_grad(middle, true));
    CHECK_LIKE_CPU(0, gradient_of_middle, NULL, side, middle, side,
                   random_tensor(C10L_FLOAT32, INTS(5, 13)));
}
