/* The shape functions of quotients and remainders. */
#include "ops/pointwise/elementwise.h"

#include <string.h>

static c10l_status declare_rounded(c10i_planner *planner, c10l_tensor *self, c10l_tensor *other) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){self, other}, 2, C10I_NUMBERS);
}

static c10l_status declare_true(c10i_planner *planner, c10l_tensor *self, c10l_tensor *other) {
    c10l_tensor *const inputs[] = {self, other};
    if (c10l_dtype_is_complex(self->dtype) || c10l_dtype_is_complex(other->dtype))
        return c10i_declare_promoted(planner, inputs, 2, C10I_COMPLEXES);
    return c10i_declare_floating(planner, inputs, 2);
}

c10l_status c10i_div_shape(c10i_planner *planner, c10l_div_args *args) {
    const char *mode = args->rounding_mode;
    if (!mode)
        return declare_true(planner, args->self, args->other);
    if (strcmp(mode, "trunc") != 0 && strcmp(mode, "floor") != 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "rounding_mode must be None, 'trunc' or 'floor', not '%s'", mode);
    return declare_rounded(planner, args->self, args->other);
}

c10l_status c10i_floor_divide_shape(c10i_planner *planner, c10l_floor_divide_args *args) {
    return declare_rounded(planner, args->self, args->other);
}

c10l_status c10i_remainder_shape(c10i_planner *planner, c10l_remainder_args *args) {
    return declare_rounded(planner, args->self, args->other);
}

c10l_status c10i_fmod_shape(c10i_planner *planner, c10l_fmod_args *args) {
    return declare_rounded(planner, args->self, args->other);
}

c10l_status c10i_gcd_shape(c10i_planner *planner, c10l_gcd_args *args) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){args->self, args->other}, 2,
                                 C10I_INTEGERS);
}

c10l_status c10i_lcm_shape(c10i_planner *planner, c10l_lcm_args *args) {
    return c10i_declare_promoted(planner, (c10l_tensor *[]){args->self, args->other}, 2,
                                 C10I_INTEGERS);
}
