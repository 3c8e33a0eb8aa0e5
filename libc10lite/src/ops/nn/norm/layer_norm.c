/* The shape functions of layer_norm and rms_norm, which normalize over the last dimensions. */
#include "ops/nn/norm/norm.h"
#include "ops/pointwise/elementwise.h"

static c10l_status check_normalized_shape(const c10l_tensor *input, c10l_ints shape,
                                          c10l_status kind_if_too_long) {
    if (shape.count == 0)
        return c10l_fail(C10L_ERROR_RUNTIME, "normalized_shape must have at least one size");
    bool matches = shape.count <= input->ndim;
    for (int64_t back = 1; matches && back <= shape.count; back++)
        matches = input->sizes[input->ndim - back] == shape.items[shape.count - back];
    if (matches)
        return C10L_OK;
    return c10l_fail(shape.count > input->ndim ? kind_if_too_long : C10L_ERROR_RUNTIME,
                     "the input's shape %s does not end with normalized_shape %s",
                     c10i_format_shape(input).chars,
                     c10i_format_ints(shape.items, shape.count).chars);
}

static c10i_shape shape_of_row_statistics(const c10l_tensor *input, c10l_ints shape) {
    c10i_shape statistics = {.ndim = input->ndim};
    for (int32_t d = 0; d < input->ndim; d++)
        statistics.sizes[d] = d < input->ndim - shape.count ? input->sizes[d] : 1;
    return statistics;
}

static c10l_status declare_rows(c10i_planner *planner, const c10l_tensor *input, c10l_ints shape,
                                int statistic_count) {
    const c10i_shape statistics = shape_of_row_statistics(input, shape);
    planner->plan.dtype = input->dtype;
    C10I_TRY(c10i_declare_output(planner, input->sizes, input->ndim, input->dtype));
    return c10i_declare_statistics(planner, statistics.sizes, statistics.ndim, statistic_count);
}

c10l_status c10i_native_layer_norm_shape(c10i_planner *planner, c10l_native_layer_norm_args *args) {
    const c10i_norm_parameter parameters[] = {{"weight", args->weight}, {"bias", args->bias}};
    C10I_TRY(check_normalized_shape(args->input, args->normalized_shape, C10L_ERROR_RUNTIME));
    C10I_TRY(c10i_check_norm_parameters(args->input, args->normalized_shape, parameters, 2));
    return declare_rows(planner, args->input, args->normalized_shape, 2);
}

/* As in PyTorch, this weight may have any dtype. */
c10l_status c10i_native_rms_norm_shape(c10i_planner *planner, c10l_native_rms_norm_args *args) {
    C10I_TRY(check_normalized_shape(args->input, args->normalized_shape, C10L_ERROR_VALUE));
    C10I_TRY(c10i_check_norm_shape((c10i_norm_parameter){"weight", args->weight},
                                   args->normalized_shape));
    C10I_TRY(c10i_require_dtype(args->input->dtype, C10I_FLOATS));
    if (args->weight != C10L_NONE)
        C10I_TRY(c10i_require_dtype(args->weight->dtype, C10I_REALS));
    return declare_rows(planner, args->input, args->normalized_shape, 1);
}

c10l_status c10i_native_layer_norm_backward_shape(c10i_planner *planner,
                                                  c10l_native_layer_norm_backward_args *args) {
    const c10i_norm_backward given = {args->grad,          args->input,  args->mean,
                                      args->rstd,          args->weight, args->for_input,
                                      args->for_parameters};
    const c10l_ints shape = args->normalized_shape;
    C10I_TRY(check_normalized_shape(args->input, shape, C10L_ERROR_RUNTIME));
    const c10i_shape statistics = shape_of_row_statistics(args->input, shape);
    C10I_TRY(
        c10i_check_norm_backward(&given, (c10l_ints){statistics.sizes, statistics.ndim}, shape));
    return c10i_declare_norm_gradients(planner, &given, NULL, shape);
}
