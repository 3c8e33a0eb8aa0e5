/* The micro-kernel for panels, in every size up to that of the registers. */
#include "cpu/gemm/panel_product.h"

#include "cpu/driver/lanes.h"

/* With a row of b and a value of a, a tile takes 28 of the 32 registers of AVX-512, 15 of the 16 of
 * AVX2, and 29 of the 32 of NEON. */
enum { MOST_ROWS = VEC_PARTS == 1 ? 8 : 6, TILE_PANELS = VEC_PARTS == 1 ? C10I_MOST_PANELS : 1 };

/* Where a tile lies in its product, and its share of the prefetching. */
typedef struct tile {
    int64_t row;
    int64_t panel;
    int64_t panels;
    uintptr_t ahead;
    uintptr_t ahead_step;
} tile;

VEC_INLINE float *vector_at(c10i_vector_grid grid, int64_t row, int64_t panel) {
    return grid.data + row * grid.row_stride + panel * grid.panel_stride;
}

VEC_INLINE void store_tile(const c10i_panel_product *product, const tile *at,
                           vec_f32 terms[MOST_ROWS][TILE_PANELS], int rows, int panels) {
    const c10i_vector_grid start = product->start;
    const c10i_vector_grid sums = product->sums;
    if (start.data) {
        const float *from = vector_at(start, at->row, at->panel);
        VEC_UNROLL
        for (int i = 0; i < rows; i++, from += start.row_stride) {
            VEC_UNROLL
            for (int j = 0; j < panels; j++)
                terms[i][j] = vec_add(terms[i][j], vec_load(from + j * start.panel_stride));
        }
    }
    float *to = vector_at(sums, at->row, at->panel);
    VEC_UNROLL
    for (int i = 0; i < rows; i++, to += sums.row_stride) {
        VEC_UNROLL
        for (int j = 0; j < panels; j++)
            vec_store(to + j * sums.panel_stride, terms[i][j]);
    }
}

/* With `rows` and `panels` constant, the loops over them unroll and `terms` lives in registers. */
VEC_INLINE void multiply_tile(const c10i_panel_product *product, const tile *at, int rows,
                              int panels) {
    /* Offsets in bytes, since an instruction can double and quadruple those as it loads. */
    const uintptr_t row_bytes = (uintptr_t)product->a_row_stride * sizeof(float);
    const uintptr_t panel_bytes = (uintptr_t)product->b.panel_stride * sizeof(float);
    const uintptr_t a_step = (uintptr_t)product->a_depth_stride * sizeof(float);
    const uintptr_t b_step = (uintptr_t)product->b.row_stride * sizeof(float);
    const uintptr_t ahead_step = at->ahead_step;
    const char *a = (const char *)(product->a + at->row * product->a_row_stride);
    const char *b = (const char *)vector_at(product->b, 0, at->panel);
    uintptr_t ahead = at->ahead;
    vec_f32 terms[MOST_ROWS][TILE_PANELS];
    VEC_UNROLL
    for (int i = 0; i < rows * panels; i++)
        terms[i / panels][i % panels] = vec_zero();
    for (int64_t left = product->depth; left > 0; left--) {
        vec_f32 b_row[TILE_PANELS];
        VEC_UNROLL
        for (int j = 0; j < panels; j++) {
            c10i_prefetch_l2(ahead + j * panel_bytes);
            b_row[j] = vec_load((const float *)(b + j * panel_bytes));
        }
        VEC_UNROLL
        for (int i = 0; i < rows; i++) {
            const vec_f32 factor = vec_splat(*(const float *)(a + i * row_bytes));
            VEC_UNROLL
            for (int j = 0; j < panels; j++)
                terms[i][j] = vec_fma(factor, b_row[j], terms[i][j]);
        }
        a += a_step;
        b += b_step;
        ahead += ahead_step;
    }
    store_tile(product, at, terms, rows, panels);
}

VEC_INLINE void multiply_rows(const c10i_panel_product *product, const tile *at, int rows) {
    if (TILE_PANELS == 1 || at->panels == 1)
        multiply_tile(product, at, rows, 1);
    else if (rows == MOST_ROWS && at->panels == 2)
        multiply_tile(product, at, rows, 2);
    else
        multiply_tile(product, at, rows, TILE_PANELS);
}

static __attribute__((noinline)) void multiply_any_tile(const c10i_panel_product *product,
                                                        const tile *at, int64_t rows) {
    if (rows == MOST_ROWS)
        multiply_rows(product, at, MOST_ROWS);
    else if (rows == 1)
        multiply_rows(product, at, 1);
    else if (rows == 2)
        multiply_rows(product, at, 2);
    else if (rows == 3)
        multiply_rows(product, at, 3);
    else if (rows == 4)
        multiply_rows(product, at, 4);
    else if (rows == 5)
        multiply_rows(product, at, 5);
    else if (MOST_ROWS > 6 && rows == 6)
        multiply_rows(product, at, 6);
    else if (MOST_ROWS > 7)
        multiply_rows(product, at, 7);
}

/* Thin tiles of two panels are too rare to repay code of their own. */
static void multiply_across(const c10i_panel_product *product, tile *at, int64_t rows) {
    const bool is_split = TILE_PANELS > 1 && product->panels == 2 && rows < MOST_ROWS;
    at->panels = is_split ? 1 : product->panels;
    multiply_any_tile(product, at, rows);
    if (is_split) {
        const uintptr_t ahead = at->ahead + (uintptr_t)product->b.panel_stride * sizeof(float);
        multiply_any_tile(product, &(tile){at->row, 1, 1, ahead, at->ahead_step}, rows);
    }
}

VEC_INLINE void prefetch_rows(c10i_float_rows block, int64_t first, int64_t rows, int64_t columns) {
    for (int64_t row = first; row < first + rows && block.data; row++) {
        const uintptr_t start = (uintptr_t)block.data + row * block.stride * sizeof(float);
        C10I_KEEP_LOOP
        for (int64_t column = 0; column < columns; column += VEC_LANES)
            c10i_prefetch_l2(start + column * sizeof(float));
    }
}

/* The tiles share the rows evenly, since a thin one cannot keep the arithmetic units busy. They
 * share the prefetching too, so that memory is read at an even pace. */
void c10i_multiply_panels(const c10i_panel_product *product) {
    C10I_ASSERT(product->rows > 0 && product->panels <= C10I_MOST_PANELS);
    const int64_t tiles = c10i_ceil_div(product->rows, MOST_ROWS);
    const int64_t thin_tiles = tiles * c10i_ceil_div(product->rows, tiles) - product->rows;
    const int64_t height = (product->rows + thin_tiles) / tiles;
    tile at = {.ahead_step = product->next_b ? c10i_ceil_div(sizeof(vec_f32), tiles) : 0};
    for (; at.panel < product->panels; at.panel += TILE_PANELS) {
        at.row = 0;
        at.ahead = (uintptr_t)(product->next_b ? product->next_b : product->b.data) +
                   (uintptr_t)(at.panel * product->b.panel_stride) * sizeof(float);
        for (int64_t i = 0; i < tiles; i++) {
            const int64_t rows = i < thin_tiles ? height - 1 : height;
            for (int k = 0; k < C10I_COUNT_OF(product->next_blocks) && at.panel == 0; k++)
                prefetch_rows(product->next_blocks[k], at.row, rows, product->next_columns);
            multiply_across(product, &at, rows);
            at.row += rows;
            at.ahead += at.ahead_step * (uintptr_t)product->depth;
        }
    }
}

void c10i_rows_to_panel(float *panel, c10i_matrix from, int64_t rows, int64_t depth) {
    C10I_ASSERT(from.dtype == C10L_FLOAT32 && rows <= VEC_LANES);
    for (int64_t k = 0; k < depth; k += VEC_LANES) {
        const int64_t count = c10i_min(VEC_LANES, depth - k);
        const c10i_matrix part = c10i_matrix_at(from, 0, k);
        float *to = panel + k * VEC_LANES;
        if (from.column_stride != 1) {
            memset(to, 0, (size_t)count * sizeof(vec_f32));
            c10i_load_matrix(to, C10L_FLOAT32, VEC_LANES, c10i_transposed(part), count, rows);
            continue;
        }
        _Alignas(vec_f32) float padded[VEC_LANES * VEC_LANES];
        _Alignas(vec_f32) float turned[VEC_LANES * VEC_LANES];
        const float *square = (const float *)part.data;
        const bool is_whole = rows == VEC_LANES && count == VEC_LANES;
        C10I_KEEP_LOOP
        for (int64_t i = 0; i < VEC_LANES && !is_whole; i++)
            vec_store(padded + i * VEC_LANES,
                      i < rows ? c10i_load_up_to(square + i * from.row_stride, count) : vec_zero());
        vec_transpose_block(count == VEC_LANES ? to : turned, VEC_LANES, is_whole ? square : padded,
                            is_whole ? from.row_stride : VEC_LANES);
        if (count < VEC_LANES)
            memcpy(to, turned, (size_t)count * sizeof(vec_f32));
    }
}
