/* The forward transform of an array of points, each lane by itself: Cooley and Tukey's decimation
 * in time, in place, with a pass of butterflies for each radix. */
#pragma once

#include "cpu/spectral/points.h"

#include <math.h>

typedef struct radix_plan {
    int64_t length;
    c10i_fft_factors factors;
    int32_t *places;     /* where each element of the input must be put, and then `length` */
    const number *roots; /* all of that order */
} radix_plan;

/* The length has no prime factor past the largest radix. */
OUT_OF_LINE c10l_status plan_radices(c10i_fft_tables *tables, int64_t length, radix_plan *plan) {
    plan->length = length;
    c10i_fft_factorize(length, &plan->factors);
    plan->places = c10i_fft_new_table(tables, length + 1, sizeof *plan->places);
    C10I_TRY(c10i_status_of(plan->places));
    c10i_fft_fill_places(&plan->factors, plan->places);
    plan->places[length] = (int32_t)length;
    plan->roots = first_powers(tables, length, length);
    return c10i_status_of(plan->roots);
}

/* Each butterfly transforms `x` into the points of `to` that are `span` apart. */

C10I_INLINE void butterfly2(const point *x, point *to, int64_t span) {
    to[0] = plus(x[0], x[1]);
    to[span] = minus(x[0], x[1]);
}

C10I_INLINE void butterfly4(const point *x, point *to, int64_t span) {
    const point even_sum = plus(x[0], x[2]), even_difference = minus(x[0], x[2]);
    const point odd_sum = plus(x[1], x[3]), odd_difference = minus(x[1], x[3]);
    to[0] = plus(even_sum, odd_sum);
    to[span] = minus_i(even_difference, odd_difference);
    to[2 * span] = minus(even_sum, odd_sum);
    to[3 * span] = plus_i(even_difference, odd_difference);
}

C10I_INLINE void butterfly8(const point *x, point *to, int64_t span) {
    point even[4], odd[4];
    butterfly4((point[]){x[0], x[2], x[4], x[6]}, even, 1);
    butterfly4((point[]){x[1], x[3], x[5], x[7]}, odd, 1);
    /* An eighth of a turn back. */
    odd[1] = scaled(minus_i(odd[1], odd[1]), (real)M_SQRT1_2);
    odd[3] = scaled(minus_i(odd[3], odd[3]), (real)M_SQRT1_2);
    VEC_UNROLL
    for (int64_t k = 0; k < 2; k++) {
        to[k * span] = plus(even[k], odd[k]);
        to[(k + 4) * span] = minus(even[k], odd[k]);
        to[(k + 2) * span] = minus_i(even[k + 2], odd[k + 2]);
        to[(k + 6) * span] = plus_i(even[k + 2], odd[k + 2]);
    }
}

/* Elements j and radix - j meet the same cosines and opposite sines, and so do two results. This
 * spoils `x`. The roots of that order are `root_step` apart. */
C10I_INLINE void butterfly_odd(point *x, point *to, int64_t span, int64_t radix,
                               const number *roots, int64_t root_step) {
    point total = x[0];
    for (int64_t j = 1; j <= radix / 2; j++) {
        const point sum = plus(x[j], x[radix - j]);
        x[radix - j] = minus(x[j], x[radix - j]);
        x[j] = sum;
        total = plus(total, sum);
    }
    to[0] = total;
    for (int64_t k = 1; k <= radix / 2; k++) {
        point cosines = plus(x[0], scaled(x[1], roots[k * root_step].re));
        point sines = scaled(x[radix - 1], roots[k * root_step].im);
        for (int64_t j = 2, power = k; j <= radix / 2; j++) {
            power += power + k < radix ? k : k - radix;
            cosines = plus(cosines, scaled(x[j], roots[power * root_step].re));
            sines = plus(sines, scaled(x[radix - j], roots[power * root_step].im));
        }
        to[k * span] = plus_i(cosines, sines);
        to[(radix - k) * span] = minus_i(cosines, sines);
    }
}

/* Joins each `radix` adjacent transforms of length `span`, among `count` points. `x` has room for
 * one butterfly. */
C10I_INLINE void run_butterflies(const radix_plan *plan, point *points, int64_t count, int64_t span,
                                 int64_t radix, point *x) {
    const number *roots = plan->roots;
    const int64_t root_step = plan->length / radix, twiddle_step = root_step / span;
    for (point *block = points; block < points + count; block += radix * span) {
        for (int64_t k = 0; k < span; k++) {
            point *at = block + k;
            for (int64_t j = 0; j < radix; j++)
                x[j] = at[j * span];
            if (k > 0) {
                for (int64_t j = 1; j < radix; j++)
                    x[j] = times_number(x[j], roots[j * k * twiddle_step]);
            }
            if (radix == 2)
                butterfly2(x, at, span);
            else if (radix == 4)
                butterfly4(x, at, span);
            else if (radix == 8)
                butterfly8(x, at, span);
            else
                butterfly_odd(x, at, span, radix, roots, root_step);
        }
    }
}

OUT_OF_LINE void run_prime_pass(const radix_plan *plan, point *points, int64_t count, int64_t span,
                                int64_t radix) {
    if (radix < 7 || radix % 2 == 0)
        __builtin_unreachable(); /* which spares a copy of the other butterflies */
    point x[C10I_FFT_LARGEST_RADIX];
    run_butterflies(plan, points, count, span, radix, x);
}

/* With a constant radix, a butterfly stays in registers. */
OUT_OF_LINE void run_pass(const radix_plan *plan, point *points, int64_t count, int64_t span,
                          int64_t radix) {
    point x[8];
    if (radix == 2)
        run_butterflies(plan, points, count, span, 2, x);
    else if (radix == 3)
        run_butterflies(plan, points, count, span, 3, x);
    else if (radix == 4)
        run_butterflies(plan, points, count, span, 4, x);
    else if (radix == 5)
        run_butterflies(plan, points, count, span, 5, x);
    else if (radix == 8)
        run_butterflies(plan, points, count, span, 8, x);
    else
        run_prime_pass(plan, points, count, span, radix);
}

/* Runs the first passes, whose radices multiply to `count`. A part that fits the first-level cache
 * goes through all of its passes before the next is begun. */
OUT_OF_LINE void run_passes(const radix_plan *plan, point *points, int64_t count, int32_t passes) {
    enum { CACHED_POINTS = (32 << 10) / sizeof(point) };
    int32_t pass = 0;
    int64_t span = 1;
    if (count > CACHED_POINTS) {
        pass = passes - 1;
        span = count / plan->factors.radices[pass];
        for (int64_t first = 0; first < count; first += span)
            run_passes(plan, points + first, span, pass);
    }
    for (; pass < passes; span *= plan->factors.radices[pass++])
        run_pass(plan, points, count, span, plan->factors.radices[pass]);
}
