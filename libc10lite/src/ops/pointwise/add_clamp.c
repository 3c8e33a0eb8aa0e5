/* The shape function of add_clamp, which docs/adding-ops.md takes as its example. */
#include "ops/pointwise/elementwise.h"

/* The tensors are not NULL and share a device. Errors get the op's name on their way out. */
c10l_status c10i_add_clamp_shape(c10i_planner *planner, c10l_add_clamp_args *args) {
    c10l_tensor *const inputs[] = {args->self, args->other};
    c10l_dtype dtype = c10l_result_type(inputs, 2);
    C10I_TRY(c10i_promote_for_bounds(&dtype, &args->min, &args->max));
    C10I_TRY(c10i_check_factor("alpha", &args->alpha, dtype));
    return c10i_declare_elementwise(planner, inputs, 2, dtype, dtype);
}
