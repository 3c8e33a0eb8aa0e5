/* The strided iterator: it orders and merges dimensions, and seeks a position. */
#include "tensor/iter.h"

#include <string.h>

void c10i_iter_start(c10l_iter *iter, const int64_t *sizes, int32_t ndim) {
    iter->ndim = ndim;
    iter->operand_count = 0;
    iter->numel = 1;
    for (int32_t d = 0; d < ndim; d++) {
        iter->sizes[d] = sizes[ndim - 1 - d];
        iter->numel *= iter->sizes[d];
    }
}

static void add_operand(c10l_iter *iter, void *data, c10l_dtype dtype, const int64_t *sizes,
                        const int64_t *strides, int32_t ndim) {
    const int32_t k = iter->operand_count++;
    iter->data[k] = data;
    iter->dtypes[k] = dtype;
    for (int32_t d = 0; d < iter->ndim; d++) {
        const int32_t own = ndim - 1 - d;
        const bool moves = own >= 0 && (sizes ? sizes[own] : iter->sizes[d]) > 1;
        iter->strides[d][k] = moves ? strides[own] * c10i_item_size(dtype) : 0;
    }
}

void c10i_iter_add(c10l_iter *iter, const c10l_tensor *tensor) {
    add_operand(iter, tensor->data, tensor->dtype, tensor->sizes, tensor->strides, tensor->ndim);
}

void c10i_iter_add_strided(c10l_iter *iter, void *data, c10l_dtype dtype, const int64_t *strides,
                           int32_t ndim) {
    add_operand(iter, data, dtype, NULL, strides, ndim);
}

/* Negative if dimension `a` belongs inside `b`, positive if outside, 0 if no operand has a say. */
static int compare_dims(const c10l_iter *iter, int a, int b) {
    for (int32_t k = 0; k < iter->operand_count; k++) {
        const int64_t stride_a = iter->strides[a][k];
        const int64_t stride_b = iter->strides[b][k];
        if (stride_a != 0 && stride_b != 0 && stride_a != stride_b)
            return stride_a < stride_b ? -1 : 1;
    }
    return 0;
}

/* An insertion sort that steps over ties. Returns whether anything moved. */
static bool sort_dims(const c10l_iter *iter, int8_t *sorted) {
    bool moved = false;
    for (int32_t next = 0; next < iter->ndim; next++) {
        sorted[next] = (int8_t)next;
        for (int32_t place = next, inner = next - 1; inner >= 0; inner--) {
            const int comparison = compare_dims(iter, next, sorted[inner]);
            if (comparison > 0)
                break;
            if (comparison < 0) {
                sorted[place] = sorted[inner];
                sorted[inner] = (int8_t)next;
                place = inner;
                moved = true;
            }
        }
    }
    return moved;
}

void c10i_iter_order(const c10l_iter *iter, int8_t *order) {
    sort_dims(iter, order);
    for (int32_t i = 0; i < iter->ndim; i++)
        order[i] = (int8_t)(iter->ndim - 1 - order[i]);
}

static bool continues(const c10l_iter *iter, int32_t inner, int32_t outer) {
    for (int32_t k = 0; k < iter->operand_count; k++) {
        if (iter->strides[inner][k] * iter->sizes[inner] != iter->strides[outer][k])
            return false;
    }
    return true;
}

void c10i_iter_merge(c10l_iter *iter) {
    int32_t kept = 0;
    for (int32_t d = 0; d < iter->ndim; d++) {
        if (iter->sizes[d] == 1)
            continue;
        if (kept > 0 && continues(iter, kept - 1, d)) {
            iter->sizes[kept - 1] *= iter->sizes[d];
            continue;
        }
        if (kept != d) {
            iter->sizes[kept] = iter->sizes[d];
            memcpy(iter->strides[kept], iter->strides[d], sizeof iter->strides[d]);
        }
        kept++;
    }
    if (kept == 0) {
        iter->sizes[kept++] = 1;
        for (int32_t k = 0; k < iter->operand_count; k++)
            iter->strides[0][k] = c10i_item_size(iter->dtypes[k]);
    }
    iter->ndim = kept;
}

static void permute_dims(c10l_iter *iter, const int8_t *sorted) {
    int64_t sizes[C10L_MAX_DIMS];
    int64_t strides[C10L_MAX_DIMS][C10L_MAX_OPERANDS];
    memcpy(sizes, iter->sizes, (size_t)iter->ndim * sizeof *sizes);
    memcpy(strides, iter->strides, (size_t)iter->ndim * sizeof *strides);
    for (int32_t d = 0; d < iter->ndim; d++) {
        iter->sizes[d] = sizes[sorted[d]];
        memcpy(iter->strides[d], strides[sorted[d]], sizeof *strides);
    }
}

void c10i_iter_simplify(c10l_iter *iter) {
    int8_t sorted[C10L_MAX_DIMS];
    if (iter->ndim > 1 && sort_dims(iter, sorted))
        permute_dims(iter, sorted);
    c10i_iter_merge(iter);
}

void c10i_cursor_seek(c10i_cursor *cursor, const c10l_iter *iter, int32_t first_dim,
                      int64_t position) {
    cursor->iter = iter;
    cursor->first_dim = first_dim;
    memcpy((void *)cursor->data, (const void *)iter->data, sizeof cursor->data);
    for (int32_t d = first_dim; d < iter->ndim; d++) {
        cursor->index[d] = position % iter->sizes[d];
        position /= iter->sizes[d];
        for (int32_t k = 0; k < iter->operand_count; k++)
            cursor->data[k] += cursor->index[d] * iter->strides[d][k];
    }
}
