/* Packs weights for the methods of channels_last.h, and chooses among those: for the packed ops,
 * and for a plain convolution that repays packing at each call. */
#include "ops/nn/conv/packed_convolution.h"
#include "cpu/driver/dtypes.h"

#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/gemm/epilogue.h"
#include "cpu/nn/conv/channels_last.h"
#include "cpu/nn/conv/convolution.h"
#include "cpu_kernels.h"
#include "ops/nn/pixels.h"

#include <string.h>

typedef enum packing {
    PLAIN, /* contiguous, for c10i_correlate, whose vectors run along the rows of a plane */
    PANELS,
    DEPTHWISE,
} packing;

/* It reads only what pack_convolution knows: the sizes of the weight, and the reach of a window. */
static packing packing_for(const c10i_pixel_convolution *of) {
    enum { LEAST_LANES = VEC_LANES / 2 }; /* in use, for vectors along the channels to win */
    if (of->channels == 1 && of->filters == 1)
        return of->groups >= LEAST_LANES && c10i_suits_depthwise(&of->window) ? DEPTHWISE : PLAIN;
    const int64_t depth = of->channels * c10i_tap_count(&of->window);
    return of->filters >= LEAST_LANES && depth <= DEEP_SPAN ? PANELS : PLAIN;
}

/* `as_packed` has the strides that were asked for, which a window with one output forgets. */
static c10i_pixel_convolution describe(const int64_t *weight_sizes, int64_t groups,
                                       const c10i_window *as_packed) {
    const int64_t channels = weight_sizes[1];
    const bool has_bands = c10i_suits_winograd(as_packed) && channels % C10I_WINOGRAD_BAND == 0;
    return (c10i_pixel_convolution){
        .window = *as_packed,
        .groups = groups,
        .channels = channels,
        .filters = weight_sizes[0] / groups,
        .band = has_bands ? C10I_WINOGRAD_BAND : channels,
    };
}

static const float *floats_of(const c10l_tensor *tensor) {
    return tensor == C10L_NONE ? NULL : (const float *)tensor->data;
}

typedef struct packing_job {
    const float *weight; /* dense */
    float *packed;
    int64_t filters; /* of one group */
    int64_t channels;
    int64_t taps;
    int64_t band;
    bool has_taps_last; /* or else its channels */
} packing_job;

enum { TERMS_AT_ONCE = 128 }; /* their transposes take 16 KiB */

typedef struct term {
    int64_t band;    /* its first channel */
    int64_t channel; /* in the band */
    int64_t tap;
} term;

/* Adds `step`, and returns whether that reached the limit and so went back to 0. */
static bool wraps(int64_t *counter, int64_t step, int64_t limit) {
    *counter = *counter + step < limit ? *counter + step : 0;
    return *counter == 0;
}

/* Moves on to the next term in the weight's memory. */
static void advance(term *at, const packing_job *job) {
    if (job->has_taps_last && !wraps(&at->tap, 1, job->taps))
        return;
    if (wraps(&at->channel, 1, job->band) && wraps(&at->band, job->band, job->channels))
        at->tap++;
}

static void pack_panel(const void *context, int64_t task, void *scratch) {
    const packing_job *job = context;
    const int64_t depth = job->channels * job->taps;
    const int64_t panels = c10i_ceil_div(job->filters, PANEL_FILTERS);
    const int64_t filter = task % panels * PANEL_FILTERS;
    const int64_t width = c10i_min(PANEL_FILTERS, job->filters - filter);
    const int64_t first = (task / panels * job->filters + filter) * depth;
    const c10i_matrix terms = {(const char *)(job->weight + first), C10L_FLOAT32, 1, depth};
    float *panel = job->packed + first;
    if (!job->has_taps_last && job->band == job->channels) {
        c10i_load_matrix(panel, C10L_FLOAT32, width, terms, depth, width);
        return;
    }
    term at = {0};
    for (int64_t k = 0; k < depth; k += TERMS_AT_ONCE) {
        const int64_t count = c10i_min(TERMS_AT_ONCE, depth - k);
        c10i_load_matrix(scratch, C10L_FLOAT32, PANEL_FILTERS, c10i_matrix_at(terms, k, 0), count,
                         width);
        for (int64_t i = 0; i < count; i++, advance(&at, job)) {
            const float *from = (const float *)scratch + i * PANEL_FILTERS;
            float *to = panel + (at.band * job->taps + at.tap * job->band + at.channel) * width;
            for (int64_t j = 0; j < width; j += REG_LANES)
                c10i_store_lanes(to + j, reg_load(from + j), width - j);
        }
    }
}

static c10l_status pack(float *packed, c10l_tensor *weight, const c10i_pixel_convolution *of) {
    enum { MULTIPLY_ADDS_PER_MOVE = 16 }; /* the cost of moving a weight */
    memset(packed + weight->numel, 0, C10I_PACKED_FILTERS_SLACK * sizeof(float));
    if (weight->numel == 0)
        return C10L_OK;
    const packing layout = packing_for(of);
    const bool is_in_order = layout != PLAIN && c10i_has_pixels(weight, weight->ndim - 2);
    C10I_STAGING(staging);
    const c10l_tensor *dense = is_in_order ? weight : c10i_stage_contiguous(&staging, weight);
    C10I_TRY(staging.status);
    if (layout == PLAIN) {
        memcpy(packed, dense->data, (size_t)weight->numel * sizeof(float));
        return C10L_OK;
    }
    const int64_t groups = layout == DEPTHWISE ? 1 : of->groups;
    const packing_job job = {(const float *)dense->data,
                             packed,
                             weight->sizes[0] / groups,
                             of->channels,
                             c10i_tap_count(&of->window),
                             of->band,
                             !is_in_order};
    const c10i_tasks tasks = {pack_panel, &job, groups * c10i_ceil_div(job.filters, PANEL_FILTERS),
                              sizeof(float[TERMS_AT_ONCE][PANEL_FILTERS])};
    return c10i_run_tasks(&tasks, c10i_threads_for((double)weight->numel * MULTIPLY_ADDS_PER_MOVE));
}

static int64_t image_count(const c10l_tensor *planes, int axes) {
    return planes->ndim == axes + 2 ? planes->sizes[0] : 1;
}

/* A reference to the planes if they have pixels, and else new memory that has. */
static c10l_tensor *room_for_pixels(c10l_tensor *planes, int axes) {
    if (c10i_has_pixels(planes, axes))
        return c10l_retain(planes);
    return c10i_tensor_new_ordered(planes->sizes, planes->ndim,
                                   c10i_pixel_order(planes->ndim, axes).dims, C10L_FLOAT32,
                                   C10L_CPU);
}

static c10l_status run_method(const c10i_pixel_convolution *of) {
    if (packing_for(of) == DEPTHWISE)
        return c10i_convolve_depthwise(of);
    return c10i_winograd_cost(of) < 1 ? c10i_convolve_by_winograd(of) : c10i_convolve_directly(of);
}

/* Completes `of` with an input and a bias of any strides, and runs it. */
static c10l_status convolve(c10i_pixel_convolution *of, c10l_tensor *input, c10l_tensor *bias) {
    C10I_STAGING(staging);
    bias = c10i_stage_contiguous(&staging, bias);
    C10I_TRY(staging.status);
    c10l_tensor *pixels = room_for_pixels(input, of->window.axes);
    C10I_TRY(c10i_status_of(pixels));
    of->input = floats_of(pixels);
    of->bias = floats_of(bias);
    c10l_status status =
        pixels == input ? C10L_OK : c10i_copy_planes(pixels, input, of->window.axes);
    if (status == C10L_OK)
        status = run_method(of);
    c10l_release(pixels);
    return status;
}

c10l_status c10i_cpu_pack_convolution(const c10l_plan *plan,
                                      const c10l_pack_convolution_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(1 << C10L_FLOAT32, args->weight));
    c10i_window window;
    C10I_TRY(c10i_window_to_pack_for(&window, args));
    const c10i_pixel_convolution of = describe(args->weight->sizes, args->groups, &window);
    return pack((float *)plan->outputs[0]->data, args->weight, &of);
}

static c10l_status convolve_plainly(c10l_tensor *output, const c10l_packed_convolution_args *args,
                                    const c10i_pixel_convolution *of) {
    c10i_layout layout;
    c10i_row_major_layout(args->weight_size.items, args->weight_size.count, &layout);
    layout.offset = args->weight->offset;
    c10l_tensor *weight = c10i_tensor_view(args->weight, &layout);
    C10I_TRY(c10i_status_of(weight));
    const c10i_correlation plain = {args->input, weight, args->bias, args->groups, of->window};
    const c10l_status status = c10i_correlate(output, &plain);
    c10l_release(weight);
    C10I_TRY(status);

    c10i_apply_epilogue(&(c10i_epilogue){
        .rows = 1,
        .columns = output->numel,
        .sums = {of->output},
        .addend = {of->residual},
        .activation = of->activation,
        .results = of->output,
    });
    return C10L_OK;
}

c10l_status c10i_cpu_packed_convolution(const c10l_plan *plan,
                                        const c10l_packed_convolution_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(1 << C10L_FLOAT32, args->input, args->weight, args->bias,
                               args->residual));
    c10i_window window;
    C10I_TRY(c10i_packed_convolution_window(&window, args));
    C10I_STAGING(staging);
    const c10i_planes_order order = c10i_pixel_order(args->input->ndim, window.axes);
    const c10l_tensor *residual = c10i_stage_in_order(&staging, args->residual, order.dims);
    C10I_TRY(staging.status);
    c10l_tensor *output = plan->outputs[0];
    C10I_ASSERT(c10i_has_pixels(output, window.axes));
    c10i_window as_packed = window;
    as_packed.down.stride = args->stride.items[0];
    as_packed.across.stride = args->stride.items[args->stride.count - 1];
    c10i_pixel_convolution of = describe(args->weight_size.items, args->groups, &as_packed);
    of.window = window;
    of.images = image_count(output, window.axes);
    of.weights = floats_of(args->weight);
    of.residual = floats_of(residual);
    of.output = (float *)output->data;
    of.activation = (c10i_activation)args->activation;
    return packing_for(&of) == PLAIN ? convolve_plainly(output, args, &of)
                                     : convolve(&of, args->input, args->bias);
}

static c10i_pixel_convolution describe_correlation(const c10i_correlation *plain) {
    c10i_pixel_convolution of = describe(plain->weight->sizes, plain->groups, &plain->window);
    of.images = image_count(plain->input, plain->window.axes);
    return of;
}

bool c10i_repays_packing(const c10i_correlation *plain) {
    /* All as measured against the kernel for planes. */
    enum {
        SMALL_DEPTHWISE_PLANE = 256,
        SMALL_PLANE = VEC_LANES,
        LEAST_PIXELS = 32,
        PIXELS_PER_PACKING = 32,  /* multiplying so many takes as long as packing the weights */
        TERMS_PER_TRANSPOSE = 48, /* adding so many takes as long as transposing an element */
    };
    const c10i_window *window = &plain->window;
    if (plain->input->dtype != C10L_FLOAT32 || window->axes > 2)
        return false;
    const c10i_pixel_convolution of = describe_correlation(plain);
    const packing layout = packing_for(&of);
    const int64_t plane = c10i_outputs_per_plane(window);
    const bool has_channels_last = c10i_has_channels_last(plain->input, window->axes);
    if (layout == DEPTHWISE)
        return has_channels_last || plane <= SMALL_DEPTHWISE_PLANE;
    if (layout == PLAIN || of.images * plane < LEAST_PIXELS)
        return false;
    /* The kernel for planes gathers the inputs of a long stride one by one. */
    const bool skips_far = window->across.stride > 2 && window->across.kernel > 2;
    if (has_channels_last || skips_far || plane < SMALL_PLANE)
        return true;
    const double taps = (double)c10i_tap_count(window);
    const double transposes = 1 / (taps * (double)of.channels) + 1 / (taps * (double)of.filters);
    return c10i_winograd_cost(&of) + PIXELS_PER_PACKING / (double)(of.images * plane) +
               TERMS_PER_TRANSPOSE * transposes <
           1;
}

c10l_status c10i_pack_and_correlate(c10l_tensor *output, const c10i_correlation *plain) {
    c10i_pixel_convolution of = describe_correlation(plain);
    const int axes = plain->window.axes;
    const int64_t size = plain->weight->numel + C10I_PACKED_FILTERS_SLACK;
    C10I_STAGING(staging);
    const c10l_tensor *packed = c10i_stage_scratch(&staging, &size, 1, C10L_FLOAT32);
    C10I_TRY(staging.status);
    C10I_TRY(pack((float *)packed->data, plain->weight, &of));

    c10l_tensor *pixels = room_for_pixels(output, axes);
    C10I_TRY(c10i_status_of(pixels));
    of.weights = floats_of(packed);
    of.output = (float *)pixels->data;
    c10l_status status = convolve(&of, plain->input, plain->bias);
    if (status == C10L_OK && pixels != output)
        status = c10i_copy_planes(output, pixels, axes);
    c10l_release(pixels);
    return status;
}

c10l_status c10i_depthwise_backward_weight(const c10i_correlation *plain,
                                           c10l_tensor *grad_output) {
    const c10i_planes_order order = c10i_pixel_order(grad_output->ndim, plain->window.axes);
    c10i_pixel_convolution of = describe_correlation(plain);
    C10I_STAGING(staging);
    const c10l_tensor *input = c10i_stage_in_order(&staging, plain->input, order.dims);
    const c10l_tensor *grads = c10i_stage_in_order(&staging, grad_output, order.dims);
    const c10l_tensor *gradient = c10i_stage_output(&staging, plain->weight, C10L_FLOAT32);
    C10I_TRY(staging.status);
    of.input = floats_of(input);
    of.output = (float *)grads->data;
    C10I_TRY(c10i_depthwise_weight_gradient((float *)gradient->data, &of));
    return c10i_write_back(&staging);
}
