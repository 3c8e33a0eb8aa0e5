/* The paths for a few rows, which would not repay packing. They read b once, where it lies, and
 * prefetch the next part of it while they work on this one. */
#include "cpu/gemm/paths.h"

/* The address of the panel that comes `distance` columns later, in the next strip if need be. */
static uintptr_t panel_ahead(const c10i_gemm *gemm, int64_t k, int64_t column, int64_t distance) {
    const int64_t width = c10i_round_up(gemm->columns, TILE_COLUMNS);
    int64_t offset = k * gemm->b.row_stride + column + distance;
    if (column + distance >= width)
        offset += UNPACKED_DEPTH * gemm->b.row_stride - width;
    return (uintptr_t)gemm->b.data + (uintptr_t)(offset * c10i_item_size(gemm->b.dtype));
}

/* Goes along a strip of b that has few enough rows for each to be a stream from memory. */
void c10i_gemm_unpacked_rows(const c10i_gemm *gemm, void *scratch) {
    C10I_ASSERT(gemm->rows <= C10I_GEMM_FEW_ROWS && gemm->b.column_stride == 1);
    enum { COLUMNS_AHEAD = 96 /* the distance of the prefetches: whole tiles everywhere */ };
    /* Tiles of even height, since a thin one cannot keep the arithmetic units busy. */
    const int tile_count = (int)c10i_ceil_div(gemm->rows, TILE_ROWS);
    const int height = ((int)gemm->rows + tile_count - 1) / tile_count;
    c10i_tile tile = {.alpha = gemm->alpha.f32, .sums_stride = gemm->sums_stride};
    tile.ahead_step = (uintptr_t)(gemm->b.row_stride * c10i_item_size(gemm->b.dtype));
    float *panel = scratch;
    for (int64_t k = 0; k < gemm->depth; k += UNPACKED_DEPTH) {
        tile.depth = c10i_min(UNPACKED_DEPTH, gemm->depth - k);
        const c10i_float_rows a = c10i_as_float_rows(c10i_matrix_at(gemm->a, 0, k), gemm->rows,
                                                     tile.depth, panel + tile.depth * TILE_COLUMNS);
        for (int64_t column = 0; column < gemm->columns; column += TILE_COLUMNS) {
            tile.columns = c10i_min(TILE_COLUMNS, gemm->columns - column);
            const c10i_matrix b = c10i_matrix_at(gemm->b, k, column);
            if (b.dtype == C10L_FLOAT32 && c10i_reads_in_place(tile.columns)) {
                tile.b = (c10i_float_rows){(const float *)b.data, b.row_stride};
            } else {
                c10i_pack_panels(panel, b, tile.depth, tile.columns);
                tile.b = (c10i_float_rows){panel, TILE_COLUMNS};
            }
            tile.ahead = panel_ahead(gemm, k, column, COLUMNS_AHEAD);
            for (int64_t row = 0; row < gemm->rows; row += height) {
                tile.rows = c10i_min(height, gemm->rows - row);
                tile.a = (c10i_float_rows){a.data + row * a.stride, a.stride};
                tile.sums = (float *)gemm->sums + row * gemm->sums_stride + column;
                tile.start = (c10i_float_rows){tile.sums, tile.sums_stride};
                c10i_multiply_tile(&tile);
                tile.ahead += C10I_CACHE_LINE;
            }
        }
    }
}

typedef struct dot_operands {
    const float *a_rows[DOT_ROWS];
    const float *b_columns[DOT_COLUMNS];
} dot_operands;

VEC_INLINE void add_products(vec_f32 terms[DOT_ROWS][DOT_COLUMNS], const dot_operands *from,
                             int rows, int64_t k, int64_t count) {
    vec_f32 a[DOT_ROWS];
    VEC_UNROLL
    for (int i = 0; i < rows; i++)
        a[i] = c10i_load_widened_vec(from->a_rows[i], C10L_FLOAT32, k, count);
    VEC_UNROLL
    for (int j = 0; j < DOT_COLUMNS; j++) {
        const vec_f32 b = c10i_load_widened_vec(from->b_columns[j], C10L_FLOAT32, k, count);
        VEC_UNROLL
        for (int i = 0; i < rows; i++)
            terms[i][j] = vec_fma(a[i], b, terms[i][j]);
    }
}

/* The dot products of DOT_COLUMNS columns of b, which are the rows of tile->b, with `rows` rows of
 * a. Spare rows and columns repeat the last one. */
VEC_INLINE void multiply_dots(const c10i_tile *tile, int rows) {
    dot_operands from;
    vec_f32 terms[DOT_ROWS][DOT_COLUMNS];
    VEC_UNROLL
    for (int i = 0; i < rows; i++) {
        from.a_rows[i] = tile->a.data + c10i_min(i, tile->rows - 1) * tile->a.stride;
        VEC_UNROLL
        for (int j = 0; j < DOT_COLUMNS; j++) {
            from.b_columns[j] = tile->b.data + c10i_min(j, tile->columns - 1) * tile->b.stride;
            terms[i][j] = vec_zero();
        }
    }
    int64_t k = 0;
    for (uintptr_t ahead = tile->ahead; k + VEC_LANES <= tile->depth; k += VEC_LANES) {
        c10i_prefetch_l2(ahead);
        c10i_prefetch_l2(ahead + tile->ahead_step);
        ahead += C10I_CACHE_LINE;
        add_products(terms, &from, rows, k, VEC_LANES);
    }
    if (k < tile->depth)
        add_products(terms, &from, rows, k, tile->depth - k);

    float dots[DOT_ROWS][DOT_COLUMNS];
    VEC_UNROLL
    for (int i = 0; i < rows; i++) {
        VEC_UNROLL
        for (int j = 0; j < DOT_COLUMNS; j++)
            dots[i][j] = vec_sum(terms[i][j]);
    }
    for (int64_t i = 0; i < c10i_min(rows, tile->rows); i++) {
        float *sums = tile->sums + i * tile->sums_stride;
        for (int64_t j = 0; j < c10i_min(DOT_COLUMNS, tile->columns); j++)
            sums[j] = __builtin_fmaf(tile->alpha, dots[i][j], sums[j]);
    }
}

void c10i_gemm_unpacked_dots(const c10i_gemm *gemm, void *scratch) {
    C10I_ASSERT(gemm->rows <= C10I_GEMM_FEW_ROWS && gemm->b.row_stride == 1);
    c10i_tile tile = {.alpha = gemm->alpha.f32, .sums_stride = gemm->sums_stride};
    tile.ahead_step = (uintptr_t)(gemm->b.column_stride * c10i_item_size(gemm->b.dtype));
    float *b_buffer = scratch;
    for (int64_t k = 0; k < gemm->depth; k += DOT_DEPTH) {
        tile.depth = c10i_min(DOT_DEPTH, gemm->depth - k);
        const c10i_float_rows a =
            c10i_as_float_rows(c10i_matrix_at(gemm->a, 0, k), gemm->rows, tile.depth,
                               b_buffer + DOT_COLUMNS * tile.depth);
        for (int64_t column = 0; column < gemm->columns; column += DOT_COLUMNS) {
            const c10i_matrix b = c10i_transposed(c10i_matrix_at(gemm->b, k, column));
            tile.columns = c10i_min(DOT_COLUMNS, gemm->columns - column);
            tile.b = c10i_as_float_rows(b, tile.columns, tile.depth, b_buffer);
            tile.ahead = (uintptr_t)b.data + DOT_COLUMNS * tile.ahead_step;
            for (int64_t row = 0; row < gemm->rows; row += DOT_ROWS) {
                tile.rows = c10i_min(DOT_ROWS, gemm->rows - row);
                tile.a = (c10i_float_rows){a.data + row * a.stride, a.stride};
                tile.sums = (float *)gemm->sums + row * gemm->sums_stride + column;
                if (DOT_ROWS > 2 && tile.rows <= 2)
                    multiply_dots(&tile, 2);
                else
                    multiply_dots(&tile, DOT_ROWS);
                tile.ahead += 2 * tile.ahead_step;
            }
        }
    }
}
