/* What the derivatives of the piecewise linear activations leave to C. */
#include "derivatives.h"

/* `value`, with a derivative of zero by `x`. So a net of piecewise linear layers has second
 * derivatives by its inputs and its biases, where they would otherwise count as unused. */
c10l_tensor *c10i_flat_in(c10l_tensor *x, c10l_tensor *value) {
    if (!value || !c10l_requires_grad(x))
        return value;
    c10l_tensor *always = c10l_defer(c10l_ones_with(NULL, 0, C10L_BOOL, x->device));
    return c10l_defer(c10l_where(always, value, x));
}
