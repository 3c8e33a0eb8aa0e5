#include "cpu/driver/elementwise.h"

#include "tensor/scalar.h"

static c10i_loop choose_loop(const c10i_loops *loops, c10l_dtype dtype, c10l_dtype *loop_dtype) {
    *loop_dtype = dtype;
    switch (dtype) {
    case C10L_BOOL:
        return loops->boolean;
    case C10L_UINT8:
    case C10L_INT8:
    case C10L_UINT16:
    case C10L_INT16:
    case C10L_INT32:
        *loop_dtype = C10L_INT32;
        return loops->i32;
    case C10L_UINT32:
    case C10L_UINT64: /* keeps its bits, but not its order */
    case C10L_INT64:
        *loop_dtype = C10L_INT64;
        return loops->i64;
    case C10L_FLOAT16:
    case C10L_BFLOAT16:
    case C10L_FLOAT32:
        *loop_dtype = C10L_FLOAT32;
        return loops->f32;
    case C10L_FLOAT64:
        return loops->f64;
    case C10L_COMPLEX128:
        return loops->for_complex ? loops->for_complex->c128 : NULL;
    default:
        *loop_dtype = C10L_COMPLEX64;
        return loops->for_complex ? loops->for_complex->c64 : NULL;
    }
}

/* A loop that goes between real and complex numbers keeps its precision. */
static c10l_dtype dtype_written(const c10l_plan *plan, c10l_dtype loop_dtype) {
    if (plan->result_dtype == plan->dtype)
        return loop_dtype;
    const bool is_complex = c10i_kind_of(plan->result_dtype) == C10I_KIND_COMPLEX;
    return is_complex ? c10i_complex_dtype(loop_dtype) : c10i_real_dtype(loop_dtype);
}

c10l_status c10i_elementwise(const c10l_plan *plan, const c10i_loops *loops,
                             const c10l_scalar *constants, int constant_count) {
    c10l_dtype loop_dtype;
    _Alignas(double) char converted[C10I_MAX_CONSTANTS * C10I_MAX_ITEM_SIZE];
    c10i_map_job job = {.iter = &plan->iter, .constants = converted, .cost = loops->cost};
    job.loop = choose_loop(loops, plan->dtype, &loop_dtype);
    if (!job.loop)
        return c10i_fail_dtype(plan->dtype);

    for (int k = 0; k < constant_count; k++)
        c10i_scalar_store(converted + k * c10i_item_size(loop_dtype), loop_dtype, &constants[k]);
    job.loop_dtypes[0] = loops->gives_bool ? C10L_BOOL : dtype_written(plan, loop_dtype);
    job.via_dtypes[0] = plan->result_dtype;
    for (int k = 1; k < plan->iter.operand_count; k++) {
        const bool exact =
            loops->exact_scalars && c10i_is_half(plan->dtype) && (plan->zero_dim_operands >> k & 1);
        job.loop_dtypes[k] = loop_dtype;
        job.via_dtypes[k] = exact ? loop_dtype : plan->dtype;
    }
    return c10i_map(&job);
}
