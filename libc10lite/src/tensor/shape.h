/* Arithmetic on shapes and dimensions. Each check sets an error that gives the values. */
#pragma once

#include "base/text.h"
#include "tensor/tensor.h"

/* Makes `*dim` non-negative. As in PyTorch, a 0-d tensor takes 0 and -1. */
c10l_status c10i_wrap_dim(int64_t *dim, int64_t ndim);

/* Like c10i_wrap_dim, but for a 0-d tensor every `*dim` is out of range. */
c10l_status c10i_wrap_existing_dim(int64_t *dim, int64_t ndim);

/* The error for an index outside a dimension. */
c10l_status c10i_fail_index(int64_t index, int64_t dim, int64_t size) C10I_COLD;

/* A list of dimensions as a set of bits. One that comes twice is an error. */
c10l_status c10i_dim_set(const int64_t *dims, int64_t count, int64_t ndim, uint64_t *set);

/* The product of sizes that have been checked, which cannot overflow. */
int64_t c10i_product(const int64_t *sizes, int64_t count);

bool c10i_has_shape(const c10l_tensor *tensor, const int64_t *sizes, int64_t ndim);

static inline bool c10i_same_shape(const c10l_tensor *a, const c10l_tensor *b) {
    return c10i_has_shape(a, b->sizes, b->ndim);
}

typedef struct c10i_shape {
    int32_t ndim;
    int64_t sizes[C10L_MAX_DIMS];
} c10i_shape;

/* Grows `shape` to the broadcast of itself and `sizes`. Start with `ndim` 0. */
c10l_status c10i_broadcast(c10i_shape *shape, const int64_t *sizes, int32_t ndim);

/* Whether `tensor` can be expanded to the sizes. Sets no error. */
bool c10i_expands_to(const c10l_tensor *tensor, const int64_t *sizes, int64_t ndim);

static inline c10i_text c10i_format_shape(const c10l_tensor *tensor) {
    return c10i_format_ints(tensor->sizes, tensor->ndim);
}
