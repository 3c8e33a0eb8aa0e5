/* The first half of a subscript: basic indexing, which gives a view. The index tensors that are
 * left for advanced indexing are noted with their dimensions in it. */
#pragma once

#include "tensor/tensor.h"

#include <c10lite/subscript.h>

/* An index tensor or a mask, and the first dimension that it indexes. */
typedef struct c10i_placed_index {
    c10l_tensor *tensor;
    int32_t original_dim; /* C10I_NEW_DIM for a mask that was 0-d, and is now a vector */
    int32_t view_dim;
} c10i_placed_index;

enum { C10I_NEW_DIM = -1 };

/* Its tensors are borrowed or deferred. */
typedef struct c10i_selection {
    const c10l_tensor *original;
    c10l_tensor *view;
    int32_t index_count;
    c10i_placed_index indices[C10L_MAX_DIMS];
} c10i_selection;

c10l_status c10i_apply_items(c10i_selection *chosen, c10l_tensor *tensor,
                             const c10l_subscript_item *items, int64_t count);

/* Replaces each mask with an index tensor for each of its dimensions. */
c10l_status c10i_expand_masks(c10i_selection *chosen);
