/* The shape functions of ops on truth values and on bits. */
#include "ops/pointwise/elementwise.h"

/* Each input is converted straight to bool, so that no promotion can round it to zero. */
static c10l_status declare_logical(c10i_planner *planner, c10l_tensor *const *inputs, int count) {
    for (int i = 0; i < count; i++)
        C10I_TRY(c10i_require_dtype(inputs[i]->dtype, C10I_REALS | C10I_COMPLEXES));
    return c10i_declare_elementwise(planner, inputs, count, C10L_BOOL, C10L_BOOL);
}

c10l_status c10i_logical_and_shape(c10i_planner *planner, c10l_logical_and_args *args) {
    return declare_logical(planner, (c10l_tensor *[]){args->self, args->other}, 2);
}

c10l_status c10i_logical_or_shape(c10i_planner *planner, c10l_logical_or_args *args) {
    return declare_logical(planner, (c10l_tensor *[]){args->self, args->other}, 2);
}

c10l_status c10i_logical_xor_shape(c10i_planner *planner, c10l_logical_xor_args *args) {
    return declare_logical(planner, (c10l_tensor *[]){args->self, args->other}, 2);
}

c10l_status c10i_logical_not_shape(c10i_planner *planner, c10l_logical_not_args *args) {
    return declare_logical(planner, &args->self, 1);
}

static c10l_status declare_shift(c10i_planner *planner, c10l_tensor *self, c10l_tensor *other) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){self, other}, 2, C10I_INTEGERS);
}

c10l_status c10i_bitwise_left_shift_shape(c10i_planner *planner,
                                          c10l_bitwise_left_shift_args *args) {
    return declare_shift(planner, args->self, args->other);
}

c10l_status c10i_bitwise_right_shift_shape(c10i_planner *planner,
                                           c10l_bitwise_right_shift_args *args) {
    return declare_shift(planner, args->self, args->other);
}

c10l_status c10i_bitwise_not_shape(c10i_planner *planner, c10l_bitwise_not_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_BOOLS | C10I_INTEGERS);
}

static c10l_status declare_bitwise(c10i_planner *planner, c10l_tensor *self, c10l_tensor *other) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){self, other}, 2,
                                 C10I_BOOLS | C10I_INTEGERS);
}

c10l_status c10i_bitwise_and_shape(c10i_planner *planner, c10l_bitwise_and_args *args) {
    return declare_bitwise(planner, args->self, args->other);
}

c10l_status c10i_bitwise_or_shape(c10i_planner *planner, c10l_bitwise_or_args *args) {
    return declare_bitwise(planner, args->self, args->other);
}

c10l_status c10i_bitwise_xor_shape(c10i_planner *planner, c10l_bitwise_xor_args *args) {
    return declare_bitwise(planner, args->self, args->other);
}
