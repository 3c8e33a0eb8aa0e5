#include "ops/elementwise.h"

static c10l_status declare_pair(c10i_planner *planner, c10l_tensor *self, c10l_tensor *other,
                                uint32_t allowed) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){self, other}, 2, allowed);
}

c10l_status c10i_add_shape(c10i_planner *planner, c10l_add_args *args) {
    C10I_TRY(declare_pair(planner, args->self, args->other, C10I_REALS));
    return c10i_check_factor("alpha", &args->alpha, planner->plan.dtype);
}

c10l_status c10i_sub_shape(c10i_planner *planner, c10l_sub_args *args) {
    if (args->self->dtype == C10L_BOOL || args->other->dtype == C10L_BOOL)
        return c10l_fail(
            C10L_ERROR_NOT_IMPLEMENTED,
            "bool tensors cannot be subtracted; use ^ or ~ to combine or invert masks");
    C10I_TRY(declare_pair(planner, args->self, args->other, C10I_NUMBERS));
    return c10i_check_factor("alpha", &args->alpha, planner->plan.dtype);
}

c10l_status c10i_mul_shape(c10i_planner *planner, c10l_mul_args *args) {
    return declare_pair(planner, args->self, args->other, C10I_REALS);
}

c10l_status c10i_div_shape(c10i_planner *planner, c10l_div_args *args) {
    return c10i_declare_floating(planner, (c10l_tensor *[]){args->self, args->other}, 2);
}

c10l_status c10i_maximum_shape(c10i_planner *planner, c10l_maximum_args *args) {
    return declare_pair(planner, args->self, args->other, C10I_REALS);
}

c10l_status c10i_minimum_shape(c10i_planner *planner, c10l_minimum_args *args) {
    return declare_pair(planner, args->self, args->other, C10I_REALS);
}

c10l_status c10i_bitwise_and_shape(c10i_planner *planner, c10l_bitwise_and_args *args) {
    return declare_pair(planner, args->self, args->other, C10I_BOOLS | C10I_INTEGERS);
}

c10l_status c10i_bitwise_or_shape(c10i_planner *planner, c10l_bitwise_or_args *args) {
    return declare_pair(planner, args->self, args->other, C10I_BOOLS | C10I_INTEGERS);
}

c10l_status c10i_bitwise_xor_shape(c10i_planner *planner, c10l_bitwise_xor_args *args) {
    return declare_pair(planner, args->self, args->other, C10I_BOOLS | C10I_INTEGERS);
}
