/* im2col and col2im. */
#include "support/test.h"

typedef struct patches {
    c10l_tensor *images;
    int64_t stride;
} patches;

static c10l_tensor *unfold_and_fold(void *context) {
    const patches *p = context;
    c10l_tensor *columns =
        c10l_im2col(p->images, INTS(3, 4), INTS(1, 2), INTS(2, 1), &p->stride, 1);
    c10l_tensor *sums = c10l_col2im(columns, c10l_sizes(p->images) + 1, 2, INTS(3, 4), INTS(1, 2),
                                    INTS(2, 1), &p->stride, 1);
    c10l_release(columns);
    return sums;
}

TEST(folding_the_patches_counts_each_element_once_for_each_window) {
    for (int64_t stride = 1; stride <= 3; stride++) {
        patches p = {random_tensor(C10L_FLOAT32, INTS(5, 131, 75)), stride};
        c10l_tensor *sums = CHECK_SAME_BITS_EVERYWHERE(unfold_and_fold, &p);
        c10l_tensor *counts =
            MADE(unfold_and_fold(&(patches){MADE(c10l_ones_like(p.images)), stride}));
        c10l_tensor *error = MADE(c10l_sub(sums, MADE(c10l_mul(counts, p.images))));
        CHECK(values_of(MADE(c10l_amax(MADE(c10l_abs(error)))))[0] < 1e-4);
    }
}

TEST(patches_survive_allocation_failures) {
    patches p = {MADE(c10l_transpose(random_tensor(C10L_FLOAT16, INTS(2, 9, 8)), 1, 2)), 1};
    CHECK_SURVIVES_ALLOCATION_FAILURES(unfold_and_fold, &p);
}
