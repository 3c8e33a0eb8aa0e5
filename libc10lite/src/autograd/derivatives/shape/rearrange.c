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

/* A shift is reduced before it is negated, which could overflow. */
c10l_tensor *c10i_rolled_back(c10l_tensor *grad, c10l_ints shifts, c10l_ints dims) {
    const bool is_flat = !dims.items || dims.count == 0;
    c10l_tensor *result = c10l_retain(grad);
    for (int64_t i = 0; result && grad->numel > 0 && i < shifts.count; i++) {
        const int64_t *dim = is_flat ? NULL : &dims.items[i];
        const int64_t back = -(shifts.items[i] % (dim ? c10l_size(grad, *dim) : grad->numel));
        c10l_tensor *before = result;
        result = c10l_roll_dims(before, &back, 1, dim, dim ? 1 : 0);
        c10l_release(before);
    }
    return c10l_defer(result);
}

/* Crops what was padded, and pads with zeros what was cropped. */
c10l_tensor *c10i_unpadded(c10l_tensor *grad, c10l_ints pad) {
    int64_t opposite[2 * C10L_MAX_DIMS] = {0};
    for (int64_t i = 0; i < pad.count; i++)
        opposite[i] = -pad.items[i];
    return c10l_defer(c10l_pad(grad, opposite, pad.count));
}
