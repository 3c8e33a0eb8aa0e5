/* What the shape functions of packed convolution share with its kernels. */
#pragma once

#include "ops/nn/window.h"

/* A packed weight has the elements of the plain one in another order, and then so many zeros that a
 * whole vector can be read from any of them. */
enum { C10I_PACKED_FILTERS_SLACK = 16 };

/* Each checks the arguments of its op, and gives the window. That of a weight has no input. */
c10l_status c10i_window_to_pack_for(c10i_window *window, const c10l_pack_convolution_args *args);
c10l_status c10i_packed_convolution_window(c10i_window *window,
                                           const c10l_packed_convolution_args *args);

/* The dimensions of planes that have their channels last, innermost first. */
typedef struct c10i_planes_order {
    int8_t dims[C10I_MAX_AXES + 2];
} c10i_planes_order;

static inline c10i_planes_order c10i_channels_last_order(int32_t ndim, int axes) {
    c10i_planes_order order = {{(int8_t)(ndim - axes - 1)}};
    for (int i = 1; i <= axes; i++)
        order.dims[i] = (int8_t)(ndim - i);
    return order;
}
