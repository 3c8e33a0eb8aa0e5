/* The shape functions of packed convolution. */
#include "ops/nn/conv/packed_convolution.h"

#include "ops/nn/activation_kind.h"
#include "ops/nn/conv/convolution.h"
#include "ops/nn/pixels.h"
#include "ops/pointwise/elementwise.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_DIMS = 4 };

static c10l_status check_weight(c10l_ints sizes, c10l_dtype dtype) {
    if (sizes.count != MOST_DIMS && sizes.count != MOST_DIMS - 1)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "expected a weight of 3 or 4 dimensions, but got shape %s",
                         c10i_format_ints(sizes.items, sizes.count).chars);
    C10I_TRY(c10i_require_dtype(dtype, 1 << C10L_FLOAT32));
    return c10i_check_sizes(sizes.items, sizes.count, dtype);
}

c10l_status c10i_window_to_pack_for(c10i_window *window, const c10l_pack_convolution_args *args) {
    static const int64_t no_padding = 0;
    const c10l_tensor *weight = args->weight;
    C10I_TRY(check_weight((c10l_ints){weight->sizes, weight->ndim}, weight->dtype));
    if (args->groups < 1 || weight->sizes[0] % args->groups != 0)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the filters of a weight of shape %s do not make %" PRId64 " equal groups",
                         c10i_format_shape(weight).chars, args->groups);
    const c10l_ints kernel = {weight->sizes + 2, weight->ndim - 2};
    const c10i_window_options options = {kernel, args->stride, {&no_padding, 1}, args->dilation};
    return c10i_make_window(window, kernel, &options);
}

c10l_status c10i_pack_convolution_shape(c10i_planner *planner, c10l_pack_convolution_args *args) {
    c10i_window window;
    C10I_TRY(c10i_window_to_pack_for(&window, args));
    const int64_t size = args->weight->numel + C10I_PACKED_FILTERS_SLACK;
    planner->plan.dtype = C10L_FLOAT32;
    return c10i_declare_uncast_output(planner, &size, 1, C10L_FLOAT32);
}

c10l_status c10i_packed_convolution_window(c10i_window *window,
                                           const c10l_packed_convolution_args *args) {
    const c10l_ints sizes = args->weight_size;
    C10I_TRY(check_weight(sizes, args->weight->dtype));
    const int64_t size = c10i_product(sizes.items, sizes.count) + C10I_PACKED_FILTERS_SLACK;
    if (!c10i_has_shape(args->weight, &size, 1) || !args->weight->contiguous)
        return c10l_fail(C10L_ERROR_RUNTIME, "a tensor of shape %s is no packed weight of shape %s",
                         c10i_format_shape(args->weight).chars,
                         c10i_format_ints(sizes.items, sizes.count).chars);

    /* The checks of a plain convolution read only the weight's shape and dtype. */
    int64_t weight_sizes[MOST_DIMS];
    memcpy(weight_sizes, sizes.items, (size_t)sizes.count * sizeof(int64_t));
    c10l_tensor weight = {.dtype = C10L_FLOAT32, .ndim = (int32_t)sizes.count};
    weight.sizes = weight_sizes;
    const c10l_convolution_args plain = {args->input,           &weight,       args->bias,
                                         args->stride,          args->padding, args->dilation,
                                         .groups = args->groups};
    return c10i_convolution_window(window, &plain, weight.ndim - 2);
}

static c10l_status check_residual(const c10l_tensor *residual, const c10l_tensor *result) {
    if (residual == C10L_NONE ||
        (residual->dtype == result->dtype && c10i_same_shape(residual, result)))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "expected a float32 residual of shape %s, but got %s of shape %s",
                     c10i_format_shape(result).chars, c10l_dtype_name(residual->dtype),
                     c10i_format_shape(residual).chars);
}

c10l_status c10i_packed_convolution_shape(c10i_planner *planner,
                                          c10l_packed_convolution_args *args) {
    c10i_window window = {0};
    C10I_TRY(c10i_packed_convolution_window(&window, args));
    if (args->activation < 0 || args->activation >= C10I_ACTIVATION_COUNT)
        return c10l_fail(C10L_ERROR_RUNTIME, "there is no activation %" PRId64, args->activation);

    const int32_t ndim = args->input->ndim;
    int64_t sizes[MOST_DIMS] = {args->input->sizes[0]};
    sizes[ndim - window.axes - 1] = args->weight_size.items[1] > 0 ? args->weight_size.items[0] : 0;
    for (int i = 1; i <= window.axes; i++)
        sizes[ndim - i] = window.along[C10I_MAX_AXES - i].outputs;
    planner->plan.dtype = C10L_FLOAT32;
    const c10i_planes_order order = c10i_pixel_order(ndim, window.axes);
    C10I_TRY(c10i_declare_ordered_output(planner, sizes, ndim, order.dims, C10L_FLOAT32));
    return check_residual(args->residual, planner->plan.outputs[0]);
}
