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
