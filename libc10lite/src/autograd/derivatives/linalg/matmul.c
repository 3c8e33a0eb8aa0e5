/* The gradients of a product's factors. */
#include "derivatives.h"
#include "tensor/shape.h"

static c10l_tensor *swapped(c10l_tensor *matrices) {
    return c10l_defer(c10l_transpose(matrices, -2, -1));
}

/* The gradient of a product, with the dimensions that a vector on either side left out. */
static c10l_tensor *as_matrices(c10l_tensor *grad, int32_t left_ndim, int32_t right_ndim) {
    if (right_ndim == 1)
        grad = c10l_defer(c10l_unsqueeze(grad, -1));
    return left_ndim == 1 ? c10l_defer(c10l_unsqueeze(grad, -2)) : grad;
}

/* Joins to dimension `into`, which is -1 or -2, the batch dimensions of `whole` that `factor` was
 * broadcast along, and leaves them at size 1. A product that sums over `into` then sums over those,
 * and makes no gradient for each of their entries. */
c10l_tensor *c10i_with_shared_batch(c10l_tensor *matrices, int64_t into, const c10l_tensor *factor,
                                    const c10l_tensor *whole) {
    if (!matrices || !whole)
        return NULL;
    const int32_t ndim = matrices->ndim;
    int64_t order[C10L_MAX_DIMS], shared[C10L_MAX_DIMS], sizes[C10L_MAX_DIMS];
    int32_t placed = 0, shared_count = 0;
    int64_t joined = matrices->sizes[ndim + into];
    for (int32_t d = 0; d < ndim - 2; d++) {
        const int32_t back = ndim - d;
        const bool is_shared = whole->sizes[whole->ndim - back] != 1 &&
                               (back > factor->ndim || factor->sizes[factor->ndim - back] == 1);
        sizes[d] = is_shared ? 1 : matrices->sizes[d];
        joined *= is_shared ? matrices->sizes[d] : 1;
        if (is_shared)
            shared[shared_count++] = d;
        else
            order[placed++] = d;
    }
    if (shared_count == 0)
        return matrices;
    for (int32_t d = ndim - 2; d < ndim; d++) {
        for (int32_t i = 0; d == ndim + into && i < shared_count; i++)
            order[placed++] = shared[i];
        order[placed++] = d;
        sizes[d] = d == ndim + into ? joined : matrices->sizes[d];
    }
    return c10l_defer(c10l_reshape(c10l_defer(c10l_permute(matrices, order, ndim)), sizes, ndim));
}

/* transpose(a) @ b, summed over what `factor` was broadcast along. `whole` has the full batch. */
static c10l_tensor *summed_product(c10l_tensor *a, c10l_tensor *b, const c10l_tensor *factor,
                                   const c10l_tensor *whole) {
    c10l_tensor *rows = swapped(c10i_with_shared_batch(a, -2, factor, whole));
    return c10l_defer(c10l_matmul(rows, c10i_with_shared_batch(b, -2, factor, whole)));
}

c10l_tensor *c10i_left_gradient(c10l_tensor *grad, const c10l_tensor *left, c10l_tensor *right) {
    grad = as_matrices(grad, left->ndim, right->ndim);
    right = right->ndim == 1 ? c10l_defer(c10l_unsqueeze(right, 0)) : swapped(right);
    if (grad && grad->ndim > 2 && right && right->ndim > 2)
        return summed_product(swapped(grad), right, left, grad);
    return c10l_defer(c10l_matmul(grad, right));
}

/* With `by_columns` it is the transpose of a row-major result, as the right side is of a weight. */
static c10l_tensor *right_gradient(c10l_tensor *grad, c10l_tensor *left, const c10l_tensor *right,
                                   bool by_columns) {
    grad = as_matrices(grad, left->ndim, right->ndim);
    if (left->ndim == 1)
        left = c10l_defer(c10l_unsqueeze(left, 0));
    c10l_tensor *result = by_columns ? swapped(summed_product(grad, left, right, grad))
                                     : summed_product(left, grad, right, grad);
    if (result && right->ndim <= 2 && result->ndim > 2)
        result = c10l_defer(c10l_flatten_dims(result, 0, -2));
    return right->ndim == 1 ? c10l_defer(c10l_select(result, -1, 0)) : result;
}

c10l_tensor *c10i_right_gradient(c10l_tensor *grad, c10l_tensor *left, const c10l_tensor *right) {
    const int32_t last = right->ndim - 1;
    const bool by_columns = last > 0 && right->strides[last - 1] < right->strides[last];
    return right_gradient(grad, left, right, by_columns);
}

c10l_tensor *c10i_weight_gradient(c10l_tensor *grad, c10l_tensor *input,
                                  const c10l_tensor *weight) {
    return c10l_defer(c10l_t(right_gradient(grad, input, weight, true)));
}
