/* The gradients of unfold, and of the ops that give a list of views. */
#include "autograd/custom_function.h"
#include "derivatives.h"
#include "tensor/list.h"

/* The windows may overlap. Their layout is worked out over a dense tensor, since `self` may too. */
c10l_tensor *c10i_unfold_gradient(c10l_tensor *grad, const c10l_tensor *self, int64_t dimension,
                                  int64_t size, int64_t step) {
    const c10l_device meta = c10l_device_make(C10L_DEVICE_TYPE_META, -1);
    c10l_tensor *dense = c10l_defer(c10l_empty_with(self->sizes, self->ndim, C10L_UINT8, meta));
    const c10l_tensor *windows = c10l_defer(c10l_unfold(dense, dimension, size, step));
    return windows ? c10i_strided_backward(grad, dense, windows) : NULL;
}

c10l_tensor *c10i_joined(const c10i_backward_step *step, int64_t dim, bool is_stacked) {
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
