/* The shape functions of the gamma, zeta and Bessel functions. Each takes integers as floats. */
#include "ops/pointwise/elementwise.h"

#include <inttypes.h>

c10l_status c10i_lgamma_shape(c10i_planner *planner, c10l_lgamma_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_digamma_shape(c10i_planner *planner, c10l_digamma_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_polygamma_shape(c10i_planner *planner, c10l_polygamma_args *args) {
    if (args->n < 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "n cannot be negative, but is %" PRId64, args->n);
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_special_zeta_shape(c10i_planner *planner, c10l_special_zeta_args *args) {
    if (args->self->is_number && args->other->is_number)
        return c10l_fail(C10L_ERROR_TYPE, "the input or other must be a tensor");
    return c10i_declare_floating(planner, (c10l_tensor *[]){args->self, args->other}, 2);
}

c10l_status c10i_i0_shape(c10i_planner *planner, c10l_i0_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_special_i0e_shape(c10i_planner *planner, c10l_special_i0e_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_special_i1_shape(c10i_planner *planner, c10l_special_i1_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_special_i1e_shape(c10i_planner *planner, c10l_special_i1e_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}
