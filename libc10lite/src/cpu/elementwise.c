#include "cpu/elementwise.h"

#include "tensor/scalar.h"

static c10i_loop choose_loop(const c10i_loops *loops, c10l_dtype dtype, c10l_dtype *loop_dtype) {
    *loop_dtype = dtype;
    switch (dtype) {
    case C10L_BOOL:
        return loops->boolean;
    case C10L_UINT8:
    case C10L_INT8:
    case C10L_INT16:
    case C10L_INT32:
        *loop_dtype = C10L_INT32;
        return loops->i32;
    case C10L_INT64:
        return loops->i64;
    case C10L_FLOAT16:
    case C10L_BFLOAT16:
    case C10L_FLOAT32:
        *loop_dtype = C10L_FLOAT32;
        return loops->f32;
    case C10L_FLOAT64:
        return loops->f64;
    default:
        return NULL;
    }
}

c10l_status c10i_elementwise(const c10l_plan *plan, const c10i_loops *loops,
                             const c10l_scalar *constants, int constant_count) {
    c10l_dtype loop_dtype;
    int64_t converted[C10I_MAX_CONSTANTS];
    c10i_map_job job = {.iter = &plan->iter, .constants = converted, .cost = loops->cost};
    job.loop = choose_loop(loops, plan->dtype, &loop_dtype);
    if (!job.loop)
        return c10i_fail_dtype(plan->dtype);

    for (int k = 0; k < constant_count; k++)
        c10i_scalar_store((char *)converted + k * c10i_item_size(loop_dtype), loop_dtype,
                          &constants[k]);
    job.loop_dtypes[0] = loops->gives_bool ? C10L_BOOL : loop_dtype;
    job.via_dtypes[0] = plan->result_dtype;
    for (int k = 1; k < plan->iter.operand_count; k++) {
        const bool exact =
            loops->exact_scalars && c10i_is_half(plan->dtype) && (plan->zero_dim_operands >> k & 1);
        job.loop_dtypes[k] = loop_dtype;
        job.via_dtypes[k] = exact ? loop_dtype : plan->dtype;
    }
    return c10i_map(&job);
}
