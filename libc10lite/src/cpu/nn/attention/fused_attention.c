/* The kernel of fused_attention. */
#include "cpu/driver/staging.h"
#include "cpu_kernels.h"
#include "ops/nn/attention/attention.h"

c10l_status c10i_cpu_fused_attention(const c10l_plan *plan, const c10l_fused_attention_args *args) {
    C10I_STAGING(staging);
    c10l_plan general = *plan;
    general.outputs[1] = c10i_stage_scratch(&staging, plan->outputs[0]->sizes, 3, C10L_FLOAT32);
    general.outputs[2] = c10i_stage_scratch(&staging, &(int64_t){2}, 1, C10L_INT64);
    C10I_TRY(staging.status);
    const c10l_native_attention_args general_args = c10i_general_attention_args(args);
    return c10i_cpu_native_attention(&general, &general_args);
}
