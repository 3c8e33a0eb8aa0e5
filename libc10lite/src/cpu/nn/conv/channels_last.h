/* Float32 convolutions of one or two axes whose vectors run along the channels. They take planes
 * with their channels last, where a pixel is all the channels at one position, and weights packed
 * as panels of filters:
 *
 *     [group][panel][band of channels][tap][channel in the band][filter in the panel]
 *
 * A group's last panel may be narrower than the others. Depthwise weights are packed as one group.
 * Each method sums in an order that the shapes fix, however its work is cut. */
#pragma once

#include "cpu/nn/conv/filter_product.h"
#include "ops/nn/activation_kind.h"
#include "ops/nn/window.h"

#include <math.h>

/* Winograd's method reads all taps of so many channels at once, so those are best side by side. */
enum { C10I_WINOGRAD_BAND = 16 };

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
    int64_t band;     /* it divides `channels`, and is all of them or C10I_WINOGRAD_BAND */
} c10i_pixel_convolution;

/* The methods. The first takes any window, with up to DEEP_SPAN terms in a sum. */
#define c10i_convolve_directly C10I_FOR_THIS_ISA(c10i_convolve_directly)
#define c10i_convolve_depthwise C10I_FOR_THIS_ISA(c10i_convolve_depthwise)
#define c10i_convolve_by_winograd C10I_FOR_THIS_ISA(c10i_convolve_by_winograd)
c10l_status c10i_convolve_directly(const c10i_pixel_convolution *of);
c10l_status c10i_convolve_depthwise(const c10i_pixel_convolution *of);
c10l_status c10i_convolve_by_winograd(const c10i_pixel_convolution *of);

/* Fills a contiguous gradient. `of` has that of the result as its output, and no weights. */
#define c10i_depthwise_weight_gradient C10I_FOR_THIS_ISA(c10i_depthwise_weight_gradient)
c10l_status c10i_depthwise_weight_gradient(float *gradient, const c10i_pixel_convolution *of);

/* Whether the depthwise method takes such a window, at any stride and padding. */
#define c10i_suits_depthwise C10I_FOR_THIS_ISA(c10i_suits_depthwise)
bool c10i_suits_depthwise(const c10i_window *window);

#define c10i_suits_winograd C10I_FOR_THIS_ISA(c10i_suits_winograd)
bool c10i_suits_winograd(const c10i_window *window);

/* The time of Winograd's method as a share of the direct one's, or infinity if it does not apply.
 */
#define c10i_winograd_cost C10I_FOR_THIS_ISA(c10i_winograd_cost)
double c10i_winograd_cost(const c10i_pixel_convolution *of);

/* As c10i_copy for float32 of one shape, but faster between contiguous planes and pixels. */
#define c10i_copy_planes C10I_FOR_THIS_ISA(c10i_copy_planes)
c10l_status c10i_copy_planes(c10l_tensor *to, c10l_tensor *from, int axes);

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

/* The methods add the residual and apply these bounds as they store their sums. */
static inline c10i_bounds c10i_bounds_of(c10i_activation activation) {
    if (activation == C10I_ACTIVATION_RELU6)
        return (c10i_bounds){0, 6};
    return (c10i_bounds){activation == C10I_ACTIVATION_RELU ? 0 : -INFINITY, INFINITY};
}

/* Applies an activation that is more than its bounds to some filters of adjacent output pixels.
 * `first` is an offset in the output. */
#define c10i_finish_pixels C10I_FOR_THIS_ISA(c10i_finish_pixels)
void c10i_finish_pixels(const c10i_pixel_convolution *of, int64_t first, int64_t pixels,
                        int64_t filters);
