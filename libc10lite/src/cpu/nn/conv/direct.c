/* Convolution with channels last as a product of pixels by terms by filters. A task gathers a chunk
 * of the terms of its pixels' windows as rows of a matrix, and multiplies that by each panel. */
#include "cpu/driver/tasks.h"
#include "cpu/nn/conv/channels_last.h"
#include "cpu/nn/conv/convolution.h"

#include <string.h>

enum {
    MOST_PIXELS = 96, /* in a block: whole tiles, and enough to hide the reading of the weights */
    PATCH_STRIDE = INDIRECT_DEPTH + VEC_LANES, /* with room for a last register to spill */
};

typedef struct direct_job {
    c10i_pixel_convolution of;
    c10i_pixel_split split;
    int64_t depth;
    int64_t chunk;     /* of the depth; it fixes the order of summation */
    int64_t run_taps;  /* how many taps of a row read adjacent memory */
    bool is_pointwise; /* the input is the matrix already */
} direct_job;

/* Where the first tap of an output pixel is. It may be in the padding. */
typedef struct corner {
    int64_t image;
    int64_t top;
    int64_t left;
} corner;

static void find_corners(corner *corners, const c10i_window *window, c10i_span pixels) {
    int64_t column = pixels.begin % window->across.outputs;
    int64_t row = pixels.begin / window->across.outputs % window->down.outputs;
    int64_t image = pixels.begin / c10i_outputs_per_plane(window);
    for (int64_t i = 0; i < pixels.end - pixels.begin; i++) {
        corners[i] = (corner){image, c10i_tap_position(&window->down, row, 0),
                              c10i_tap_position(&window->across, column, 0)};
        if (++column == window->across.outputs) {
            column = 0;
            row = row + 1 < window->down.outputs ? row + 1 : 0;
            image += row == 0;
        }
    }
}

/* Copies `terms` of a run that starts at column `left` of a row, and that meets the padding. A row
 * of padding is NULL. */
static void gather_padded(float *to, const direct_job *job, const float *row, int64_t left,
                          c10i_span terms) {
    const int64_t channels = job->of.channels;
    const c10i_span taps = c10i_steps_inside(&job->of.window.across, left, 1, job->run_taps);
    const int64_t begin = c10i_max(taps.begin * channels, terms.begin);
    const int64_t end = c10i_min(taps.end * channels, terms.end);
    memset(to, 0, (size_t)(terms.end - terms.begin) * sizeof(float));
    if (row && begin < end)
        memcpy(to + (begin - terms.begin), row + (left * channels * job->of.groups + begin),
               (size_t)(end - begin) * sizeof(float));
}

/* Copies `terms` of one run for each pixel, in whole registers. */
static void gather_run(float *to, const direct_job *job, const float *input, const corner *corners,
                       int64_t pixels, int64_t run, c10i_span terms) {
    const c10i_axis down = job->of.window.down;
    const c10i_axis across = job->of.window.across;
    const int64_t pixel_size = job->of.groups * job->of.channels;
    const int64_t below = run * job->run_taps / across.kernel * down.dilation;
    const int64_t beside = run * job->run_taps % across.kernel * across.dilation;
    const int64_t last_left = across.size - job->run_taps;
    const int64_t count = terms.end - terms.begin;
    const int64_t whole = (count - 1) / REG_LANES * REG_LANES;
    for (int64_t pixel = 0; pixel < pixels; pixel++, to += PATCH_STRIDE) {
        const int64_t top = corners[pixel].top + below;
        const int64_t left = corners[pixel].left + beside;
        const float *row =
            top >= 0 && top < down.size
                ? input + (corners[pixel].image * down.size + top) * across.size * pixel_size
                : NULL;
        if (!row || left < 0 || left > last_left) {
            gather_padded(to, job, row, left, terms);
            continue;
        }
        const float *from = row + left * pixel_size + terms.begin;
        for (int64_t i = 0; i < whole; i += REG_LANES)
            reg_store(to + i, reg_load(from + i));
        reg_store(to + whole, reg_load_first(from + whole, (int)(count - whole)));
    }
}

static void gather_patches(float *patches, const direct_job *job, const float *input,
                           const corner *corners, int64_t pixels, c10i_span chunk) {
    const int64_t length = job->run_taps * job->of.channels;
    for (int64_t run = chunk.begin / length; run * length < chunk.end; run++) {
        const int64_t begin = c10i_max(chunk.begin, run * length);
        const c10i_span terms = {begin - run * length, c10i_min(chunk.end - run * length, length)};
        gather_run(patches + (begin - chunk.begin), job, input, corners, pixels, run, terms);
    }
}

static void convolve_pixels(const void *context, int64_t index, void *patches) {
    const direct_job *job = context;
    const c10i_pixel_convolution *of = &job->of;
    const c10i_pixel_task task = c10i_pixel_task_at(&job->split, index);
    const float *input = of->input + task.group * of->channels;
    const int64_t first_filter = task.group * of->filters;
    c10i_tile block = {
        .rows = task.items.end - task.items.begin,
        .a = {patches, job->is_pointwise ? of->groups * of->channels : PATCH_STRIDE},
        .alpha = 1,
        .sums_stride = of->groups * of->filters,
        .ahead_step = PANEL_FILTERS * sizeof(float),
    };
    const int64_t first_output = task.items.begin * block.sums_stride + first_filter;
    corner corners[MOST_PIXELS];
    find_corners(corners, &of->window, task.items);

    for (int64_t k = 0; k < job->depth; k += job->chunk) {
        block.depth = c10i_min(job->chunk, job->depth - k);
        if (job->is_pointwise)
            block.a.data = input + task.items.begin * block.a.stride + k;
        else
            gather_patches(patches, job, input, corners, block.rows,
                           (c10i_span){k, k + block.depth});
        for (int64_t filter = task.filters.begin; filter < task.filters.end;
             filter += PANEL_FILTERS) {
            block.b = c10i_panel_at(of, task.group, filter);
            block.b.data += k * block.b.stride;
            block.columns = block.b.stride;
            block.sums = of->output + first_output + filter;
            block.start = k == 0 ? (c10i_float_rows){c10i_biases_at(of, first_filter + filter), 0}
                                 : (c10i_float_rows){block.sums, block.sums_stride};
            /* Next comes this chunk of the next panel, or the next chunk of the first. */
            const int64_t to_next =
                filter + PANEL_FILTERS < task.filters.end
                    ? PANEL_FILTERS * job->depth
                    : PANEL_FILTERS * block.depth - (filter - task.filters.begin) * job->depth;
            block.ahead = (uintptr_t)block.b.data + (uintptr_t)to_next * sizeof(float);
            c10i_multiply_by_panel(&block);
        }
    }
    c10i_finish_pixels(of, first_output + task.filters.begin, block.rows,
                       task.filters.end - task.filters.begin);
}

c10l_status c10i_convolve_directly(const c10i_pixel_convolution *of) {
    enum { PIXELS_PER_LOAD = 8 }; /* as many multiply-adds take as long as loading a weight */
    const c10i_window *window = &of->window;
    const int64_t depth = of->channels * c10i_tap_count(window);
    const int64_t pixels = of->images * c10i_outputs_per_plane(window);
    const int64_t threads = c10i_threads_for((double)(pixels + PIXELS_PER_LOAD) * (double)depth *
                                             (double)(of->groups * of->filters));
    const int64_t chunk = c10i_ceil_div(depth, c10i_ceil_div(depth, INDIRECT_DEPTH));
    const direct_job job = {
        .of = *of,
        .split = c10i_split_pixels(of, pixels, MOST_PIXELS, threads),
        .depth = depth,
        .chunk = c10i_round_up(chunk, VEC_LANES),
        .run_taps = of->groups == 1 && window->across.dilation == 1 ? window->across.kernel : 1,
        .is_pointwise = c10i_is_pointwise(window),
    };
    const c10i_tasks tasks = {convolve_pixels, &job,
                              of->groups * job.split.parts * job.split.blocks,
                              job.split.block_items * PATCH_STRIDE * (int64_t)sizeof(float)};
    return c10i_run_tasks(&tasks, threads);
}
