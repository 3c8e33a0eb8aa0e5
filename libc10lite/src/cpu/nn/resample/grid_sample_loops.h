/* The loops of sampling at a grid, written over a block of points for the compiler to vectorize.
 * The file that includes this defines `real`, `multiply_add(a, b, c)`, and what adds to 16 sums:
 *
 *     add_gathered(sums, factors, plane, offsets):
 *         sums[i] += factors[i] * (offsets[i] < 0 ? 0 : plane[offsets[i]]) */
#pragma once

#include "base/common.h"
#include "cpu/driver/cast.h"
#include "cpu/driver/lanes.h"
#include "cpu/driver/long_sums.h"
#include "cpu/nn/resample/grid_sample.h"

#include <string.h>
#include <tgmath.h>

enum { BLOCK = C10I_GRID_BLOCK, GATHERED = 16, MOST_TAPS = 4, MOST_CORNERS = 16 };

/* Unrolled, these loops would be twice the size and no faster. */
#define FOR_POINTS(i) C10I_KEEP_LOOP for (int64_t i = 0; (i) < BLOCK; (i)++)

/* The weight of each tap as a polynomial in the fraction of the position, from the constant on. */
static const struct filter {
    int taps;
    real polynomials[MOST_TAPS][MOST_TAPS];
} filters[] = {
    [C10I_SAMPLE_NEAREST] = {1, {{1}}},
    [C10I_SAMPLE_LINEAR] = {2, {{1, -1}, {0, 1}}},
    /* Keys's cubic convolution, with a = -0.75. */
    [C10I_SAMPLE_CUBIC] =
        {4,
         {{0, -0.75, 1.5, -0.75}, {1, 0, -2.25, 1.25}, {0, 0.75, 1.5, -1.25}, {0, 0, -0.75, 0.75}}},
};

typedef struct block {
    int64_t count; /* of points; the tables go on with harmless ones */
    int corners;
    real fractions[3][BLOCK];
    real slopes[3][BLOCK];                /* of the position in the image, by the coordinate */
    int32_t offsets[MOST_CORNERS][BLOCK]; /* in a channel, or -1 outside it */
    real weights[MOST_CORNERS][BLOCK];
} block;

/* Moves positions into the image, unless the padding is zeros. NaN goes to 0. */
static void bring_inside(const c10i_grid_job *job, int32_t size, real *restrict positions,
                         real *restrict slopes) {
    if (job->padding_mode == C10I_OUTSIDE_ZEROS)
        return;
    const real last = (real)(size - 1);
    if (job->padding_mode == C10I_OUTSIDE_REFLECTION) {
        const real mirror = job->align_corners ? 0 : (real)-0.5;
        const real period = 2 * (job->align_corners ? last : (real)size);
        FOR_POINTS (i) {
            const real distance = fabs(positions[i] - mirror);
            const real phase = distance - floor(distance / period) * period;
            const bool is_returning = phase > period - phase;
            slopes[i] = is_returning != (positions[i] < mirror) ? -slopes[i] : slopes[i];
            positions[i] = (is_returning ? period - phase : phase) + mirror;
        }
    }
    FOR_POINTS (i) {
        const real position = positions[i] > 0 ? positions[i] : 0;
        slopes[i] = ((position > 0) & (position < last)) ? slopes[i] : 0;
        positions[i] = position < last ? position : last;
    }
}

/* Fills in the fractions and slopes along an axis, and gives the position of the first tap. */
static void locate_along(const c10i_grid_job *job, int axis, const real *grid, block *restrict self,
                         real *restrict positions) {
    const int32_t size = job->sizes[axis];
    const real scale = (real)(size - job->align_corners) / 2;
    const real shift = job->align_corners ? 0 : (real)-0.5;
    if (job->axes == 2 && self->count == BLOCK) { /* with constants, the loop is vectorized */
        FOR_POINTS (i)
            positions[i] = axis ? grid[2 * i + 1] : grid[2 * i];
    } else {
        memset(positions, 0, BLOCK * sizeof(real));
        for (int64_t i = 0; i < self->count; i++)
            positions[i] = grid[i * job->axes + axis];
    }
    FOR_POINTS (i) {
        positions[i] = multiply_add(positions[i] + 1, scale, shift);
        self->slopes[axis][i] = scale;
    }
    const bool is_cubic = job->interpolation_mode == C10I_SAMPLE_CUBIC;
    if (!is_cubic)
        bring_inside(job, size, positions, self->slopes[axis]);
    const bool is_nearest = job->interpolation_mode == C10I_SAMPLE_NEAREST;
    /* As in PyTorch, a point that is not finite gives NaN in an image, but 0 in a volume. */
    const bool keeps_nan = job->axes == 2;
    FOR_POINTS (i) {
        const real whole = is_nearest ? nearbyint(positions[i]) : floor(positions[i]);
        const real fraction = positions[i] - whole;
        self->fractions[axis][i] = (keeps_nan | (fraction <= 1)) ? fraction : 0;
        positions[i] = whole - (is_cubic ? 1 : 0);
    }
}

/* The index along an axis of one tap of each point, or -1 outside the image. */
static void index_tap(const c10i_grid_job *job, int32_t size, const real *first, int tap,
                      int32_t *restrict indices) {
    real positions[BLOCK];
    FOR_POINTS (i)
        positions[i] = first[i] + (real)tap;
    if (job->interpolation_mode == C10I_SAMPLE_CUBIC)
        bring_inside(job, size, positions, (real[BLOCK]){0});
    FOR_POINTS (i) {
        const bool is_inside = (positions[i] >= 0) & (positions[i] < (real)size);
        indices[i] = (int32_t)(is_inside ? positions[i] : -1);
    }
}

/* Fills in all but the weights, for the points of an image from `first` on. Each axis multiplies
 * the corners by the taps. The last tap comes first, so that the earlier corners are read intact.
 */
static void locate(const c10i_grid_job *job, int64_t image, int64_t first, block *self) {
    const real *grid = (const real *)job->grid + (image * job->points + first) * job->axes;
    const int taps = filters[job->interpolation_mode].taps;
    self->count = c10i_min(BLOCK, job->points - first);
    self->corners = 1;
    memset(self->offsets[0], 0, sizeof self->offsets[0]);
    for (int axis = job->axes - 1; axis >= 0; axis--, self->corners *= taps) {
        const int32_t size = job->sizes[axis];
        real positions[BLOCK];
        locate_along(job, axis, grid, self, positions);
        for (int tap = taps - 1; tap >= 0; tap--) {
            int32_t indices[BLOCK];
            index_tap(job, size, positions, tap, indices);
            for (int corner = 0; corner < self->corners; corner++) {
                const int32_t *outer = self->offsets[corner];
                int32_t *offsets = self->offsets[tap * self->corners + corner];
                C10I_INDEPENDENT
                for (int i = 0; i < BLOCK; i++)
                    offsets[i] = (outer[i] | indices[i]) < 0 ? -1 : outer[i] * size + indices[i];
            }
        }
    }
}

/* The weight of one tap along an axis, differentiated `order` times by the coordinate. */
static void weigh_tap(const struct filter *filter, int tap, int64_t order, const real *fractions,
                      const real *slopes, real *restrict weights) {
    memset(weights, 0, BLOCK * sizeof(real));
    for (int power = filter->taps - 1; power >= order; power--) {
        real coefficient = filter->polynomials[tap][power];
        for (int step = 0; step < order; step++)
            coefficient *= (real)(power - step);
        const bool is_leading = power == filter->taps - 1;
        FOR_POINTS (i)
            weights[i] =
                is_leading ? coefficient : multiply_add(weights[i], fractions[i], coefficient);
    }
    for (int step = 0; step < order && order < filter->taps; step++) {
        FOR_POINTS (i)
            weights[i] *= slopes[i];
    }
}

/* Fills in the weights, in the order of `locate`, with one more derivative along `derived_axis`. */
static void weigh(const c10i_grid_job *job, int derived_axis, block *self) {
    const struct filter *filter = &filters[job->interpolation_mode];
    FOR_POINTS (i)
        self->weights[0][i] = 1;
    for (int axis = job->axes - 1, corners = 1; axis >= 0; axis--, corners *= filter->taps) {
        const int64_t order = job->orders[axis] + (axis == derived_axis);
        for (int tap = filter->taps - 1; tap >= 0; tap--) {
            real factors[BLOCK];
            weigh_tap(filter, tap, order, self->fractions[axis], self->slopes[axis], factors);
            for (int corner = 0; corner < corners; corner++) {
                const real *outer = self->weights[corner];
                real *weights = self->weights[tap * corners + corner];
                C10I_INDEPENDENT
                for (int i = 0; i < BLOCK; i++)
                    weights[i] = outer[i] * factors[i];
            }
        }
    }
}

enum { NO_AXIS = -1 };

static void gather(const c10i_grid_job *job, int64_t image, int64_t first) {
    block points;
    locate(job, image, first, &points);
    weigh(job, NO_AXIS, &points);
    real short_block[BLOCK] = {0};
    for (int64_t plane = image * job->channels; plane < (image + 1) * job->channels; plane++) {
        const real *values = (const real *)job->image + plane * job->area;
        real *samples = (real *)job->result + plane * job->points + first;
        real *to = points.count == BLOCK ? samples : short_block;
        for (int64_t i = 0; i < points.count; i += GATHERED) {
            real sums[GATHERED] = {0};
            for (int corner = 0; corner < points.corners; corner++)
                add_gathered(sums, points.weights[corner] + i, values, points.offsets[corner] + i);
            memcpy(to + i, sums, sizeof sums);
        }
        if (to != samples)
            memcpy(samples, to, (size_t)points.count * sizeof(real));
    }
}

static void scatter(const c10i_grid_job *job, int64_t image, int64_t group) {
    const int64_t per_group = c10i_ceil_div(job->channels, job->tasks_per_image);
    const int64_t begin = image * job->channels + c10i_min(group * per_group, job->channels);
    const int64_t end = c10i_min(begin + per_group, (image + 1) * job->channels);
    double *result = job->result;
    memset(result + begin * job->area, 0, (size_t)((end - begin) * job->area) * sizeof(double));
    for (int64_t first = 0; first < job->points; first += BLOCK) {
        block points;
        locate(job, image, first, &points);
        weigh(job, NO_AXIS, &points);
        for (int64_t plane = begin; plane < end; plane++) {
            const real *samples = (const real *)job->samples + plane * job->points + first;
            double *sums = result + plane * job->area;
            for (int corner = 0; corner < points.corners; corner++) {
                for (int64_t i = 0; i < points.count; i++) {
                    if (points.offsets[corner][i] >= 0)
                        sums[points.offsets[corner][i]] += points.weights[corner][i] * samples[i];
                }
            }
        }
    }
}

/* For each corner, the dot product of the samples and the image over some planes. */
static void dot_corners(const c10i_grid_job *job, const block *points, int64_t first, int64_t begin,
                        int64_t end, real dots[][BLOCK]) {
    memset(dots, 0, (size_t)points->corners * sizeof dots[0]);
    real short_block[BLOCK] = {0};
    for (int64_t plane = begin; plane < end; plane++) {
        const real *values = (const real *)job->image + plane * job->area;
        const real *samples = (const real *)job->samples + plane * job->points + first;
        if (points->count < BLOCK)
            samples = memcpy(short_block, samples, (size_t)points->count * sizeof(real));
        for (int corner = 0; corner < points->corners; corner++) {
            for (int64_t i = 0; i < points->count; i += GATHERED)
                add_gathered(dots[corner] + i, samples + i, values, points->offsets[corner] + i);
        }
    }
}

static void differentiate(const c10i_grid_job *job, int64_t image, int64_t first) {
    real *result = (real *)job->result + (image * job->points + first) * job->axes;
    if (job->interpolation_mode == C10I_SAMPLE_NEAREST) {
        const int64_t count = c10i_min(BLOCK, job->points - first);
        memset(result, 0, (size_t)(count * job->axes) * sizeof(real));
        return;
    }
    block points;
    locate(job, image, first, &points);
    double totals[3][BLOCK] = {0};
    const int64_t end = (image + 1) * job->channels;
    for (int64_t plane = image * job->channels; plane < end; plane += C10I_LONGEST_CHAIN) {
        real dots[MOST_CORNERS][BLOCK];
        dot_corners(job, &points, first, plane, c10i_min(plane + C10I_LONGEST_CHAIN, end), dots);
        for (int axis = 0; axis < job->axes; axis++) {
            weigh(job, axis, &points);
            for (int corner = 0; corner < points.corners; corner++) {
                FOR_POINTS (i)
                    totals[axis][i] += (double)points.weights[corner][i] * dots[corner][i];
            }
        }
    }
    for (int axis = 0; axis < job->axes; axis++) {
        for (int64_t i = 0; i < points.count; i++)
            result[i * job->axes + axis] = (real)totals[axis][i];
    }
}

static void run_grid_task(const void *context, int64_t task, void *scratch) {
    (void)scratch;
    const c10i_grid_job *job = context;
    const int64_t image = task / job->tasks_per_image;
    const int64_t part = task % job->tasks_per_image;
    if (job->step == C10I_GRID_GATHER)
        gather(job, image, part * BLOCK);
    else if (job->step == C10I_GRID_SCATTER)
        scatter(job, image, part);
    else
        differentiate(job, image, part * BLOCK);
}
