/* Transforms between real rows and their spectra.
 *
 * A row of even length is untangled from a transform of half that length. One of odd length is
 * transformed as a complex one. Rows are never paired, since one would spoil the other's accuracy.
 */
#pragma once

#include "cpu/spectral/bluestein.h"

typedef struct real_rows {
    const complex_plan *plan;
    const number *roots; /* of order `length`, up to a quarter turn; only for an even length */
    real *signals;
    number *spectra;
    int64_t count, length, bins;
    real scale;
} real_rows;

/* The numbers at `from` and before it, going down. */
C10I_INLINE point load_downward(const number *from, int64_t count) {
    if (count < LANES)
        return load_point(from, -1, count);
    const point upward = load_point(from - (LANES - 1), 1, LANES);
    return (point){reversed(upward.re), reversed(upward.im)};
}

C10I_INLINE void store_downward(number *to, point a, int64_t count) {
    if (count < LANES)
        store_point(to, -1, a, count);
    else
        store_point(to - (LANES - 1), 1, (point){reversed(a.re), reversed(a.im)}, LANES);
}

/* Forward within the spectra, or from those to the signals. */
OUT_OF_LINE void untangle_blocks(const void *context, int64_t part, int64_t begin, int64_t end) {
    const real_rows job = *(const real_rows *)context;
    const int64_t half = job.length / 2;
    const bool is_inverse = job.plan->is_inverse;
    for (int64_t row = 0; row < job.count; row++) {
        number *from = job.spectra + row * job.bins;
        number *to = is_inverse ? (number *)job.signals + row * half : from;
        if (part == 0) {
            const real a = from[0].re, b = is_inverse ? from[half].re : from[0].im;
            to[0] = (number){a + b, is_inverse ? a - b : 0};
            if (!is_inverse)
                to[half] = (number){a - b, 0};
        }
        for (int64_t k = 1 + begin * LANES; k < 1 + end * LANES; k += LANES) {
            const int64_t count = c10i_min(LANES, half / 2 + 1 - k);
            point low = load_point(from + k, 1, count),
                  high = load_downward(from + half - k, count);
            untangle_bins(&low, &high, load_point(job.roots + k, 1, count), is_inverse);
            store_point(to + k, 1, low, count);
            store_downward(to + half - k, high, count);
        }
    }
}

static void untangle(const real_rows *job, const workspace *work) {
    c10i_run_parts(untangle_blocks, job, c10i_ceil_div(job->length / 4, LANES), work->parts);
}

/* Gives a spectrum the bins past its middle, which are the conjugates of those before. */
OUT_OF_LINE void mirror(number *spectrum, int64_t length) {
    const int64_t end = (length + 1) / 2;
    for (int64_t k = 1; k < end; k += LANES) {
        const int64_t count = c10i_min(LANES, end - k);
        const point bin = load_point(spectrum + k, 1, count);
        store_downward(spectrum + length - k, (point){bin.re, -bin.im}, count);
    }
}

/* Rows that take one sweep are untangled while they are in its lanes. */
static void sweep_even_rows(const real_rows *job, const workspace *work) {
    const bool is_inverse = job->plan->is_inverse;
    const lines pairs = {(number *)job->signals, 1, job->length / 2};
    const lines spectra = {job->spectra, 1, job->bins};
    sweep rows = {.plan = &job->plan->smooth.first,
                  .from = is_inverse ? spectra : pairs,
                  .to = is_inverse ? pairs : spectra,
                  .count = job->count,
                  .swaps_output = is_inverse,
                  .scale = job->scale,
                  .real_roots = job->roots};
    run_sweep(&rows, work);
}

static void from_even_rows(const real_rows *job, const workspace *work) {
    const int64_t half = job->length / 2;
    const lines pairs = {(number *)job->signals, 1, half}, spectra = {job->spectra, 1, job->bins};
    transform(job->plan, pairs, spectra, job->count, job->scale, work);
    untangle(job, work);
}

static void to_even_rows(const real_rows *job, const workspace *work) {
    const lines pairs = {(number *)job->signals, 1, job->length / 2};
    untangle(job, work);
    transform(job->plan, pairs, pairs, job->count, job->scale, work);
}

static void from_odd_rows(const real_rows *job, const workspace *work) {
    const int64_t length = job->length;
    const lines whole = {work->whole, 1, length};
    for (int64_t i = 0; i < job->count * length; i++)
        whole.data[i] = (number){job->signals[i], 0};
    transform(job->plan, whole, whole, job->count, job->scale, work);
    for (int64_t row = 0; row < job->count; row++) {
        number *spectrum = job->spectra + row * job->bins;
        memcpy(spectrum, whole.data + row * length, (size_t)(length / 2 + 1) * sizeof(number));
        spectrum[0].im = 0;
    }
}

static void to_odd_rows(const real_rows *job, const workspace *work) {
    const int64_t length = job->length;
    const lines whole = {work->whole, 1, length};
    for (int64_t row = 0; row < job->count; row++) {
        number *spectrum = whole.data + row * length;
        memcpy(spectrum, job->spectra + row * job->bins, (size_t)(length / 2 + 1) * sizeof(number));
        spectrum[0].im = 0;
        mirror(spectrum, length);
    }
    transform(job->plan, whole, whole, job->count, job->scale, work);
    for (int64_t i = 0; i < job->count * length; i++)
        job->signals[i] = whole.data[i].re;
}

static void transform_real(const real_rows *job, const workspace *work) {
    const complex_plan *plan = job->plan;
    if (job->length % 2)
        (plan->is_inverse ? to_odd_rows : from_odd_rows)(job, work);
    else if (plan->chirp || plan->smooth.is_split)
        (plan->is_inverse ? to_even_rows : from_even_rows)(job, work);
    else
        sweep_even_rows(job, work);
    if (plan->is_inverse || job->bins < job->length)
        return;
    for (int64_t row = 0; row < job->count; row++)
        mirror(job->spectra + row * job->bins, job->length);
}
