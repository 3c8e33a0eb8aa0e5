/* The gradient of conv2d for its input: a transposed convolution, by polyphase decomposition.
 * Inputs that lie a stride apart are read by the same taps, and make a phase. The gradient of a
 * phase is a forward convolution of grad_output, with a stride of 1, by those taps in reverse and
 * with filters and channels swapped. */
#include "cpu/driver/block.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/nn/conv/convolution.h"
#include "cpu_kernels.h"

typedef struct phase {
    int64_t first_input;
    int64_t input_step;
    int64_t last_tap;
    int64_t tap_step;
    c10i_axis axis; /* of the convolution of grad_output; it may have no outputs */
} phase;

/* Taps this far apart read the same phase. */
static int64_t tap_period(const c10i_axis *axis) {
    return axis->stride / c10i_common_divisor(axis->stride, axis->dilation);
}

static int64_t phase_count(const c10i_axis *axis) {
    return c10i_min(tap_period(axis), axis->kernel);
}

static phase phase_of_tap(const c10i_axis *axis, int64_t first_tap) {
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
    return (phase){first_input, reversed.outputs > 1 ? axis->stride : 1, last_tap,
                   taps > 1 ? period : 1, reversed};
}

/* The weights that read one phase. */
typedef struct reversal {
    const c10l_tensor *weight;
    const c10l_tensor *reversed; /* contiguous */
    phase down;
    phase across;
} reversal;

/* Filters that a task reverses side by side. Each is a stream from memory. */
enum { FILTERS_AT_ONCE = 16 };

static void reverse_filters(const void *context, int64_t task, void *scratch) {
    (void)scratch;
    const reversal *job = context;
    const int64_t *from = job->weight->strides;
    const int64_t *to = job->reversed->strides;
    const int64_t size = c10i_item_size(job->weight->dtype);
    const int64_t channels = job->weight->sizes[1];
    const int64_t filters = job->reversed->sizes[1];
    const int64_t parts = c10i_ceil_div(filters, FILTERS_AT_ONCE);
    const int64_t group = task / parts;
    const int64_t filter = task % parts * FILTERS_AT_ONCE;
    for (int64_t channel = 0; channel < channels; channel++) {
        for (int64_t i = 0; i < job->down.axis.kernel; i++) {
            const int64_t row = job->down.last_tap - i * job->down.tap_step;
            const int64_t source = (group * filters + filter) * from[0] + channel * from[1] +
                                   row * from[2] + job->across.last_tap * from[3];
            const int64_t target =
                (group * channels + channel) * to[0] + filter * to[1] + i * to[2];
            c10i_copy_block((c10i_block){job->reversed->data + target * size, to[1] * size, size},
                            (c10i_block){job->weight->data + source * size, from[0] * size,
                                         -job->across.tap_step * from[3] * size},
                            c10i_min(FILTERS_AT_ONCE, filters - filter), job->across.axis.kernel,
                            size);
        }
    }
}

static c10l_tensor *reversed_weight(const c10l_tensor *weight, int64_t groups, phase down,
                                    phase across) {
    enum { MULTIPLY_ADDS_PER_MOVE = 32 }; /* the cost of moving a weight */
    const int64_t sizes[] = {groups * weight->sizes[1], weight->sizes[0] / groups, down.axis.kernel,
                             across.axis.kernel};
    c10l_tensor *reversed = c10i_tensor_new(sizes, 4, weight->dtype, weight->device);
    if (!reversed)
        return NULL;
    const reversal job = {weight, reversed, down, across};
    const c10i_tasks tasks = {reverse_filters, &job,
                              groups * c10i_ceil_div(sizes[1], FILTERS_AT_ONCE), 0};
    const int64_t threads = c10i_threads_for((double)reversed->numel * MULTIPLY_ADDS_PER_MOVE);
    return c10i_keep_if_ok(reversed, c10i_run_tasks(&tasks, threads));
}

static void narrow_to_phase(c10i_layout *layout, int32_t dim, const phase *along) {
    layout->offset += along->first_input * layout->strides[dim];
    layout->sizes[dim] = along->axis.outputs;
    layout->strides[dim] *= along->input_step;
}

static c10l_status write_phase(const c10l_conv2d_args *forward, c10l_tensor *grad_output,
                               phase down, phase across) {
    if (down.axis.outputs == 0 || across.axis.outputs == 0)
        return C10L_OK;
    c10i_layout layout;
    c10i_layout_of(forward->input, &layout);
    narrow_to_phase(&layout, layout.ndim - 2, &down);
    narrow_to_phase(&layout, layout.ndim - 1, &across);
    c10l_tensor *phase_view = c10i_tensor_view(forward->input, &layout);
    c10l_tensor *weight =
        phase_view ? reversed_weight(forward->weight, forward->groups, down, across) : NULL;
    const c10i_correlation correlation = {
        grad_output, weight, C10L_NONE, forward->groups, {down.axis, across.axis}};
    const c10l_status status =
        weight ? c10i_correlate(phase_view, &correlation) : c10i_pending_failure();
    c10l_release(weight);
    c10l_release(phase_view);
    return status;
}

static c10l_status write_phases(const c10l_conv2d_args *forward, c10l_tensor *grad_output) {
    c10i_window window;
    C10I_TRY(c10i_convolution_window(&window, forward, 2));
    const int64_t phases_down = phase_count(&window.down);
    const int64_t phases_across = phase_count(&window.across);
    if (phases_down < window.down.stride || phases_across < window.across.stride)
        C10I_TRY(c10i_fill(forward->input, C10L_INT(0))); /* no tap reads the other phases */
    for (int64_t i = 0; i < phases_down; i++) {
        for (int64_t j = 0; j < phases_across; j++)
            C10I_TRY(write_phase(forward, grad_output, phase_of_tap(&window.down, i),
                                 phase_of_tap(&window.across, j)));
    }
    return C10L_OK;
}

c10l_status c10i_cpu_conv2d_backward_input(const c10l_plan *plan,
                                           const c10l_conv2d_backward_input_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->grad_output, args->weight));
    const c10l_conv2d_args forward = c10i_forward_of_input_gradient(plan, args);
    C10I_STAGING(staging);
    c10l_tensor *grad_output = c10i_stage_input(&staging, args->grad_output, plan->dtype);
    C10I_TRY(staging.status);
    return write_phases(&forward, grad_output);
}
