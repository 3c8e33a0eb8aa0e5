/* What the derivatives of the reductions leave to C. */
#include "derivatives.h"
#include "tensor/shape.h"

/* A reduction's result, or its gradient, with the reduced dimensions back at size 1. No list and an
 * empty one both stand for all dimensions. */
c10l_tensor *c10i_unreduced(c10l_tensor *reduced, const c10l_tensor *self, c10l_ints dim) {
    uint64_t dims = UINT64_MAX;
    if (dim.count > 0 && c10i_dim_set(dim.items, dim.count, self->ndim, &dims) != C10L_OK)
        return NULL;
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t d = 0; d < self->ndim; d++)
        sizes[d] = dims >> d & 1 ? 1 : self->sizes[d];
    return c10l_defer(c10l_reshape(reduced, sizes, self->ndim));
}

static c10l_tensor *every_other(c10l_tensor *row, int64_t first) {
    return c10l_defer(c10l_slice(row, -1, first, INT64_MAX, 2));
}

/* For each element, the product of the others in its row. It never divides, so zeros are no special
 * case: each element gets its neighbour times the product of the other pairs. */
c10l_tensor *c10i_product_of_others(c10l_tensor *rows) {
    const int64_t length = rows->sizes[rows->ndim - 1];
    if (length <= 1)
        return c10l_defer(c10l_ones_like(rows));
    if (length % 2 == 1) {
        c10l_tensor *ones = c10l_defer(c10l_ones_like(c10l_defer(c10l_narrow(rows, -1, 0, 1))));
        rows = c10l_defer(c10l_cat((c10l_tensor *[]){rows, ones}, 2, -1));
    }
    c10l_tensor *even = every_other(rows, 0);
    c10l_tensor *odd = every_other(rows, 1);
    c10l_tensor *pairs = c10l_defer(c10l_mul(even, odd));
    c10l_tensor *rest = pairs ? c10i_product_of_others(pairs) : NULL;
    c10l_tensor *halves[] = {c10l_defer(c10l_mul(rest, odd)), c10l_defer(c10l_mul(rest, even))};
    c10l_tensor *woven =
        c10l_defer(c10l_flatten_dims(c10l_defer(c10l_stack(halves, 2, -1)), -2, -1));
    return c10l_defer(c10l_narrow(woven, -1, 0, length));
}
