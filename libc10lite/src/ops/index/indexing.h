/* The elements that indices select from a tensor, in one form for every op that reads or writes
 * them. Shape functions and kernels share it. */
#pragma once

#include "tensor/shape.h"

#include <c10lite/op_args.h>

/* An index tensor, and the dimension of the source that it indexes. */
typedef struct c10i_gather_index {
    const c10l_tensor *tensor;
    int64_t dim;
    int64_t size;
    int64_t stride;
} c10i_gather_index;

typedef struct c10i_gather {
    const c10l_tensor *source;
    bool wraps_negative;
    c10l_status failure; /* the kind of error that a bad index is */
    int32_t index_count;
    c10i_gather_index indices[C10L_MAX_DIMS];
    c10i_shape index_shape; /* what the indices broadcast to */

    /* The shape of the selected elements, which has `index_shape` from `index_place` on. */
    c10i_shape shape;
    int32_t index_place;
    int64_t source_strides[C10L_MAX_DIMS]; /* along `shape`; 0 where only an index moves */
} c10i_gather;

/* Each checks the arguments, but not the values of the indices, and fills in `gather`. */
c10l_status c10i_describe_index(c10i_gather *gather, const c10l_tensor *source,
                                c10l_tensors indices);
c10l_status c10i_describe_index_select(c10i_gather *gather, const c10l_tensor *source, int64_t dim,
                                       const c10l_tensor *index);
c10l_status c10i_describe_gather(c10i_gather *gather, const c10l_tensor *source, int64_t dim,
                                 const c10l_tensor *index);
c10l_status c10i_describe_embedding(c10i_gather *gather, const c10l_tensor *weight,
                                    const c10l_tensor *input);

/* c10i_describe_index, with a check that the values broadcast to what is selected. */
c10l_status c10i_describe_index_put(c10i_gather *gather, const c10l_tensor *source,
                                    c10l_tensors indices, const c10l_tensor *values);

/* Refuses any index into a dimension of size 0, where there may be no kernel run to find it. */
c10l_status c10i_check_room(const c10i_gather *gather);

c10l_status c10i_fail_index_value(const c10i_gather *gather, const c10i_gather_index *index,
                                  int64_t value) C10I_COLD;

/* How a written value meets the element that is there. */
typedef enum c10i_update {
    C10I_REPLACE,
    C10I_ADD,
    C10I_MULTIPLY,
    C10I_MAXIMUM,
    C10I_MINIMUM
} c10i_update;

/* Reads scatter's `reduce`, which may be NULL. */
c10l_status c10i_parse_reduce(const char *reduce, c10i_update *update);

/* Reads that of scatter_combine. */
c10l_status c10i_parse_combination(const char *reduce, c10i_update *update);

/* As in PyTorch, an index of uint8 is a mask too. */
static inline bool c10i_is_mask_dtype(c10l_dtype dtype) {
    return dtype == C10L_BOOL || dtype == C10L_UINT8;
}

/* Refuses, with that kind of error, a tensor that is neither int64 nor int32. */
c10l_status c10i_check_integer_indices(const c10l_tensor *index, c10l_status failure);

/* Refuses a tensor that is neither indices nor a mask. */
c10l_status c10i_check_index_tensor(const c10l_tensor *index);

c10l_status c10i_check_index_count(int64_t count, const c10l_tensor *source);

/* Checks a mask's shape against the dimensions from `dim` on, of which there are enough. */
c10l_status c10i_check_mask_shape(const c10l_tensor *mask, const c10l_tensor *source, int64_t dim);

/* For the few ops whose `out`, as in PyTorch, must not overlap an input, even once resized. */
c10l_status c10i_check_out_is_apart(const c10l_tensor *out, int64_t numel,
                                    const c10l_tensor *input);
