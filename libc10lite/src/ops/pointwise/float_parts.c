/* The shape functions of the ops on the parts of floating-point numbers. */
#include "ops/pointwise/elementwise.h"

c10l_status c10i_signbit_shape(c10i_planner *planner, c10l_signbit_args *args) {
    const c10l_dtype dtype = args->self->dtype;
    C10I_TRY(c10i_require_dtype(dtype, C10I_REALS));
    return c10i_declare_elementwise(planner, &args->self, 1, dtype, C10L_BOOL);
}

c10l_status c10i_copysign_tensor_shape(c10i_planner *planner, c10l_copysign_tensor_args *args) {
    return c10i_declare_floating(planner, (c10l_tensor *[]){args->self, args->other}, 2);
}

c10l_status c10i_nextafter_shape(c10i_planner *planner, c10l_nextafter_args *args) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){args->self, args->other}, 2,
                                 C10I_FLOATS);
}

/* float64 holds every value and every exponent that matters, so the result is rounded once. */
c10l_status c10i_times_power_of_two_shape(c10i_planner *planner,
                                          c10l_times_power_of_two_args *args) {
    C10I_TRY(c10i_require_dtype(args->self->dtype, C10I_FLOATS));
    C10I_TRY(c10i_require_dtype(args->indices->dtype, C10I_BOOLS | C10I_INTEGERS));
    return c10i_declare_elementwise(planner, (c10l_tensor *[]){args->self, args->indices}, 2,
                                    C10L_FLOAT64, args->self->dtype);
}

c10l_status c10i_binary_exponent_shape(c10i_planner *planner, c10l_binary_exponent_args *args) {
    C10I_TRY(c10i_require_dtype(args->self->dtype, C10I_FLOATS));
    return c10i_declare_elementwise(planner, &args->self, 1, C10L_FLOAT64, C10L_INT32);
}
