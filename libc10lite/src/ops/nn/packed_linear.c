/* The shape functions of linear layers with packed weights. Those have the shape
 * [panels, depth, PANEL_WIDTH], with zeros after the last column. */
#include "ops/core/planner.h"
#include "ops/nn/activation_kind.h"
#include "ops/nn/require_floats.h"
#include "tensor/tensor.h"

#include <inttypes.h>

enum { PANEL_WIDTH = 16 /* one vector */ };

static int64_t panels_for(int64_t width) {
    return width / PANEL_WIDTH + (width % PANEL_WIDTH != 0);
}

c10l_status c10i_pack_linear_shape(c10i_planner *planner, c10l_pack_linear_args *args) {
    const c10l_tensor *weight = args->weight;
    if (weight->ndim != 2)
        return c10l_fail(C10L_ERROR_RUNTIME, "weight must be a matrix, but has shape %s",
                         c10i_format_shape(weight).chars);
    C10I_TRY(c10i_require_floats("weight", weight, weight->sizes, 2));
    const int64_t sizes[] = {panels_for(weight->sizes[0]), weight->sizes[1], PANEL_WIDTH};
    planner->plan.dtype = C10L_FLOAT32;
    return c10i_declare_output(planner, sizes, 3, C10L_FLOAT32);
}

c10l_status c10i_packed_linear_shape(c10i_planner *planner, c10l_packed_linear_args *args) {
    const c10l_tensor *input = args->input;
    if (input->ndim == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "input needs at least 1 dimension");
    if (args->width < 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "width must not be negative, but is %" PRId64,
                         args->width);
    if (args->activation < 0 || args->activation >= C10I_ACTIVATION_COUNT)
        return c10l_fail(C10L_ERROR_RUNTIME, "there is no activation %" PRId64, args->activation);
    if (args->up_bias != C10L_NONE && args->up_weight == C10L_NONE)
        return c10l_fail(C10L_ERROR_RUNTIME, "up_bias needs up_weight");
    const int64_t packed[] = {panels_for(args->width), input->sizes[input->ndim - 1], PANEL_WIDTH};
    int64_t sizes[C10L_MAX_DIMS];
    for (int32_t dim = 0; dim < input->ndim; dim++)
        sizes[dim] = dim < input->ndim - 1 ? input->sizes[dim] : args->width;
    C10I_TRY(c10i_require_floats("input", input, input->sizes, input->ndim));
    C10I_TRY(c10i_require_floats("the packed weight", args->weight, packed, 3));
    C10I_TRY(c10i_require_floats("the packed up_weight", args->up_weight, packed, 3));
    C10I_TRY(c10i_require_floats("bias", args->bias, &args->width, 1));
    C10I_TRY(c10i_require_floats("up_bias", args->up_bias, &args->width, 1));
    C10I_TRY(c10i_require_floats("residual", args->residual, sizes, input->ndim));
    planner->plan.dtype = C10L_FLOAT32;
    return c10i_declare_output(planner, sizes, input->ndim, C10L_FLOAT32);
}
