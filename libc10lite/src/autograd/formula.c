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

/* `tensor` times the conjugate of `factor`, at no cost if that is 1. */
c10l_tensor *c10i_scaled(c10l_tensor *tensor, c10l_scalar factor) {
    if (factor.kind == C10L_SCALAR_COMPLEX)
        factor.imag = -factor.imag;
    else if (c10i_scalar_to_double(&factor) == 1)
        return tensor;
    return c10l_defer(c10l_mul_scalar(tensor, &factor));
}

/* At no cost for a real dtype. A number stays one, so that it promotes as before. */
c10l_tensor *c10i_conjugate(c10l_tensor *tensor) {
    if (!c10l_dtype_is_complex(tensor->dtype))
        return tensor;
    if (!tensor->is_number)
        return c10l_defer(c10l_conj(tensor));
    c10l_scalar number = c10i_scalar_load(tensor->data, tensor->dtype);
    number.imag = -number.imag;
    return c10i_number(number);
}
