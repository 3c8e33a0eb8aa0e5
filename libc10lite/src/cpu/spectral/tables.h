/* What a Fourier transform works out from its length alone: factors, and roots of unity. That takes
 * a small share of its time, so each call does it anew and nothing is kept between calls. */
#pragma once

#include "base/error.h"

/* Owns the tables of one call, which last to the end of the C block. */
typedef struct c10i_fft_tables {
    struct c10i_fft_table *newest;
} c10i_fft_tables;

void c10i_fft_free_tables(c10i_fft_tables *tables);

#define C10I_FFT_TABLES(name)                                                                      \
    c10i_fft_tables name __attribute__((cleanup(c10i_fft_free_tables))) = {0}

/* Uninitialised and aligned to a cache line, or NULL with an error set. */
void *c10i_fft_new_table(c10i_fft_tables *tables, int64_t count, size_t item_size);

/* Past this, a prime factor's butterfly costs more than Bluestein's algorithm. */
enum { C10I_FFT_LARGEST_RADIX = 127 };

/* A length as a product of radices, in the order of their passes. */
typedef struct c10i_fft_factors {
    int32_t count;
    uint8_t radices[64];
} c10i_fft_factors;

/* False if the length has a prime factor past the largest radix. */
bool c10i_fft_factorize(int64_t length, c10i_fft_factors *factors);

/* Digit reversal: the place at which the passes expect each element of the input. */
void c10i_fft_fill_places(const c10i_fft_factors *factors, int32_t *places);

/* The largest divisor that is at most the square root. */
int64_t c10i_fft_middle_divisor(int64_t length);

/* The first length from `least` on that is a multiple of 16 with no prime factor past 5. */
int64_t c10i_fft_quick_length(int64_t least);

typedef struct c10i_root {
    double re, im;
} c10i_root;

/* All powers of exp(-2 pi i / order), each the product of two entries of short tables. No C library
 * has a part in them, so their bits are the same everywhere. */
typedef struct c10i_roots {
    int32_t fine_bits;
    const c10i_root *coarse; /* the powers j << fine_bits */
    const c10i_root *fine;   /* the first powers less 1, which keeps their low bits */
} c10i_roots;

c10l_status c10i_make_roots(c10i_fft_tables *tables, int64_t order, c10i_roots *roots);

/* On pairs, since GCC 12 fuses a complex product of plain numbers even where it is told not to. */
static inline c10i_root c10i_join_roots(c10i_root coarse, c10i_root fine) {
    typedef double pair __attribute__((vector_size(sizeof(c10i_root))));
    const pair along = {coarse.re, coarse.im}, across = {-coarse.im, coarse.re};
    const pair root = along + (along * fine.re + across * fine.im);
    return (c10i_root){root[0], root[1]};
}

/* For 0 <= power < order. */
static inline c10i_root c10i_root_at(const c10i_roots *roots, int64_t power) {
    const int64_t fine_mask = ((int64_t)1 << roots->fine_bits) - 1;
    return c10i_join_roots(roots->coarse[power >> roots->fine_bits],
                           roots->fine[power & fine_mask]);
}
