/* The path for float64 and the integers, which are summed as int64. Both operands are copied block
 * by block and padded to whole tiles. */
#include "cpu/gemm/paths.h"

enum { ITEM_SIZE = 8, LANES = REG_LANES > 1 ? REG_LANES / 2 : 2, PANEL_COLUMNS = 2 * LANES };

/* The micro-kernel: GENERIC_ROWS rows of `a`, each `depth` long, by a panel of two registers. */
#define DEFINE_TILE(type, member)                                                                  \
    static void multiply_tile_##member(const c10i_gemm *tile) {                                    \
        typedef type lanes __attribute__((vector_size(LANES * ITEM_SIZE), may_alias));             \
        const type *a = (const type *)tile->a.data;                                                \
        const lanes *b = (const lanes *)tile->b.data;                                              \
        lanes terms[GENERIC_ROWS][2] = {0};                                                        \
        for (int64_t k = 0; k < tile->depth; k++) {                                                \
            VEC_UNROLL                                                                             \
            for (int64_t i = 0; i < GENERIC_ROWS; i++) {                                           \
                terms[i][0] += a[i * tile->depth + k] * b[2 * k];                                  \
                terms[i][1] += a[i * tile->depth + k] * b[2 * k + 1];                              \
            }                                                                                      \
        }                                                                                          \
        type products[GENERIC_ROWS][PANEL_COLUMNS];                                                \
        memcpy(products, terms, sizeof products);                                                  \
        const type alpha = tile->alpha.member;                                                     \
        for (int64_t i = 0; i < tile->rows; i++) {                                                 \
            for (int64_t j = 0; j < tile->columns; j++)                                            \
                ((type *)tile->sums)[i * tile->sums_stride + j] += alpha * products[i][j];         \
        }                                                                                          \
    }

DEFINE_TILE(double, f64)
DEFINE_TILE(int64_t, i64)

static void multiply_block(const c10i_gemm *gemm, int64_t k, int64_t first_column, char *panels) {
    const c10l_dtype dtype = c10i_gemm_sum_dtype(gemm->b.dtype);
    const int64_t depth = c10i_min(GENERIC_DEPTH, gemm->depth - k);
    const int64_t columns = c10i_min(GENERIC_COLUMNS, gemm->columns - first_column);
    const int64_t line_bytes = depth * ITEM_SIZE;
    for (int64_t column = 0; column < columns; column += PANEL_COLUMNS) {
        const int64_t width = c10i_min(PANEL_COLUMNS, columns - column);
        char *panel = panels + column * line_bytes;
        if (width < PANEL_COLUMNS)
            memset(panel, 0, (size_t)(PANEL_COLUMNS * line_bytes));
        c10i_load_matrix(panel, dtype, PANEL_COLUMNS,
                         c10i_matrix_at(gemm->b, k, first_column + column), depth, width);
    }

    char *a_buffer = panels + GENERIC_COLUMNS * line_bytes;
    c10i_gemm tile = *gemm;
    tile.depth = depth;
    tile.a.data = a_buffer;
    for (int64_t row = 0; row < gemm->rows; row += GENERIC_ROWS) {
        tile.rows = c10i_min(GENERIC_ROWS, gemm->rows - row);
        if (tile.rows < GENERIC_ROWS)
            memset(a_buffer, 0, (size_t)(GENERIC_ROWS * line_bytes));
        c10i_load_matrix(a_buffer, dtype, depth, c10i_matrix_at(gemm->a, row, k), tile.rows, depth);
        for (int64_t column = 0; column < columns; column += PANEL_COLUMNS) {
            tile.columns = c10i_min(PANEL_COLUMNS, columns - column);
            tile.b.data = panels + column * line_bytes;
            tile.sums =
                (char *)gemm->sums + (row * gemm->sums_stride + first_column + column) * ITEM_SIZE;
            if (dtype == C10L_FLOAT64)
                multiply_tile_f64(&tile);
            else
                multiply_tile_i64(&tile);
        }
    }
}

void c10i_gemm_generic(const c10i_gemm *gemm, void *scratch) {
    for (int64_t column = 0; column < gemm->columns; column += GENERIC_COLUMNS) {
        for (int64_t k = 0; k < gemm->depth; k += GENERIC_DEPTH)
            multiply_block(gemm, k, column, scratch);
    }
}
