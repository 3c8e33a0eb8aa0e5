/* The gradients of pooling, and unpooling. A task is one plane, or with channels last some
 * planes of one image, so overlapping windows need no atomics. */
#include "cpu/driver/cast.h"
#include "cpu/driver/long_sums.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/nn/pool/pooling.h"
#include "cpu_kernels.h"
#include "ops/nn/pool/pooling_2d.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { NO_INDEX = -1, ALL_IN_RANGE = 0 /* never a bad index, since no plane is empty */ };

typedef struct backward_job {
    c10i_pooling pooling;
    const c10l_tensor *grad_output; /* both are contiguous, or else have pixels */
    const c10l_tensor *grad_input;
    const int64_t *indices; /* for max pooling, of whose window only the sizes are set */
    bool unpools; /* an element replaces those before it at its index, and each must have one */
    _Atomic int64_t *bad_index;
    c10i_pooled *columns;  /* for an average: what each column of outputs reads */
    bool has_long_sums;    /* so many windows overlap that they are summed in float64 */
    int64_t channels;      /* both are set only for pixels */
    int64_t part_channels; /* in a task */
} backward_job;

/* One plane of each, in float32 or float64. */
typedef struct planes {
    void *sums;
    const void *grads;
    c10l_dtype dtype;
} planes;

C10I_INLINE void add_to(planes at, int64_t index, double value) {
    if (at.dtype == C10L_FLOAT32)
        ((float *)at.sums)[index] += (float)value;
    else
        ((double *)at.sums)[index] += value;
}

C10I_INLINE void store_at(planes at, int64_t index, double value) {
    if (at.dtype == C10L_FLOAT32)
        ((float *)at.sums)[index] = (float)value;
    else
        ((double *)at.sums)[index] = value;
}

C10I_INLINE double grad_at(planes at, int64_t output) {
    return at.dtype == C10L_FLOAT32 ? ((const float *)at.grads)[output]
                                    : ((const double *)at.grads)[output];
}

C10I_INLINE void put_at_indices(planes at, const backward_job *job, int64_t plane, bool unpools) {
    const int64_t inputs = c10i_inputs_per_plane(&job->pooling.window);
    const int64_t outputs = c10i_outputs_per_plane(&job->pooling.window);
    const int64_t *indices = job->indices + plane * outputs;
    for (int64_t output = 0; output < outputs; output++) {
        const int64_t index = indices[output];
        const bool is_inside = (uint64_t)index < (uint64_t)inputs;
        if (is_inside && unpools)
            store_at(at, index, grad_at(at, output));
        else if (is_inside)
            add_to(at, index, grad_at(at, output));
        else if (index != NO_INDEX || unpools) /* Relaxed: the end of the loop publishes it. */
            atomic_store_explicit(job->bad_index, index, memory_order_relaxed);
    }
}

/* For one row of outputs, and one slice of their patches. */
C10I_INLINE void add_over_row(planes at, const backward_job *job, c10i_patch patch, int64_t slice,
                              int64_t first_output) {
    const c10i_window *window = &job->pooling.window;
    for (int64_t column = 0; column < window->across.outputs; column++) {
        patch.across = job->columns[column];
        const double share =
            grad_at(at, first_output + column) / c10i_pooling_divisor(&job->pooling, &patch);
        int64_t first = c10i_patch_row(window, &patch, slice, 0);
        for (int64_t i = 0; i < patch.down.count; i++, first += window->across.size) {
            for (int64_t j = 0; j < patch.across.count; j++)
                add_to(at, first + j, share);
        }
    }
}

C10I_INLINE void add_over_windows(planes at, const backward_job *job) {
    const c10i_pooling *pooling = &job->pooling;
    const c10i_window *window = &pooling->window;
    for (int64_t slice = 0, output = 0; slice < window->deep.outputs; slice++) {
        c10i_patch patch = {c10i_pooled_along(pooling, &window->deep, slice)};
        for (int64_t row = 0; row < window->down.outputs; row++, output += window->across.outputs) {
            patch.down = c10i_pooled_along(pooling, &window->down, row);
            for (int64_t k = 0; k < patch.deep.count; k++)
                add_over_row(at, job, patch, k, output);
        }
    }
}

/* With a constant dtype, the loops have no test of it. */
C10I_INLINE void spread_as(planes at, const backward_job *job, int64_t plane) {
    const int64_t inputs = c10i_inputs_per_plane(&job->pooling.window);
    memset(at.sums, 0, (size_t)(inputs * c10i_item_size(at.dtype)));
    if (job->unpools)
        put_at_indices(at, job, plane, true);
    else if (job->indices)
        put_at_indices(at, job, plane, false);
    else
        add_over_windows(at, job);
}

static c10l_dtype sum_dtype_of(const backward_job *job, c10l_dtype dtype) {
    return job->has_long_sums ? C10L_FLOAT64 : c10i_loop_dtype(dtype);
}

static void spread_plane(const void *context, int64_t plane, void *scratch) {
    const backward_job *job = context;
    const c10l_dtype dtype = job->grad_output->dtype;
    const int64_t inputs = c10i_inputs_per_plane(&job->pooling.window);
    const int64_t outputs = c10i_outputs_per_plane(&job->pooling.window);
    void *result = c10i_element_at(job->grad_input, plane * inputs);
    const void *grads = c10i_element_at(job->grad_output, plane * outputs);
    planes at = {result, grads, sum_dtype_of(job, dtype)};
    if (at.dtype != dtype) {
        void *widened = (char *)scratch + inputs * c10i_item_size(at.dtype);
        c10i_cast(widened, at.dtype, grads, dtype, outputs);
        at.sums = scratch;
        at.grads = widened;
    }
    if (at.dtype == C10L_FLOAT64)
        spread_as((planes){at.sums, at.grads, C10L_FLOAT64}, job, plane);
    else
        spread_as((planes){at.sums, at.grads, C10L_FLOAT32}, job, plane);
    if (at.dtype != dtype)
        c10i_cast(result, dtype, scratch, at.dtype, inputs);
}

enum { LINE_FLOATS = C10I_CACHE_LINE / sizeof(float) };

/* Some channels of one image. */
typedef struct pixels {
    float *sums;
    const float *grads;
    int64_t count;
} pixels;

static void add_at_indices(pixels at, const backward_job *job, const int64_t *indices) {
    const int64_t inputs = c10i_inputs_per_plane(&job->pooling.window);
    const int64_t channels = job->channels;
    const int64_t end = c10i_outputs_per_plane(&job->pooling.window) * channels;
    for (int64_t first = 0; first < end; first += channels) {
        for (int64_t i = 0; i < at.count; i++) {
            const int64_t index = indices[first + i];
            if ((uint64_t)index < (uint64_t)inputs)
                at.sums[index * channels + i] += at.grads[first + i];
            else if (index != NO_INDEX) /* Relaxed: the end of the loop publishes it. */
                atomic_store_explicit(job->bad_index, index, memory_order_relaxed);
        }
    }
}

/* With a constant count, the compiler vectorizes these loops. */
C10I_INLINE void add_shares(pixels at, const backward_job *job, const c10i_patch *patch,
                            int64_t channel, int64_t count) {
    const float divisor = (float)c10i_pooling_divisor(&job->pooling, patch);
    float shares[LINE_FLOATS];
    for (int64_t c = 0; c < count; c++)
        shares[c] = at.grads[channel + c] / divisor;
    for (int64_t k = 0; k < patch->deep.count; k++) {
        for (int64_t i = 0; i < patch->down.count; i++) {
            const int64_t first = c10i_patch_row(&job->pooling.window, patch, k, i);
            float *sums = at.sums + first * job->channels + channel;
            for (int64_t j = 0; j < patch->across.count; j++, sums += job->channels) {
#pragma GCC unroll 16
                for (int64_t c = 0; c < count; c++)
                    sums[c] += shares[c];
            }
        }
    }
}

static void add_over_patch(pixels at, const backward_job *job, const c10i_patch *patch) {
    const int64_t whole = at.count - at.count % LINE_FLOATS;
    for (int64_t channel = 0; channel < whole; channel += LINE_FLOATS)
        add_shares(at, job, patch, channel, LINE_FLOATS);
    for (int64_t channel = whole; channel < at.count; channel++)
        add_shares(at, job, patch, channel, 1);
}

static void spread_pixels(const void *context, int64_t task, void *scratch) {
    (void)scratch;
    const backward_job *job = context;
    const c10i_pooling *pooling = &job->pooling;
    const c10i_window *window = &pooling->window;
    const int64_t parts = c10i_ceil_div(job->channels, job->part_channels);
    const int64_t channel = task % parts * job->part_channels;
    const int64_t inputs = c10i_inputs_per_plane(window);
    const int64_t first_output =
        task / parts * c10i_outputs_per_plane(window) * job->channels + channel;
    pixels at = {(float *)job->grad_input->data + task / parts * inputs * job->channels + channel,
                 (const float *)job->grad_output->data + first_output,
                 c10i_min(job->part_channels, job->channels - channel)};
    const int64_t run = parts == 1 ? inputs : 1;
    for (int64_t pixel = 0; pixel < inputs; pixel += run)
        memset(at.sums + pixel * job->channels, 0, (size_t)(run * at.count) * sizeof(float));
    if (job->indices) {
        add_at_indices(at, job, job->indices + first_output);
        return;
    }
    for (int64_t row = 0; row < window->deep.outputs * window->down.outputs; row++) {
        c10i_patch patch = {c10i_pooled_along(pooling, &window->deep, row / window->down.outputs),
                            c10i_pooled_along(pooling, &window->down, row % window->down.outputs)};
        for (int64_t i = 0; i < window->across.outputs; i++, at.grads += job->channels) {
            patch.across = job->columns[i];
            add_over_patch(at, job, &patch);
        }
    }
}

static bool spreads_pixels(const c10l_plan *plan, const backward_job *job) {
    return !job->unpools && !job->has_long_sums &&
           c10i_suits_pixels(plan->outputs[0], job->pooling.window.axes);
}

/* Gives the gradient of the result, or its indices, the layout that the tasks take. */
static c10l_tensor *stage(c10i_staging *staging, const c10l_plan *plan, const backward_job *job,
                          c10l_tensor *tensor) {
    const c10i_planes_order order = c10i_pixel_order(tensor->ndim, job->pooling.window.axes);
    return c10i_stage_in_order(staging, tensor, spreads_pixels(plan, job) ? order.dims : NULL);
}

/* Threads share the channels only where the images are too few, and in whole cache lines. */
static c10l_status spread_images(backward_job *job, int64_t threads) {
    const c10i_window *window = &job->pooling.window;
    job->channels = c10i_channels_of(job->grad_input, window->axes);
    const int64_t images = job->grad_input->numel / job->channels / c10i_inputs_per_plane(window);
    job->part_channels =
        c10i_round_up(c10i_ceil_div(job->channels, c10i_ceil_div(threads, images)), LINE_FLOATS);
    const c10i_tasks tasks = {spread_pixels, job,
                              images * c10i_ceil_div(job->channels, job->part_channels)};
    return c10i_run_tasks(&tasks, threads);
}

static c10l_status spread(const c10l_plan *plan, backward_job *job, c10l_tensor *grad_output) {
    enum { MULTIPLY_ADDS_PER_WRITE = 16 }; /* the cost of one addition to a gradient */
    if (grad_output->numel == 0)
        return c10i_fill(plan->outputs[0], C10L_INT(0));
    const c10i_window *window = &job->pooling.window;
    const int64_t inputs = c10i_inputs_per_plane(window);
    const c10l_dtype sum_dtype = sum_dtype_of(job, plan->dtype);
    const int64_t scratch_items =
        sum_dtype != plan->dtype ? inputs + c10i_outputs_per_plane(window) : 0;
    const double writes = (double)plan->outputs[0]->numel +
                          (double)grad_output->numel * c10i_pooling_taps(&job->pooling);
    const c10i_tasks tasks = {spread_plane, job, plan->outputs[0]->numel / inputs,
                              scratch_items * c10i_item_size(sum_dtype)};
    C10I_STAGING(staging);
    const bool has_pixels = spreads_pixels(plan, job);
    job->grad_output = stage(&staging, plan, job, grad_output);
    job->grad_input = has_pixels
                          ? plan->outputs[0]
                          : c10i_stage_output(&staging, plan->outputs[0], grad_output->dtype);
    C10I_TRY(staging.status);
    const int64_t threads = c10i_threads_for(writes * MULTIPLY_ADDS_PER_WRITE);
    C10I_TRY(has_pixels ? spread_images(job, threads) : c10i_run_tasks(&tasks, threads));
    return c10i_write_back(&staging);
}

static c10l_status spread_to_indices(const c10l_plan *plan, const c10l_max_pool_backward_args *args,
                                     bool unpools) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->grad_output));
    _Atomic int64_t bad_index = ALL_IN_RANGE;
    backward_job job = {.unpools = unpools, .bad_index = &bad_index};
    C10I_TRY(c10i_describe_adaptive_pool_backward(&job.pooling, plan->outputs[0], args->grad_output,
                                                  args->axes));
    C10I_STAGING(staging);
    const c10l_tensor *indices = stage(&staging, plan, &job, args->indices);
    C10I_TRY(staging.status);
    job.indices = (const int64_t *)indices->data;
    C10I_TRY(spread(plan, &job, args->grad_output));
    if (bad_index == ALL_IN_RANGE)
        return C10L_OK;
    return c10l_fail(unpools ? C10L_ERROR_RUNTIME : C10L_ERROR_INDEX,
                     "index %" PRId64 " is outside a plane of %" PRId64 " elements",
                     (int64_t)bad_index, c10i_inputs_per_plane(&job.pooling.window));
}

c10l_status c10i_cpu_max_pool_backward(const c10l_plan *plan,
                                       const c10l_max_pool_backward_args *args) {
    return spread_to_indices(plan, args, false);
}

c10l_status c10i_cpu_max_unpool(const c10l_plan *plan, const c10l_max_unpool_args *args) {
    const c10l_max_pool_backward_args same = {args->self, args->indices, args->axes, args->size};
    return spread_to_indices(plan, &same, true);
}

/* About how many windows along an axis read the same input. */
static double overlap_along(const c10i_pooling *pooling, const c10i_axis *axis) {
    const c10i_pooled middle = c10i_pooled_along(pooling, axis, axis->outputs / 2);
    return (double)middle.count * (double)axis->outputs / (double)axis->size;
}

static c10l_status spread_averages(const c10l_plan *plan, backward_job *job,
                                   c10l_tensor *grad_output) {
    if (grad_output->numel == 0)
        return c10i_fill(plan->outputs[0], C10L_INT(0));
    double overlap = 1;
    for (int i = 0; i < C10I_MAX_AXES; i++)
        overlap *= overlap_along(&job->pooling, &job->pooling.window.along[i]);
    job->has_long_sums = overlap > C10I_LONGEST_CHAIN;
    job->columns = c10i_pooled_columns(&job->pooling);
    C10I_TRY(c10i_status_of(job->columns));
    const c10l_status status = spread(plan, job, grad_output);
    free(job->columns);
    return status;
}

c10l_status c10i_cpu_avg_pool_backward(const c10l_plan *plan,
                                       const c10l_avg_pool_backward_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->grad_output));
    backward_job job = {0};
    C10I_TRY(c10i_describe_avg_pool_backward(&job.pooling, plan->outputs[0], args));
    return spread_averages(plan, &job, args->grad_output);
}

c10l_status c10i_cpu_adaptive_avg_pool_backward(const c10l_plan *plan,
                                                const c10l_adaptive_avg_pool_backward_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_FLOATS, args->grad_output));
    backward_job job = {0};
    C10I_TRY(c10i_describe_adaptive_pool_backward(&job.pooling, plan->outputs[0], args->grad_output,
                                                  args->axes));
    return spread_averages(plan, &job, args->grad_output);
}

c10l_status c10i_cpu_max_pool2d_backward(const c10l_plan *plan,
                                         const c10l_max_pool2d_backward_args *args) {
    const c10l_max_pool_backward_args general = c10i_as_max_pool_backward(args);
    return c10i_cpu_max_pool_backward(plan, &general);
}

c10l_status c10i_cpu_avg_pool2d_backward(const c10l_plan *plan,
                                         const c10l_avg_pool2d_backward_args *args) {
    const c10l_avg_pool_backward_args general = c10i_as_avg_pool_backward(args);
    return c10i_cpu_avg_pool_backward(plan, &general);
}

c10l_status
c10i_cpu_adaptive_avg_pool2d_backward(const c10l_plan *plan,
                                      const c10l_adaptive_avg_pool2d_backward_args *args) {
    const c10l_adaptive_avg_pool_backward_args general = c10i_as_adaptive_avg_pool_backward(args);
    return c10i_cpu_adaptive_avg_pool_backward(plan, &general);
}
