/* Packing: copies the operands of a product into the order in which the micro-kernel reads them. */
#include "cpu/gemm/paths.h"

/* Where a column starts among the panels. */
static int64_t packed_offset(int64_t depth, int64_t column) {
    return column / TILE_COLUMNS * TILE_COLUMNS * depth + column % TILE_COLUMNS;
}

static void pack_from_rows(float *panels, c10i_matrix b, int64_t depth, int64_t columns) {
    enum { ROWS_AT_ONCE = 8 /* few enough for the processor to prefetch each as a stream */ };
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

static void pack_from_columns(float *panels, c10i_matrix b, int64_t depth, int64_t columns) {
    for (int64_t column = 0; column < columns; column += REG_LANES) {
        const int64_t width = c10i_min(REG_LANES, columns - column);
        float *to = panels + packed_offset(depth, column);
        for (int64_t k = 0; k < depth; k += REG_LANES) {
            const int64_t count = c10i_min(REG_LANES, depth - k);
            const char *from = c10i_matrix_at(b, k, column).data;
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
    C10I_ASSERT(b.dtype == C10L_FLOAT32 || c10i_is_half(b.dtype));
    if (b.column_stride == 1)
        pack_from_rows(panels, b, depth, columns);
    else if (b.row_stride == 1)
        pack_from_columns(panels, b, depth, columns);
    else
        pack_from_any(panels, b, depth, columns);
}

C10I_INLINE void copy_group(float *to, const float *from, int64_t available) {
    if (available >= A_PANEL_WIDTH)
        memcpy(to, from, A_PANEL_WIDTH * sizeof(float));
    else if (available >= TILE_ROWS)
        memcpy(to, from, TILE_ROWS * sizeof(float));
    else
        memcpy(to, from, (size_t)available * sizeof(float));
}

void c10i_pack_a_panels(float *panels, c10i_matrix a, int64_t rows, int64_t depth) {
    C10I_ASSERT(a.dtype == C10L_FLOAT32 && a.row_stride == 1);
    enum { STEPS_AT_ONCE = 8 /* few enough for the processor to prefetch each as a stream */ };
    for (int64_t first = 0; first < depth; first += STEPS_AT_ONCE) {
        const int64_t end = c10i_min(first + STEPS_AT_ONCE, depth);
        float *panel = panels;
        for (int64_t row = 0; row < rows; row += TILE_ROWS, panel += depth * A_PANEL_WIDTH) {
            const float *from = (const float *)a.data + row;
            for (int64_t k = first; k < end; k++)
                copy_group(panel + k * A_PANEL_WIDTH, from + k * a.column_stride, rows - row);
        }
    }
}
