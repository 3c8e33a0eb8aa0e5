/* Depthwise convolution with channels last. A task has a rectangle of outputs. For each vector of
 * channels in turn it copies what those read to a padded patch, which is compact enough for the
 * first-level cache and has no edges to test for. The gradient of the weights reads the same
 * patches. */
#include "cpu/driver/lanes.h"
#include "cpu/driver/staging.h"
#include "cpu/driver/tasks.h"
#include "cpu/nn/conv/channels_last.h"

#include <string.h>

enum {
    MOST_TAPS = INDIRECT_DEPTH, /* they are summed in one chain */
    LONGEST_REACH = 64,         /* a patch is mostly unread beyond that */
    MOST_OUTPUTS = 128,         /* in a rectangle */
    MOST_COLUMNS = 16,          /* of a rectangle with several rows */
    PIXELS_AT_ONCE = 8,         /* enough chains for two units that take four cycles */
    TAPS_AT_ONCE = 9,           /* likewise, and all of the commonest window */
};

typedef struct depthwise_job {
    c10i_pixel_convolution of;
    int64_t rows; /* of a whole rectangle */
    int64_t columns;
    int64_t blocks_down;
    int64_t blocks_across;
    int64_t part_channels; /* whole panels */
    int64_t parts;
    int64_t patch_height;
    int64_t patch_width;
    int64_t taps;
    int64_t tap_offsets[MOST_TAPS]; /* in the patch; the spare ones are 0 */
    float *gradients; /* if set, [rectangle][tap][channel], and `of.output` is only read */
} depthwise_job;
_Static_assert(MOST_TAPS % TAPS_AT_ONCE == 0, "the table of taps must hold whole steps");

/* The tables are filled up with their last entry, to whole steps of PIXELS_AT_ONCE. */
typedef struct rectangle {
    int64_t count;
    const float *sources[MOST_OUTPUTS]; /* each output's first tap, in the patch */
    int64_t targets[MOST_OUTPUTS];      /* the offset of its first channel */
} rectangle;

bool c10i_suits_depthwise(const c10i_window *window) {
    return c10i_max(c10i_reach(&window->down), c10i_reach(&window->across)) < LONGEST_REACH &&
           c10i_tap_count(window) <= MOST_TAPS;
}

/* The bytes from a pixel's vector of channels to what the next pass needs in its place: the next
 * vector, or after the last, the first of the rectangle that is `pixels` further on. */
static uintptr_t to_next_pass(const depthwise_job *job, int64_t channel, int64_t pixels) {
    const int64_t channels = job->of.groups;
    const int64_t floats = channel + VEC_LANES < channels ? VEC_LANES : pixels * channels - channel;
    return (uintptr_t)floats * sizeof(float);
}

/* Computes one register of channels, which is `lane` floats into the vectors of the patch. */
static void sum_taps(const depthwise_job *job, const rectangle *outputs, int64_t channel,
                     int64_t lane) {
    const int64_t count = job->of.groups - channel;
    const int64_t panel = channel - channel % PANEL_FILTERS;
    const int64_t width = c10i_min(PANEL_FILTERS, job->of.groups - panel);
    const float *weights = job->of.weights + panel * job->taps + (channel - panel);
    const reg_f32 bias = c10i_load_lanes(c10i_biases_at(&job->of, channel), count);
    const int64_t taps = job->taps;
    const c10i_bounds bounds = c10i_bounds_of(job->of.activation);
    const float *residual = job->of.residual;
    float *output = job->of.output + channel;
    const uintptr_t ahead = to_next_pass(job, channel, job->columns);
    for (int64_t pixel = 0; pixel < outputs->count; pixel += PIXELS_AT_ONCE) {
        reg_f32 sums[PIXELS_AT_ONCE];
        VEC_UNROLL
        for (int i = 0; i < PIXELS_AT_ONCE; i++)
            sums[i] = reg_splat(0);
        for (int64_t tap = 0; tap < taps; tap++) {
            const reg_f32 weight = reg_load(weights + tap * width);
            const int64_t offset = job->tap_offsets[tap] + lane;
            VEC_UNROLL
            for (int i = 0; i < PIXELS_AT_ONCE; i++)
                sums[i] = reg_fma(weight, reg_load(outputs->sources[pixel + i] + offset), sums[i]);
        }
        VEC_UNROLL
        for (int i = 0; i < PIXELS_AT_ONCE; i++) {
            const int64_t target = outputs->targets[pixel + i];
            sums[i] += bias;
            if (residual)
                sums[i] += c10i_load_lanes(residual + channel + target, count);
            c10i_store_lanes(output + target, c10i_clamp_lanes(sums[i], bounds), count);
            c10i_prefetch_l2((uintptr_t)(output + target) + ahead);
        }
    }
}

/* The same for the weights' gradient, of which `sums` is the share of this rectangle. */
static void sum_pixels(float *sums, const depthwise_job *job, const rectangle *outputs,
                       int64_t channel, int64_t lane) {
    const int64_t channels = job->of.groups;
    const uintptr_t ahead = to_next_pass(job, channel, job->columns);
    for (int64_t first = 0; first < job->taps; first += TAPS_AT_ONCE) {
        reg_f32 terms[TAPS_AT_ONCE];
        VEC_UNROLL
        for (int i = 0; i < TAPS_AT_ONCE; i++)
            terms[i] = reg_splat(0);
        for (int64_t pixel = 0; pixel < outputs->count; pixel++) {
            const float *grads = job->of.output + outputs->targets[pixel] + channel;
            const float *inputs = outputs->sources[pixel] + lane;
            const reg_f32 grad = c10i_load_lanes(grads, channels - channel);
            c10i_prefetch_l2((uintptr_t)grads + ahead);
            VEC_UNROLL
            for (int i = 0; i < TAPS_AT_ONCE; i++)
                terms[i] = reg_fma(grad, reg_load(inputs + job->tap_offsets[first + i]), terms[i]);
        }
        VEC_UNROLL
        for (int i = 0; i < TAPS_AT_ONCE; i++) {
            if (first + i < job->taps)
                c10i_store_lanes(sums + (first + i) * channels + channel, terms[i],
                                 channels - channel);
        }
    }
}

/* `to` and `from` are the first pixel that is no padding. */
static void fill_patch(float *to, const depthwise_job *job, const float *from, int64_t rows,
                       int64_t columns, int64_t channel) {
    const int64_t channels = job->of.groups;
    const int64_t count = channels - channel;
    const uintptr_t ahead = to_next_pass(job, channel, job->columns * job->of.window.across.stride);
    for (int64_t i = 0; i < rows; i++) {
        const float *row = from + i * job->of.window.across.size * channels;
        float *patch_row = to + i * job->patch_width * VEC_LANES;
        for (int64_t j = 0; j < columns; j++) {
            c10i_prefetch_l2((uintptr_t)(row + j * channels) + ahead);
            vec_store(patch_row + j * VEC_LANES, c10i_load_up_to(row + j * channels, count));
        }
    }
}

static void list_outputs(rectangle *outputs, const depthwise_job *job, const float *patch,
                         int64_t first_pixel, int64_t rows, int64_t columns) {
    const c10i_window *window = &job->of.window;
    int64_t at = 0;
    for (int64_t i = 0; i < rows; i++) {
        for (int64_t j = 0; j < columns; j++, at++) {
            const int64_t source =
                i * window->down.stride * job->patch_width + j * window->across.stride;
            const int64_t target = first_pixel + i * window->across.outputs + j;
            outputs->sources[at] = patch + source * VEC_LANES;
            outputs->targets[at] = target * job->of.groups;
        }
    }
    for (outputs->count = at; at % PIXELS_AT_ONCE != 0; at++) {
        outputs->sources[at] = outputs->sources[at - 1];
        outputs->targets[at] = outputs->targets[at - 1];
    }
}

static int64_t patch_bytes(const depthwise_job *job) {
    return job->patch_height * job->patch_width * (int64_t)sizeof(vec_f32);
}

static void convolve_rectangle(const void *context, int64_t task, void *scratch) {
    const depthwise_job *job = context;
    const c10i_axis *down = &job->of.window.down;
    const c10i_axis *across = &job->of.window.across;
    const int64_t channels = job->of.groups;
    const int64_t begin = task % job->parts * job->part_channels;
    const int64_t end = c10i_min(begin + job->part_channels, channels);
    const int64_t band = task / job->parts / job->blocks_across;
    const int64_t image = band / job->blocks_down;
    const int64_t row = band % job->blocks_down * job->rows;
    const int64_t column = task / job->parts % job->blocks_across * job->columns;
    const int64_t rows = c10i_min(job->rows, down->outputs - row);
    const int64_t columns = c10i_min(job->columns, across->outputs - column);
    const int64_t first_pixel = (image * down->outputs + row) * across->outputs + column;

    const int64_t top = c10i_tap_position(down, row, 0);
    const int64_t left = c10i_tap_position(across, column, 0);
    const c10i_span high = c10i_steps_inside(down, top, 1, job->patch_height);
    const c10i_span wide = c10i_steps_inside(across, left, 1, job->patch_width);
    const int64_t inside = (high.end - high.begin) * (wide.end - wide.begin);
    float *patch = scratch;
    if (inside < job->patch_height * job->patch_width)
        memset(patch, 0, (size_t)patch_bytes(job));
    rectangle outputs;
    list_outputs(&outputs, job, patch, first_pixel, rows, columns);

    for (int64_t channel = begin; channel < end; channel += VEC_LANES) {
        if (inside > 0) {
            const int64_t pixel =
                (image * down->size + top + high.begin) * across->size + left + wide.begin;
            fill_patch(patch + (high.begin * job->patch_width + wide.begin) * VEC_LANES, job,
                       job->of.input + pixel * channels + channel, high.end - high.begin,
                       wide.end - wide.begin, channel);
        }
        for (int64_t lane = 0; lane < c10i_min(VEC_LANES, end - channel); lane += REG_LANES) {
            if (job->gradients)
                sum_pixels(job->gradients + task / job->parts * job->taps * channels, job, &outputs,
                           channel + lane, lane);
            else
                sum_taps(job, &outputs, channel + lane, lane);
        }
    }
    for (int64_t i = 0; i < rows; i++)
        c10i_finish_pixels(&job->of, (first_pixel + i * across->outputs) * channels + begin,
                           columns, end - begin);
}

/* Cuts an axis into even blocks, which are shorter where a long stride spreads out their inputs. */
static int64_t block_length(const c10i_axis *axis, int64_t most) {
    most = c10i_min(most, c10i_ceil_div(2 * most, axis->stride));
    return c10i_ceil_div(axis->outputs, c10i_ceil_div(axis->outputs, most));
}

static void plan_rectangles(depthwise_job *job) {
    const c10i_axis *down = &job->of.window.down;
    const c10i_axis *across = &job->of.window.across;
    job->taps = c10i_tap_count(&job->of.window);
    job->columns = block_length(across, down->outputs > 1 ? MOST_COLUMNS : MOST_OUTPUTS);
    job->rows = block_length(down, MOST_OUTPUTS / job->columns);
    job->blocks_down = c10i_ceil_div(down->outputs, job->rows);
    job->blocks_across = c10i_ceil_div(across->outputs, job->columns);
    job->patch_height = (job->rows - 1) * down->stride + c10i_reach(down) + 1;
    job->patch_width = (job->columns - 1) * across->stride + c10i_reach(across) + 1;
    for (int64_t i = 0, tap = 0; i < down->kernel; i++) {
        for (int64_t j = 0; j < across->kernel; j++)
            job->tap_offsets[tap++] =
                (i * down->dilation * job->patch_width + j * across->dilation) * VEC_LANES;
    }
}

static int64_t rectangle_count(const depthwise_job *job) {
    return job->of.images * job->blocks_down * job->blocks_across;
}

static c10l_status run_rectangles(depthwise_job *job) {
    enum {
        TASKS_PER_THREAD = 4, /* so that a last task leaves the other threads idle only briefly */
        TAPS_PER_OUTPUT = 16, /* what moving it costs */
    };
    const c10i_pixel_convolution *of = &job->of;
    const int64_t outputs = of->images * c10i_outputs_per_plane(&of->window) * of->groups;
    const int64_t threads =
        c10i_threads_for((double)outputs * (double)(job->taps + TAPS_PER_OUTPUT));
    const int64_t blocks = rectangle_count(job);
    const int64_t parts = threads > 1 ? c10i_ceil_div(threads * TASKS_PER_THREAD, blocks) : 1;
    job->part_channels = c10i_round_up(c10i_ceil_div(of->groups, parts), PANEL_FILTERS);
    job->parts = c10i_ceil_div(of->groups, job->part_channels);
    const c10i_tasks tasks = {convolve_rectangle, job, blocks * job->parts, patch_bytes(job)};
    return c10i_run_tasks(&tasks, threads);
}

c10l_status c10i_convolve_depthwise(const c10i_pixel_convolution *of) {
    depthwise_job job = {*of};
    plan_rectangles(&job);
    return run_rectangles(&job);
}

/* Adds up the rectangles' shares in double precision, since there may be any number of them. */
static void add_shares(float *gradient, const depthwise_job *job, int64_t tap, int64_t channel) {
    const int64_t channels = job->of.groups;
    const int64_t count = c10i_min(VEC_LANES, channels - channel);
    double totals[VEC_LANES] = {0};
    for (int64_t i = 0; i < rectangle_count(job); i++) {
        float shares[VEC_LANES];
        vec_store(shares, c10i_load_up_to(
                              job->gradients + (i * job->taps + tap) * channels + channel, count));
        for (int j = 0; j < VEC_LANES; j++)
            totals[j] += shares[j];
    }
    C10I_KEEP_LOOP
    for (int64_t j = 0; j < count; j++)
        gradient[(channel + j) * job->taps + tap] = (float)totals[j];
}

c10l_status c10i_depthwise_weight_gradient(float *gradient, const c10i_pixel_convolution *of) {
    depthwise_job job = {*of};
    plan_rectangles(&job);
    const int64_t sizes[] = {rectangle_count(&job), job.taps, of->groups};
    C10I_STAGING(staging);
    const c10l_tensor *shares =
        c10i_stage_scratch(&staging, sizes, C10I_COUNT_OF(sizes), C10L_FLOAT32);
    C10I_TRY(staging.status);
    job.gradients = (float *)shares->data;
    C10I_TRY(run_rectangles(&job));
    for (int64_t tap = 0; tap < job.taps; tap++) {
        for (int64_t channel = 0; channel < of->groups; channel += VEC_LANES)
            add_shares(gradient, &job, tap, channel);
    }
    return C10L_OK;
}
