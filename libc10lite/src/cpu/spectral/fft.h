/* Fourier transforms along one dimension of dense arrays.
 *
 * They are written once, for a type `real`, in headers that build on one another:
 *
 *     points.h       vectors of complex numbers, and their loads and stores
 *     butterflies.h  a mixed-radix transform in each lane of a vector
 *     untangle.h     a real signal as a complex one of half the length
 *     sweep.h        lines from memory through those lanes and back; a long line as a matrix
 *     bluestein.h    lengths with a large prime factor
 *     real_lines.h   real signals
 *     jobs.h         tasks and their scratch space
 *
 * No lane meets another, and the choice of method follows from the shape. So the bits depend
 * neither on the width of a vector nor on the threads. */
#pragma once

#include "cpu/driver/isa.h"

typedef enum c10i_fft_kind {
    C10I_FFT_FORWARD,
    C10I_FFT_INVERSE,
    C10I_FFT_FROM_REAL, /* forward */
    C10I_FFT_TO_REAL,   /* inverse */
} c10i_fft_kind;

/* A signal has the shape [outer, length, inner], and a spectrum [outer, bins, inner]. Between
 * complex arrays `bins` is `length`, and `to` may be `from`. A real signal has an `inner` of 1. Its
 * spectrum is written with `length / 2 + 1` or `length` bins, and is read up to the first of those.
 */
typedef struct c10i_fft_job {
    c10i_fft_kind kind;
    int64_t outer, length, bins, inner;
    void *from, *to;
    double scale;
} c10i_fft_job;

#define c10i_fft_float32 C10I_FOR_THIS_ISA(c10i_fft_float32)
#define c10i_fft_float64 C10I_FOR_THIS_ISA(c10i_fft_float64)
c10l_status c10i_fft_float32(const c10i_fft_job *job);
c10l_status c10i_fft_float64(const c10i_fft_job *job);
