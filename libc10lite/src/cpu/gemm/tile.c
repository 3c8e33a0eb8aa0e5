/* The micro-kernel. It keeps a tile of sums in registers, and adds one outer product for each step
 * of depth:
 *
 *     a[i][k], broadcast     row k of b: TILE_REGS registers
 *           |                +-----+-----+-----+
 *           +------ x -----> |     |     |     |  added to row i of the sums, for each i
 *                            +-----+-----+-----+ */
#include "cpu/gemm/paths.h"

VEC_INLINE void add_outer_product(reg_f32 terms[TILE_ROWS][WIDE_REGS], const float *const *a_rows,
                                  const float *b, int64_t at, int rows, int regs, bool is_masked,
                                  int last_count) {
    reg_f32 b_row[WIDE_REGS];
    VEC_UNROLL
    for (int64_t j = 0; j < regs; j++)
        b_row[j] = j < regs - 1 || !is_masked ? reg_load(b + j * REG_LANES)
                                              : reg_load_first(b + j * REG_LANES, last_count);
    VEC_UNROLL
    for (int64_t i = 0; i < rows; i++) {
        const reg_f32 factor = reg_splat(a_rows[i][at]);
        VEC_UNROLL
        for (int64_t j = 0; j < regs; j++)
            terms[i][j] = reg_fma(factor, b_row[j], terms[i][j]);
    }
}

/* Adds the products of a whole panel. It and the sums come from further out than the first-level
 * cache. The processor keeps up with one line for each step by itself, so only a wider panel is
 * prefetched. */
VEC_INLINE void add_panel(reg_f32 terms[TILE_ROWS][WIDE_REGS], const float *const *a_rows,
                          const c10i_tile *tile, int64_t a_step) {
    enum { ROW_BYTES = TILE_COLUMNS * sizeof(float), BYTES_AHEAD = 8 * ROW_BYTES };
    for (int64_t row = 0; row < TILE_ROWS; row++) {
        for (int64_t column = 0; column < TILE_COLUMNS; column += REG_LANES)
            __builtin_prefetch(tile->sums + row * tile->sums_stride + column);
    }
    const float *panel = tile->b.data;
#pragma GCC unroll 4
    for (int64_t k = 0; k < tile->depth; k++, panel += TILE_COLUMNS) {
        VEC_UNROLL
        for (uintptr_t byte = 0; byte < ROW_BYTES && REG_LANES > 8; byte += C10I_CACHE_LINE)
            c10i_prefetch_l1((uintptr_t)panel + BYTES_AHEAD + byte);
        add_outer_product(terms, a_rows, panel, k * a_step, TILE_ROWS, TILE_REGS, false, REG_LANES);
    }
}

/* With `rows` and `regs` constant, the loops over them unroll and `terms` lives in registers. */
VEC_INLINE void multiply_tile(const c10i_tile *tile, int rows, int regs, bool is_whole_and_packed,
                              bool has_a_panel) {
    const int64_t a_step = !has_a_panel ? 1 : is_whole_and_packed ? A_PANEL_WIDTH : tile->a.stride;
    const int last_count =
        is_whole_and_packed ? REG_LANES : (int)tile->columns - (regs - 1) * REG_LANES;
    reg_f32 terms[TILE_ROWS][WIDE_REGS];
    const float *a_rows[TILE_ROWS];
    VEC_UNROLL
    for (int64_t i = 0; i < rows; i++) {
        const bool has_offsets = !is_whole_and_packed && tile->a_offsets;
        a_rows[i] = tile->a.data + (has_offsets   ? tile->a_offsets[i]
                                    : has_a_panel ? i
                                                  : i * tile->a.stride);
        VEC_UNROLL
        for (int64_t j = 0; j < regs; j++)
            terms[i][j] = reg_splat(0);
    }
    if (is_whole_and_packed) {
        add_panel(terms, a_rows, tile, a_step);
    } else if (regs <= TILE_REGS && tile->b_offsets) {
        /* The processor cannot foresee rows that lie wherever a table says. */
        enum { ROWS_AHEAD = 16 };
        for (int64_t k = 0; k < tile->depth; k++) {
            if (k < tile->depth - ROWS_AHEAD)
                __builtin_prefetch(tile->b.data + tile->b_offsets[k + ROWS_AHEAD] +
                                   regs * REG_LANES / 2);
            add_outer_product(terms, a_rows, tile->b.data + tile->b_offsets[k], k, rows, regs,
                              false, REG_LANES);
        }
    } else {
        const float *b = tile->b.data;
        const int64_t b_stride = tile->b.stride;
        const int64_t end = tile->depth * a_step;
        const uintptr_t ahead_step = tile->ahead_step;
        uintptr_t ahead = tile->ahead;
        for (int64_t at = 0; at != end; at += a_step, b += b_stride, ahead += ahead_step) {
            c10i_prefetch_l2(ahead);
            add_outer_product(terms, a_rows, b, at, rows, regs, HAS_MASKED_LOADS, last_count);
        }
    }
    const reg_f32 alpha = reg_splat(tile->alpha);
    const float *start = tile->start.data;
    const int64_t start_stride = tile->start.stride;
    float *sums = tile->sums;
    const int64_t sums_stride = tile->sums_stride;
    /* AVX2's masked stores are slow on some processors, and only AVX-512 has free ones. */
    const bool is_ragged = !is_whole_and_packed && (REG_LANES == 16 || last_count < REG_LANES);
    VEC_UNROLL
    for (int64_t i = 0; i < rows; i++, start += start_stride, sums += sums_stride) {
        VEC_UNROLL
        for (int64_t j = 0; j < regs; j++) {
            const int64_t at = j * REG_LANES;
            if (j == regs - 1 && is_ragged)
                reg_store_first(sums + at,
                                reg_fma(alpha, terms[i][j], reg_load_first(start + at, last_count)),
                                last_count);
            else
                reg_store(sums + at, reg_fma(alpha, terms[i][j], reg_load(start + at)));
        }
    }
}

/* Nearly all the time of a large product is spent here. */
void c10i_multiply_whole_tile(const c10i_tile *tile) {
    if (tile->has_a_panel)
        multiply_tile(tile, TILE_ROWS, TILE_REGS, true, true);
    else
        multiply_tile(tile, TILE_ROWS, TILE_REGS, true, false);
}

VEC_INLINE void multiply_rows(const c10i_tile *tile, int rows) {
    if (tile->columns <= REG_LANES)
        multiply_tile(tile, rows, 1, false, tile->has_a_panel);
    else if (TILE_REGS > 2 && tile->columns <= (int64_t)2 * REG_LANES)
        multiply_tile(tile, rows, 2, false, tile->has_a_panel);
    else if (WIDE_REGS > TILE_REGS && rows <= WIDE_ROWS && tile->columns > TILE_COLUMNS)
        multiply_tile(tile, rows, WIDE_REGS, false, tile->has_a_panel);
    else
        multiply_tile(tile, rows, TILE_REGS, false, tile->has_a_panel);
}

void c10i_multiply_tile(const c10i_tile *tile) {
    C10I_ASSERT(tile->rows >= 1 && tile->rows <= TILE_ROWS);
    C10I_ASSERT(tile->columns <= (tile->rows <= WIDE_ROWS ? WIDE_COLUMNS : TILE_COLUMNS));
    if (tile->rows == TILE_ROWS)
        multiply_rows(tile, TILE_ROWS);
    else if (tile->rows == 1)
        multiply_rows(tile, 1);
    else if (tile->rows == 2)
        multiply_rows(tile, 2);
    else if (tile->rows == 3)
        multiply_rows(tile, 3);
    else if (tile->rows == 4)
        multiply_rows(tile, 4);
    else if (tile->rows == 5)
        multiply_rows(tile, 5);
    else if (TILE_ROWS > 6 && tile->rows == 6)
        multiply_rows(tile, 6);
    else if (TILE_ROWS > 7)
        multiply_rows(tile, 7);
}
