/* Cuts a product of filter_product.h into tiles of sums that fit the registers. */
#include "cpu/nn/conv/filter_product.h"

enum { MOST_REGS = TILE_REGS * REG_LANES < PANEL_FILTERS ? TILE_REGS : PANEL_FILTERS / REG_LANES };

typedef struct cursor {
    int64_t row;
    int64_t column;
    uintptr_t ahead;
} cursor;

/* Of its last register a tile has `last_count` columns. */
typedef struct tile_shape {
    int rows;
    int regs;
    int64_t last_count;
} tile_shape;

VEC_INLINE void add_rows(reg_f32 sums[TILE_ROWS][MOST_REGS], tile_shape shape, const float *from,
                         int64_t stride) {
    VEC_UNROLL
    for (int i = 0; i < shape.rows; i++, from += stride) {
        VEC_UNROLL
        for (int64_t j = 0; j < shape.regs; j++)
            sums[i][j] += c10i_load_lanes(from + j * REG_LANES,
                                          j == shape.regs - 1 ? shape.last_count : REG_LANES);
    }
}

/* With `rows` and `regs` constant, the loops over them unroll and `sums` lives in registers. */
VEC_INLINE void multiply_tile(const c10i_filter_product *of, cursor *at, int rows, int regs) {
    reg_f32 sums[TILE_ROWS][MOST_REGS];
    const float *a_rows[TILE_ROWS];
    VEC_UNROLL
    for (int i = 0; i < rows; i++) {
        a_rows[i] = of->a.data + (at->row + i) * of->a.stride;
        VEC_UNROLL
        for (int j = 0; j < regs; j++)
            sums[i][j] = reg_splat(0);
    }
    const float *b = of->b.data + at->column;
    uintptr_t ahead = at->ahead;
    for (int64_t k = 0; k < of->depth; k++, b += of->b.stride, ahead += of->ahead_step) {
        c10i_prefetch_l2(ahead);
        VEC_UNROLL
        for (int i = 0; i < rows; i++) {
            const reg_f32 factor = reg_splat(a_rows[i][k]);
            VEC_UNROLL
            for (int64_t j = 0; j < regs; j++)
                sums[i][j] = reg_fma(factor, reg_load(b + j * REG_LANES), sums[i][j]);
        }
    }
    at->ahead = ahead;

    const tile_shape shape = {rows, regs,
                              of->columns - at->column - (int64_t)(regs - 1) * REG_LANES};
    const int64_t stride = of->sums_stride;
    const int64_t first = at->row * stride + at->column;
    const c10i_bounds bounds = of->bounds;
    float *to = of->sums + first;
    add_rows(sums, shape, of->start.data + at->row * of->start.stride + at->column,
             of->start.stride);
    if (of->addend)
        add_rows(sums, shape, of->addend + first, stride);
    VEC_UNROLL
    for (int i = 0; i < rows; i++, to += stride) {
        VEC_UNROLL
        for (int64_t j = 0; j < regs; j++)
            c10i_store_lanes(to + j * REG_LANES, c10i_clamp_lanes(sums[i][j], bounds),
                             j == regs - 1 ? shape.last_count : REG_LANES);
    }
}

VEC_INLINE void multiply_rows(const c10i_filter_product *of, cursor *at, int rows) {
    for (at->column = 0; at->column < of->columns; at->column += TILE_COLUMNS) {
        const int64_t left = of->columns - at->column;
        if (left <= REG_LANES)
            multiply_tile(of, at, rows, 1);
        else if (MOST_REGS > 2 && left <= (int64_t)2 * REG_LANES)
            multiply_tile(of, at, rows, 2);
        else
            multiply_tile(of, at, rows, MOST_REGS);
    }
    at->row += rows;
}

/* A thin tile cannot keep the arithmetic units busy, so the last tiles share the shortfall. */
void c10i_multiply_by_panel(const c10i_filter_product *product) {
    enum { SHORT_ROWS = TILE_ROWS - 1, THIN_ROWS = 4 };
    for (cursor at = {.ahead = product->ahead}; at.row < product->rows;) {
        const int64_t left = product->rows - at.row;
        const int64_t shortfall = (TILE_ROWS - left % TILE_ROWS) % TILE_ROWS;
        if (left >= TILE_ROWS && (shortfall == 0 || left > shortfall * SHORT_ROWS))
            multiply_rows(product, &at, TILE_ROWS);
        else if (left >= SHORT_ROWS && left % THIN_ROWS != 0)
            multiply_rows(product, &at, SHORT_ROWS);
        else if (left >= THIN_ROWS)
            multiply_rows(product, &at, THIN_ROWS);
        else if (left >= 2)
            multiply_rows(product, &at, 2);
        else
            multiply_rows(product, &at, 1);
    }
}
