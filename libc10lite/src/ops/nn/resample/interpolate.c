/* The shape function of resample, the kernel of every mode of interpolation. */
#include "ops/nn/resample/interpolate.h"

#include "ops/nn/norm/channel_norm.h"
#include "ops/pointwise/elementwise.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_AXES = 3 };

static c10l_status read_filter(c10i_filter *filter, const char *name) {
    static const char *const names[] = {
        [C10I_FILTER_NEAREST] = "nearest", [C10I_FILTER_NEAREST_EXACT] = "nearest-exact",
        [C10I_FILTER_LINEAR] = "linear",   [C10I_FILTER_CUBIC] = "cubic",
        [C10I_FILTER_LANCZOS] = "lanczos",
    };
    for (int i = 0; i < C10I_COUNT_OF(names); i++) {
        *filter = (c10i_filter)i;
        if (strcmp(name, names[i]) == 0)
            return C10L_OK;
    }
    return c10l_fail(C10L_ERROR_VALUE, "there is no filter '%s'", name);
}

static c10l_status check_sizes(const c10l_tensor *input, c10l_ints sizes, int64_t axes) {
    if (axes < 1 || axes > MOST_AXES || sizes.count != axes || input->ndim != axes + 2)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "expected %" PRId64 " output sizes and as many dimensions after the first "
                         "two, but got %s for shape %s",
                         axes, c10i_format_ints(sizes.items, sizes.count).chars,
                         c10i_format_shape(input).chars);
    for (int64_t i = 0; i < axes; i++) {
        if (sizes.items[i] <= 0 || input->sizes[i + 2] == 0 || input->sizes[1] == 0)
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "all sizes but the batch's must be positive, but got output size %s "
                             "for shape %s",
                             c10i_format_ints(sizes.items, sizes.count).chars,
                             c10i_format_shape(input).chars);
    }
    return C10L_OK;
}

c10l_status c10i_describe_resampling(c10i_resampling *resampling, const c10l_resample_args *args) {
    const c10l_tensor *input = args->self;
    *resampling = (c10i_resampling){
        .align_corners = args->align_corners,
        .antialias = args->antialias,
        .transposed = args->transposed,
        .dtype = input->dtype,
        .order = input->ndim > 3 ? c10i_channels_last_order(input) : NULL,
    };
    C10I_TRY(read_filter(&resampling->filter, args->filter));
    C10I_TRY(check_sizes(input, args->output_size, args->scales.count));
    const bool takes_bytes =
        !args->transposed && (input->ndim == 4 || c10i_only_copies(resampling));
    return c10i_require_dtype(input->dtype, C10I_FLOATS | (takes_bytes ? 1 << C10L_UINT8 : 0));
}

c10l_status c10i_resample_shape(c10i_planner *planner, c10l_resample_args *args) {
    c10i_resampling resampling;
    C10I_TRY(c10i_describe_resampling(&resampling, args));
    const c10l_tensor *input = args->self;
    int64_t sizes[2 + MOST_AXES] = {input->sizes[0], input->sizes[1]};
    for (int64_t i = 2; i < input->ndim; i++)
        sizes[i] = args->output_size.items[i - 2];
    planner->plan.dtype = input->dtype;
    if (!resampling.order)
        return c10i_declare_uncast_output(planner, sizes, input->ndim, input->dtype);
    return c10i_declare_ordered_output(planner, sizes, input->ndim, resampling.order, input->dtype);
}
