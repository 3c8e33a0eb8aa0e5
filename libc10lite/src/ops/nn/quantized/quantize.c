/* The shape of a quantized weight. */
#include "bodies.h"
#include "ops/nn/quantized/blocks.h"
#include "ops/pointwise/elementwise.h"

#include <inttypes.h>

c10l_status c10i_check_blocks(const char *name, const c10l_tensor *blocks, int64_t width,
                              int64_t depth) {
    if (blocks->dtype != C10L_UINT8 || blocks->ndim != 3 ||
        blocks->sizes[2] != c10i_block_bytes(c10i_bits_of(blocks)))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "%s must be blocks from quantize_weight, but is %s of shape %s", name,
                         c10l_dtype_name(blocks->dtype), c10i_format_shape(blocks).chars);
    if (width < 0 || depth < 0 || blocks->sizes[0] != c10i_ceil_div(width, C10I_GROUP_ROWS) ||
        blocks->sizes[1] != c10i_ceil_div(depth, C10I_BLOCK_DEPTH))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "%s of shape %s is not the blocks of a matrix of shape %s", name,
                         c10i_format_shape(blocks).chars,
                         c10i_format_ints((const int64_t[]){width, depth}, 2).chars);
    return C10L_OK;
}

c10l_status c10i_quantize_weight_shape(c10i_planner *planner, c10l_quantize_weight_args *args) {
    C10I_TRY(c10i_require_ndim("weight", args->weight, 2));
    C10I_TRY(c10i_require_dtype(args->weight->dtype, C10I_FLOATS));
    if (args->bits != 8 && args->bits != 4)
        return c10l_fail(C10L_ERROR_VALUE, "bits must be 8 or 4, not %" PRId64, args->bits);
    int64_t sizes[3];
    c10i_shape_blocks(args->weight->sizes[0], args->weight->sizes[1], (int)args->bits, sizes);
    return c10i_declare_output(planner, sizes, 3, C10L_UINT8);
}
