/* Checks index tensors, and describes the elements that they select. */
#include "ops/index/indexing.h"

#include "tensor/overlap.h"

#include <inttypes.h>

c10l_status c10i_check_integer_indices(const c10l_tensor *index, c10l_status failure) {
    if (index->dtype == C10L_INT64 || index->dtype == C10L_INT32)
        return C10L_OK;
    return c10l_fail(failure, "indices must be int64 or int32, not %s",
                     c10l_dtype_name(index->dtype));
}

c10l_status c10i_check_index_tensor(const c10l_tensor *index) {
    return c10i_is_mask_dtype(index->dtype) ? C10L_OK
                                            : c10i_check_integer_indices(index, C10L_ERROR_INDEX);
}

c10l_status c10i_check_index_count(int64_t count, const c10l_tensor *source) {
    if (count <= source->ndim)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_INDEX, "too many indices (%" PRId64 ") for a tensor of shape %s",
                     count, c10i_format_shape(source).chars);
}

c10l_status c10i_check_mask_shape(const c10l_tensor *mask, const c10l_tensor *source, int64_t dim) {
    if (c10i_has_shape(mask, source->sizes + dim, mask->ndim))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_INDEX,
                     "a mask of shape %s does not match shape %s from dimension %" PRId64 " on",
                     c10i_format_shape(mask).chars, c10i_format_shape(source).chars, dim);
}

c10l_status c10i_check_out_is_apart(const c10l_tensor *out, int64_t numel,
                                    const c10l_tensor *input) {
    const bool may_grow_into_it = out->numel < numel && out->storage == input->storage;
    if (!may_grow_into_it && !c10i_may_overlap(out, input))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "`out` shares memory with an input; clone() one of them");
}

c10l_status c10i_fail_index_value(const c10i_gather *gather, const c10i_gather_index *index,
                                  int64_t value) {
    return c10l_fail(gather->failure,
                     "index %" PRId64 " is out of bounds for dimension %" PRId64
                     " with size %" PRId64,
                     value, index->dim, index->size);
}

c10l_status c10i_check_room(const c10i_gather *gather) {
    for (int32_t d = 0; d < gather->index_shape.ndim; d++) {
        if (gather->index_shape.sizes[d] == 0)
            return C10L_OK;
    }
    for (int32_t i = 0; i < gather->index_count; i++) {
        if (gather->indices[i].size == 0)
            return c10l_fail(gather->failure,
                             "any index is out of bounds for dimension %" PRId64 " with size 0",
                             gather->indices[i].dim);
    }
    return C10L_OK;
}

static void start(c10i_gather *gather, const c10l_tensor *source, bool wraps_negative) {
    gather->source = source;
    gather->wraps_negative = wraps_negative;
    gather->failure = C10L_ERROR_INDEX;
    gather->index_count = 0;
    gather->index_place = 0;
    gather->index_shape.ndim = 0;
    gather->shape.ndim = 0;
}

/* In the order of their dimensions. A 0-d source counts as a vector of one element. */
static void add_index(c10i_gather *gather, const c10l_tensor *index, int64_t dim) {
    const c10l_tensor *source = gather->source;
    gather->indices[gather->index_count++] = (c10i_gather_index){
        .tensor = index,
        .dim = dim,
        .size = source->ndim > 0 ? source->sizes[dim] : 1,
        .stride = source->ndim > 0 ? source->strides[dim] : 0,
    };
}

static c10l_status broadcast_index(c10i_gather *gather, const c10l_tensor *index) {
    c10i_shape *shape = &gather->index_shape;
    if (c10i_broadcast(shape, index->sizes, index->ndim) == C10L_OK)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_INDEX, "indices of shapes %s and %s do not broadcast",
                     c10i_format_ints(shape->sizes, shape->ndim).chars,
                     c10i_format_shape(index).chars);
}

static int32_t place_of_indices(const c10i_gather *gather) {
    const int32_t count = gather->index_count;
    const bool adjacent =
        count > 0 && gather->indices[count - 1].dim - gather->indices[0].dim == count - 1;
    return adjacent ? (int32_t)gather->indices[0].dim : 0;
}

static c10l_status lay_out_result(c10i_gather *gather) {
    const c10l_tensor *source = gather->source;
    const c10i_shape *index_shape = &gather->index_shape;
    const int64_t ndim = c10i_max(source->ndim - gather->index_count, 0) + index_shape->ndim;
    C10I_TRY(c10i_check_ndim(ndim));
    const int32_t place = place_of_indices(gather);
    gather->shape.ndim = (int32_t)ndim;
    gather->index_place = place;
    for (int32_t d = 0; d < index_shape->ndim; d++) {
        gather->shape.sizes[place + d] = index_shape->sizes[d];
        gather->source_strides[place + d] = 0;
    }
    for (int32_t d = 0, indexed = 0; d < source->ndim; d++) {
        if (indexed < gather->index_count && gather->indices[indexed].dim == d) {
            indexed++;
            continue;
        }
        const int32_t result_dim =
            d - indexed < place ? d - indexed : d - indexed + index_shape->ndim;
        gather->shape.sizes[result_dim] = source->sizes[d];
        gather->source_strides[result_dim] = source->strides[d];
    }
    return C10L_OK;
}

c10l_status c10i_describe_index(c10i_gather *gather, const c10l_tensor *source,
                                c10l_tensors indices) {
    start(gather, source, true);
    C10I_TRY(c10i_check_index_count(indices.count, source));
    for (int64_t dim = 0; dim < indices.count; dim++) {
        const c10l_tensor *index = indices.items[dim];
        if (index == C10L_NONE)
            continue;
        C10I_TRY(c10i_check_integer_indices(index, C10L_ERROR_INDEX));
        C10I_TRY(broadcast_index(gather, index));
        add_index(gather, index, dim);
    }
    C10I_TRY(c10i_check_room(gather));
    return lay_out_result(gather);
}

c10l_status c10i_describe_index_select(c10i_gather *gather, const c10l_tensor *source, int64_t dim,
                                       const c10l_tensor *index) {
    start(gather, source, false);
    C10I_TRY(c10i_wrap_dim(&dim, source->ndim));
    if (index->ndim > 1)
        return c10l_fail(C10L_ERROR_INDEX, "index must be a vector, but has shape %s",
                         c10i_format_shape(index).chars);
    C10I_TRY(c10i_check_integer_indices(index, C10L_ERROR_RUNTIME));
    if (source->ndim > 0)
        C10I_TRY(c10i_broadcast(&gather->index_shape, &index->numel, 1));
    else if (index->numel != 1)
        return c10l_fail(C10L_ERROR_RUNTIME, "a 0-d tensor takes one index, not %" PRId64,
                         index->numel);
    add_index(gather, index, dim);
    return lay_out_result(gather);
}

c10l_status c10i_describe_gather(c10i_gather *gather, const c10l_tensor *source, int64_t dim,
                                 const c10l_tensor *index) {
    start(gather, source, false);
    gather->failure = C10L_ERROR_RUNTIME;
    C10I_TRY(c10i_wrap_dim(&dim, source->ndim));
    C10I_TRY(broadcast_index(gather, index));
    gather->shape = gather->index_shape;
    if (index->numel == 0) /* as in PyTorch, it may have any dtype and shape */
        return C10L_OK;
    C10I_TRY(c10i_check_integer_indices(index, C10L_ERROR_RUNTIME));
    if (c10i_max(index->ndim, 1) != c10i_max(source->ndim, 1))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "index of shape %s must have as many dimensions as self of shape %s",
                         c10i_format_shape(index).chars, c10i_format_shape(source).chars);
    for (int32_t d = 0; d < index->ndim; d++) {
        if (d != dim && index->sizes[d] > source->sizes[d])
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "index of shape %s is larger than self of shape %s in dimension %d",
                             c10i_format_shape(index).chars, c10i_format_shape(source).chars, d);
        gather->source_strides[d] = d == dim ? 0 : source->strides[d];
    }
    add_index(gather, index, dim);
    return C10L_OK;
}

c10l_status c10i_describe_embedding(c10i_gather *gather, const c10l_tensor *weight,
                                    const c10l_tensor *input) {
    start(gather, weight, false);
    if (weight->ndim != 2)
        return c10l_fail(C10L_ERROR_RUNTIME, "weight must be a matrix, but has shape %s",
                         c10i_format_shape(weight).chars);
    C10I_TRY(c10i_check_integer_indices(input, C10L_ERROR_RUNTIME));
    C10I_TRY(broadcast_index(gather, input));
    add_index(gather, input, 0);
    return lay_out_result(gather);
}
