/* The gradient of pow's base, which has shorter ways for an exponent that is a number. */
#include "derivatives.h"

/* It is 0 where the exponent is, also at a base of 0. */
c10l_tensor *c10i_power_gradient(c10l_tensor *grad, c10l_tensor *base, c10l_tensor *exponent) {
    if (exponent->is_number) {
        const double power = c10i_real_part(c10i_scalar_load(exponent->data, exponent->dtype));
        if (power == 0)
            return c10l_defer(c10l_zeros_like(grad));
        /* With the power in the graph, a third derivative is 0 and not an error. */
        c10l_tensor *slope = power == 2 && c10i_may_fuse()
                                 ? base
                                 : c10l_defer(c10l_pow_scalar(base, C10L_FLOAT(power - 1)));
        slope = c10l_defer(c10l_mul_scalar(slope, C10L_FLOAT(power)));
        return c10l_defer(c10l_mul(grad, slope));
    }
    c10l_tensor *inexact = c10l_defer(c10l_to(exponent, grad->dtype));
    c10l_tensor *lowered = c10l_defer(c10l_sub_scalar(inexact, C10L_INT(1)));
    c10l_tensor *slope = c10l_defer(c10l_mul(inexact, c10l_defer(c10l_pow(base, lowered))));
    c10l_tensor *is_flat = c10l_defer(c10l_eq_scalar(inexact, C10L_INT(0)));
    return c10l_defer(c10l_masked_fill(c10l_defer(c10l_mul(grad, slope)), is_flat, C10L_INT(0)));
}
