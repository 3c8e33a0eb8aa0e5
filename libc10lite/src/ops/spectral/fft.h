/* What the shape functions and the kernels of Fourier transforms share. */
#pragma once

#include <c10lite/plan.h>

/* The values of `normalization`: what a result is divided by, given the count of its terms. */
enum { C10I_FFT_UNSCALED, C10I_FFT_BY_ROOT, C10I_FFT_BY_COUNT };

/* Item `i` of dimensions that have been checked, counted from the first. */
static inline int64_t c10i_fft_dim(c10l_ints dims, int64_t i, int64_t ndim) {
    return dims.items[i] < 0 ? dims.items[i] + ndim : dims.items[i];
}

/* The order in memory of a real transform's result, innermost first. That is the last of `dims`,
 * along which the signal is real. */
void c10i_fft_real_order(c10l_ints dims, int64_t ndim, int8_t *order);
