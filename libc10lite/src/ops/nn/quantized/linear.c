/* The shape function of a product with a quantized weight. */
#include "ops/nn/activation_kind.h"
#include "ops/nn/quantized/blocks.h"
#include "ops/pointwise/elementwise.h"

#include <inttypes.h>

/* C10L_NONE passes. */
static c10l_status check_term(const char *name, const c10l_tensor *term, const int64_t *sizes,
                              int64_t ndim) {
    if (term == C10L_NONE)
        return C10L_OK;
    if (!c10i_has_shape(term, sizes, ndim))
        return c10l_fail(C10L_ERROR_RUNTIME, "%s must have shape %s, but has %s", name,
                         c10i_format_ints(sizes, ndim).chars, c10i_format_shape(term).chars);
    return c10i_require_dtype(term->dtype, C10I_FLOATS);
}

c10l_status c10i_fused_quantized_linear_shape(c10i_planner *planner,
                                              c10l_fused_quantized_linear_args *args) {
    const c10l_tensor *input = args->input;
    C10I_TRY(c10i_require_dtype(input->dtype, C10I_FLOATS));
    if (input->ndim == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "input needs at least 1 dimension");
    const int64_t depth = input->sizes[input->ndim - 1];
    C10I_TRY(c10i_check_blocks("weight", args->weight, args->width, depth));
    if (args->up_weight != C10L_NONE)
        C10I_TRY(c10i_check_blocks("up_weight", args->up_weight, args->width, depth));
    else if (args->up_bias != C10L_NONE)
        return c10l_fail(C10L_ERROR_VALUE, "up_bias needs an up_weight");
    if (args->activation < 0 || args->activation >= C10I_ACTIVATION_COUNT)
        return c10l_fail(C10L_ERROR_VALUE, "there is no activation %" PRId64, args->activation);

    int64_t sizes[C10L_MAX_DIMS];
    memcpy(sizes, input->sizes, (size_t)input->ndim * sizeof *sizes);
    sizes[input->ndim - 1] = args->width;
    C10I_TRY(check_term("bias", args->bias, &args->width, 1));
    C10I_TRY(check_term("up_bias", args->up_bias, &args->width, 1));
    C10I_TRY(check_term("residual", args->residual, sizes, input->ndim));
    return c10i_declare_output(planner, sizes, input->ndim, input->dtype);
}
