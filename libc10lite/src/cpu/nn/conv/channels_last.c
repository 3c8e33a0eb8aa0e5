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

void c10i_finish_pixels(const c10i_pixel_convolution *of, int64_t first, int64_t pixels,
                        int64_t filters) {
    const int64_t stride = of->groups * of->filters;
    if (of->activation == C10I_ACTIVATION_NONE || c10i_bounds_of(of->activation).low == 0)
        return;
    c10i_apply_epilogue(&(c10i_epilogue){
        .rows = pixels,
        .columns = filters,
        .sums = {of->output + first, stride},

        .activation = of->activation,
        .results = of->output + first,
        .results_stride = stride,
    });
}
