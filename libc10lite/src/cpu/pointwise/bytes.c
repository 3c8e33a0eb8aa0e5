/* Runs an elementwise op's loop for bytes. */
#include "cpu/pointwise/bytes.h"

#include "tensor/scalar.h"

c10l_status c10i_run_byte_loop(const c10l_plan *plan, c10i_loop loop, const c10l_scalar *constants,
                               int constant_count) {
    uint8_t converted[C10I_MAX_CONSTANTS];
    for (int k = 0; k < constant_count; k++)
        c10i_scalar_store(&converted[k], plan->dtype, &constants[k]);
    c10i_map_job job = {.iter = &plan->iter, .loop = loop, .constants = converted};
    for (int k = 0; k < plan->iter.operand_count; k++)
        job.loop_dtypes[k] = job.via_dtypes[k] = k == 0 ? plan->result_dtype : plan->dtype;
    return c10i_map(&job);
}
