/* The shape functions of the logarithms of probability. Each takes integers as floats. */
#include "ops/pointwise/elementwise.h"

c10l_status c10i_logit_shape(c10i_planner *planner, c10l_logit_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

static c10l_status declare_product(c10i_planner *planner, c10l_tensor *self, c10l_tensor *other) {
    if (self->is_number && other->is_number)
        return c10l_fail(C10L_ERROR_TYPE, "the input or other must be a tensor");
    return c10i_declare_floating(planner, (c10l_tensor *[]){self, other}, 2);
}

c10l_status c10i_xlogy_tensor_shape(c10i_planner *planner, c10l_xlogy_tensor_args *args) {
    return declare_product(planner, args->self, args->other);
}

c10l_status c10i_special_xlog1py_shape(c10i_planner *planner, c10l_special_xlog1py_args *args) {
    return declare_product(planner, args->self, args->other);
}

c10l_status c10i_special_entr_shape(c10i_planner *planner, c10l_special_entr_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}
