/* Resizing, and its gradient. */
#include "support/test.h"

typedef struct resizing {
    const char *mode;
    bool antialias;
    int axes;
    int64_t sizes[5];
    int64_t output_size[3];
    c10l_tensor *input;
} resizing;

static const resizing cases[] = {
    {"linear", false, 1, {3, 7, 3}, {1301}},
    {"nearest", false, 2, {2, 3, 37, 41}, {75, 29}},
    {"bilinear", false, 2, {1, 19, 21, 23}, {47, 51}},
    {"bicubic", true, 2, {1, 3, 131, 167}, {29, 37}},
    {"lanczos", true, 2, {1, 2, 17, 19}, {23, 7}},
    {"trilinear", false, 3, {1, 2, 5, 9, 11}, {7, 13, 6}},
    {"linear", false, 1, {1, 2, 1301}, {9001}},
};

static c10l_tensor *resize(const resizing *x, c10l_tensor *input) {
    return c10l_interpolate_with(input, x->output_size, x->axes, NULL, 0, x->mode, NULL, NULL,
                                 x->antialias);
}

static c10l_tensor *resized(void *context) {
    const resizing *x = context;
    return resize(x, x->input);
}

static c10l_tensor *gradient(void *context) {
    const resizing *x = context;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *leaf = c10l_defer(c10l_detach(x->input));
    if (c10l_set_requires_grad(leaf, true) != C10L_OK)
        return NULL;
    c10l_tensor *output = c10l_defer(resize(x, leaf));
    c10l_tensor *loss = c10l_defer(c10l_sum(c10l_defer(c10l_mul(output, output))));
    return c10l_backward(loss) == C10L_OK ? c10l_grad(leaf) : NULL;
}

static resizing with_input(resizing x, c10l_dtype dtype, bool channels_last) {
    if (!channels_last || x.axes != 2) {
        x.input = random_tensor(dtype, x.sizes, x.axes + 2);
        return x;
    }
    const int64_t *sizes = x.sizes;
    c10l_tensor *pixels = random_tensor(dtype, INTS(sizes[0], sizes[2], sizes[3], sizes[1]));
    x.input = MADE(c10l_permute(pixels, INTS(0, 3, 1, 2)));
    return x;
}

TEST(resizing_gives_the_same_bits_everywhere) {
    static const c10l_dtype dtypes[] = {C10L_FLOAT32, C10L_BFLOAT16, C10L_UINT8};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        for (int k = 0; k < 2 * COUNT_OF(dtypes); k++) {
            C10L_SCOPED(c10l_scope_begin());
            resizing x = with_input(cases[i], dtypes[k / 2], k % 2);
            if (dtypes[k / 2] != C10L_UINT8)
                CHECK_SAME_BITS_EVERYWHERE(gradient, &x);
            if (dtypes[k / 2] != C10L_UINT8 || x.axes == 2)
                CHECK_SAME_BITS_EVERYWHERE(resized, &x);
        }
    }
}

TEST(resizing_survives_allocation_failures) {
    resizing image = with_input(cases[3], C10L_UINT8, false);
    CHECK_SURVIVES_ALLOCATION_FAILURES(resized, &image);
    resizing volume = with_input(cases[5], C10L_FLOAT16, false);
    CHECK_SURVIVES_ALLOCATION_FAILURES(gradient, &volume);
}
