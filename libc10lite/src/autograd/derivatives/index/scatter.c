/* The gradients of values that were written through indices, of which a later write may hide some.
 */
#include "derivatives.h"
#include "ops/index/indexing.h"

/* 0, 1, 2, ... in that shape. To find the writes that were overwritten, these numbers are written
 * to the same places and read back. */
static c10l_tensor *numbered_writes(const int64_t *sizes, int32_t ndim, c10l_device device) {
    const int64_t count = c10i_product(sizes, ndim);
    const c10l_dtype dtype = count <= INT32_MAX ? C10L_INT32 : C10L_INT64;
    c10l_tensor *numbers =
        c10l_defer(c10l_arange_with(C10L_INT(0), C10L_INT(count), C10L_INT(1), dtype, device));
    return c10l_defer(c10l_view(numbers, sizes, ndim));
}

/* Takes over `read_back`, which may be NULL. */
static c10l_tensor *without_overwritten(c10l_tensor *gathered, c10l_tensor *numbers,
                                        c10l_tensor *read_back) {
    c10l_tensor *is_lost = c10l_defer(c10l_ne(numbers, read_back));
    c10l_release(read_back);
    return c10l_defer(c10l_masked_fill(gathered, is_lost, C10L_INT(0)));
}

c10l_tensor *c10i_without_rescattered(c10l_tensor *gathered, const c10l_tensor *self, int64_t dim,
                                      c10l_tensor *index) {
    if (index->numel <= 1 || c10l_size(index, dim) == 1)
        return gathered;
    dim += dim < 0 ? index->ndim : 0;
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t d = 0; d < self->ndim; d++)
        sizes[d] = d == dim ? self->sizes[d] : index->sizes[d];
    c10l_tensor *numbers = numbered_writes(index->sizes, index->ndim, index->device);
    c10l_tensor *places = c10l_new_empty(numbers, sizes, self->ndim);
    c10l_tensor *read_back =
        c10l_scatter_(places, dim, index, numbers) ? NULL : c10l_gather(places, dim, index);
    c10l_release(places);
    return without_overwritten(gathered, numbers, read_back);
}

/* Zeroes the gradient of each value of an index_put that a later one overwrote. Dimensions that
 * have no index behave alike, so the writes are numbered with size 1 there. */
static c10l_tensor *without_put_again(c10l_tensor *gathered, const c10l_tensor *self,
                                      c10l_tensors indices) {
    c10i_gather gather;
    if (c10i_describe_index(&gather, self, indices) != C10L_OK)
        return NULL;
    const c10i_shape *index_shape = &gather.index_shape;
    if (gathered->numel == 0 || c10i_product(index_shape->sizes, index_shape->ndim) == 1)
        return gathered;
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t d = 0; d < gathered->ndim; d++) {
        const bool is_indexed =
            d >= gather.index_place && d < gather.index_place + index_shape->ndim;
        sizes[d] = is_indexed ? gathered->sizes[d] : 1;
    }
    c10l_tensor *numbers = numbered_writes(sizes, gathered->ndim, gathered->device);
    for (int32_t d = 0; d < self->ndim; d++)
        sizes[d] = d < indices.count && indices.items[d] != C10L_NONE ? self->sizes[d] : 1;
    c10l_tensor *places = c10l_new_empty(numbers, sizes, self->ndim);
    c10l_tensor *read_back = c10l_index_put_(places, indices.items, indices.count, numbers)
                                 ? NULL
                                 : c10l_index(places, indices.items, indices.count);
    c10l_release(places);
    return without_overwritten(gathered, numbers, read_back);
}

/* As in index_put's kernel, a mask stands for its coordinates, and a 0-d one for all or nothing. */
c10l_tensor *c10i_put_values_gradient(c10l_tensor *grad, c10l_tensors given, bool accumulate) {
    c10l_tensor *indices[C10L_MAX_DIMS] = {0};
    int64_t count = 0;
    bool may_repeat = false;
    for (int64_t i = 0; i < given.count; i++) {
        c10l_tensor *index = given.items[i];
        if (index == C10L_NONE || !c10i_is_mask_dtype(index->dtype)) {
            indices[count++] = index;
            may_repeat |= index != C10L_NONE;
        } else if (index->ndim == 0) {
            c10l_tensor *is_false = c10l_defer(c10l_logical_not(index));
            grad = c10l_defer(c10l_masked_fill(grad, is_false, C10L_INT(0)));
        } else {
            c10l_tensor *coordinates = c10l_defer(c10l_nonzero(index));
            for (int32_t d = 0; d < index->ndim; d++)
                indices[count++] = c10l_defer(c10l_select(coordinates, 1, d));
        }
    }
    c10l_tensor *gathered = c10l_defer(c10l_index(grad, indices, count));
    if (!gathered || accumulate || !may_repeat)
        return gathered;
    return without_put_again(gathered, grad, (c10l_tensors){indices, count});
}
