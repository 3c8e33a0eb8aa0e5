/* The gradients of a product's factors. The engine sums them over broadcast batch dimensions. */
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

/* All the rows of a batch as one matrix. */
static c10l_tensor *folded(c10l_tensor *matrices) {
    return c10l_defer(c10l_flatten_dims(matrices, 0, -2));
}

c10l_tensor *c10i_left_gradient(c10l_tensor *grad, const c10l_tensor *left, c10l_tensor *right) {
    c10l_tensor *transposed =
        right->ndim == 1 ? c10l_defer(c10l_unsqueeze(right, 0)) : swapped(right);
    return c10l_defer(c10l_matmul(as_matrices(grad, left->ndim, right->ndim), transposed));
}

/* With `by_columns` it is the transpose of a row-major result, as the right side is of a weight. */
static c10l_tensor *right_gradient(c10l_tensor *grad, c10l_tensor *left, int32_t right_ndim,
                                   bool by_columns) {
    grad = as_matrices(grad, left->ndim, right_ndim);
    if (left->ndim == 1)
        left = c10l_defer(c10l_unsqueeze(left, 0));
    if (right_ndim <= 2) {
        left = folded(left);
        grad = folded(grad);
    }
    c10l_tensor *result = by_columns ? swapped(c10l_defer(c10l_matmul(swapped(grad), left)))
                                     : c10l_defer(c10l_matmul(swapped(left), grad));
    return right_ndim == 1 ? c10l_defer(c10l_select(result, -1, 0)) : result;
}

c10l_tensor *c10i_right_gradient(c10l_tensor *grad, c10l_tensor *left, const c10l_tensor *right) {
    const int32_t last = right->ndim - 1;
    const bool by_columns = last > 0 && right->strides[last - 1] < right->strides[last];
    return right_gradient(grad, left, right->ndim, by_columns);
}

c10l_tensor *c10i_weight_gradient(c10l_tensor *grad, c10l_tensor *input,
                                  const c10l_tensor *weight) {
    return c10l_defer(c10l_t(right_gradient(grad, input, weight->ndim, true)));
}
