#include "ops/elementwise.h"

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
