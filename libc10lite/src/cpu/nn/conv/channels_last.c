/* The steps that the methods of channels_last.h share. */
#include "cpu/nn/conv/channels_last.h"

#include "cpu/gemm/epilogue.h"

c10i_pixel_split c10i_split_pixels(const c10i_pixel_convolution *of, int64_t items,
                                   int64_t most_items, int64_t threads) {
    enum { MOST_PANELS = 16 }; /* in a part, whose sums should stay in the second-level cache */
    const int64_t panels = c10i_ceil_div(of->filters, PANEL_FILTERS);
    int64_t blocks = c10i_ceil_div(items, most_items);
    int64_t parts = c10i_ceil_div(panels, MOST_PANELS);
    if (blocks * of->groups < threads)
        parts = c10i_min(c10i_round_up(parts, c10i_ceil_div(threads, blocks * of->groups)), panels);
    const int64_t others = parts * of->groups;
    if (blocks * others % threads != 0 && (blocks > 1 || others < threads))
        blocks = c10i_round_up(blocks, threads / c10i_common_divisor(threads, others));
    const int64_t block_items = c10i_ceil_div(items, blocks);
    const int64_t part_panels = c10i_ceil_div(panels, parts);
    return (c10i_pixel_split){items,
                              block_items,
                              c10i_ceil_div(items, block_items),
                              part_panels * PANEL_FILTERS,
                              c10i_ceil_div(panels, part_panels),
                              of->filters};
}

c10i_pixel_task c10i_pixel_task_at(const c10i_pixel_split *split, int64_t index) {
    const int64_t item = index % split->blocks * split->block_items;
    const int64_t part = index / split->blocks;
    const int64_t filter = part % split->parts * split->part_filters;
    return (c10i_pixel_task){part / split->parts,
                             {item, c10i_min(item + split->block_items, split->items)},
                             {filter, c10i_min(filter + split->part_filters, split->filters)}};
}

void c10i_multiply_by_panel(const c10i_tile *block) {
    /* Tiles of even height, since a thin one cannot keep the arithmetic units busy. */
    const int64_t tiles = c10i_ceil_div(block->rows, TILE_ROWS);
    const int64_t height = block->rows / tiles;
    const int64_t taller = block->rows % tiles;
    c10i_tile tile = *block;
    tile.ahead_step = (uintptr_t)c10i_ceil_div((int64_t)block->ahead_step,
                                               tiles * c10i_ceil_div(block->columns, TILE_COLUMNS));
    for (int64_t i = 0, row = 0; i < tiles; i++, row += tile.rows) {
        tile.rows = height + (i < taller);
        tile.a.data = block->a.data + row * block->a.stride;
        for (int64_t column = 0; column < block->columns; column += TILE_COLUMNS) {
            tile.columns = c10i_min(TILE_COLUMNS, block->columns - column);
            tile.b.data = block->b.data + column;
            tile.start.data = block->start.data + row * block->start.stride + column;
            tile.sums = block->sums + row * block->sums_stride + column;
            c10i_multiply_tile(&tile);
            tile.ahead += tile.ahead_step * (uintptr_t)tile.depth;
        }
    }
}

void c10i_finish_pixels(const c10i_pixel_convolution *of, int64_t first, int64_t pixels,
                        int64_t filters) {
    const int64_t stride = of->groups * of->filters;
    if (!of->residual && of->activation == C10I_ACTIVATION_NONE)
        return;
    c10i_apply_epilogue(&(c10i_epilogue){
        .rows = pixels,
        .columns = filters,
        .sums = {of->output + first, stride},
        .addend = {of->residual ? of->residual + first : NULL, stride},
        .activation = of->activation,
        .results = of->output + first,
        .results_stride = stride,
    });
}
