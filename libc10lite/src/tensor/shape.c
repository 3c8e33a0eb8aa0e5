/* Checking, comparing, broadcasting and formatting shapes. */
#include "tensor/shape.h"

#include <inttypes.h>

c10l_status c10i_wrap_dim(int64_t *dim, int64_t ndim) {
    const int64_t count = c10i_max(ndim, 1);
    if (*dim < -count || *dim >= count)
        return c10l_fail(C10L_ERROR_INDEX,
                         "dimension out of range (expected to be in range of [%" PRId64 ", %" PRId64
                         "], but got %" PRId64 ")",
                         -count, count - 1, *dim);
    if (*dim < 0)
        *dim += count;
    return C10L_OK;
}

c10l_status c10i_wrap_existing_dim(int64_t *dim, int64_t ndim) {
    if (ndim == 0)
        return c10l_fail(C10L_ERROR_INDEX,
                         "dimension %" PRId64 " was given, but the tensor has no dimensions", *dim);
    return c10i_wrap_dim(dim, ndim);
}

c10l_status c10i_fail_index(int64_t index, int64_t dim, int64_t size) {
    return c10l_fail(C10L_ERROR_INDEX,
                     "index %" PRId64 " is out of bounds for dimension %" PRId64
                     " with size %" PRId64,
                     index, dim, size);
}

c10l_status c10i_dim_set(const int64_t *dims, int64_t count, int64_t ndim, uint64_t *set) {
    *set = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t dim = dims[i];
        C10I_TRY(c10i_wrap_dim(&dim, ndim));
        if (*set >> dim & 1)
            return c10l_fail(C10L_ERROR_RUNTIME, "dimension %" PRId64 " appears twice in %s", dim,
                             c10i_format_ints(dims, count).chars);
        *set |= (uint64_t)1 << dim;
    }
    return C10L_OK;
}

int64_t c10i_product(const int64_t *sizes, int64_t count) {
    int64_t product = 1;
    for (int64_t d = 0; d < count; d++)
        product *= sizes[d];
    return product;
}

bool c10i_has_shape(const c10l_tensor *tensor, const int64_t *sizes, int64_t ndim) {
    if (tensor->ndim != ndim)
        return false;
    for (int64_t d = 0; d < ndim; d++) {
        if (tensor->sizes[d] != sizes[d])
            return false;
    }
    return true;
}

c10l_status c10i_broadcast(c10i_shape *shape, const int64_t *sizes, int32_t ndim) {
    const int32_t result_ndim = ndim > shape->ndim ? ndim : shape->ndim;
    for (int32_t back = 1; back <= ndim && back <= shape->ndim; back++) {
        const int64_t mine = shape->sizes[shape->ndim - back];
        const int64_t theirs = sizes[ndim - back];
        if (mine != theirs && mine != 1 && theirs != 1)
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "shapes %s and %s do not broadcast: sizes %" PRId64 " and %" PRId64
                             " meet at dimension %d",
                             c10i_format_ints(shape->sizes, shape->ndim).chars,
                             c10i_format_ints(sizes, ndim).chars, mine, theirs, result_ndim - back);
    }
    for (int32_t back = 1; back <= result_ndim; back++) {
        const int64_t mine = back <= shape->ndim ? shape->sizes[shape->ndim - back] : 1;
        const int64_t theirs = back <= ndim ? sizes[ndim - back] : 1;
        shape->sizes[result_ndim - back] = mine == 1 ? theirs : mine;
    }
    shape->ndim = result_ndim;
    return C10L_OK;
}

bool c10i_expands_to(const c10l_tensor *tensor, const int64_t *sizes, int64_t ndim) {
    if (tensor->ndim > ndim)
        return false;
    for (int32_t back = 1; back <= tensor->ndim; back++) {
        const int64_t size = tensor->sizes[tensor->ndim - back];
        if (size != 1 && size != sizes[ndim - back])
            return false;
    }
    return true;
}
