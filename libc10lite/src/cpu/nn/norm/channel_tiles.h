/* The tiles of group_norm and batch_norm where the channel changes every few elements. A sample is
 * a matrix whose columns each belong to one channel. Narrow rows are joined into wider lines, of
 * which the last may be short, and the lines are cut into tiles:
 *
 *                 strip 0   strip 1
 *               +---------+---------+
 *     band 0    |  tile   |  tile   |   C10I_TILE_LINES lines
 *               +---------+---------+
 *     band 1    |  tile   |  tile   |
 *               +---------+---------+ */
#pragma once

#include "cpu/nn/norm/channel_norm.h"

enum {
    C10I_LEAST_WIDTH = 128, /* of a line: enough vectors to repay starting a loop */
    C10I_TILE_WIDTH = 512,  /* a tile's sums stay in the first-level cache */
    C10I_TILE_LINES = 64,   /* terms that are summed one by one; it fixes the order of summation */
};
_Static_assert(2 * C10I_LEAST_WIDTH <= C10I_TILE_WIDTH,
               "a line that may be short must fit in one tile");

typedef struct c10i_tiling {
    int64_t sample_length;
    int64_t row_width;
    int64_t width;  /* of a line */
    int64_t bands;  /* tiles down a sample */
    int64_t strips; /* tiles across it */
    int64_t count;  /* of the tiles in all samples */
    int64_t grain;  /* in tiles */
} c10i_tiling;

static inline c10i_tiling c10i_tiling_of(const c10i_channel_norm *norm) {
    c10i_tiling t = {.row_width = norm->channels * norm->inner};
    t.sample_length = norm->rows * t.row_width;
    t.width = t.row_width * c10i_min(c10i_ceil_div(C10I_LEAST_WIDTH, t.row_width), norm->rows);
    t.bands = c10i_ceil_div(c10i_ceil_div(t.sample_length, t.width), C10I_TILE_LINES);
    t.strips = c10i_ceil_div(t.width, C10I_TILE_WIDTH);
    t.count = norm->samples * t.bands * t.strips;
    t.grain = C10I_NORM_GRAIN / (t.sample_length / (t.bands * t.strips));
    return t;
}

typedef struct c10i_column_tile {
    int64_t sample;
    int64_t band;
    int64_t column;
    int64_t width;
    int64_t at;  /* its first element */
    int64_t end; /* of its band */
} c10i_column_tile;

static inline c10i_column_tile c10i_tile_of(const c10i_tiling *tiling, int64_t index) {
    c10i_column_tile t = {
        .sample = index / tiling->strips / tiling->bands,
        .band = index / tiling->strips % tiling->bands,
        .column = index % tiling->strips * C10I_TILE_WIDTH,
    };
    const int64_t whole_band = C10I_TILE_LINES * tiling->width;
    const int64_t band_start = t.band * whole_band;
    t.width = c10i_min(C10I_TILE_WIDTH, tiling->width - t.column);
    t.at = t.sample * tiling->sample_length + band_start + t.column;
    t.end = t.at - t.column + c10i_min(whole_band, tiling->sample_length - band_start);
    return t;
}
