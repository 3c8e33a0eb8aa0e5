/* What the two ways of differentiating group_norm and batch_norm share. Each sums over every
 * channel of every sample, turns each group's sums into the terms of a formula, and applies that to
 * each channel's elements. */
#pragma once

#include "cpu/nn/norm/channel_norm.h"
#include "cpu/nn/norm/gradient_sums.h"

typedef struct c10i_channel_backward {
    /* `output` is the input's gradient, or NULL if that is not wanted. `measures` tells whether the
     * statistics came from the input. */
    c10i_channel_norm norm;
    const c10l_tensor *grad;
    c10i_gradient_sums *sums; /* [samples, channels], or NULL if nothing needs them */
} c10i_channel_backward;

/* An input's gradient is grad * scale + (x - center) * slope + offset. With given statistics it is
 * the first term alone, even for an infinite x. */
typedef struct c10i_channel_terms {
    double center;
    double scale;
    double slope;
    double offset;
} c10i_channel_terms;

/* The terms of a group for a weight of 1, from the sums of its channels. Leaves in their `products`
 * what they add to the weight's gradient. `index` counts the groups of all samples. */
#define c10i_terms_of_group C10I_FOR_THIS_ISA(c10i_terms_of_group)
c10i_channel_terms c10i_terms_of_group(const c10i_channel_backward *job, int64_t index);

static inline c10i_channel_terms c10i_terms_of_channel(const c10i_channel_norm *norm,
                                                       int64_t channel, c10i_channel_terms group) {
    group.scale *= c10i_read_item_or(norm->weight, channel, 1);
    return group;
}

/* Differentiates with vectors that go across the channels, for a short `inner`. */
#define c10i_differentiate_columns C10I_FOR_THIS_ISA(c10i_differentiate_columns)
c10l_status c10i_differentiate_columns(const c10i_channel_backward *backward);
