/* The path for small products of floats, whose operands stay in cache as they lie. Only a b that
 * the micro-kernel cannot read is packed. */
#include "cpu/gemm/paths.h"

/* The next share of `left`, where no tile gets more than `most`. The last two are even, since a
 * thin tile cannot keep the arithmetic units busy. */
static int64_t next_share(int64_t left, int64_t most, int64_t unit) {
    if (left <= most)
        return left;
    return left <= 2 * (most - unit) ? c10i_round_up(left / 2, unit) : most;
}

static void multiply_step(const c10i_gemm *gemm, void *scratch) {
    const c10i_matrix a = gemm->a;
    c10i_tile tile;
    tile.depth = gemm->depth;
    tile.a_offsets = tile.b_offsets = NULL;
    tile.has_a_panel = a.column_stride != 1 && gemm->depth > 1;
    tile.a.stride = tile.has_a_panel ? a.column_stride : a.row_stride;
    tile.alpha = gemm->alpha.f32;
    tile.sums_stride = gemm->sums_stride;
    for (int64_t column = 0; column < gemm->columns; column += tile.columns) {
        const int64_t widest = gemm->b.column_stride == 1 ? WIDE_COLUMNS : TILE_COLUMNS;
        tile.columns = next_share(gemm->columns - column, widest, REG_LANES);
        const int64_t highest = tile.columns > TILE_COLUMNS ? WIDE_ROWS : TILE_ROWS;
        if (gemm->b.column_stride == 1 && c10i_reads_in_place(tile.columns)) {
            tile.b = (c10i_float_rows){(const float *)gemm->b.data + column, gemm->b.row_stride};
        } else {
            c10i_pack_panels(scratch, c10i_matrix_at(gemm->b, 0, column), tile.depth, tile.columns);
            tile.b = (c10i_float_rows){scratch, TILE_COLUMNS};
        }
        for (int64_t row = 0; row < gemm->rows; row += tile.rows) {
            tile.rows = next_share(gemm->rows - row, highest, 1);
            tile.a.data = (const float *)a.data + row * a.row_stride;
            /* If a is dense, this is the next tile's rows, whose short runs nothing else foresees.
             */
            tile.ahead_step = (uintptr_t)tile.rows * sizeof(float);
            tile.ahead = (uintptr_t)tile.a.data + tile.ahead_step * (uintptr_t)a.row_stride;
            tile.sums = (float *)gemm->sums + row * gemm->sums_stride + column;
            tile.start = gemm->start ? (c10i_float_rows){(const float *)gemm->start + column, 0}
                                     : (c10i_float_rows){tile.sums, tile.sums_stride};
            c10i_multiply_tile(&tile);
        }
    }
}

void c10i_gemm_small(const c10i_gemm *gemm, void *scratch) {
    if (gemm->depth <= PACKED_DEPTH) {
        multiply_step(gemm, scratch);
        return;
    }
    c10i_gemm step = *gemm;
    for (int64_t k = 0; k < gemm->depth; k += PACKED_DEPTH, step.start = NULL) {
        step.depth = c10i_min(PACKED_DEPTH, gemm->depth - k);
        step.a = c10i_matrix_at(gemm->a, 0, k);
        step.b = c10i_matrix_at(gemm->b, k, 0);
        multiply_step(&step, scratch);
    }
}
