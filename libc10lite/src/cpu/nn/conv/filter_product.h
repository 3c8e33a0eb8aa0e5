/* The micro-kernel of the convolutions with channels last: rows of pixels or tiles times one panel
 * of filters. Its products are often so shallow that the steps around them would cost as much, so
 * it takes many rows in one call and finishes its sums in registers. */
#pragma once

#include "cpu/gemm/paths.h"

/* Two registers of AVX-512. Wider panels would not divide the usual counts of filters. */
enum { PANEL_FILTERS = 32 };

/* The bounds of a clamp that lets NaN pass. */
typedef struct c10i_bounds {
    float low;
    float high;
} c10i_bounds;

C10I_INLINE reg_f32 c10i_clamp_lanes(reg_f32 a, c10i_bounds bounds) {
    return reg_less_or_second(reg_splat(bounds.high),
                              reg_greater_or_second(reg_splat(bounds.low), a));
}

/* Both take any positive count, and move at most a register. */
C10I_INLINE reg_f32 c10i_load_lanes(const float *from, int64_t count) {
    return count >= REG_LANES ? reg_load(from) : reg_load_first(from, (int)count);
}

C10I_INLINE void c10i_store_lanes(float *to, reg_f32 a, int64_t count) {
    if (count >= REG_LANES)
        reg_store(to, a);
    else
        reg_store_first(to, a, (int)count);
}

/* sums = clamp(a * b + start + addend) */
typedef struct c10i_filter_product {
    int64_t rows;
    int64_t depth;
    int64_t columns; /* at most PANEL_FILTERS */
    c10i_float_rows a;
    c10i_float_rows b; /* read in whole registers */
    c10i_float_rows start;
    const float *addend; /* NULL, or with the stride of the sums */
    c10i_bounds bounds;
    float *sums;
    int64_t sums_stride;
    uintptr_t ahead; /* each step of depth in each tile prefetches this, and then moves it on */
    uintptr_t ahead_step;
} c10i_filter_product;

/* The `ahead_step` with which a product prefetches `bytes` for each row of b. */
static inline uintptr_t c10i_ahead_step(int64_t rows, int64_t bytes) {
    const int64_t tiles =
        c10i_ceil_div(rows, TILE_ROWS) * c10i_ceil_div(PANEL_FILTERS, TILE_COLUMNS);
    return (uintptr_t)c10i_ceil_div(bytes, tiles);
}

#define c10i_multiply_by_panel C10I_FOR_THIS_ISA(c10i_multiply_by_panel)
void c10i_multiply_by_panel(const c10i_filter_product *product);
