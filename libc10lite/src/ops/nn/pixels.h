/* Dense planes with their channels last. A pixel is all the channels at one position. */
#pragma once

#include "ops/nn/window.h"

/* Dimensions, innermost first. */
typedef struct c10i_planes_order {
    int8_t dims[C10I_MAX_AXES + 2];
} c10i_planes_order;

static inline c10i_planes_order c10i_pixel_order(int32_t ndim, int axes) {
    c10i_planes_order order = {{(int8_t)(ndim - axes - 1)}};
    for (int i = 1; i <= axes; i++)
        order.dims[i] = (int8_t)(ndim - i);
    return order;
}

static inline bool c10i_has_pixels(const c10l_tensor *planes, int axes) {
    const c10i_planes_order order = c10i_pixel_order(planes->ndim, axes);
    for (int64_t i = 0, stride = 1; i < planes->ndim; stride *= planes->sizes[order.dims[i++]]) {
        if (planes->sizes[order.dims[i]] != 1 && planes->strides[order.dims[i]] != stride)
            return false;
    }
    return true;
}
