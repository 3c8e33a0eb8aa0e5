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
