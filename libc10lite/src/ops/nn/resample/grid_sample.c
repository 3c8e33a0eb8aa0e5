/* The shape functions of sampling at a grid, and of its gradients. */
#include "ops/nn/resample/grid_sample.h"

#include "ops/core/planner.h"
#include "ops/core/require_like.h"
#include "ops/pointwise/elementwise.h"

#include <inttypes.h>

static c10l_status check_modes(const c10l_grid_gather_args *args) {
    if (args->interpolation_mode < 0 || args->interpolation_mode > C10I_SAMPLE_CUBIC ||
        args->padding_mode < 0 || args->padding_mode > C10I_OUTSIDE_REFLECTION)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "interpolation_mode and padding_mode must be 0, 1 or 2, but are %" PRId64
                         " and %" PRId64,
                         args->interpolation_mode, args->padding_mode);
    const c10l_ints orders = args->orders;
    bool are_valid = orders.count == 2 || orders.count == 3;
    for (int64_t i = 0; i < orders.count; i++)
        are_valid &= orders.items[i] >= 0 && orders.items[i] <= C10I_HIGHEST_GRID_ORDER;
    if (!are_valid)
        return c10l_fail(C10L_ERROR_RUNTIME, "expected 2 or 3 orders from 0 to %d, but got %s",
                         C10I_HIGHEST_GRID_ORDER,
                         c10i_format_ints(orders.items, orders.count).chars);
    if (args->interpolation_mode == C10I_SAMPLE_CUBIC && orders.count != 2)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the mode bicubic needs 4 dimensions, but the input has shape %s",
                         c10i_format_shape(args->input).chars);
    return C10L_OK;
}

/* Checks the arguments, and gives the shape of the samples. */
static c10l_status measure(c10i_shape *samples, const c10l_grid_gather_args *args) {
    C10I_TRY(check_modes(args));
    const c10l_tensor *input = args->input;
    const c10l_tensor *grid = args->grid;
    const int axes = (int)args->orders.count;
    if (input->ndim != axes + 2 || grid->ndim != axes + 2 || grid->sizes[0] != input->sizes[0] ||
        grid->sizes[axes + 1] != axes)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "expected an input and a grid of %d dimensions with one batch size, and "
                         "%d coordinates for each point, but got shapes %s and %s",
                         axes + 2, axes, c10i_format_shape(input).chars,
                         c10i_format_shape(grid).chars);
    if (c10i_product(input->sizes + 2, axes) == 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the last %d dimensions must not be empty, but the input has shape %s",
                         axes, c10i_format_shape(input).chars);
    C10I_TRY(c10i_require_dtype(input->dtype, C10I_FLOATS));
    C10I_TRY(c10i_require_like("the grid", grid, grid->sizes, grid->ndim, input->dtype));
    *samples = (c10i_shape){input->ndim, {input->sizes[0], input->sizes[1]}};
    for (int i = 0; i < axes; i++)
        samples->sizes[i + 2] = grid->sizes[i + 1];
    return C10L_OK;
}

static c10l_status check_samples(const char *name, const c10l_tensor *tensor,
                                 const c10l_grid_gather_args *forward) {
    c10i_shape samples = {0};
    C10I_TRY(measure(&samples, forward));
    return c10i_require_like(name, tensor, samples.sizes, samples.ndim, forward->input->dtype);
}

static c10l_status declare(c10i_planner *planner, const int64_t *sizes, int64_t ndim,
                           const c10l_tensor *grid) {
    planner->plan.dtype = grid->dtype;
    return c10i_declare_uncast_output(planner, sizes, ndim, grid->dtype);
}

c10l_status c10i_grid_gather_shape(c10i_planner *planner, c10l_grid_gather_args *args) {
    c10i_shape samples = {0};
    C10I_TRY(measure(&samples, args));
    return declare(planner, samples.sizes, samples.ndim, args->grid);
}

c10l_status c10i_grid_scatter_shape(c10i_planner *planner, c10l_grid_scatter_args *args) {
    C10I_TRY(declare(planner, args->input_size.items, args->input_size.count, args->grid));
    const c10l_grid_gather_args forward = {planner->plan.outputs[0], args->grid,
                                           args->interpolation_mode, args->padding_mode,
                                           args->align_corners,      args->orders};
    return check_samples("values", args->values, &forward);
}

c10l_status c10i_grid_gather_backward_shape(c10i_planner *planner,
                                            c10l_grid_gather_backward_args *args) {
    const c10l_grid_gather_args forward = {
        args->input,        args->grid,          args->interpolation_mode,
        args->padding_mode, args->align_corners, args->orders};
    C10I_TRY(check_samples("grad", args->grad, &forward));
    return declare(planner, args->grid->sizes, args->grid->ndim, args->grid);
}
