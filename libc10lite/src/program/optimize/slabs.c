/* Keeps packed weights side by side in large blocks, which the system backs with huge pages. Those
 * are several times quicker to fault in, and a run that streams all the weights misses the TLB
 * less. */
#include "program/optimize/optimizer.h"
#include "tensor/tensor.h"

#include <c10lite/ops.h>

enum {
    SLAB_BYTES = 32 << 20,
    MOST_BYTES = SLAB_BYTES / 4, /* a larger weight has huge pages of its own */
    FIRST_BYTES = 2 << 20,       /* stay where they are, so that a small model takes no huge page */
};

/* Room in the slab for a tensor like this one. */
static c10l_tensor *place_for(c10i_optimizer *self, const c10l_tensor *like, int64_t bytes) {
    if (!self->slab || self->slab_bytes_used + bytes > SLAB_BYTES) {
        c10l_release(self->slab);
        self->slab = c10i_tensor_new(&(int64_t){SLAB_BYTES}, 1, C10L_UINT8, C10L_CPU);
        self->slab_bytes_used = 0;
    }
    c10i_layout layout;
    c10i_row_major_layout(like->sizes, like->ndim, &layout);
    layout.offset = self->slab_bytes_used / c10i_item_size(like->dtype);
    self->slab_bytes_used += c10i_round_up(bytes, C10I_CACHE_LINE);
    return self->slab ? c10i_tensor_over(self->slab, &layout, like->dtype) : NULL;
}

bool c10i_keep_packed(c10i_optimizer *self, const c10i_step *step) {
    if ((!c10i_calls(step, "pack_linear") && !c10i_calls(step, "pack_convolution")) ||
        !c10i_fold_constant(self, step))
        return false;
    c10l_tensor **packed = &self->constants[step->results[0]].tensor;
    const int64_t bytes = (*packed)->numel * c10i_item_size((*packed)->dtype);
    self->packed_bytes += bytes;
    if (bytes > MOST_BYTES || self->packed_bytes <= FIRST_BYTES)
        return true;
    c10l_tensor *moved = place_for(self, *packed, bytes);
    self->status = c10l_copy_(moved, *packed);
    c10l_release(*packed);
    *packed = moved;
    return true;
}
