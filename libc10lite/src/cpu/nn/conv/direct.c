/* Convolution with channels last as a product of pixels by terms by filters. A task gathers a chunk
 * of the terms of its pixels' windows as rows of a matrix, and multiplies that by each panel. */
#include "cpu/driver/tasks.h"
#include "cpu/nn/conv/channels_last.h"
#include "cpu/nn/conv/convolution.h"

#include <string.h>

/* The pixels in a block, in whole tiles. Many hide the reading of the weights. A shallow product
 * has few weights, and gains more from patches that stay in the first-level cache. */
enum { MOST_PIXELS = 96, SHALLOW_PIXELS = 48 };

typedef struct direct_job {
    c10i_pixel_convolution of;
    c10i_pixel_split split;
    int64_t depth;
    int64_t chunk;        /* of the depth; it fixes the order of summation */
    int64_t patch_stride; /* with room for a last register to spill */
    int64_t run_taps;     /* how many taps of a row read adjacent memory */
    bool is_pointwise;    /* the input is the matrix already */
    bool has_few_weights; /* they stay in the cache, and the products wait for their outputs */
} direct_job;

/* Where the first tap of an output pixel is. It may be in the padding. */
typedef struct corner {
    int64_t image;
    int64_t top;
    int64_t left;
    int64_t offset; /* in the input, or -1 if the window meets the padding */
} corner;

static int64_t pixel_offset(const c10i_pixel_convolution *of, int64_t image, int64_t row,
                            int64_t column) {
    const int64_t pixel = (image * of->window.down.size + row) * of->window.across.size + column;
    return pixel * of->groups * of->channels;
}

static bool is_inside(const c10i_axis *axis, int64_t start) {
    return start >= 0 && start + c10i_reach(axis) < axis->size;
}

static void find_corners(corner *corners, const c10i_pixel_convolution *of, c10i_span pixels) {
    const c10i_window *window = &of->window;
    int64_t column = pixels.begin % window->across.outputs;
    int64_t row = pixels.begin / window->across.outputs % window->down.outputs;
    int64_t image = pixels.begin / c10i_outputs_per_plane(window);
    for (int64_t i = 0; i < pixels.end - pixels.begin; i++) {
        const int64_t top = c10i_tap_position(&window->down, row, 0);
        const int64_t left = c10i_tap_position(&window->across, column, 0);
        corners[i] = (corner){image, top, left, -1};
        if (is_inside(&window->down, top) && is_inside(&window->across, left))
            corners[i].offset = pixel_offset(of, image, top, left);
        if (++column == window->across.outputs) {
            column = 0;
            row = row + 1 < window->down.outputs ? row + 1 : 0;
            image += row == 0;
        }
    }
}

/* Some terms of taps that read adjacent memory. */
typedef struct run {
    const float *input; /* at the first channel of its band */
    int64_t below;      /* from a corner to its first tap */
    int64_t beside;
    c10i_span terms;
} run;

/* The last register spills zeros over what comes next. */
C10I_INLINE void copy_terms(float *to, const float *from, int64_t count) {
    const int64_t whole = (count - 1) & -REG_LANES;
    for (int64_t i = 0; i < whole; i += REG_LANES)
        reg_store(to + i, reg_load(from + i));
    reg_store(to + whole, reg_load_first(from + whole, (int)(count - whole)));
}

__attribute__((noinline)) static void gather_padded(float *to, const direct_job *job,
                                                    const run *part, const corner *at) {
    const c10i_pixel_convolution *of = &job->of;
    const int64_t top = at->top + part->below;
    const int64_t left = at->left + part->beside;
    const c10i_span taps = c10i_steps_inside(&of->window.across, left, 1, job->run_taps);
    const int64_t begin = c10i_max(taps.begin * of->band, part->terms.begin);
    const int64_t end = c10i_min(taps.end * of->band, part->terms.end);
    const int64_t count = part->terms.end - part->terms.begin;
    const bool has_inputs = top >= 0 && top < of->window.down.size && begin < end;
    if (!has_inputs || end - begin < count)
        memset(to, 0, (size_t)count * sizeof(float));
    if (has_inputs)
        copy_terms(to + (begin - part->terms.begin),
                   part->input + (pixel_offset(of, at->image, top, left) + begin), end - begin);
}

static void gather_patches(float *patches, const direct_job *job, const float *input,
                           const corner *corners, int64_t pixels, c10i_span chunk) {
    const c10i_pixel_convolution *of = &job->of;
    const c10i_window *window = &of->window;
    const int64_t length = job->run_taps * of->band;
    const int64_t stride = job->patch_stride;
    for (int64_t first = chunk.begin / length * length; first < chunk.end; first += length) {
        const int64_t tap = first / of->band % c10i_tap_count(window);
        const run part = {
            .input = input + first / of->band / c10i_tap_count(window) * of->band,
            .below = tap / window->across.kernel * window->down.dilation,
            .beside = tap % window->across.kernel * window->across.dilation,
            .terms = {c10i_max(chunk.begin - first, 0), c10i_min(chunk.end - first, length)},
        };
        /* Only a window that fits the input uses this, and then the limits change nothing. */
        const int64_t from_corner = pixel_offset(of, 0, c10i_min(part.below, window->down.size),
                                                 c10i_min(part.beside, window->across.size));
        float *to = patches + (first + part.terms.begin - chunk.begin);
        const int64_t count = part.terms.end - part.terms.begin;
        const int64_t skipped = part.input - input + from_corner + part.terms.begin;
        for (int64_t pixel = 0; pixel < pixels; pixel++, to += stride) {
            if (corners[pixel].offset < 0)
                gather_padded(to, job, &part, &corners[pixel]);
            else
                copy_terms(to, input + (corners[pixel].offset + skipped), count);
        }
    }
}

/* Has the product of one panel prefetch its share of what is needed next. */
static void look_ahead(c10i_filter_product *block, const direct_job *job, c10i_span filters,
                       int64_t filter) {
    if (job->has_few_weights) {
        /* The next block's outputs follow this one's. */
        const int64_t next = block->rows * (block->sums_stride + filter) - filter;
        const int64_t bytes = block->rows * block->columns * (int64_t)sizeof(float);
        block->ahead = (uintptr_t)block->sums + (uintptr_t)next * sizeof(float);
        block->ahead_step = c10i_ahead_step(block->rows, c10i_ceil_div(bytes, block->depth));
        return;
    }
    /* This chunk of the next panel, or the next chunk of the first. */
    const int64_t next = filter + PANEL_FILTERS < filters.end
                             ? PANEL_FILTERS * job->depth
                             : PANEL_FILTERS * block->depth - (filter - filters.begin) * job->depth;
    block->ahead = (uintptr_t)block->b.data + (uintptr_t)next * sizeof(float);
    block->ahead_step = c10i_ahead_step(block->rows, sizeof(float[PANEL_FILTERS]));
}

static void convolve_pixels(const void *context, int64_t index, void *patches) {
    const direct_job *job = context;
    const c10i_pixel_convolution *of = &job->of;
    const c10i_pixel_task task = c10i_pixel_task_at(&job->split, index);
    const float *input = of->input + task.group * of->channels;
    const int64_t first_filter = task.group * of->filters;
    c10i_filter_product block = {
        .rows = task.items.end - task.items.begin,
        .a = {patches, job->is_pointwise ? of->groups * of->channels : job->patch_stride},
        .bounds = c10i_bounds_of(C10I_ACTIVATION_NONE),
        .sums_stride = of->groups * of->filters,
    };
    const int64_t first_output = task.items.begin * block.sums_stride + first_filter;
    corner corners[MOST_PIXELS];
    find_corners(corners, of, task.items);

    for (int64_t k = 0; k < job->depth; k += job->chunk) {
        block.depth = c10i_min(job->chunk, job->depth - k);
        const bool is_last = k + block.depth == job->depth;
        if (is_last)
            block.bounds = c10i_bounds_of(of->activation);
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
            block.addend = is_last && of->residual ? of->residual + first_output + filter : NULL;
            block.start = k == 0 ? (c10i_float_rows){c10i_biases_at(of, first_filter + filter), 0}
                                 : (c10i_float_rows){block.sums, block.sums_stride};
            look_ahead(&block, job, task.filters, filter);
            c10i_multiply_by_panel(&block);
        }
    }
    c10i_finish_pixels(of, first_output + task.filters.begin, block.rows,
                       task.filters.end - task.filters.begin);
}

c10l_status c10i_convolve_directly(const c10i_pixel_convolution *of) {
    enum { PIXELS_PER_LOAD = 8 }; /* as many multiply-adds take as long as loading a weight */
    enum { FEW_WEIGHTS = 8192 };  /* they fill the first-level cache */
    const c10i_window *window = &of->window;
    const int64_t depth = of->channels * c10i_tap_count(window);
    const int64_t pixels = of->images * c10i_outputs_per_plane(window);
    const int64_t threads = c10i_threads_for((double)(pixels + PIXELS_PER_LOAD) * (double)depth *
                                             (double)(of->groups * of->filters));
    const int64_t chunk =
        c10i_round_up(c10i_ceil_div(depth, c10i_ceil_div(depth, INDIRECT_DEPTH)), VEC_LANES);
    const direct_job job = {
        .of = *of,
        .split =
            c10i_split_pixels(of, pixels, chunk >= depth ? SHALLOW_PIXELS : MOST_PIXELS, threads),
        .depth = depth,
        .chunk = chunk,
        .patch_stride = chunk + VEC_LANES,
        .run_taps = of->band == of->groups * of->channels && window->across.dilation == 1
                        ? window->across.kernel
                        : 1,
        .is_pointwise = c10i_is_pointwise(window),
        .has_few_weights = of->groups == 1 && depth * of->filters <= FEW_WEIGHTS,
    };
    const c10i_tasks tasks = {convolve_pixels, &job,
                              of->groups * job.split.parts * job.split.blocks,
                              job.split.block_items * job.patch_stride * (int64_t)sizeof(float)};
    return c10i_run_tasks(&tasks, threads);
}
