/* index, index_select and embedding in one form, for their shape functions and their kernels. */
#pragma once

#include "tensor/shape.h"

#include <c10lite/op_args.h>

/* An index tensor, and the dimension of the source that it picks from. */
typedef struct c10i_gather_index {
    const c10l_tensor *tensor;
    int64_t dim;
    int64_t size;
    int64_t stride;
} c10i_gather_index;

typedef struct c10i_gather {
    const c10l_tensor *source;
    bool wraps_negative;
    int32_t index_count;
    c10i_gather_index indices[C10L_MAX_DIMS];
    c10i_shape index_shape; /* what the indices broadcast to */

    /* The result has the source's other dimensions, and `index_shape` from `index_place` on. */
    c10i_shape shape;
    int32_t index_place;
    int64_t source_strides[C10L_MAX_DIMS]; /* along the result's dimensions; 0 for the indices' */
} c10i_gather;

/* Each checks the arguments, but not the values of the indices, and fills in `gather`. */
c10l_status c10i_describe_index(c10i_gather *gather, const c10l_index_args *args);
c10l_status c10i_describe_index_select(c10i_gather *gather, const c10l_index_select_args *args);
c10l_status c10i_describe_embedding(c10i_gather *gather, const c10l_embedding_args *args);

/* As in PyTorch, an index of uint8 is a mask too. */
static inline bool c10i_is_mask_dtype(c10l_dtype dtype) {
    return dtype == C10L_BOOL || dtype == C10L_UINT8;
}

/* Refuses a tensor that `index` does not take. */
c10l_status c10i_check_index_tensor(const c10l_tensor *index);

c10l_status c10i_check_index_count(int64_t count, const c10l_tensor *source);
