/* Float32 convolutions of one or two axes whose vectors run along the channels. They take planes
 * with their channels last, where a pixel is all the channels at one position, and weights packed
 * as panels of filters:
 *
 *     [group][panel][tap][channel][filter in the panel]
 *
 * A group's last panel may be narrower than the others. Depthwise weights are packed as one group.
 * Each method sums in an order that the shapes fix, however its work is cut. */
#pragma once

#include "cpu/gemm/paths.h"
#include "ops/nn/activation_kind.h"
#include "ops/nn/window.h"

/* Two registers of AVX-512. Wider panels would not divide the usual counts of filters. */
enum { PANEL_FILTERS = 32 };

/* output = activation(convolution + bias + residual). The planes are dense, and none is empty. */
typedef struct c10i_pixel_convolution {
    const float *input;
    const float *weights;
    const float *bias;     /* or NULL */
    const float *residual; /* or NULL */
    float *output;
    c10i_activation activation;
    c10i_window window; /* as that of a c10i_correlation */
    int64_t images;
    int64_t groups;
    int64_t channels; /* of one group */
    int64_t filters;  /* of one group */
} c10i_pixel_convolution;

/* The methods. The first takes any window, with up to DEEP_SPAN terms in a sum. */
#define c10i_convolve_directly C10I_FOR_THIS_ISA(c10i_convolve_directly)
#define c10i_convolve_depthwise C10I_FOR_THIS_ISA(c10i_convolve_depthwise)
#define c10i_convolve_by_winograd C10I_FOR_THIS_ISA(c10i_convolve_by_winograd)
c10l_status c10i_convolve_directly(const c10i_pixel_convolution *of);
c10l_status c10i_convolve_depthwise(const c10i_pixel_convolution *of);
c10l_status c10i_convolve_by_winograd(const c10i_pixel_convolution *of);

/* Whether the depthwise method takes such a window, at any stride and padding. */
#define c10i_suits_depthwise C10I_FOR_THIS_ISA(c10i_suits_depthwise)
bool c10i_suits_depthwise(const c10i_window *window);

/* The time of Winograd's method as a share of the direct one's, or infinity if it does not apply.
 */
#define c10i_winograd_cost C10I_FOR_THIS_ISA(c10i_winograd_cost)
double c10i_winograd_cost(const c10i_pixel_convolution *of);

/* What follows is shared by the methods. */

/* A task has a block of items, which are pixels or tiles, and a part of one group's filters. */
typedef struct c10i_pixel_split {
    int64_t items;
    int64_t block_items;
    int64_t blocks;
    int64_t part_filters; /* whole panels */
    int64_t parts;
    int64_t filters;
} c10i_pixel_split;

typedef struct c10i_pixel_task {
    int64_t group;
    c10i_span items;
    c10i_span filters; /* in the group */
} c10i_pixel_task;

/* Each part gathers its own inputs, so the filters are split only where the blocks are too few. */
#define c10i_split_pixels C10I_FOR_THIS_ISA(c10i_split_pixels)
c10i_pixel_split c10i_split_pixels(const c10i_pixel_convolution *of, int64_t items,
                                   int64_t most_items, int64_t threads);

#define c10i_pixel_task_at C10I_FOR_THIS_ISA(c10i_pixel_task_at)
c10i_pixel_task c10i_pixel_task_at(const c10i_pixel_split *split, int64_t index);

/* The panel that starts at a filter of a group. Its stride is its width. */
static inline c10i_float_rows c10i_panel_at(const c10i_pixel_convolution *of, int64_t group,
                                            int64_t filter) {
    const int64_t depth = of->channels * c10i_tap_count(&of->window);
    return (c10i_float_rows){of->weights + (group * of->filters + filter) * depth,
                             c10i_min(PANEL_FILTERS, of->filters - filter)};
}

/* PANEL_FILTERS biases at most, from a filter on that is counted over all groups. */
static inline const float *c10i_biases_at(const c10i_pixel_convolution *of, int64_t filter) {
    static const float zeros[PANEL_FILTERS];
    return of->bias ? of->bias + filter : zeros;
}

/* As c10i_multiply_tile, for any number of rows and a panel of columns. In all it prefetches
 * `ahead_step` bytes for each step of depth. */
#define c10i_multiply_by_panel C10I_FOR_THIS_ISA(c10i_multiply_by_panel)
void c10i_multiply_by_panel(const c10i_tile *block);

/* Adds the residual to some filters of adjacent output pixels, and applies the activation. `first`
 * is an offset in the output. */
#define c10i_finish_pixels C10I_FOR_THIS_ISA(c10i_finish_pixels)
void c10i_finish_pixels(const c10i_pixel_convolution *of, int64_t first, int64_t pixels,
                        int64_t filters);

/* Both take any positive count, and move at most a register. */
C10I_INLINE reg_f32 c10i_load_lanes(const float *from, int64_t count) {
    return count >= REG_LANES ? reg_load(from) : reg_load_first(from, (int)count);
}

C10I_INLINE void c10i_store_lanes(float *to, reg_f32 a, int64_t count) {
    if (count >= REG_LANES)
        reg_store(to, a);
    else
        reg_store_first(to, a, (int)count);
}
