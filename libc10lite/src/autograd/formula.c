/* The C functions that the derivatives of several families call. */
#include "autograd/formula.h"

#include "autograd/tangent.h"
#include "derivatives.h"

#include <c10lite/grad_mode.h>

bool c10i_may_fuse(void) {
    return !c10l_is_grad_enabled() && !c10i_tangents_flow();
}

bool c10i_is_wanted(const c10i_formula_call *call, int32_t param) {
    for (int32_t i = call->first_input[param]; i < call->first_input[param + 1]; i++) {
        if (call->step->wanted[i])
            return true;
    }
    return false;
}

static const c10l_tensor *first_gradient(const c10i_formula_call *call) {
    c10l_tensor *const *grad = call->step->grads;
    while (*grad == C10L_NONE)
        grad++;
    return *grad;
}

bool c10i_is_broadcast(const c10i_formula_call *call, int32_t param) {
    const c10i_edge edge = call->step->node->inputs[call->first_input[param]];
    return edge.node && c10i_edge_output(edge)->like->numel < first_gradient(call)->numel;
}

c10l_dtype c10i_gradient_dtype(const c10i_formula_call *call) {
    return first_gradient(call)->dtype;
}

/* At no cost for a real dtype. A number stays one, so that it promotes as before. */
c10l_tensor *c10i_conjugate(c10l_tensor *tensor) {
    if (!c10l_dtype_is_complex(tensor->dtype))
        return tensor;
    if (!tensor->is_number)
        return c10l_defer(c10l_conj(tensor));
    return c10i_number(c10i_builtin_conjugate(c10i_scalar_load(tensor->data, tensor->dtype)));
}
