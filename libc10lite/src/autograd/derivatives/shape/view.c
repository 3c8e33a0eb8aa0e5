#include "autograd/custom_function.h"
#include "derivatives.h"
#include "tensor/list.h"

c10l_tensor *c10i_unpermuted(c10l_tensor *grad, c10l_ints dims) {
    int64_t inverse[C10L_MAX_DIMS];
    for (int64_t i = 0; i < dims.count; i++)
        inverse[dims.items[i] < 0 ? dims.items[i] + dims.count : dims.items[i]] = i;
    return c10l_defer(c10l_permute(grad, inverse, dims.count));
}

/* `whole`, once a view of it has taken the values. */
c10l_tensor *c10i_filled(c10l_tensor *whole, c10l_tensor *part, c10l_tensor *values) {
    return c10l_copy_(part, values) == C10L_OK ? whole : NULL;
}

/* The windows may overlap. Their layout is worked out over a dense tensor, since `self` may too. */
c10l_tensor *c10i_unfold_gradient(c10l_tensor *grad, const c10l_tensor *self, int64_t dimension,
                                  int64_t size, int64_t step) {
    const c10l_device meta = c10l_device_make(C10L_DEVICE_TYPE_META, -1);
    c10l_tensor *dense = c10l_defer(c10l_empty_with(self->sizes, self->ndim, C10L_UINT8, meta));
    const c10l_tensor *windows = c10l_defer(c10l_unfold(dense, dimension, size, step));
    return windows ? c10i_strided_backward(grad, dense, windows) : NULL;
}

c10l_tensor *c10i_joined(const c10i_step *step, int64_t dim, bool is_stacked) {
    const c10l_node *node = step->node;
    c10l_tensor_list *parts = c10l_defer(c10i_tensor_list_new(node->output_count));
    for (int32_t i = 0; parts && i < node->output_count; i++) {
        parts->items[i] = c10l_retain(c10i_or_zeros(step->grads[i], node->outputs[i].like));
        if (!parts->items[i])
            return NULL;
    }
    if (!parts)
        return NULL;
    return c10l_defer((is_stacked ? c10l_stack : c10l_cat)(parts->items, parts->count, dim));
}

c10l_status c10i_cat_gradients(c10l_tensor **gradients, c10l_tensor *grad, c10l_tensors tensors,
                               int64_t dim) {
    for (int64_t i = 0, start = 0; i < tensors.count; i++) {
        const c10l_tensor *part = tensors.items[i];
        /* A tensor of shape [0] joins any others. */
        if (part->ndim == 1 && part->numel == 0) {
            gradients[i] = c10l_defer(c10l_new_zeros(grad, part->sizes, 1));
        } else {
            const int64_t length = c10l_size(part, dim);
            gradients[i] = c10l_defer(c10l_narrow(grad, dim, start, length));
            start += length;
        }
        C10I_TRY(c10i_status_of(gradients[i]));
    }
    return C10L_OK;
}

c10l_status c10i_stack_gradients(c10l_tensor **gradients, c10l_tensor *grad, c10l_tensors tensors,
                                 int64_t dim) {
    for (int64_t i = 0; i < tensors.count; i++) {
        gradients[i] = c10l_defer(c10l_select(grad, dim, i));
        C10I_TRY(c10i_status_of(gradients[i]));
    }
    return C10L_OK;
}
