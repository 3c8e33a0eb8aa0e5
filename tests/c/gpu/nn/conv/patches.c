/* im2col and col2im on the device. Each is the other's gradient. */
#include "gpu/samples.h"

static c10l_tensor *unfolded(c10l_tensor *const *x, const void *context) {
    (void)context;
    return MADE(c10l_im2col(x[0], INTS(3, 2), INTS(1, 2), INTS(1), INTS(2, 1)));
}

static c10l_tensor *folded(c10l_tensor *const *x, const void *context) {
    (void)context;
    return MADE(c10l_col2im(x[0], INTS(9, 11), INTS(3, 2), INTS(1, 2), INTS(1), INTS(2, 1)));
}

TEST(patches_are_unfolded_and_folded_in_any_layout) {
    for (sample_layout layout = DENSE; layout < LAYOUTS; layout++) {
        const c10l_dtype dtype = float_dtypes[layout % 3];
        check_with_gradients(0, unfolded, NULL,
                             TENSORS(laid_out(layout, dtype, INTS(2, 3, 9, 11))));
        check_with_gradients(tolerance_of(dtype), folded, NULL,
                             TENSORS(laid_out(layout, dtype, INTS(2, 18, 55))));
    }
    c10l_tensor *images = random_tensor(C10L_FLOAT32, INTS(2, 3, 9, 11));
    check_with_gradients(0, unfolded, NULL, TENSORS(with_channels_last(images)));
    check_with_gradients(0, unfolded, NULL, TENSORS(MADE(c10l_select(images, 0, 1))));
}
