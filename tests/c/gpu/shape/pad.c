/* Padding on the device in every mode, with its gradient. */
#include "gpu/samples.h"

static const char *const modes[] = {"constant", "reflect", "replicate", "circular"};

typedef struct request {
    const char *mode;
    const int64_t *pad;
    int64_t count;
} request;

static c10l_tensor *padded(c10l_tensor *const *x, const void *context) {
    const request *asked = context;
    return MADE(c10l_pad_with(x[0], asked->pad, asked->count, asked->mode, NULL));
}

static void check_modes(c10l_tensor *input, const int64_t *pad, int64_t count) {
    for (int i = 0; i < COUNT_OF(modes); i++)
        check_with_gradients(0, padded, &(request){modes[i], pad, count}, &input, 1);
}

TEST(borders_take_one_to_three_axes_and_any_layout) {
    for (sample_layout layout = DENSE; layout < LAYOUTS; layout++)
        check_modes(laid_out(layout, float_dtypes[layout % 3], INTS(2, 3, 7, 9)), INTS(2, 8, 3, 0));
    check_modes(with_channels_last(random_tensor(C10L_FLOAT16, INTS(2, 3, 7, 9))),
                INTS(0, 0, 1, 2));
    check_modes(with_channels_last(random_tensor(C10L_FLOAT32, INTS(2, 3, 4, 2, 5))),
                INTS(1, 2, 1, 1, 3, 0));
    check_modes(random_tensor(C10L_BFLOAT16, INTS(3, 301)), INTS(5, 300));
}

TEST(borders_of_all_widths_crop_and_repeat) {
    c10l_tensor *input = random_tensor(C10L_FLOAT32, INTS(1, 4));
    for (int64_t before = -3; before <= 3; before++) {
        for (int64_t after = before < 0 ? -3 - before : -3; after <= 3; after++)
            check_modes(input, INTS(before, after));
    }
    check_with_gradients(0, padded, &(request){"reflect", INTS(-5, 3)}, &input, 1);
    check_with_gradients(0, padded, &(request){"reflect", INTS(3, -5)}, &input, 1);
    check_with_gradients(0, padded, &(request){"circular", INTS(4, 4)}, &input, 1);
    check_with_gradients(0, padded, &(request){"circular", INTS(-2, -2)}, &input, 1);
    check_with_gradients(0, padded, &(request){"replicate", INTS(-9, 11)}, &input, 1);
    check_with_gradients(0, padded, &(request){"replicate", INTS(11, -9)}, &input, 1);
    check_with_gradients(0, padded, &(request){"replicate", INTS(2, 3)},
                         TENSORS(random_tensor(C10L_FLOAT32, INTS(2, 1))));
}

TEST(borders_copy_any_dtype) {
    for (int i = 0; i < COUNT_OF(dtype_of_each_size); i++)
        CHECK_LIKE_CPU(0, padded, &((request){"reflect", INTS(2, 1)}),
                       laid_out(DENSE, dtype_of_each_size[i], INTS(3, 5)));
}
