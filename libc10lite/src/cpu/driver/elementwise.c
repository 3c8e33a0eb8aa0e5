/* Chooses an elementwise op's loop for a dtype, converts its constants, and runs it with
 * c10i_map. */
#include "cpu/driver/elementwise.h"

#include "cpu/driver/dtypes.h"
#include "tensor/scalar.h"

#include <string.h>

/* NULL if the op has no loop for the dtype. One for double precision stands in for a missing one
 * for single precision. */
C10I_INLINE c10i_loop choose_loop(const c10i_loops *loops, c10l_dtype dtype,
                                  c10l_dtype *loop_dtype) {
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
        *loop_dtype = loops->f32 ? C10L_FLOAT32 : C10L_FLOAT64;
        return loops->f32 ? loops->f32 : loops->f64;
    case C10L_FLOAT64:
        return loops->f64;
    case C10L_COMPLEX128:
        return loops->for_complex ? loops->for_complex->c128 : NULL;
    case C10L_COMPLEX32:
    case C10L_COMPLEX64:
        if (!loops->for_complex)
            return NULL;
        *loop_dtype = loops->for_complex->c64 ? C10L_COMPLEX64 : C10L_COMPLEX128;
        return loops->for_complex->c64 ? loops->for_complex->c64 : loops->for_complex->c128;
    default: /* float8 has no arithmetic, but is tested exactly as float32 */
        *loop_dtype = C10L_FLOAT32;
        return c10i_is_float8(dtype) && loops->gives_bool ? loops->f32 : NULL;
    }
}

/* A loop that goes between real and complex numbers keeps its precision. */
static c10l_dtype dtype_written(c10l_dtype dtype, c10l_dtype result_dtype, c10l_dtype loop_dtype) {
    const bool is_complex = c10i_is_among(result_dtype, C10I_CPU_COMPLEX);
    if (is_complex == c10i_is_among(dtype, C10I_CPU_COMPLEX))
        return loop_dtype;
    return is_complex ? c10i_complex_dtype(loop_dtype) : c10i_real_dtype(loop_dtype);
}

/* The first four parameters are as in c10l_plan. */
C10I_INLINE c10l_status run_loops(const c10l_iter *iter, c10l_dtype dtype, c10l_dtype result_dtype,
                                  uint32_t zero_dim_operands, const c10i_loops *loops,
                                  const c10l_scalar *constants, int constant_count) {
    C10I_ASSERT(constant_count <= C10I_MAX_CONSTANTS);
    c10l_dtype loop_dtype;
    _Alignas(double) char converted[C10I_MAX_CONSTANTS * C10I_MAX_ITEM_SIZE];
    c10i_map_job job = {.iter = iter, .constants = converted, .cost = loops->cost};
    job.loop = choose_loop(loops, dtype, &loop_dtype);
    if (!job.loop)
        return c10i_fail_dtype(dtype);

    for (int k = 0; k < constant_count; k++)
        c10i_scalar_store(converted + k * c10i_item_size(loop_dtype), loop_dtype, &constants[k]);
    job.loop_dtypes[0] =
        loops->gives_bool ? C10L_BOOL : dtype_written(dtype, result_dtype, loop_dtype);
    job.via_dtypes[0] = result_dtype;
    for (int k = 1; k < iter->operand_count; k++) {
        /* A number is not rounded to a half type, except to be compared with its elements. */
        const bool exact =
            !loops->gives_bool && c10i_is_half(dtype) && (zero_dim_operands >> k & 1);
        job.loop_dtypes[k] = loop_dtype;
        job.via_dtypes[k] = exact ? loop_dtype : dtype;
    }
    return c10i_map(&job);
}

/* Apart, so that the short way below needs none of its stack and registers. */
static __attribute__((noinline)) c10l_status run_plan(const c10l_plan *plan,
                                                      const c10i_loops *loops,
                                                      const c10l_scalar *constants,
                                                      int constant_count) {
    return run_loops(&plan->iter, plan->dtype, plan->result_dtype, plan->zero_dim_operands, loops,
                     constants, constant_count);
}

/* Whether all operands are short runs of float32, for which setting up c10i_map would take longer
 * than the loop. */
static bool is_few_floats(const c10l_plan *plan) {
    enum { FEW = 256 };
    const c10l_iter *iter = &plan->iter;
    if (iter->ndim != 1 || iter->numel > FEW || plan->dtype != C10L_FLOAT32 ||
        plan->result_dtype != C10L_FLOAT32)
        return false;
    for (int k = 0; k < iter->operand_count; k++) {
        if (iter->dtypes[k] != C10L_FLOAT32 || iter->strides[0][k] != sizeof(float))
            return false;
    }
    return true;
}

c10l_status c10i_elementwise(const c10l_plan *plan, const c10i_loops *loops,
                             const c10l_scalar *constants, int constant_count) {
    if (!loops->f32 || !is_few_floats(plan))
        return run_plan(plan, loops, constants, constant_count);
    float converted[C10I_MAX_CONSTANTS];
    for (int k = 0; k < constant_count; k++) {
        if (constants[k].kind == C10L_SCALAR_INT) /* such as the usual `alpha` */
            converted[k] = (float)constants[k].integer;
        else
            c10i_scalar_store(&converted[k], C10L_FLOAT32, &constants[k]);
    }
    loops->f32(plan->iter.data[0], (const void *const *)plan->iter.data + 1, converted,
               plan->iter.numel);
    return C10L_OK;
}

c10l_status c10i_elementwise_arrays(const c10i_array *arrays, int array_count, int64_t length,
                                    const c10i_loops *loops, const c10l_scalar *constants,
                                    int constant_count) {
    C10I_ASSERT(array_count <= C10L_MAX_OPERANDS && length > 0 && !arrays[0].is_one_value);
    c10l_iter iter; /* not zeroed, since it is large */
    iter.ndim = 1;
    iter.operand_count = array_count;
    iter.numel = iter.sizes[0] = length;
    for (int k = 0; k < array_count; k++) {
        iter.data[k] = (char *)arrays[k].data;
        iter.dtypes[k] = arrays[k].dtype;
        iter.strides[0][k] = arrays[k].is_one_value ? 0 : c10i_item_size(arrays[k].dtype);
    }
    const c10l_dtype dtype = c10i_is_half(arrays[0].dtype) ? C10L_FLOAT32 : arrays[0].dtype;
    return run_loops(&iter, dtype, dtype, 0, loops, constants, constant_count);
}

void c10i_run_padded(c10i_loop loop, float *out, const void *const *in, int input_count,
                     const void *constants, int64_t first, int64_t count) {
    float padded[C10L_MAX_OPERANDS][VEC_LANES] = {0};
    const void *inputs[C10L_MAX_OPERANDS];
    const size_t bytes = (size_t)(count - first) * sizeof(float);
    for (int k = 0; k < input_count; k++)
        inputs[k] = memcpy(padded[k], (const float *)in[k] + first, bytes);
    loop(padded[0], inputs, constants, VEC_LANES);
    memcpy(out + first, padded[0], bytes);
}
