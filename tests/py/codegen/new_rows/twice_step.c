/* The internal kernel of rows.toml, and a back end's attempts to provide it. */
#include "cpu_kernels.h"
#include "ops/pointwise/elementwise.h"

c10l_status c10i_twice_step_shape(c10i_planner *planner, c10l_twice_step_args *args) {
    return c10i_declare_promoted(planner, &args->self, 1, 1 << C10L_FLOAT32);
}

/* For contiguous tensors, which is all that the checks pass. */
c10l_status c10i_cpu_twice_step(const c10l_plan *plan, const c10l_twice_step_args *args) {
    for (int64_t i = 0; i < args->self->numel; i++)
        ((float *)plan->outputs[0]->data)[i] = 2 * ((const float *)args->self->data)[i];
    return C10L_OK;
}

static c10l_status refuse(const c10l_plan *plan, const void *args) {
    (void)plan, (void)args;
    return c10l_set_error(C10L_ERROR_VALUE, "the back end's kernel ran");
}

C10L_API c10l_status provide_twice_step(c10l_device_type type, int way);

c10l_status provide_twice_step(c10l_device_type type, int way) {
    if (way == 0)
        return c10l_register_device_kernel(type, "twice_step", refuse);
    const char *older = "aten::twice_step(Tensor self, int since_removed) -> Tensor";
    return c10l_register_internal_kernel(type, way == 1 ? older : C10L_SCHEMA_twice_step, refuse);
}
