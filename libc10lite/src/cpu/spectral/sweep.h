/* Transforms of complex lines whose length has only small prime factors.
 *
 * A sweep takes lines through the butterflies, one in each lane. Where there are too few lines to
 * fill the lanes, or they are too long for the cache, each is split into a matrix, as in Bailey's
 * four-step algorithm: one sweep transforms its columns, and a second its rows. */
#pragma once

#include "cpu/driver/tasks.h"
#include "cpu/spectral/untangle.h"

/* Element j of line i is data[i * pitch + j * step]. */
typedef struct lines {
    number *data;
    int64_t step, pitch;
} lines;

/* The scratch space of one task. */
typedef struct workspace {
    int64_t parts;  /* the threads that share each of its steps */
    point *points;  /* the lanes of each part */
    number *spare;  /* one split line */
    number *padded; /* the lines of Bluestein's convolution */
    number *whole;  /* the complex lines that stand for real ones of odd length */
} workspace;

typedef struct smooth_plan {
    int64_t length;
    bool is_split;
    radix_plan first, second; /* unless it is split, the first does it all */

    /* Between the sweeps, element k of column c is multiplied by the root of power k * c. That is
     * the product of one from `roots`, for a multiple of MOST_LANES, and one from `near_twiddles`,
     * which has the rest of c in its lanes. */
    c10i_roots roots;
    point *near_twiddles;
} smooth_plan;

enum { POINTS_PER_TWIDDLE = MOST_LANES / LANES };

static bool is_worth_splitting(int64_t length, int64_t line_count, bool is_strided) {
    /* Up to the first, the rows of the matrix would not fill the lanes either. The second
     * keeps the points well within the second-level cache. Strided lines are slow to read one at a
     * time. */
    enum { SHORT = 255, CACHED = 1536, CACHED_IF_STRIDED = 1 << 16 };
    if (line_count < MOST_LANES / 2)
        return length > SHORT;
    return length > (is_strided ? CACHED_IF_STRIDED : CACHED);
}

OUT_OF_LINE c10l_status plan_smooth(c10i_fft_tables *tables, int64_t length, bool is_split,
                                    smooth_plan *plan) {
    *plan = (smooth_plan){.length = length, .is_split = is_split};
    const int64_t height = is_split ? c10i_fft_middle_divisor(length) : length;
    C10I_TRY(plan_radices(tables, height, &plan->first));
    if (!is_split)
        return C10L_OK;
    const int64_t width = length / height;
    C10I_ASSERT(width >= MOST_LANES); /* or the powers below would pass the order */
    C10I_TRY(plan_radices(tables, width, &plan->second));
    C10I_TRY(c10i_make_roots(tables, length, &plan->roots));
    plan->near_twiddles = c10i_fft_new_table(tables, height * POINTS_PER_TWIDDLE, sizeof(point));
    C10I_TRY(c10i_status_of(plan->near_twiddles));
    for (int64_t k = 0; k < height; k++) {
        C10I_KEEP_LOOP
        for (int64_t column = 0; column < MOST_LANES; column++) {
            const number root = rounded(c10i_root_at(&plan->roots, k * column));
            point *twiddle = &plan->near_twiddles[k * POINTS_PER_TWIDDLE + column / LANES];
            twiddle->re[column % LANES] = root.re;
            twiddle->im[column % LANES] = root.im;
        }
    }
    return C10L_OK;
}

/* With one to spare for the last bin of a real signal. */
static int64_t points_per_part(const smooth_plan *plan) {
    return (plan->is_split ? plan->second.length : plan->length) + 1;
}

typedef struct sweep {
    const radix_plan *plan;
    lines from, to;
    int64_t count;
    bool swaps_input, swaps_output;
    real scale;
    const smooth_plan *split; /* whose columns these lines are, or NULL */
    const number *real_roots; /* if the lines on one side are the spectra of real signals */
    point *points;
} sweep;

/* The processor cannot foresee accesses that jump from line to line. The address may lie outside
 * the array, so it is worked out as an integer. */
C10I_INLINE void prefetch(const number *near, int64_t distance) {
    const uintptr_t address = (uintptr_t)near + (uintptr_t)distance * sizeof *near;
    __builtin_prefetch((const void *)address); /* NOLINT(performance-no-int-to-ptr) */
}

C10I_INLINE void prefetch_later_point(const number *elements, int64_t step) {
    enum { STEPS_AHEAD = 12, NUMBERS_PER_CACHE_LINE = C10I_CACHE_LINE / sizeof(number) };
    for (int64_t i = 0; i < LANES; i += NUMBERS_PER_CACHE_LINE)
        prefetch(elements, STEPS_AHEAD * step + i);
}

/* Adjacent elements are moved in squares, which are transposed in registers. */
enum { SQUARE_WIDTH = LANES / 2 };

/* Spare lanes repeat the last row. */
C10I_INLINE void load_square(const number *rows, int64_t pitch, int64_t count, bool swaps,
                             const int32_t *places, point *points) {
    lanes square[LANES];
    VEC_UNROLL
    for (int64_t lane = 0; lane < LANES; lane++) {
        square[lane] = load_numbers(rows);
        prefetch(rows, LANES * pitch);
        rows += lane + 1 < count ? pitch : 0;
    }
    transpose(square);
    char *re = (char *)(swaps ? &points->im : &points->re);
    char *im = (char *)(swaps ? &points->re : &points->im);
    VEC_UNROLL
    for (int64_t j = 0; j < SQUARE_WIDTH; j++) {
        const size_t offset = (size_t)places[j] * sizeof(point);
        *(lanes *)(re + offset) = square[2 * j];
        *(lanes *)(im + offset) = square[2 * j + 1];
    }
}

C10I_INLINE void store_square(number *rows, int64_t pitch, int64_t count, bool swaps, real scale,
                              const point *points) {
    lanes square[LANES];
    VEC_UNROLL
    for (int64_t j = 0; j < SQUARE_WIDTH; j++) {
        square[2 * j] = *(swaps ? &points[j].im : &points[j].re) * scale;
        square[2 * j + 1] = *(swaps ? &points[j].re : &points[j].im) * scale;
    }
    transpose(square);
    VEC_UNROLL
    for (int64_t lane = 0; lane < LANES; lane++) {
        if (lane == count)
            return;
        store_numbers(rows + lane * pitch, square[lane]);
        prefetch(rows + lane * pitch, LANES * pitch);
    }
}

/* The last square of a row overlaps the one before, if the length is no multiple of its width. */
OUT_OF_LINE void load_lines(const sweep *job, int64_t first, int64_t length, point *points) {
    const lines from = {job->from.data + first * job->from.pitch, job->from.step, job->from.pitch};
    const int64_t count = c10i_min(LANES, job->count - first);
    const int32_t *places = job->plan->places;
    const bool swaps = job->swaps_input;
    if (from.step == 1 && length >= SQUARE_WIDTH) {
        for (int64_t j = 0; j < length; j += SQUARE_WIDTH) {
            const int64_t at = c10i_min(j, length - SQUARE_WIDTH);
            load_square(from.data + at, from.pitch, count, swaps, places + at, points);
        }
        return;
    }
    for (int64_t j = 0; j < length; j++) {
        const number *elements = from.data + j * from.step;
        prefetch_later_point(elements, from.step);
        points[places[j]] = swapped_if(swaps, load_point(elements, from.pitch, count));
    }
}

OUT_OF_LINE void store_lines(const sweep *job, int64_t first, int64_t length, const point *points) {
    const lines to = {job->to.data + first * job->to.pitch, job->to.step, job->to.pitch};
    const int64_t count = c10i_min(LANES, job->count - first);
    const bool swaps = job->swaps_output;
    const real scale = job->scale;
    if (to.step == 1 && length >= SQUARE_WIDTH) {
        for (int64_t k = 0; k < length; k += SQUARE_WIDTH) {
            const int64_t at = c10i_min(k, length - SQUARE_WIDTH);
            store_square(to.data + at, to.pitch, count, swaps, scale, points + at);
        }
        return;
    }
    for (int64_t k = 0; k < length; k++) {
        number *elements = to.data + k * to.step;
        prefetch_later_point(elements, to.step);
        store_point(elements, to.pitch, swapped_if(swaps, scaled(points[k], scale)), count);
    }
}

static void twiddle_columns(const smooth_plan *plan, int64_t first_column, point *points) {
    const int64_t near = first_column % MOST_LANES, far = first_column - near;
    const point *twiddles = plan->near_twiddles + near / LANES;
    const c10i_roots roots = plan->roots;
    for (int64_t k = 1; k < plan->first.length; k++) {
        const number root = rounded(c10i_root_at(&roots, k * far));
        points[k] = times(points[k], times_number(twiddles[k * POINTS_PER_TWIDDLE], root));
    }
}

OUT_OF_LINE void sweep_blocks(const void *context, int64_t part, int64_t begin, int64_t end) {
    const sweep *job = context;
    const radix_plan *plan = job->plan;
    const bool reads_bins = job->real_roots && job->swaps_output;
    const bool writes_bins = job->real_roots && !reads_bins;
    point *points = job->points + part * (plan->length + 1);
    for (int64_t first = begin * LANES; first < end * LANES; first += LANES) {
        load_lines(job, first, plan->length + reads_bins, points);
        if (reads_bins)
            untangle_points(plan, job->real_roots, points, true);
        run_passes(plan, points, plan->length, plan->factors.count);
        if (writes_bins)
            untangle_points(plan, job->real_roots, points, false);
        if (job->split)
            twiddle_columns(job->split, first, points);
        store_lines(job, first, plan->length + writes_bins, points);
    }
}

OUT_OF_LINE void run_sweep(sweep *job, const workspace *work) {
    job->points = work->points;
    c10i_run_parts(sweep_blocks, job, c10i_ceil_div(job->count, LANES), work->parts);
}

/* Some lines to transform. `to` is `from`, or else overlaps it nowhere. */
typedef struct batch {
    lines from, to;
    int64_t count;
    bool is_inverse;
    real scale;
} batch;

OUT_OF_LINE void transform_smooth(const smooth_plan *plan, batch job, const workspace *work) {
    const bool swaps = job.is_inverse;
    if (!plan->is_split) {
        run_sweep(&(sweep){&plan->first, job.from, job.to, job.count, swaps, swaps, job.scale},
                  work);
        return;
    }
    const int64_t height = plan->first.length, width = plan->second.length;
    for (int64_t line = 0; line < job.count; line++) {
        number *from = job.from.data + line * job.from.pitch;
        number *to = job.to.data + line * job.to.pitch;
        /* The first sweep writes its columns as rows, so that the second can work in place. */
        number *middle = from != to && job.to.step == 1 ? to : work->spare;
        sweep columns = {.plan = &plan->first,
                         .from = {from, width * job.from.step, job.from.step},
                         .to = {middle, 1, height},
                         .count = width,
                         .swaps_input = swaps,
                         .scale = 1,
                         .split = plan};
        run_sweep(&columns, work);
        sweep rows = {.plan = &plan->second,
                      .from = {middle, height, 1},
                      .to = {to, height * job.to.step, job.to.step},
                      .count = height,
                      .swaps_output = swaps,
                      .scale = job.scale};
        run_sweep(&rows, work);
    }
}
