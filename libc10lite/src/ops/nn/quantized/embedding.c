/* The shape function of a look-up in a quantized table. */
#include "ops/nn/quantized/blocks.h"
#include "ops/pointwise/elementwise.h"

c10l_status c10i_quantized_embedding_shape(c10i_planner *planner,
                                           c10l_quantized_embedding_args *args) {
    const c10l_tensor *input = args->input;
    const c10l_dtype dtype = args->dtype == C10L_DTYPE_AUTO ? C10L_FLOAT32 : args->dtype;
    C10I_TRY(c10i_check_blocks("weight", args->weight, args->width, args->depth));
    C10I_TRY(c10i_require_dtype(dtype, C10I_FLOATS));
    if (input->dtype != C10L_INT64 && input->dtype != C10L_INT32)
        return c10l_fail(C10L_ERROR_RUNTIME, "indices must be int64 or int32, not %s",
                         c10l_dtype_name(input->dtype));
    int64_t sizes[C10L_MAX_DIMS + 1];
    memcpy(sizes, input->sizes, (size_t)input->ndim * sizeof *sizes);
    sizes[input->ndim] = args->depth;
    return c10i_declare_output(planner, sizes, input->ndim + 1, dtype);
}
