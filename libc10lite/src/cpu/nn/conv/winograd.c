/* Winograd's minimal filtering F(4x4, 3x3), with channels last. A tile of 4 by 4 outputs reads 6 by
 * 6 inputs. Those and the 3 by 3 weights are each transformed to 36 points, where the sum over the
 * channels is a matrix product of tiles by channels by filters. That takes 36 multiplications for
 * the 144 of the direct method.
 *
 * Transformed weights would be four times as large, and reading those from memory takes longer than
 * making them. So each task transforms them as it goes, a few at a time. */
#include "cpu/driver/tasks.h"
#include "cpu/nn/conv/channels_last.h"

#include <math.h>
#include <stdatomic.h>

enum {
    TAPS = 3,
    OUTPUTS = 4,
    POINTS = OUTPUTS + TAPS - 1,
    LONGEST_CHUNK = 64,
    MOST_TILES = 56,               /* in a block; their sums for a panel take 252 KiB */
    MOST_TILE_CHANNELS = 16 << 10, /* in a block, whose transformed inputs then take 2.25 MiB */
};

/* Polynomials are evaluated at 0, near, -near, far, -far and infinity. These two have exact powers,
 * and give about a quarter of the error of the usual 1 and 2. */
static const float near = 0.625F;
static const float far = 1.5F;

typedef struct winograd_job {
    c10i_pixel_convolution of;
    c10i_pixel_split split;
    int64_t tiles_down;
    int64_t tiles_across;
    int64_t chunk; /* channels in one chain of additions, which fixes the order of summation */
    /* From point to point in the scratch space. A line is added so that they use all cache sets. */
    int64_t input_step;
    int64_t sum_step;
    atomic_bool *met_non_finite;
} winograd_job;

/* A task's scratch space. */
typedef struct transforms {
    float *weights; /* one row of points: [point][channel in the chunk][filter in the panel] */
    float *sums;    /* [point][tile][filter in the panel] */
    float *inputs;  /* [chunk][point][tile][channel in the chunk] */
} transforms;

/* From point to point, with an offset that spreads short chunks over the sets of the cache. */
enum { WEIGHT_STEP = (LONGEST_CHUNK + 5) * PANEL_FILTERS };

/* Where a tile's first output is. */
typedef struct place {
    int64_t image;
    int64_t row;
    int64_t column;
} place;

C10I_INLINE reg_f32 plus_times(reg_f32 a, float factor, reg_f32 b) {
    return reg_fma(reg_splat(factor), b, a);
}

/* The three transforms along one axis. The divisions of Lagrange's formula are all in the last. */

C10I_INLINE void transform_inputs(reg_f32 to[POINTS], const reg_f32 from[POINTS]) {
    const float product = near * near * far * far;
    const float sum = near * near + far * far;
    const reg_f32 near_even = plus_times(from[4], -far * far, from[2]);
    const reg_f32 near_odd = plus_times(from[3], -far * far, from[1]);
    const reg_f32 far_even = plus_times(from[4], -near * near, from[2]);
    const reg_f32 far_odd = plus_times(from[3], -near * near, from[1]);
    to[0] = plus_times(plus_times(from[4], -sum, from[2]), product, from[0]);
    to[1] = plus_times(near_even, near, near_odd);
    to[2] = plus_times(near_even, -near, near_odd);
    to[3] = plus_times(far_even, far, far_odd);
    to[4] = plus_times(far_even, -far, far_odd);
    to[5] = plus_times(plus_times(from[5], -sum, from[3]), product, from[1]);
}

C10I_INLINE reg_f32 weights_at(float point, const reg_f32 taps[TAPS]) {
    return plus_times(plus_times(taps[0], point * point, taps[2]), point, taps[1]);
}

C10I_INLINE void transform_sums(reg_f32 to[OUTPUTS], const reg_f32 from[POINTS]) {
    const float gap = far * far - near * near;
    const reg_f32 near_scale = reg_splat(-1 / (2 * near * near * gap));
    const reg_f32 far_scale = reg_splat(1 / (2 * far * far * gap));
    const reg_f32 near_even = (from[1] + from[2]) * near_scale;
    const reg_f32 near_odd = (from[1] - from[2]) * near_scale;
    const reg_f32 far_even = (from[3] + from[4]) * far_scale;
    const reg_f32 far_odd = (from[3] - from[4]) * far_scale;
    to[0] = plus_times(near_even + far_even, 1 / (near * near * far * far), from[0]);
    to[1] = plus_times(near_odd * reg_splat(near), far, far_odd);
    to[2] = plus_times(near_even * reg_splat(near * near), far * far, far_even);
    to[3] = plus_times(plus_times(from[5], near * near * near, near_odd), far * far * far, far_odd);
}

static place place_of(const winograd_job *job, int64_t tile) {
    const int64_t band = tile / job->tiles_across;
    return (place){band / job->tiles_down, band % job->tiles_down * OUTPUTS,
                   tile % job->tiles_across * OUTPUTS};
}

static int64_t output_offset(const c10i_pixel_convolution *of, place at, int64_t filter) {
    const int64_t row = at.image * of->window.down.outputs + at.row;
    return (row * of->window.across.outputs + at.column) * of->groups * of->filters + filter;
}

/* Transforms `count` channels, at most a register, of pixels that are NULL in the padding. */
static void transform_tile(float *to, int64_t step, const float *pixels[POINTS][POINTS],
                           int64_t channel, int64_t count) {
    reg_f32 columns[POINTS][POINTS];
    reg_f32 line[POINTS];
    for (int j = 0; j < POINTS; j++) {
        VEC_UNROLL
        for (int i = 0; i < POINTS; i++)
            line[i] = pixels[i][j] ? c10i_load_lanes(pixels[i][j] + channel, count) : reg_splat(0);
        transform_inputs(columns[j], line);
    }
    for (int i = 0; i < POINTS; i++) {
        reg_f32 points[POINTS];
        VEC_UNROLL
        for (int j = 0; j < POINTS; j++)
            line[j] = columns[j][i];
        transform_inputs(points, line);
        VEC_UNROLL
        for (int j = 0; j < POINTS; j++, to += step)
            reg_store(to, points[j]);
    }
}

static void read_tile(float *to, const winograd_job *job, int64_t group, place at) {
    const c10i_pixel_convolution *of = &job->of;
    const c10i_axis *down = &of->window.down;
    const c10i_axis *across = &of->window.across;
    const int64_t top = at.row - down->padding;
    const int64_t left = at.column - across->padding;
    const c10i_span rows = c10i_steps_inside(down, top, 1, POINTS);
    const c10i_span columns = c10i_steps_inside(across, left, 1, POINTS);
    const float *pixels[POINTS][POINTS] = {0};
    for (int64_t i = rows.begin; i < rows.end; i++) {
        const int64_t first = (at.image * down->size + top + i) * across->size + left;
        for (int64_t j = columns.begin; j < columns.end; j++)
            pixels[i][j] = of->input + ((first + j) * of->groups + group) * of->channels;
    }
    for (int64_t first = 0; first < of->channels; first += job->chunk) {
        const int64_t count = c10i_min(job->chunk, of->channels - first);
        for (int64_t i = 0; i < count; i += REG_LANES)
            transform_tile(to + i, job->input_step, pixels, first + i, count - i);
        to += job->input_step * POINTS * POINTS;
    }
}

/* Transforms the weights of `channels` in one band, whose taps are `tap_step` apart, to one row of
 * points. The first and the last row need only one row of taps. */
C10I_INLINE void transform_band(float *to, c10i_float_rows band, int64_t tap_step, int64_t channels,
                                int row, bool is_outer) {
    const float points[POINTS] = {0, near, -near, far, -far};
    const float point = points[row];
    const int64_t row_step = TAPS * tap_step;
    const float *first = band.data + (row == POINTS - 1 ? (TAPS - 1) * row_step : 0);
    for (int64_t channel = 0; channel < channels; channel++) {
        for (int64_t filter = 0; filter < band.stride; filter += REG_LANES) {
            const float *from = first + channel * band.stride + filter;
            reg_f32 taps[TAPS];
            VEC_UNROLL
            for (int j = 0; j < TAPS; j++, from += tap_step) {
                taps[j] = reg_load(from);
                if (!is_outer)
                    taps[j] = weights_at(point, (reg_f32[]){taps[j], reg_load(from + row_step),
                                                            reg_load(from + 2 * row_step)});
            }
            float *target = to + channel * PANEL_FILTERS + filter;
            reg_store(target, taps[0]);
            VEC_UNROLL
            for (int64_t j = 1; j < POINTS - 1; j++)
                reg_store(target + j * WEIGHT_STEP, weights_at(points[j], taps));
            reg_store(target + (int64_t)(POINTS - 1) * WEIGHT_STEP, taps[TAPS - 1]);
        }
    }
}

/* The first tap of a channel. */
static c10i_float_rows taps_of(c10i_float_rows panel, int64_t band, int64_t channel) {
    const int64_t row = band == C10I_WINOGRAD_BAND ? channel * TAPS * TAPS : channel;
    return (c10i_float_rows){panel.data + row * panel.stride, panel.stride};
}

static void transform_weights(float *to, c10i_float_rows panel, int64_t band, c10i_span channels,
                              int row) {
    for (int64_t channel = channels.begin; channel < channels.end; channel += band) {
        const c10i_float_rows from = taps_of(panel, band, channel);
        const int64_t count = c10i_min(band, channels.end - channel);
        if (row == 0 || row == POINTS - 1)
            transform_band(to, from, band * panel.stride, count, row, true);
        else
            transform_band(to, from, band * panel.stride, count, row, false);
        to += count * PANEL_FILTERS;
    }
}

/* Sums the products of a block's tiles with one panel, at every point. */
static void multiply_points(const winograd_job *job, transforms at, c10i_float_rows panel,
                            int64_t tiles) {
    enum { BYTES_PER_POINT = sizeof(float[TAPS][TAPS][PANEL_FILTERS]) / POINTS / POINTS };
    static const float zeros[PANEL_FILTERS];
    const int64_t channels = job->of.channels;
    c10i_filter_product block = {
        .rows = tiles,
        .columns = panel.stride,
        .a.stride = job->chunk,
        .b.stride = PANEL_FILTERS,
        .bounds = c10i_bounds_of(C10I_ACTIVATION_NONE),
        .sums_stride = PANEL_FILTERS,
        .ahead_step = c10i_ahead_step(tiles, BYTES_PER_POINT),
    };
    block.a.data = at.inputs;
    for (int64_t channel = 0; channel < channels; channel += job->chunk) {
        const c10i_span chunk = {channel, c10i_min(channel + job->chunk, channels)};
        block.depth = chunk.end - chunk.begin;
        /* Each point prefetches its share of the weights that lie after the chunk's bands. */
        block.ahead = (uintptr_t)(panel.data + chunk.end * TAPS * TAPS * panel.stride);
        block.sums = at.sums;
        for (int i = 0; i < POINTS; i++) {
            transform_weights(at.weights, panel, job->of.band, chunk, i);
            for (int64_t j = 0; j < POINTS; j++) {
                block.b.data = at.weights + j * WEIGHT_STEP;
                block.start = channel == 0 ? (c10i_float_rows){zeros, 0}
                                           : (c10i_float_rows){block.sums, PANEL_FILTERS};
                c10i_multiply_by_panel(&block);
                block.a.data += job->input_step;
                block.sums += job->sum_step;
                block.ahead += (uintptr_t)block.depth * BYTES_PER_POINT;
            }
        }
    }
}

/* Turns the sums of a tile into `count` outputs in each pixel, at most a register, from `filter`
 * on. Returns whether they are all finite. */
static bool write_tile(const winograd_job *job, const float *sums, place at, int64_t filter,
                       int64_t count) {
    const c10i_pixel_convolution *of = &job->of;
    const int64_t pixel_size = of->groups * of->filters;
    const int64_t rows = c10i_min(OUTPUTS, of->window.down.outputs - at.row);
    const int64_t columns = c10i_min(OUTPUTS, of->window.across.outputs - at.column);
    const reg_f32 bias = c10i_load_lanes(c10i_biases_at(of, filter), count);
    reg_f32 halfway[POINTS][OUTPUTS];
    reg_f32 line[POINTS];
    for (int j = 0; j < POINTS; j++) {
        VEC_UNROLL
        for (int i = 0; i < POINTS; i++)
            line[i] = c10i_load_lanes(sums + (i * POINTS + j) * job->sum_step, count);
        transform_sums(halfway[j], line);
    }
    const int64_t first = output_offset(of, at, filter);
    const int64_t row_size = of->window.across.outputs * pixel_size;
    const c10i_bounds bounds = c10i_bounds_of(of->activation);
    const float *residual = of->residual;
    float *output = of->output;
    reg_f32 zeros_or_nan = reg_splat(0);
    for (int i = 0; i < rows; i++) {
        reg_f32 outputs[OUTPUTS];
        VEC_UNROLL
        for (int j = 0; j < POINTS; j++)
            line[j] = halfway[j][i];
        transform_sums(outputs, line);
        VEC_UNROLL
        for (int j = 0; j < OUTPUTS; j++) {
            zeros_or_nan = plus_times(zeros_or_nan, 0, outputs[j]);
            if (j >= columns)
                continue;
            const int64_t target = first + i * row_size + j * pixel_size;
            outputs[j] += bias;
            if (residual)
                outputs[j] += c10i_load_lanes(residual + target, count);
            c10i_store_lanes(output + target, c10i_clamp_lanes(outputs[j], bounds), count);
        }
    }
    return reg_mask_to_bits(reg_eq(zeros_or_nan, zeros_or_nan)) == (1U << REG_LANES) - 1;
}

/* Takes together the tiles that lie side by side. */
static void finish_tiles(const winograd_job *job, const c10i_pixel_task *task) {
    const c10i_pixel_convolution *of = &job->of;
    const int64_t filter = task->group * of->filters + task->filters.begin;
    for (int64_t tile = task->items.begin, count; tile < task->items.end; tile += count) {
        place at = place_of(job, tile);
        count = c10i_min(task->items.end - tile, job->tiles_across - at.column / OUTPUTS);
        const int64_t pixels = c10i_min(count * OUTPUTS, of->window.across.outputs - at.column);
        for (int i = 0; i < OUTPUTS && at.row < of->window.down.outputs; i++, at.row++)
            c10i_finish_pixels(of, output_offset(of, at, filter), pixels,
                               task->filters.end - task->filters.begin);
    }
}

static int64_t inputs_offset(const winograd_job *job) {
    return POINTS * (WEIGHT_STEP + POINTS * job->sum_step);
}

static void convolve_tiles(const void *context, int64_t index, void *scratch) {
    const winograd_job *job = context;
    const c10i_pixel_task task = c10i_pixel_task_at(&job->split, index);
    const int64_t tiles = task.items.end - task.items.begin;
    float *floats = scratch;
    const transforms at = {floats, floats + POINTS * WEIGHT_STEP, floats + inputs_offset(job)};
    place places[MOST_TILES];
    for (int64_t tile = 0; tile < tiles; tile++) {
        places[tile] = place_of(job, task.items.begin + tile);
        read_tile(at.inputs + tile * job->chunk, job, task.group, places[tile]);
    }
    bool is_finite = true;
    for (int64_t filter = task.filters.begin; filter < task.filters.end; filter += PANEL_FILTERS) {
        const c10i_float_rows panel = c10i_panel_at(&job->of, task.group, filter);
        multiply_points(job, at, panel, tiles);
        for (int64_t tile = 0; tile < tiles; tile++) {
            for (int64_t i = 0; i < panel.stride; i += REG_LANES)
                is_finite &=
                    write_tile(job, at.sums + tile * PANEL_FILTERS + i, places[tile],
                               task.group * job->of.filters + filter + i, panel.stride - i);
        }
    }
    finish_tiles(job, &task);
    if (!is_finite) /* Relaxed: the end of the loop publishes it. */
        atomic_store_explicit(job->met_non_finite, true, memory_order_relaxed);
}

static int64_t tile_count(const c10i_pixel_convolution *of) {
    return of->images * c10i_ceil_div(of->window.down.outputs, OUTPUTS) *
           c10i_ceil_div(of->window.across.outputs, OUTPUTS);
}

/* In multiply-adds, for one group. */
static double work_of(const c10i_pixel_convolution *of) {
    /* What a transform costs at each point, as measured. */
    enum { PER_WEIGHT = 5, PER_INPUT = 10, PER_SUM = 10 };
    const double tiles = (double)tile_count(of);
    const double channels = (double)of->channels;
    const double filters = (double)of->filters;
    return POINTS * POINTS *
           ((tiles + PER_WEIGHT) * channels * filters +
            tiles * (PER_INPUT * channels + PER_SUM * filters));
}

bool c10i_suits_winograd(const c10i_window *window) {
    for (int i = 1; i < C10I_MAX_AXES; i++) {
        const c10i_axis *axis = &window->along[i];
        if (axis->kernel != TAPS || axis->stride != 1 || axis->dilation != 1)
            return false;
    }
    return true;
}

double c10i_winograd_cost(const c10i_pixel_convolution *of) {
    if (!c10i_suits_winograd(&of->window) || of->channels < VEC_LANES)
        return INFINITY;
    const double pixels = (double)(of->images * c10i_outputs_per_plane(&of->window));
    return work_of(of) / (pixels * (double)(TAPS * TAPS * of->channels * of->filters));
}

/* With few tiles the time goes to the weights, and a short chunk keeps their transforms in the
 * first-level cache. With many it goes to the sums, which a long one updates less often. */
static int64_t chunk_for(int64_t tiles) {

    return tiles <= 8 ? LONGEST_CHUNK / 4 : tiles <= 32 ? LONGEST_CHUNK / 2 : LONGEST_CHUNK;
}

c10l_status c10i_convolve_by_winograd(const c10i_pixel_convolution *of) {
    const int64_t threads = c10i_threads_for(work_of(of) * (double)of->groups);
    const int64_t most_tiles = c10i_min(MOST_TILES, MOST_TILE_CHANNELS / of->channels);
    atomic_bool met_non_finite = false;
    winograd_job job = {
        .of = *of,
        .split = c10i_split_pixels(of, tile_count(of), most_tiles, threads),
        .tiles_down = c10i_ceil_div(of->window.down.outputs, OUTPUTS),
        .tiles_across = c10i_ceil_div(of->window.across.outputs, OUTPUTS),
        .chunk = chunk_for(tile_count(of)),
        .met_non_finite = &met_non_finite,
    };
    job.input_step = job.split.block_items * job.chunk + VEC_LANES;
    job.sum_step = job.split.block_items * PANEL_FILTERS + VEC_LANES;
    const int64_t floats = inputs_offset(&job) + c10i_ceil_div(of->channels, job.chunk) * POINTS *
                                                     POINTS * job.input_step;
    const c10i_tasks tasks = {convolve_tiles, &job, of->groups * job.split.parts * job.split.blocks,
                              floats * (int64_t)sizeof(float)};
    C10I_TRY(c10i_run_tasks(&tasks, threads));
    /* The transforms spread a NaN or an infinity over its tile, and can overflow by themselves. */
    return met_non_finite ? c10i_convolve_directly(of) : C10L_OK;
}
