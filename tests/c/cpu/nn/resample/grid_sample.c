/* Sampling at a grid, and its gradients. */
#include "support/test.h"

typedef struct sampling {
    c10l_tensor *input;
    c10l_tensor *grid;
    int64_t mode;
    int64_t padding;
} sampling;

/* The samples and both gradients, in one vector. */
static c10l_tensor *all_results(void *context) {
    const sampling *x = context;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *input = c10l_defer(c10l_detach(x->input));
    c10l_tensor *grid = input ? c10l_defer(c10l_detach(x->grid)) : NULL;
    if (c10l_set_requires_grad(grid, true) != C10L_OK ||
        c10l_set_requires_grad(input, true) != C10L_OK)
        return NULL;
    c10l_tensor *samples = c10l_defer(c10l_grid_sampler(input, grid, x->mode, x->padding, false));
    if (c10l_backward(c10l_defer(c10l_sum(c10l_defer(c10l_mul(samples, samples))))) != C10L_OK)
        return NULL;
    c10l_tensor *parts[] = {samples, c10l_defer(c10l_grad(input)), c10l_defer(c10l_grad(grid))};
    for (int i = 0; i < COUNT_OF(parts); i++) {
        parts[i] = c10l_defer(c10l_flatten(c10l_defer(c10l_detach(parts[i]))));
        if (!parts[i])
            return NULL;
    }
    return c10l_cat(parts, COUNT_OF(parts), 0);
}

/* Coordinates from -1.3 to 1.3, so that most points are inside. */
static c10l_tensor *random_grid(c10l_dtype dtype, const int64_t *sizes, int64_t ndim) {
    return MADE(c10l_div(random_tensor(dtype, sizes, ndim), vector_of(dtype, REALS(3))));
}

TEST(sampling_gives_the_same_bits_everywhere) {
    sampling image = {random_tensor(C10L_FLOAT32, INTS(2, 5, 19, 23)),
                      random_grid(C10L_FLOAT32, INTS(2, 37, 41, 2))};
    sampling volume = {random_tensor(C10L_FLOAT16, INTS(1, 2, 5, 7, 9)),
                       random_grid(C10L_FLOAT16, INTS(1, 3, 5, 11, 3))};
    sampling doubles = {random_tensor(C10L_FLOAT64, INTS(1, 2, 7, 9)),
                        random_grid(C10L_FLOAT64, INTS(1, 7, 11, 2))};
    for (int i = 0; i < 9; i++) {
        image.mode = volume.mode = doubles.mode = i / 3;
        image.padding = volume.padding = doubles.padding = i % 3;
        CHECK_SAME_BITS_EVERYWHERE(all_results, &doubles);
        CHECK_SAME_BITS_EVERYWHERE(all_results, &image);
        if (volume.mode < 2)
            CHECK_SAME_BITS_EVERYWHERE(all_results, &volume);
    }
}

TEST(sampling_survives_allocation_failures) {
    sampling x = {random_tensor(C10L_BFLOAT16, INTS(2, 3, 5, 7)),
                  random_grid(C10L_BFLOAT16, INTS(2, 3, 4, 2))};
    CHECK_SURVIVES_ALLOCATION_FAILURES(all_results, &x);
}
