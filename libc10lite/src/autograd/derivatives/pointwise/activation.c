#include "derivatives.h"

/* The result of an in-place activation that multiplies what is below 0 by `factor`. */
c10l_tensor *c10i_with_signs_of_input(c10l_tensor *result, c10l_scalar factor) {
    if (c10i_real_part(factor) >= 0)
        return result;
    return c10i_fail_null(C10L_ERROR_RUNTIME,
                          "with the negative factor %g the result does not tell the signs of the "
                          "input; use the form that is not in place",
                          c10i_real_part(factor));
}

/* `value`, with a derivative of zero by `x`. So a net of piecewise linear layers has second
 * derivatives by its inputs and its biases, where they would otherwise count as unused. */
c10l_tensor *c10i_flat_in(c10l_tensor *x, c10l_tensor *value) {
    if (!value || !c10l_requires_grad(x))
        return value;
    c10l_tensor *always = c10l_defer(c10l_ones_with(NULL, 0, C10L_BOOL, x->device));
    return c10l_defer(c10l_where(always, value, x));
}
