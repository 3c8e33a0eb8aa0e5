/* The gradients of a recurrent layer, for a backward that is itself differentiated. */
#include "ops/nn/recurrent/recurrence.h"

#include "derivatives.h"

enum { OPERAND_COUNT = 5 };

/* A tensor that only the repeated steps use, so that its gradient is the one through them. */
static c10l_tensor *stand_in(c10l_tensor *operand) {
    if (c10l_requires_grad(operand))
        return c10l_defer(c10l_view(operand, operand->sizes, operand->ndim));
    c10l_tensor *leaf = c10l_defer(c10l_detach(operand));
    return leaf && c10l_set_requires_grad(leaf, true) == C10L_OK ? leaf : NULL;
}

/* Takes the steps again as separate ops, and has the engine differentiate those. */
c10l_status c10i_gradients_by_steps(c10l_tensor **grads, const char *kind, c10l_tensor *grad_output,
                                    c10l_tensor *grad_last_cell, c10l_tensor *gates,
                                    c10l_tensor *hidden, c10l_tensor *cell, c10l_tensor *weight,
                                    c10l_tensor *bias, bool reverse) {
    const c10l_backward_flags history =
        c10l_is_grad_enabled() ? C10L_CREATE_GRAPH | C10L_RETAIN_GRAPH : 0;
    const c10l_guard grad_mode = c10l_enable_grad_begin();
    if (!grad_mode)
        return c10i_pending_failure();
    C10L_SCOPED(grad_mode);
    c10l_tensor *inputs[OPERAND_COUNT] = {gates, hidden, cell, weight, bias};
    const int count = bias == C10L_NONE ? OPERAND_COUNT - 1 : OPERAND_COUNT;
    for (int i = 0; i < count; i++) {
        inputs[i] = stand_in(inputs[i]);
        C10I_TRY(c10i_status_of(inputs[i]));
    }
    const c10l_recurrence_args args = {kind,      inputs[0], inputs[1], inputs[2],
                                       inputs[3], inputs[4], reverse};
    c10l_tensor *outputs[2];
    C10I_TRY(c10i_recur_by_steps(&args, C10L_NONE, outputs));
    c10l_tensor *given[] = {grad_output, grad_last_cell};
    const int first = grad_output == C10L_NONE, end = grad_last_cell == C10L_NONE ? 1 : 2;
    const c10l_tensor_list *found = c10l_defer(c10l_gradients(
        outputs + first, given + first, end - first, inputs, count, C10L_ALLOW_UNUSED | history));
    C10I_TRY(c10i_status_of(found));
    for (int i = 0; i < count; i++)
        grads[i] = found->items[i];
    return C10L_OK;
}
