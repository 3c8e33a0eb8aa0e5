/* The shape functions of the comparisons, which give bools. */
#include "ops/pointwise/elementwise.h"

static c10l_status declare_comparison(c10i_planner *planner, c10l_tensor *self, c10l_tensor *other,
                                      uint32_t allowed) {
    c10l_tensor *const inputs[] = {self, other};
    const c10l_dtype dtype = c10l_result_type(inputs, 2);
    C10I_TRY(c10i_require_dtype(dtype, allowed));
    return c10i_declare_elementwise(planner, inputs, 2, dtype, C10L_BOOL);
}

c10l_status c10i_eq_shape(c10i_planner *planner, c10l_eq_args *args) {
    return declare_comparison(planner, args->self, args->other, C10I_ALL_DTYPES);
}

c10l_status c10i_ne_shape(c10i_planner *planner, c10l_ne_args *args) {
    return declare_comparison(planner, args->self, args->other, C10I_ALL_DTYPES);
}

c10l_status c10i_lt_shape(c10i_planner *planner, c10l_lt_args *args) {
    return declare_comparison(planner, args->self, args->other, C10I_REALS);
}

c10l_status c10i_le_shape(c10i_planner *planner, c10l_le_args *args) {
    return declare_comparison(planner, args->self, args->other, C10I_REALS);
}

c10l_status c10i_gt_shape(c10i_planner *planner, c10l_gt_args *args) {
    return declare_comparison(planner, args->self, args->other, C10I_REALS);
}

c10l_status c10i_ge_shape(c10i_planner *planner, c10l_ge_args *args) {
    return declare_comparison(planner, args->self, args->other, C10I_REALS);
}

c10l_status c10i_isclose_shape(c10i_planner *planner, c10l_isclose_args *args) {
    const c10l_dtype dtype = args->self->dtype;
    if (args->other->dtype != dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected one dtype, but got %s and %s",
                         c10l_dtype_name(dtype), c10l_dtype_name(args->other->dtype));
    C10I_TRY(c10i_require_dtype(dtype, C10I_REALS | C10I_COMPLEXES));
    if (!(args->rtol >= 0 && args->atol >= 0))
        return c10l_fail(C10L_ERROR_RUNTIME, "rtol and atol must be at least 0, but are %g and %g",
                         args->rtol, args->atol);
    const c10l_dtype compared = c10i_kind_of(dtype) >= C10I_KIND_FLOAT ? dtype : C10L_FLOAT64;
    return c10i_declare_elementwise(planner, (c10l_tensor *[]){args->self, args->other}, 2,
                                    compared, C10L_BOOL);
}
