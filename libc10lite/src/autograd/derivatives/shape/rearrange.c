/* The gradient of repeat. */
#include "derivatives.h"

/* Each repeated dimension is split in two, and the outer halves are summed. Sizes of 1 are left
 * out; the others multiply to a number of elements, so fewer than 64 remain. */
c10l_tensor *c10i_summed_repeats(c10l_tensor *grad, const c10l_tensor *self, c10l_ints repeats) {
    if (grad->numel == 0)
        return c10l_defer(c10l_new_zeros(grad, self->sizes, self->ndim));
    int64_t sizes[C10L_MAX_DIMS] = {0};
    int64_t summed[C10L_MAX_DIMS];
    int64_t ndim = 0;
    int64_t summed_count = 0;
    for (int64_t d = 0, own = self->ndim - repeats.count; d < repeats.count; d++, own++) {
        if (repeats.items[d] > 1) {
            summed[summed_count++] = ndim;
            sizes[ndim++] = repeats.items[d];
        }
        if (own >= 0 && self->sizes[own] > 1)
            sizes[ndim++] = self->sizes[own];
    }
    if (summed_count > 0) {
        grad = c10l_defer(c10l_reshape(grad, sizes, ndim));
        grad = c10l_defer(c10l_sum_dims(grad, summed, summed_count, false, C10L_DTYPE_AUTO));
    }
    return c10l_defer(c10l_reshape(grad, self->sizes, self->ndim));
}
