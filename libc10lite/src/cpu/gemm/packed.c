/* The path for many rows, blocked and packed in the manner of Goto's algorithm and BLIS. A block of
 * b is packed to stay in the second-level cache. A few rows of a at a time stay in the first level,
 * and run across it with their sums in registers:
 *
 *         a                 block of b              sums
 *     +-------+       +-------+-------+--     +-------+-------+--
 *     | rows  |   x   | panel | panel |    =  | tile  | tile  |
 *     +-------+       |   0   |   1   |       +-------+-------+--
 *     |       |       +-------+-------+--     |       |       |
 *
 * A panel is PACKED_DEPTH by TILE_COLUMNS, and a tile TILE_ROWS by TILE_COLUMNS. */
#include "base/cpu_features.h"
#include "cpu/gemm/paths.h"

/* Brings part of a matrix to the second-level cache, a few lines before each tile. Its runs are too
 * short for the processor to prefetch them unasked. */
typedef struct prefetcher {
    uintptr_t run;
    int64_t run_bytes;
    int64_t run_step;
    int64_t done_bytes;
    int64_t runs_left;
    int64_t lines_per_tile;
} prefetcher;

static prefetcher prefetcher_for(c10i_matrix part, int64_t rows, int64_t columns, int64_t tiles) {
    const bool by_rows = part.column_stride == 1;
    if (rows <= 0 || columns <= 0 || (!by_rows && part.row_stride != 1))
        return (prefetcher){0};
    const int64_t size = c10i_item_size(part.dtype);
    prefetcher ahead = {.run = (uintptr_t)part.data,
                        .run_bytes = (by_rows ? columns : rows) * size,
                        .run_step = (by_rows ? part.row_stride : part.column_stride) * size,
                        .runs_left = by_rows ? rows : columns};
    const int64_t lines = ahead.runs_left * c10i_ceil_div(ahead.run_bytes, C10I_CACHE_LINE);
    ahead.lines_per_tile = c10i_ceil_div(lines, tiles);
    return ahead;
}

C10I_INLINE void prefetch_some(prefetcher *ahead) {
    for (int64_t i = 0; i < ahead->lines_per_tile && ahead->runs_left > 0; i++) {
        c10i_prefetch_l2(ahead->run + (uintptr_t)ahead->done_bytes);
        ahead->done_bytes += C10I_CACHE_LINE;
        if (ahead->done_bytes >= ahead->run_bytes) {
            ahead->run += (uintptr_t)ahead->run_step;
            ahead->done_bytes = 0;
            ahead->runs_left--;
        }
    }
}

typedef struct block {
    int64_t k;
    int64_t depth;
    int64_t first_column;
    int64_t columns;
} block;

static block block_at(const c10i_gemm *gemm, int64_t k, int64_t column, int64_t width) {
    return (block){k, c10i_min(PACKED_DEPTH, gemm->depth - k), column,
                   c10i_min(width, gemm->columns - column)};
}

/* Whether a stays in the second-level cache, where 256 rows of a block take 256 KiB. Fetching b is
 * then what takes time. */
static bool is_short(const c10i_gemm *gemm) {
    return gemm->rows <= 256 && gemm->a.column_stride <= 1;
}

static void multiply_across(const c10i_gemm *gemm, block at, int64_t row, const float *panels,
                            c10i_tile *tile, prefetcher *ahead) {
    for (int64_t column = 0; column < at.columns; column += TILE_COLUMNS) {
        prefetch_some(ahead);
        tile->columns = c10i_min(TILE_COLUMNS, at.columns - column);
        tile->b = (c10i_float_rows){panels + column * at.depth, TILE_COLUMNS};
        tile->sums = (float *)gemm->sums + row * gemm->sums_stride + at.first_column + column;
        tile->start =
            at.k == 0 && gemm->start
                ? (c10i_float_rows){(const float *)gemm->start + at.first_column + column, 0}
                : (c10i_float_rows){tile->sums, tile->sums_stride};
        if (tile->rows == TILE_ROWS && tile->columns == TILE_COLUMNS)
            c10i_multiply_whole_tile(tile);
        else
            c10i_multiply_tile(tile);
    }
}

/* Rows of a for `uses` tiles. Rows that lie a multiple of 2 KiB apart share their sets of the
 * first-level cache, and so do not stay there. From a dozen uses on, those are worth a copy. */
static c10i_float_rows rows_to_reuse(c10i_matrix a, int64_t rows, int64_t depth, int64_t uses,
                                     float *buffer) {
    if (uses < 12 || a.row_stride % 512 != 0)
        return c10i_as_float_rows(a, rows, depth, buffer);
    c10i_load_matrix(buffer, C10L_FLOAT32, depth, a, rows, depth);
    return (c10i_float_rows){buffer, depth};
}

/* Multiplies all rows of a by one packed block of b. With few rows, fetching b is the cost, so the
 * next block of b is prefetched; with many, the next rows of a are. */
static void multiply_block(const c10i_gemm *gemm, block at, block next, float *panels) {
    const int64_t depth = at.depth;
    c10i_pack_panels(panels, c10i_matrix_at(gemm->b, at.k, at.first_column), depth, at.columns);
    const int64_t across = c10i_ceil_div(at.columns, TILE_COLUMNS);
    float *a_buffer = panels + across * TILE_COLUMNS * depth;
    prefetcher ahead = {0};
    if (is_short(gemm) && next.depth > 0)
        ahead = prefetcher_for(c10i_matrix_at(gemm->b, next.k, next.first_column), next.depth,
                               next.columns, across * c10i_ceil_div(gemm->rows, TILE_ROWS));

    c10i_tile tile = {.depth = depth, .alpha = gemm->alpha.f32, .sums_stride = gemm->sums_stride};
    tile.ahead = (uintptr_t)panels;
    tile.has_a_panel =
        gemm->a.dtype == C10L_FLOAT32 && gemm->a.row_stride == 1 && gemm->a.column_stride > 1;
    const int64_t strip = tile.has_a_panel ? A_STRIP_ROWS : TILE_ROWS;
    for (int64_t row = 0; row < gemm->rows; row += tile.rows) {
        const c10i_matrix a = c10i_matrix_at(gemm->a, row, at.k);
        const int64_t left = gemm->rows - row;
        const int64_t in_strip = tile.has_a_panel ? row % A_STRIP_ROWS : 0;
        /* The last two tiles share what is left, since a thin one cannot keep the arithmetic units
         * busy. */
        const bool halves = !tile.has_a_panel && left > TILE_ROWS && left < TILE_ROWS + 4;
        tile.rows = halves ? left / 2 : c10i_min(TILE_ROWS, left);
        if (in_strip == 0 && left > strip && !is_short(gemm))
            ahead = prefetcher_for(c10i_matrix_at(a, strip, 0), c10i_min(strip, left - strip),
                                   depth, across * (strip / TILE_ROWS));
        if (in_strip == 0 && tile.has_a_panel)
            c10i_pack_a_panels(a_buffer, a, c10i_min(strip, left), depth);
        if (tile.has_a_panel)
            tile.a = (c10i_float_rows){a_buffer + in_strip / TILE_ROWS * depth * A_PANEL_WIDTH,
                                       A_PANEL_WIDTH};
        else
            tile.a = rows_to_reuse(a, tile.rows, depth, across, a_buffer);
        multiply_across(gemm, at, row, panels, &tile, &ahead);
    }
}

/* The widest block of b that leaves a quarter of the second-level cache to the rest. */
static int64_t block_width(const c10i_gemm *gemm) {
    if (is_short(gemm) && gemm->a.dtype == C10L_FLOAT32)
        return NARROW_COLUMNS;
    const int64_t fitting =
        c10i_second_level_cache_bytes() / 4 * 3 / (PACKED_DEPTH * (int64_t)sizeof(float));
    return c10i_min(PACKED_COLUMNS, c10i_max(fitting / NARROW_COLUMNS, 1) * NARROW_COLUMNS);
}

void c10i_gemm_packed(const c10i_gemm *gemm, void *scratch) {
    const int64_t width = gemm->columns > NARROW_COLUMNS ? block_width(gemm) : NARROW_COLUMNS;
    for (block at = block_at(gemm, 0, 0, width), next; at.depth > 0; at = next) {
        next = block_at(gemm, at.k, at.first_column + width, width);
        if (next.columns <= 0)
            next = block_at(gemm, at.k + PACKED_DEPTH, 0, width);
        multiply_block(gemm, at, next, scratch);
    }
}
