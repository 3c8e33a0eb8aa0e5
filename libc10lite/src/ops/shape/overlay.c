/* The copy that as_strided_scatter writes to. */
#include "bodies.h"
#include "tensor/overlap.h"

/* The same layout over a copy of the whole storage, so that strides and offsets keep their meaning.
 * A tensor that overlaps itself could not take the write, and gets a dense copy. */
c10l_tensor *c10i_with_own_storage(c10l_tensor *self) {
    if (c10i_may_overlap_itself(self))
        return c10l_defer(c10l_clone(self));
    const int64_t count = self->storage->bytes / c10i_item_size(self->dtype);
    c10l_tensor *all =
        c10l_defer(c10l_as_strided(self, &count, 1, &(int64_t){1}, 1, &(int64_t){0}));
    return c10l_defer(c10l_as_strided(c10l_defer(c10l_clone(all)), self->sizes, self->ndim,
                                      self->strides, self->ndim, &self->offset));
}
