/* Points: complex numbers side by side in the lanes of two registers. The file that includes this
 * defines the type `real`, and REAL_BYTES. */
#pragma once

#include "cpu/driver/lanes.h"
#include "cpu/spectral/tables.h"

/* For what has several callers, or is seldom called: this code is compiled six times over. */
#if __has_attribute(noclone)
#define OUT_OF_LINE static __attribute__((noinline, noclone))
#else
#define OUT_OF_LINE static __attribute__((noinline))
#endif

#if defined(C10L_VEC_PORTABLE) || defined(__aarch64__)
#define REGISTER_BYTES 16
#elif defined(__AVX512F__)
#define REGISTER_BYTES 64
#else
#define REGISTER_BYTES 32
#endif

/* A vector with f(lane) in each lane. Compilers turn a choice among lanes into one shuffle. */
#if REGISTER_BYTES / REAL_BYTES == 2
#define BY_LANE(f) ((lanes){f(0), f(1)})
#elif REGISTER_BYTES / REAL_BYTES == 4
#define BY_LANE(f) ((lanes){f(0), f(1), f(2), f(3)})
#elif REGISTER_BYTES / REAL_BYTES == 8
#define BY_LANE(f) ((lanes){f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)})
#else
#define BY_LANE(f)                                                                                 \
    ((lanes){f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10), f(11), f(12),      \
             f(13), f(14), f(15)})
#endif

enum {
    LANES = REGISTER_BYTES / REAL_BYTES,
    MOST_LANES = 16, /* of any instruction set; whatever shapes the arithmetic goes by this */
};

typedef real lanes __attribute__((vector_size(REGISTER_BYTES)));

typedef struct point {
    lanes re, im;
} point;

/* One element of a complex tensor. */
typedef struct number {
    real re, im;
} number;

C10I_INLINE number rounded(c10i_root root) {
    return (number){(real)root.re, (real)root.im};
}

C10I_INLINE point plus(point a, point b) {
    return (point){a.re + b.re, a.im + b.im};
}

C10I_INLINE point minus(point a, point b) {
    return (point){a.re - b.re, a.im - b.im};
}

/* a + ib and a - ib. */
C10I_INLINE point plus_i(point a, point b) {
    return (point){a.re - b.im, a.im + b.re};
}

C10I_INLINE point minus_i(point a, point b) {
    return (point){a.re + b.im, a.im - b.re};
}

C10I_INLINE point scaled(point a, real factor) {
    return (point){a.re * factor, a.im * factor};
}

C10I_INLINE point times(point a, point b) {
    return (point){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

C10I_INLINE point times_number(point a, number b) {
    return (point){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* Exchanging the parts before and after a forward transform makes it the inverse. */
C10I_INLINE point swapped_if(bool swaps, point a) {
    return swaps ? (point){a.im, a.re} : a;
}

/* The lanes of `a` and `b` in turns, as two vectors. */
C10I_INLINE void zip(lanes a, lanes b, lanes *low, lanes *high) {
#define LOW(lane) ((lane) % 2 ? b[(lane) / 2] : a[(lane) / 2])
#define HIGH(lane) LOW(LANES + (lane))
    *low = BY_LANE(LOW);
    *high = BY_LANE(HIGH);
#undef LOW
#undef HIGH
}

C10I_INLINE point unzipped(lanes low, lanes high) {
#define AT(i) ((i) < LANES ? low[(i) % LANES] : high[(i) % LANES])
#define EVEN(lane) AT(2 * (lane))
#define ODD(lane) AT(2 * (lane) + 1)
    return (point){BY_LANE(EVEN), BY_LANE(ODD)};
#undef AT
#undef EVEN
#undef ODD
}

C10I_INLINE lanes reversed(lanes a) {
#define MIRRORED(lane) a[LANES - 1 - (lane)]
    return BY_LANE(MIRRORED);
#undef MIRRORED
}

/* Each round of perfect shuffles moves one bit of the row's number to the column's. */
C10I_INLINE void transpose(lanes rows[LANES]) {
    VEC_UNROLL
    for (int round = 0; round < __builtin_ctz(LANES); round++) {
        lanes zipped[LANES];
        VEC_UNROLL
        for (int64_t i = 0; i < LANES / 2; i++)
            zip(rows[i], rows[i + LANES / 2], &zipped[2 * i], &zipped[2 * i + 1]);
        VEC_UNROLL
        for (int i = 0; i < LANES; i++)
            rows[i] = zipped[i];
    }
}

/* LANES / 2 adjacent numbers, as they lie in memory. */
C10I_INLINE lanes load_numbers(const number *from) {
    lanes values;
    memcpy(&values, from, sizeof values);
    return values;
}

C10I_INLINE void store_numbers(number *to, lanes values) {
    memcpy(to, &values, sizeof values);
}

/* Loading sets the other lanes to zero. */
OUT_OF_LINE void gather(point *to, const number *from, int64_t step, int64_t count) {
    *to = (point){{0}, {0}};
    C10I_KEEP_LOOP
    for (int64_t lane = 0; lane < count; lane++) {
        to->re[lane] = from[lane * step].re;
        to->im[lane] = from[lane * step].im;
    }
}

OUT_OF_LINE void scatter(number *to, int64_t step, const point *from, int64_t count) {
    C10I_KEEP_LOOP
    for (int64_t lane = 0; lane < count; lane++)
        to[lane * step] = (number){from->re[lane], from->im[lane]};
}

/* From 1 to LANES numbers that are `step` apart. */
C10I_INLINE point load_point(const number *from, int64_t step, int64_t count) {
    if (step == 1 && count == LANES)
        return unzipped(load_numbers(from), load_numbers(from + LANES / 2));
    point gathered;
    gather(&gathered, from, step, count);
    return gathered;
}

C10I_INLINE void store_point(number *to, int64_t step, point a, int64_t count) {
    if (step != 1 || count < LANES) {
        scatter(to, step, &(point){a.re, a.im}, count);
        return;
    }
    lanes low, high;
    zip(a.re, a.im, &low, &high);
    store_numbers(to, low);
    store_numbers(to + LANES / 2, high);
}

/* The powers 0 to count - 1 of a root, in a new table. NULL with an error set if there is no room.
 */
OUT_OF_LINE number *first_powers(c10i_fft_tables *tables, int64_t order, int64_t count) {
    c10i_roots roots;
    if (c10i_make_roots(tables, order, &roots) != C10L_OK)
        return NULL;
    number *powers = c10i_fft_new_table(tables, count, sizeof *powers);
    const int64_t run = (int64_t)1 << roots.fine_bits;
    for (int64_t first = 0; powers && first < count; first += run) {
        const c10i_root coarse = roots.coarse[first >> roots.fine_bits];
        const int64_t length = c10i_min(run, count - first);
        for (int64_t i = 0; i < length; i++)
            powers[first + i] = rounded(c10i_join_roots(coarse, roots.fine[i]));
    }
    return powers;
}
