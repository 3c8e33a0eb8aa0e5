/* The shape functions of the distributions that are sampled by rejection. */
#include "bodies.h"
#include "ops/pointwise/elementwise.h"

#include <c10lite/dtype_limits.h>

/* The inputs broadcast, and share a floating-point dtype with the result. */
static c10l_status declare_like(c10i_planner *planner, c10l_tensor *const *inputs, int count) {
    const c10l_dtype dtype = inputs[0]->dtype;
    C10I_TRY(c10i_require_dtype(dtype, C10I_FLOATS));
    if (inputs[count - 1]->dtype != dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected one dtype, but got %s and %s",
                         c10l_dtype_name(dtype), c10l_dtype_name(inputs[count - 1]->dtype));
    planner->row_major = true;
    return c10i_declare_elementwise(planner, inputs, count, dtype, dtype);
}

c10l_status c10i_poisson_shape(c10i_planner *planner, c10l_poisson_args *args) {
    return declare_like(planner, &args->self, 1);
}

c10l_status c10i_binomial_shape(c10i_planner *planner, c10l_binomial_args *args) {
    return declare_like(planner, (c10l_tensor *[]){args->count, args->prob}, 2);
}

c10l_status c10i__standard_gamma_shape(c10i_planner *planner, c10l__standard_gamma_args *args) {
    return declare_like(planner, &args->self, 1);
}

c10l_status c10i__standard_gamma_grad_shape(c10i_planner *planner,
                                            c10l__standard_gamma_grad_args *args) {
    return declare_like(planner, (c10l_tensor *[]){args->self, args->output}, 2);
}

/* Clamps so that no element becomes 0 or 1 when it is rounded to `dtype`. */
c10l_tensor *c10i_strictly_inside_unit(c10l_tensor *shares, c10l_dtype dtype) {
    c10l_float_limits limits;
    if (c10l_finfo(dtype, &limits) != C10L_OK)
        return NULL;
    return c10l_defer(
        c10l_clamp(shares, C10L_FLOAT(limits.smallest_normal), C10L_FLOAT(1 - limits.eps / 2)));
}
