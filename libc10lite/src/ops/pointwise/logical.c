/* Ops on truth values and bits, and isclose. */
#include "ops/pointwise/elementwise.h"

/* Each input is converted straight to bool, so that no promotion can round it to zero. */
static c10l_status declare_logical(c10i_planner *planner, c10l_tensor *const *inputs, int count) {
    for (int i = 0; i < count; i++)
        C10I_TRY(c10i_require_dtype(inputs[i]->dtype, C10I_REALS));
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

c10l_status c10i_isclose_shape(c10i_planner *planner, c10l_isclose_args *args) {
    const c10l_dtype dtype = args->self->dtype;
    if (args->other->dtype != dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected one dtype, but got %s and %s",
                         c10l_dtype_name(dtype), c10l_dtype_name(args->other->dtype));
    C10I_TRY(c10i_require_dtype(dtype, C10I_REALS));
    if (!(args->rtol >= 0 && args->atol >= 0))
        return c10l_fail(C10L_ERROR_RUNTIME, "rtol and atol must be at least 0, but are %g and %g",
                         args->rtol, args->atol);
    const c10l_dtype compared = c10i_kind_of(dtype) == C10I_KIND_FLOAT ? dtype : C10L_FLOAT64;
    return c10i_declare_elementwise(planner, (c10l_tensor *[]){args->self, args->other}, 2,
                                    compared, C10L_BOOL);
}
