/* The kernel of conv2d. A task computes one block of outputs for some of a group's filters. It is a
 * matrix product, filters by taps by outputs, whose right side is read from frames. */
#include "cpu/nn/conv/convolution.h"

#include "base/memory.h"
#include "cpu/driver/cast.h"
#include "cpu/driver/planar.h"
#include "cpu/driver/tasks.h"
#include "cpu/gemm/paths.h"
#include "cpu/nn/frames.h"
#include "cpu_kernels.h"

/* These only fit the work to caches. With few filters each input is used only a few times, so its
 * frame should stay in the first level, and else in the second. */
enum {
    MOST_OUTPUTS = 16 * C10I_GEMM_COLUMN_MULTIPLE,
    MOST_FILTERS = 264,
    FEW_FILTERS = 2,
    NEAR_FRAME_ELEMENTS = 6 << 10,
    FAR_FRAME_ELEMENTS = 64 << 10,
};

typedef enum method {
    ON_PLANES,  /* a 1 by 1 window that takes in every input: the planes are a matrix already */
    ON_PATCHES, /* float64 and integers: the frames are a matrix */
    ON_FRAMES,  /* the register tiles read each tap where it is in its frame */
} method;

typedef struct convolution {
    c10i_planar planar;
    c10l_tensor *weight; /* contiguous */
    c10l_tensor *bias;   /* contiguous in the dtype of the sums, or C10L_NONE */
    c10i_frames frames;
    method method;
    c10i_gemm_path path;
    int64_t *tap_offsets; /* for `channels_at_once` frames */
    int64_t groups;
    int64_t channels; /* of one group */
    int64_t filters;  /* of one group */
    int64_t channels_at_once;
    int64_t filters_per_task;
    int64_t filter_parts;
    int64_t frames_offset; /* in the scratch space, after what the products need */
    int64_t sums_offset;
} convolution;

static bool is_pointwise(const c10i_axis *axis) {
    return axis->kernel == 1 && axis->padding == 0 && axis->outputs == axis->size;
}

static c10i_matrix biases_from(const convolution *job, int64_t filter) {
    static const c10i_gemm_factor zero = {.i64 = 0};
    if (job->bias == C10L_NONE)
        return (c10i_matrix){(const char *)&zero, job->frames.dtype, 0, 0};
    return (c10i_matrix){c10i_element_at(job->bias, filter), job->frames.dtype, 1, 0};
}

/* `gemm` has the filters' weights and their sums, and `planes` are the channels of their group. */
static void sum_block(const convolution *job, c10i_gemm gemm, c10i_matrix biases,
                      c10i_matrix planes, const c10i_output_block *block, char *scratch) {
    const c10i_frames *frames = &job->frames;
    const int64_t taps = c10i_tap_count(&frames->window);
    const c10i_matrix weights = gemm.a;
    if (job->method != ON_FRAMES)
        c10i_load_matrix(gemm.sums, frames->dtype, gemm.sums_stride, biases, gemm.rows,
                         gemm.columns);
    for (int64_t channel = 0; channel < job->channels; channel += job->channels_at_once) {
        const int64_t count = c10i_min(job->channels_at_once, job->channels - channel);
        gemm.depth = count * taps;
        gemm.a = c10i_matrix_at(weights, 0, channel * taps);
        if (job->method == ON_PLANES) {
            gemm.b = c10i_matrix_at(planes, channel, block->first);
        } else {
            char *loaded = scratch + job->frames_offset;
            c10i_load_frames(loaded, frames, block, c10i_matrix_at(planes, channel, 0).data, count);
            gemm.b = (c10i_matrix){loaded, frames->dtype, frames->phase_size, 1};
        }
        if (job->method == ON_FRAMES)
            c10i_gemm_indirect(&gemm, job->tap_offsets, channel == 0 ? biases : (c10i_matrix){0},
                               scratch);
        else
            c10i_gemm_run(job->path, &gemm, scratch);
    }
}

static void convolve_block(const void *context, int64_t task, void *scratch) {
    const convolution *job = context;
    const c10l_tensor *input = job->planar.input;
    const c10l_tensor *output = job->planar.outputs[0];
    const c10i_frames *frames = &job->frames;
    const c10l_dtype dtype = frames->dtype;
    const int64_t inputs = c10i_inputs_per_plane(&frames->window);
    const int64_t outputs = c10i_outputs_per_plane(&frames->window);
    const int64_t depth = job->channels * c10i_tap_count(&frames->window);

    const int64_t first_filter = task % job->filter_parts * job->filters_per_task;
    const int64_t block_index = task / job->filter_parts;
    const int64_t group = block_index / c10i_block_count(frames); /* counted over all images */
    const c10i_output_block block =
        c10i_output_block_at(frames, block_index % c10i_block_count(frames));
    const int64_t filter = group % job->groups * job->filters + first_filter;
    const int64_t first_output = (group * job->filters + first_filter) * outputs + block.first;

    const bool sums_in_place = output->dtype == dtype;
    const c10i_gemm gemm = {
        .rows = c10i_min(job->filters_per_task, job->filters - first_filter),
        .columns = block.count,
        .a = {c10i_element_at(job->weight, filter * depth), input->dtype, depth, 1},
        .alpha = dtype == C10L_FLOAT32   ? (c10i_gemm_factor){.f32 = 1}
                 : dtype == C10L_FLOAT64 ? (c10i_gemm_factor){.f64 = 1}
                                         : (c10i_gemm_factor){.i64 = 1},
        .sums = sums_in_place ? c10i_element_at(output, first_output)
                              : (char *)scratch + job->sums_offset,
        .sums_stride = sums_in_place ? outputs : block.count,
    };
    const c10i_matrix planes = {c10i_element_at(input, group * job->channels * inputs),
                                input->dtype, inputs, 1};
    sum_block(job, gemm, biases_from(job, filter), planes, &block, scratch);
    for (int64_t i = 0; i < gemm.rows && !sums_in_place; i++)
        c10i_cast(c10i_element_at(output, first_output + i * outputs), output->dtype,
                  (char *)gemm.sums + i * block.count * c10i_item_size(dtype), dtype, block.count);
}

/* Goes by shapes and dtypes alone, since it settles the order of summation. */
static void choose_method(convolution *job) {
    c10i_frames *frames = &job->frames;
    c10i_window *window = &frames->window;
    const bool has_few_filters = job->filters <= FEW_FILTERS;
    job->method = c10i_gemm_sum_dtype(frames->input_dtype) == C10L_FLOAT32 ? ON_FRAMES : ON_PATCHES;
    frames->as_patches = job->method == ON_PATCHES;
    job->channels_at_once =
        c10i_min(c10i_max(INDIRECT_DEPTH / c10i_tap_count(window), 1), job->channels);
    int64_t budget = FAR_FRAME_ELEMENTS / job->channels_at_once;
    if (has_few_filters)
        budget = c10i_min(budget, NEAR_FRAME_ELEMENTS);
    if (is_pointwise(&window->down) && is_pointwise(&window->across) && !has_few_filters) {
        window->across.size = window->across.outputs = c10i_inputs_per_plane(window);
        window->down.size = window->down.outputs = 1;
        job->method = ON_PLANES;
        job->channels_at_once = job->channels;
        budget = MOST_OUTPUTS / 2;
    }
    c10i_plan_frames(frames, has_few_filters ? 2 * MOST_OUTPUTS : MOST_OUTPUTS, budget);
    job->path = c10i_gemm_choose(&(c10i_gemm){
        .rows = job->filters,
        .depth = job->channels * c10i_tap_count(window),
        .columns = c10i_outputs_per_plane(window),
        .b = {NULL, frames->input_dtype, c10i_outputs_per_plane(window), 1},
    });
}

/* Each part of the filters loads its own frames, so they are split no more than need be. */
static void split_filters(convolution *job, int64_t blocks, int64_t threads) {
    enum { TASKS_PER_THREAD = 4, LEAST_FILTERS = 32 };
    int64_t parts = c10i_ceil_div(job->filters, MOST_FILTERS);
    if (threads > 1 && blocks * parts % threads != 0)
        parts = c10i_max(parts, c10i_min(c10i_ceil_div(threads * TASKS_PER_THREAD, blocks),
                                         job->filters / LEAST_FILTERS));
    job->filters_per_task =
        c10i_min(c10i_round_up(c10i_ceil_div(job->filters, parts), TILE_ROWS), job->filters);
    job->filter_parts = c10i_ceil_div(job->filters, job->filters_per_task);
}

/* Returns the size of a task's scratch space. */
static int64_t lay_out_scratch(convolution *job) {
    const c10i_frames *frames = &job->frames;
    const int64_t depth = job->channels_at_once * c10i_tap_count(&frames->window);
    const int64_t columns = c10i_block_size(frames);
    job->frames_offset =
        job->method == ON_FRAMES
            ? TILE_ROWS * c10i_round_up(c10i_min(depth, INDIRECT_DEPTH), VEC_LANES) *
                  (int64_t)sizeof(float)
            : c10i_gemm_scratch_bytes(frames->dtype, job->filters_per_task, depth, columns);
    job->sums_offset = job->frames_offset;
    if (job->method != ON_PLANES)
        job->sums_offset += c10i_frames_bytes(frames, job->channels_at_once);
    if (frames->input_dtype == frames->dtype)
        return job->sums_offset;
    return job->sums_offset + job->filters_per_task * columns * c10i_item_size(frames->dtype);
}

static c10l_status convolve(convolution *job, const c10i_correlation *of) {
    enum { FILTERS_PER_LOAD = 8 }; /* as many multiply-adds take as long as loading an input */
    const c10i_frames *frames = &job->frames;
    job->weight = c10i_contiguous_as(of->weight, frames->input_dtype);
    C10I_TRY(c10i_status_of(job->weight));
    choose_method(job);
    job->bias = c10i_contiguous_as(of->bias, frames->dtype);
    C10I_TRY(c10i_status_of(job->bias));
    const int64_t taps = c10i_tap_count(&frames->window);
    if (job->method == ON_FRAMES) {
        job->tap_offsets = c10i_malloc((size_t)(job->channels_at_once * taps) * sizeof(int64_t));
        C10I_TRY(c10i_status_of(job->tap_offsets));
        c10i_tap_offsets(job->tap_offsets, frames, job->channels_at_once);
    }

    const int64_t outputs_per_filter = job->planar.outputs[0]->numel / job->filters;
    const int64_t blocks =
        outputs_per_filter / c10i_outputs_per_plane(&frames->window) * c10i_block_count(frames);
    const int64_t threads =
        c10i_threads_for((double)outputs_per_filter * (double)(job->channels * taps) *
                         (double)(job->filters + FILTERS_PER_LOAD));
    split_filters(job, blocks, threads);
    const int64_t scratch_bytes = lay_out_scratch(job);
    const c10i_tasks tasks = {convolve_block, job, blocks * job->filter_parts, scratch_bytes};
    return c10i_run_tasks(&tasks, threads);
}

c10l_status c10i_correlate(c10l_tensor *output, const c10i_correlation *of) {
    const c10l_plan plan = {.device = output->device, .output_count = 1, .outputs = {output}};
    convolution job = {
        .frames = {.window = of->window, .input_dtype = output->dtype},
        .groups = of->groups,
        .channels = of->weight->sizes[1],
        .filters = of->weight->sizes[0] / of->groups,
    };
    c10l_status status = c10i_planar_begin(&job.planar, &plan, of->input);
    if (status == C10L_OK)
        status = convolve(&job, of);
    free(job.tap_offsets);
    c10l_release(job.bias);
    c10l_release(job.weight);
    return c10i_planar_end(&job.planar, &plan, status);
}

c10l_status c10i_cpu_conv2d(const c10l_plan *plan, const c10l_conv2d_args *args) {
    c10i_correlation correlation = {args->input, args->weight, args->bias, args->groups};
    C10I_TRY(c10i_convolution_window(&correlation.window, args, 2));
    return c10i_correlate(plan->outputs[0], &correlation);
}
