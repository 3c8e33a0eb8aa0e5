/* The product of indirect convolution: the rows of b lie wherever a table of offsets says, and may
 * overlap, as the taps of a convolution do. Nothing is packed here. */
#include "cpu/gemm/paths.h"

/* The micro-kernel for a single row of `regs` registers, at most 8. */
VEC_INLINE void multiply_registers(const c10i_tile *tile, int64_t column, int regs) {
    reg_f32 terms[8];
    VEC_UNROLL
    for (int j = 0; j < regs; j++)
        terms[j] = reg_splat(0);
    for (int64_t k = 0; k < tile->depth; k++) {
        const reg_f32 factor = reg_splat(tile->a.data[k]);
        const float *inputs = tile->b.data + tile->b_offsets[k] + column;
        VEC_UNROLL
        for (int j = 0; j < regs; j++)
            terms[j] = reg_fma(factor, reg_load(inputs + j * REG_LANES), terms[j]);
    }
    const float *start = tile->start.data == tile->sums ? tile->sums + column : tile->start.data;
    const int64_t start_step = tile->start.data == tile->sums ? REG_LANES : 0;
    const int64_t last_count = c10i_min(REG_LANES, tile->columns - column - (regs - 1) * REG_LANES);
    float *sums = tile->sums + column;
    VEC_UNROLL
    for (int j = 0; j < regs; j++)
        c10i_add_scaled(sums + j * REG_LANES, start + j * start_step, 1, terms[j],
                        j == regs - 1 ? last_count : REG_LANES);
}

/* One row, as in a depthwise convolution, needs more columns than a tile to keep busy. */
static void multiply_one_row(const c10i_tile *tile) {
    int64_t column = 0;
    for (; tile->columns - column > 7 * REG_LANES; column += 8 * REG_LANES)
        multiply_registers(tile, column, 8);
    for (; tile->columns - column > 3 * REG_LANES; column += 4 * REG_LANES)
        multiply_registers(tile, column, 4);
    for (; column < tile->columns; column += REG_LANES)
        multiply_registers(tile, column, 1);
}

/* Multiplies a tile with any number of columns. Unless it starts as its sums, all its columns start
 * alike. */
static void multiply_across(const c10i_tile *tile) {
    if (tile->rows == 1) {
        multiply_one_row(tile);
        return;
    }
    c10i_tile part = *tile;
    for (int64_t column = 0; column < tile->columns; column += TILE_COLUMNS) {
        part.columns = c10i_min(TILE_COLUMNS, tile->columns - column);
        part.b.data = tile->b.data + column;
        part.sums = tile->sums + column;
        if (tile->start.data == tile->sums)
            part.start.data = part.sums;
        c10i_multiply_tile(&part);
    }
}

void c10i_gemm_indirect(const c10i_gemm *gemm, const int64_t *offsets, c10i_matrix row_starts,
                        void *scratch) {
    C10I_ASSERT(gemm->b.dtype == C10L_FLOAT32 && gemm->alpha.f32 == 1);
    const float *firsts = (const float *)row_starts.data;
    _Alignas(C10I_CACHE_LINE) float starts[TILE_ROWS * TILE_COLUMNS];
    c10i_tile tile = {.columns = gemm->columns, .alpha = 1, .sums_stride = gemm->sums_stride};
    tile.b.data = (const float *)gemm->b.data;
    for (int64_t row = 0; row < gemm->rows; row += tile.rows) {
        /* Tiles of even height, since a thin one cannot keep the arithmetic units busy. */
        tile.rows = c10i_ceil_div(gemm->rows - row, c10i_ceil_div(gemm->rows - row, TILE_ROWS));
        tile.sums = (float *)gemm->sums + row * gemm->sums_stride;
        for (int64_t i = 0; firsts && i < tile.rows; i++) {
            for (int64_t j = 0; j < TILE_COLUMNS; j += REG_LANES)
                reg_store(starts + i * TILE_COLUMNS + j,
                          reg_splat(firsts[(row + i) * row_starts.row_stride]));
        }
        for (int64_t k = 0; k < gemm->depth; k += INDIRECT_DEPTH) {
            tile.depth = c10i_min(INDIRECT_DEPTH, gemm->depth - k);
            tile.a =
                c10i_as_float_rows(c10i_matrix_at(gemm->a, row, k), tile.rows, tile.depth, scratch);
            tile.b_offsets = offsets + k;
            tile.start = firsts && k == 0 ? (c10i_float_rows){starts, TILE_COLUMNS}
                                          : (c10i_float_rows){tile.sums, tile.sums_stride};
            multiply_across(&tile);
        }
    }
}
