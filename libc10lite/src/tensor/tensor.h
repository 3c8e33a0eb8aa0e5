/* The tensor itself, and the ways to make one that bypass the dispatcher. */
#pragma once

#include "base/error.h"
#include "tensor/dtype.h"
#include "tensor/storage.h"

#include <c10lite/tensor.h>

/* Nothing here changes after creation, but through c10i_tensor_assign. Sizes and strides are never
 * negative, every element lies inside the storage, and the product of the sizes that are not 0
 * times the item size fits an int64_t. */
struct c10l_tensor {
    c10i_object object;
    c10l_keyset keys;
    c10l_dtype dtype;
    c10l_device device;
    int32_t ndim;
    bool contiguous;
    bool is_number; /* made by c10l_tensor_from_number */
    int64_t numel;
    int64_t offset; /* in elements, from the start of the storage */
    char *data;     /* the first element */
    c10i_storage *storage;
    int64_t *sizes; /* these two point into `dims`, or into those of `assigned` */
    int64_t *strides;
    c10l_tensor *assigned; /* a reference to the last source of c10i_tensor_assign, or NULL */
    int64_t dims[];
};

/* A layout under construction. */
typedef struct c10i_layout {
    int32_t ndim;
    int64_t offset;
    int64_t sizes[C10L_MAX_DIMS];
    int64_t strides[C10L_MAX_DIMS];
} c10i_layout;

c10l_status c10i_check_ndim(int64_t ndim);

/* Refuses too many dimensions, a negative size, and a size in bytes that overflows. */
c10l_status c10i_check_sizes(const int64_t *sizes, int64_t ndim, c10l_dtype dtype);

/* An uninitialised contiguous tensor on a resolved device. Checks the sizes. */
c10l_tensor *c10i_tensor_new(const int64_t *sizes, int64_t ndim, c10l_dtype dtype,
                             c10l_device device);

/* The same, dense with its dimensions in `order`, innermost first. */
c10l_tensor *c10i_tensor_new_ordered(const int64_t *sizes, int64_t ndim, const int8_t *order,
                                     c10l_dtype dtype, c10l_device device);

/* For sizes that have been checked. */
void c10i_row_major_layout(const int64_t *sizes, int64_t ndim, c10i_layout *layout);

void c10i_layout_of(const c10l_tensor *tensor, c10i_layout *layout);

/* Another layout over the tensor's storage. The caller sees to it that the elements lie inside. */
c10l_tensor *c10i_tensor_view(const c10l_tensor *base, const c10i_layout *layout);

/* The same with another dtype, in whose items the layout counts. */
c10l_tensor *c10i_tensor_view_as(const c10l_tensor *base, const c10i_layout *layout,
                                 c10l_dtype dtype);

/* The same as c10i_tensor_view for a layout from outside, which it checks. */
c10l_tensor *c10i_tensor_view_checked(const c10l_tensor *base, const c10i_layout *layout);

/* Gives `tensor` the storage and layout of `source`, which has its dtype and device and
 * which nobody else uses. It cannot fail. */
void c10i_tensor_assign(c10l_tensor *tensor, c10l_tensor *source);

static inline bool c10i_is_inference(const c10l_tensor *tensor) {
    return (tensor->keys & C10L_KEY_BIT(C10L_KEY_INPLACE_OR_VIEW)) == 0;
}
