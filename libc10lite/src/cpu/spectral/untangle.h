/* A real signal of even length is read as half as many complex numbers. Bins k and half - k of
 * their transform give the same two bins of the signal's own, and the other way round. */
#pragma once

#include "cpu/spectral/butterflies.h"

/* For 0 < k <= half / 2. `root` is the power k of the root whose order is the signal's length. */
C10I_INLINE void untangle_bins(point *low, point *high, point root, bool is_inverse) {
    const point turn = {root.im, is_inverse ? root.re : -root.re}; /* -i root, or its conjugate */
    const point even = {low->re + high->re, low->im - high->im};
    const point odd = times((point){low->re - high->re, low->im + high->im}, turn);
    const real scale = is_inverse ? 1 : (real)0.5;
    *low = scaled(plus(even, odd), scale);
    *high = scaled((point){even.re - odd.re, odd.im - even.im}, scale);
}

/* For signals that each have a lane, and one point more than the plan's length. Forward, this
 * follows the passes. For the inverse it comes before them, and leaves the parts swapped. */
OUT_OF_LINE void untangle_points(const radix_plan *plan, const number *roots, point *points,
                                 bool is_inverse) {
    const int64_t half = plan->length;
    const lanes zero = {0}, a = points[0].re, b = is_inverse ? points[half].re : points[0].im;
    points[0] = is_inverse ? (point){a - b, a + b} : (point){a + b, zero};
    points[half] = (point){a - b, zero};
    for (int64_t k = 1; k <= half / 2; k++) {
        point *low_place = &points[is_inverse ? plan->places[k] : k];
        point *high_place = &points[is_inverse ? plan->places[half - k] : half - k];
        point low = *low_place, high = *high_place;
        untangle_bins(&low, &high, (point){roots[k].re - zero, roots[k].im - zero}, is_inverse);
        *low_place = swapped_if(is_inverse, low);
        *high_place = swapped_if(is_inverse, high);
    }
}
