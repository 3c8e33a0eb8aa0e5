/* Transposed convolution, which is the gradient of a convolution for its input, by polyphase
 * decomposition. Inputs that lie a stride apart are read by the same taps, and make a phase. The
 * gradient of a phase is a forward convolution of grad_output, with a stride of 1, by those taps in
 * reverse and with filters and channels swapped. Adjacent phases of the last axis that differ only
 * in their weights are one convolution, with so many times the channels. */
#include "cpu/driver/block.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/nn/conv/complex_parts.h"
#include "cpu/nn/conv/convolution.h"
#include "cpu/nn/conv/linear.h"
#include "cpu_kernels.h"

typedef struct phase {
    int64_t first_input;
    int64_t input_step;
    int64_t last_tap;
    int64_t tap_step;
    c10i_axis axis; /* of the convolution of grad_output; it may have no outputs */
    int64_t count;  /* of phases like this one, each an input and a tap after the last */
} phase;

/* Taps this far apart read the same phase. */
static int64_t tap_period(const c10i_axis *axis) {
    return axis->stride / c10i_common_divisor(axis->stride, axis->dilation);
}

static int64_t phase_count(const c10i_axis *axis) {
    return c10i_min(tap_period(axis), axis->kernel);
}

C10I_COLD static phase phase_of_tap(const c10i_axis *axis, int64_t first_tap) {
    const int64_t period = tap_period(axis);
    const int64_t taps = c10i_ceil_div(axis->kernel - first_tap, period);
    const int64_t last_tap = first_tap + (taps - 1) * period;
    const int64_t position = c10i_tap_position(axis, 0, last_tap);
    const int64_t first_input = (position % axis->stride + axis->stride) % axis->stride;
    const c10i_axis reversed = {
        .size = axis->outputs,
        .kernel = taps,
        .stride = 1,
        .padding = (position - first_input) / axis->stride,
        .dilation = taps > 1 ? axis->dilation / (axis->stride / period) : 1,
        .outputs = c10i_steps_to_cover(axis->size - first_input, axis->stride),
    };
    /* A step that is never taken could overflow as a stride. */
    return (phase){first_input, reversed.outputs > 1 ? axis->stride : 1,
                   last_tap,    taps > 1 ? period : 1,
                   reversed,    1};
}

/* Whether `next` comes right after the phases of `run`, and is like them. */
static bool continues(const phase *run, phase next) {
    return next.first_input == run->first_input + run->count &&
           next.last_tap == run->last_tap + run->count && next.axis.kernel == run->axis.kernel &&
           next.axis.padding == run->axis.padding && next.axis.outputs == run->axis.outputs;
}

/* The weights that read one phase. */
typedef struct reversal {
    const c10l_tensor *weight;
    const c10l_tensor *reversed;      /* contiguous, with all three axes */
    int64_t last_tap;                 /* as an offset in a filter's channel */
    int64_t tap_steps[C10I_MAX_AXES]; /* as strides of the weight */
    int64_t phases;
} reversal;

/* Filters that a task reverses side by side. Each is a stream from memory, unless merged phases
 * read the same cache lines again and again. */
static int64_t filters_at_once(int64_t phases) {
    return phases > 1 ? 128 : 16;
}

static void reverse_filters(const void *context, int64_t task, void *scratch) {
    (void)scratch;
    const reversal *job = context;
    const int64_t *from = job->weight->strides;
    const int64_t *to = job->reversed->strides;
    const int64_t size = c10i_item_size(job->weight->dtype);
    const int64_t channels = job->weight->sizes[1] * job->phases;
    const int64_t filters = job->reversed->sizes[1];
    const int64_t at_once = filters_at_once(job->phases);
    const int64_t parts = c10i_ceil_div(filters, at_once);
    const int64_t group = task / parts;
    const int64_t filter = task % parts * at_once;
    const int64_t *taps = job->reversed->sizes + 2;
    for (int64_t channel = 0; channel < channels; channel++) {
        const int64_t last = (group * filters + filter) * from[0] +
                             channel / job->phases * from[1] + job->last_tap +
                             channel % job->phases * from[job->weight->ndim - 1];
        int64_t target = (group * channels + channel) * to[0] + filter * to[1];
        for (int64_t slice = 0; slice < taps[0]; slice++) {
            for (int64_t row = 0; row < taps[1]; row++, target += taps[2]) {
                const int64_t source = last - slice * job->tap_steps[0] - row * job->tap_steps[1];
                c10i_copy_block(
                    (c10i_block){job->reversed->data + target * size, to[1] * size, size},
                    (c10i_block){job->weight->data + source * size, from[0] * size,
                                 -job->tap_steps[2] * size},
                    c10i_min(at_once, filters - filter), taps[2], size);
            }
        }
    }
}

static c10l_tensor *reversed_weight(const c10l_tensor *weight, int64_t groups,
                                    const phase along[C10I_MAX_AXES]) {
    enum { MULTIPLY_ADDS_PER_MOVE = 32 }; /* the cost of moving a weight */
    const int64_t phases = along[C10I_MAX_AXES - 1].count;
    const int64_t sizes[] = {groups * weight->sizes[1] * phases, weight->sizes[0] / groups,
                             along[0].axis.kernel, along[1].axis.kernel, along[2].axis.kernel};
    c10l_tensor *reversed =
        c10i_tensor_new(sizes, C10I_COUNT_OF(sizes), weight->dtype, weight->device);
    if (!reversed)
        return NULL;
    reversal job = {weight, reversed, .phases = phases};
    for (int32_t dim = weight->ndim - 1, i = C10I_MAX_AXES - 1; dim >= 2; dim--, i--) {
        job.last_tap += along[i].last_tap * weight->strides[dim];
        job.tap_steps[i] = along[i].tap_step * weight->strides[dim];
    }
    const c10i_tasks tasks = {reverse_filters, &job,
                              groups * c10i_ceil_div(sizes[1], filters_at_once(phases)), 0};
    const int64_t threads = c10i_threads_for((double)reversed->numel * MULTIPLY_ADDS_PER_MOVE);
    return c10i_keep_if_ok(reversed, c10i_run_tasks(&tasks, threads));
}

/* A view with one more dimension, after `dim`. */
C10I_COLD static c10l_tensor *with_dim_after(c10l_tensor *tensor, int32_t dim, int64_t size,
                                             int64_t stride) {
    c10i_layout layout;
    c10i_layout_of(tensor, &layout);
    for (int32_t i = layout.ndim++; i > dim + 1; i--) {
        layout.sizes[i] = layout.sizes[i - 1];
        layout.strides[i] = layout.strides[i - 1];
    }
    layout.sizes[dim + 1] = size;
    layout.strides[dim + 1] = stride;
    return c10i_tensor_view(tensor, &layout);
}

/* A view of a contiguous tensor in which `dim` and the next are one. */
C10I_COLD static c10l_tensor *with_dims_merged(c10l_tensor *tensor, int32_t dim) {
    int64_t sizes[C10I_MAX_AXES + 2];
    for (int32_t i = 0; i < tensor->ndim - 1; i++)
        sizes[i] = tensor->sizes[i + (i > dim)];
    sizes[dim] *= tensor->sizes[dim + 1];
    c10i_layout layout;
    c10i_row_major_layout(sizes, tensor->ndim - 1, &layout);
    layout.offset = tensor->offset;
    return c10i_tensor_view(tensor, &layout);
}

/* Fills `first` and the phases after it, which lie `step` apart, as channels of one result. */
static c10l_status correlate_phases(c10l_tensor *first, int64_t count, int64_t step,
                                    c10i_correlation forward) {
    if (count == 1)
        return c10i_correlate(first, &forward);
    const int32_t channel_dim = first->ndim - forward.window.axes - 1;
    const bool has_bias = forward.bias != C10L_NONE;
    c10l_tensor *phases = with_dim_after(first, channel_dim, count, step);
    c10l_tensor *biases = has_bias && phases ? with_dim_after(forward.bias, 0, count, 0) : NULL;
    c10l_tensor *channels = NULL;
    c10l_tensor *bias = NULL;
    c10l_status status = c10i_status_of(has_bias ? biases : phases);
    if (status == C10L_OK) {
        C10I_STAGING(staging);
        c10l_tensor *dense = c10i_stage_output(&staging, phases, phases->dtype);
        c10l_tensor *repeated = has_bias ? c10i_stage_contiguous(&staging, biases) : NULL;
        channels = staging.status == C10L_OK ? with_dims_merged(dense, channel_dim) : NULL;
        if (has_bias)
            forward.bias = bias = channels ? with_dims_merged(repeated, 0) : NULL;
        status =
            channels && forward.bias ? c10i_correlate(channels, &forward) : c10i_pending_failure();
        if (status == C10L_OK)
            status = c10i_write_back(&staging);
    }
    c10l_release(bias);
    c10l_release(channels);
    c10l_release(biases);
    c10l_release(phases);
    return status;
}

static c10l_status write_phase(c10l_tensor *output, const c10i_correlation *of,
                               const phase along[C10I_MAX_AXES]) {
    c10i_correlation forward = *of;
    forward.is_phase = true;
    c10i_layout layout;
    c10i_layout_of(output, &layout);
    for (int i = C10I_MAX_AXES - of->window.axes; i < C10I_MAX_AXES; i++) {
        if (along[i].axis.outputs == 0)
            return C10L_OK;
        const int32_t dim = layout.ndim - C10I_MAX_AXES + i;
        layout.offset += along[i].first_input * layout.strides[dim];
        layout.sizes[dim] = along[i].axis.outputs;
        layout.strides[dim] *= along[i].input_step;
        forward.window.along[i] = along[i].axis;
    }
    c10l_tensor *phase_view = c10i_tensor_view(output, &layout);
    forward.weight = phase_view ? reversed_weight(of->weight, of->groups, along) : NULL;
    const c10l_status status = forward.weight
                                   ? correlate_phases(phase_view, along[C10I_MAX_AXES - 1].count,
                                                      output->strides[output->ndim - 1], forward)
                                   : c10i_pending_failure();
    c10l_release(forward.weight);
    c10l_release(phase_view);
    return status;
}

static c10l_status fill_with_bias(c10l_tensor *output, c10l_tensor *bias, int axes) {
    if (bias == C10L_NONE)
        return c10i_fill(output, C10L_INT(0));
    c10i_layout layout;
    c10i_layout_of(bias, &layout);
    for (; layout.ndim <= axes; layout.ndim++) {
        layout.sizes[layout.ndim] = 1;
        layout.strides[layout.ndim] = 0;
    }
    c10l_tensor *planes = c10i_tensor_view(bias, &layout);
    const c10l_status status = planes ? c10i_copy(output, planes) : c10i_pending_failure();
    c10l_release(planes);
    return status;
}

c10l_status c10i_correlate_transposed(c10l_tensor *output, const c10i_correlation *of) {
    const c10i_window *window = &of->window;
    const int64_t filters = of->weight->sizes[0];
    if (of->bias == C10L_NONE && c10i_is_linear_layer(window, of->groups, output->dtype))
        return c10i_multiply_flattened(output, (c10i_flattened){of->input, filters},
                                       (c10i_flattened){of->weight, of->weight->numel / filters},
                                       C10L_NONE);
    const int64_t slices = phase_count(&window->deep);
    const int64_t rows = phase_count(&window->down);
    const int64_t columns = phase_count(&window->across);
    C10I_STAGING(staging);
    c10i_correlation staged = *of;
    if (!c10i_has_channels_last(of->input, window->axes) || of->input->dtype != C10L_FLOAT32)
        staged.input = c10i_stage_contiguous(&staging, of->input);
    C10I_TRY(staging.status);
    if (slices < window->deep.stride || rows < window->down.stride ||
        columns < window->across.stride)
        C10I_TRY(
            fill_with_bias(output, of->bias, window->axes)); /* no tap reads the other phases */
    /* Merged phases are interleaved by a copy, which is slow for a few of them, and which a phase
     * with channels last would not need. */
    enum { LEAST_MERGED = 4 };
    const bool merges = columns >= LEAST_MERGED && staged.input->contiguous;
    for (int64_t i = 0; i < slices * rows * columns;) {
        phase along[] = {phase_of_tap(&window->deep, i / columns / rows),
                         phase_of_tap(&window->down, i / columns % rows),
                         phase_of_tap(&window->across, i % columns)};
        phase *run = &along[C10I_MAX_AXES - 1];
        for (i++; merges && i % columns != 0; i++, run->count++) {
            if (!continues(run, phase_of_tap(&window->across, i % columns)))
                break;
        }
        C10I_TRY(write_phase(output, &staged, along));
    }
    return C10L_OK;
}

static c10l_status gradient_of_parts(const c10l_plan *plan, const c10i_factors *parts,
                                     const void *context) {
    c10l_conv2d_backward_input_args args = *(const c10l_conv2d_backward_input_args *)context;
    args.grad_output = parts->first;
    args.weight = parts->second;
    return c10i_cpu_conv2d_backward_input(plan, &args);
}

c10l_status c10i_cpu_conv2d_backward_input(const c10l_plan *plan,
                                           const c10l_conv2d_backward_input_args *args) {
    if (c10l_dtype_is_complex(args->weight->dtype))
        return c10i_multiply_by_parts(plan,
                                      &(c10i_factors){args->grad_output, args->weight, C10L_NONE},
                                      gradient_of_parts, args);
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->grad_output, args->weight));
    const c10l_convolution_args forward = c10i_forward_of_input_gradient(plan, args);
    c10i_correlation correlation = {args->grad_output, args->weight, C10L_NONE, args->groups};
    C10I_TRY(c10i_convolution_window(&correlation.window, &forward, 2));
    return c10i_correlate_transposed(plan->outputs[0], &correlation);
}
