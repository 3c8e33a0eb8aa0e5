/* The path for many rows. A block of b is packed to stay in the second-level cache, and a few rows
 * of a at a time run across it, with their sums in registers. */
#include "cpu/gemm_paths.h"

VEC_INLINE void add_outer_product(reg_f32 terms[TILE_ROWS][TILE_REGS], const float *const *a_rows,
                                  const float *b, int64_t k, int rows, int regs) {
    reg_f32 b_row[TILE_REGS];
    VEC_UNROLL
    for (int64_t j = 0; j < regs; j++)
        b_row[j] = reg_load(b + j * REG_LANES);
    VEC_UNROLL
    for (int64_t i = 0; i < rows; i++) {
        const reg_f32 factor = reg_splat(a_rows[i][k]);
        VEC_UNROLL
        for (int64_t j = 0; j < regs; j++)
            terms[i][j] = reg_fma(factor, b_row[j], terms[i][j]);
    }
}

/* The panel and the sums come from further out than the first-level cache. */
VEC_INLINE void add_panel(reg_f32 terms[TILE_ROWS][TILE_REGS], const float *const *a_rows,
                          const c10i_tile *tile) {
    enum { ROW_BYTES = TILE_COLUMNS * sizeof(float), BYTES_AHEAD = 8 * ROW_BYTES };
    for (int64_t row = 0; row < TILE_ROWS; row++) {
        for (int64_t column = 0; column < TILE_COLUMNS; column += REG_LANES)
            __builtin_prefetch(tile->sums + row * tile->sums_stride + column);
    }
    const float *panel = tile->b.data;
#pragma GCC unroll 2
    for (int64_t k = 0; k < tile->depth; k++, panel += TILE_COLUMNS) {
        VEC_UNROLL
        for (uintptr_t byte = 0; byte < ROW_BYTES; byte += C10I_CACHE_LINE)
            c10i_prefetch_near((uintptr_t)panel + BYTES_AHEAD + byte);
        add_outer_product(terms, a_rows, panel, k, TILE_ROWS, TILE_REGS);
    }
}

/* With `rows` and `regs` constant, the loops over them unroll and `terms` lives in registers. */
VEC_INLINE void multiply_tile(const c10i_tile *tile, int rows, int regs, bool is_whole_and_packed) {
    reg_f32 terms[TILE_ROWS][TILE_REGS];
    const float *a_rows[TILE_ROWS];
    float *sums = tile->sums;
    const int64_t sums_stride = tile->sums_stride;
    VEC_UNROLL
    for (int64_t i = 0; i < rows; i++) {
        const bool has_offsets = !is_whole_and_packed && tile->a_offsets;
        a_rows[i] = tile->a.data + (has_offsets ? tile->a_offsets[i] : i * tile->a.stride);
        VEC_UNROLL
        for (int64_t j = 0; j < regs; j++)
            terms[i][j] = reg_splat(0);
    }
    if (is_whole_and_packed) {
        add_panel(terms, a_rows, tile);
    } else if (tile->b_offsets) {
        /* The processor cannot foresee rows that lie wherever a table says. */
        enum { ROWS_AHEAD = 16 };
        for (int64_t k = 0; k < tile->depth; k++) {
            if (k < tile->depth - ROWS_AHEAD)
                __builtin_prefetch(tile->b.data + tile->b_offsets[k + ROWS_AHEAD] +
                                   regs * REG_LANES / 2);
            add_outer_product(terms, a_rows, tile->b.data + tile->b_offsets[k], k, rows, regs);
        }
    } else {
        for (int64_t k = 0; k < tile->depth; k++) {
            c10i_prefetch(tile->ahead + (uintptr_t)k * tile->ahead_step);
            add_outer_product(terms, a_rows, tile->b.data + k * tile->b.stride, k, rows, regs);
        }
    }
    const float alpha = tile->alpha;
    const c10i_float_rows start = tile->start;
    const int64_t last_count =
        is_whole_and_packed ? REG_LANES : tile->columns - (int64_t)(regs - 1) * REG_LANES;
    VEC_UNROLL
    for (int64_t i = 0; i < rows; i++) {
        VEC_UNROLL
        for (int64_t j = 0; j < regs; j++)
            c10i_add_scaled(sums + i * sums_stride + j * REG_LANES,
                            start.data + i * start.stride + j * REG_LANES, alpha, terms[i][j],
                            j == regs - 1 ? last_count : REG_LANES);
    }
}

/* Nearly all the time of a large product is spent here. */
static __attribute__((noinline)) void multiply_whole_tile(const c10i_tile *tile) {
    multiply_tile(tile, TILE_ROWS, TILE_REGS, true);
}

VEC_INLINE void multiply_rows(const c10i_tile *tile, int rows) {
    if (tile->columns <= REG_LANES)
        multiply_tile(tile, rows, 1, false);
    else if (TILE_REGS > 2 && tile->columns <= (int64_t)2 * REG_LANES)
        multiply_tile(tile, rows, 2, false);
    else
        multiply_tile(tile, rows, TILE_REGS, false);
}

void c10i_multiply_tile(const c10i_tile *tile) {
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

/* Where a column starts among the panels. */
static int64_t packed_offset(int64_t depth, int64_t column) {
    return column / TILE_COLUMNS * TILE_COLUMNS * depth + column % TILE_COLUMNS;
}

static void pack_from_rows(float *panels, c10i_matrix b, int64_t depth, int64_t columns) {
    enum { ROWS_AT_ONCE = 8 };
    for (int64_t first = 0; first < depth; first += ROWS_AT_ONCE) {
        const int64_t end = c10i_min(first + ROWS_AT_ONCE, depth);
        for (int64_t column = 0; column < columns; column += REG_LANES) {
            const int64_t count = c10i_min(REG_LANES, columns - column);
            float *to = panels + packed_offset(depth, column);
            for (int64_t k = first; k < end; k++)
                reg_store(to + k * TILE_COLUMNS,
                          c10i_load_widened(b.data, b.dtype, k * b.row_stride + column, count));
        }
    }
}

VEC_INLINE void transpose_square(float *to, const float *from, int64_t stride, int64_t count) {
    reg_f32 square[REG_LANES];
    VEC_UNROLL
    for (int64_t i = 0; i < REG_LANES; i++)
        square[i] = reg_load(from + i * stride);
    reg_transpose(square);
    VEC_UNROLL
    for (int64_t i = 0; i < REG_LANES; i++) {
        if (i < count)
            reg_store(to + i * TILE_COLUMNS, square[i]);
    }
}

/* The columns of a block are too short for the processor to prefetch them unasked. */
C10I_INLINE void prefetch_square(c10i_matrix b, int64_t depth, int64_t k, int64_t column) {
    enum { DEPTH_AHEAD = 64 };
    int64_t index = column * b.column_stride + k + DEPTH_AHEAD;
    if (k + DEPTH_AHEAD >= depth)
        index += REG_LANES * b.column_stride - depth;
    for (int64_t i = 0; i < REG_LANES; i++, index += b.column_stride)
        c10i_prefetch((uintptr_t)b.data + (uintptr_t)(index * c10i_item_size(b.dtype)));
}

static void pack_from_columns(float *panels, c10i_matrix b, int64_t depth, int64_t columns) {
    for (int64_t column = 0; column < columns; column += REG_LANES) {
        const int64_t width = c10i_min(REG_LANES, columns - column);
        float *to = panels + packed_offset(depth, column);
        for (int64_t k = 0; k < depth; k += REG_LANES) {
            const int64_t count = c10i_min(REG_LANES, depth - k);
            const char *from = c10i_matrix_at(b, k, column).data;
            if (k % VEC_LANES == 0)
                prefetch_square(b, depth, k, column);
            if (b.dtype == C10L_FLOAT32 && width == REG_LANES && count == REG_LANES) {
                transpose_square(to + k * TILE_COLUMNS, (const float *)from, b.column_stride,
                                 REG_LANES);
                continue;
            }
            _Alignas(reg_f32) float padded[REG_LANES * REG_LANES];
            for (int64_t i = 0; i < REG_LANES; i++)
                reg_store(padded + i * REG_LANES,
                          i < width ? c10i_load_widened(from, b.dtype, i * b.column_stride, count)
                                    : reg_splat(0));
            transpose_square(to + k * TILE_COLUMNS, padded, REG_LANES, count);
        }
    }
}

static void pack_from_any(float *panels, c10i_matrix b, int64_t depth, int64_t columns) {
    for (int64_t column = 0; column < columns; column += TILE_COLUMNS) {
        const int64_t width = c10i_min(TILE_COLUMNS, columns - column);
        float *panel = panels + column * depth;
        if (width < TILE_COLUMNS)
            memset(panel, 0, (size_t)(depth * TILE_COLUMNS) * sizeof *panel);
        c10i_load_matrix(panel, C10L_FLOAT32, TILE_COLUMNS, c10i_matrix_at(b, 0, column), depth,
                         width);
    }
}

void c10i_pack_panels(float *panels, c10i_matrix b, int64_t depth, int64_t columns) {
    if (b.column_stride == 1)
        pack_from_rows(panels, b, depth, columns);
    else if (b.row_stride == 1)
        pack_from_columns(panels, b, depth, columns);
    else
        pack_from_any(panels, b, depth, columns);
}

static void multiply_block(const c10i_gemm *gemm, int64_t k, int64_t first_column, float *panels) {
    const int64_t depth = c10i_min(PACKED_DEPTH, gemm->depth - k);
    const int64_t columns = c10i_min(PACKED_COLUMNS, gemm->columns - first_column);
    c10i_pack_panels(panels, c10i_matrix_at(gemm->b, k, first_column), depth, columns);
    float *a_buffer = panels + c10i_round_up(columns, TILE_COLUMNS) * depth;

    c10i_tile tile = {.depth = depth, .alpha = gemm->alpha.f32, .sums_stride = gemm->sums_stride};
    tile.ahead = (uintptr_t)panels;

    for (int64_t row = 0; row < gemm->rows; row += TILE_ROWS) {
        tile.rows = c10i_min(TILE_ROWS, gemm->rows - row);
        tile.a = c10i_as_float_rows(c10i_matrix_at(gemm->a, row, k), tile.rows, depth, a_buffer);
        for (int64_t column = 0; column < columns; column += TILE_COLUMNS) {
            tile.columns = c10i_min(TILE_COLUMNS, columns - column);
            tile.b = (c10i_float_rows){panels + column * depth, TILE_COLUMNS};
            tile.sums = (float *)gemm->sums + row * gemm->sums_stride + first_column + column;
            tile.start =
                k == 0 && gemm->start
                    ? (c10i_float_rows){(const float *)gemm->start + first_column + column, 0}
                    : (c10i_float_rows){tile.sums, tile.sums_stride};
            if (tile.rows == TILE_ROWS && tile.columns == TILE_COLUMNS)
                multiply_whole_tile(&tile);
            else
                c10i_multiply_tile(&tile);
        }
    }
}

void c10i_gemm_packed(const c10i_gemm *gemm, void *scratch) {
    for (int64_t column = 0; column < gemm->columns; column += PACKED_COLUMNS) {
        for (int64_t k = 0; k < gemm->depth; k += PACKED_DEPTH)
            multiply_block(gemm, k, column, scratch);
    }
}
