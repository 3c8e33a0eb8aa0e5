#include "ops/pointwise/activation.h"
#include "ops/pointwise/elementwise.h"

c10l_status c10i_neg_shape(c10i_planner *planner, c10l_neg_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_NUMBERS | C10I_COMPLEXES);
}

c10l_status c10i_abs_shape(c10i_planner *planner, c10l_abs_args *args) {
    const c10l_dtype dtype = args->self->dtype;
    if (c10i_kind_of(dtype) != C10I_KIND_COMPLEX)
        return c10i_declare_promoted(planner, &args->self, 1, C10I_NUMBERS);
    if (planner->targets[0] && !planner->may_resize)
        return c10l_fail(C10L_ERROR_RUNTIME, "the result is real, so it cannot replace %s in place",
                         c10l_dtype_name(dtype));
    return c10i_declare_elementwise(planner, &args->self, 1, dtype, c10i_real_dtype(dtype));
}

c10l_status c10i_bitwise_not_shape(c10i_planner *planner, c10l_bitwise_not_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, C10I_BOOLS | C10I_INTEGERS);
}

c10l_status c10i_sqrt_shape(c10i_planner *planner, c10l_sqrt_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_exp_shape(c10i_planner *planner, c10l_exp_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_gelu_shape(c10i_planner *planner, c10l_gelu_args *args) {
    C10I_TRY(c10i_check_gelu_approximation(args->approximate));
    return c10i_declare_promoted(planner, &args->self, 1, C10I_FLOATS);
}
