/* What convolution's shape functions share with its kernels. */
#pragma once

#include "ops/nn/window.h"

/* Checks the arguments of a convolution along 1 or 2 axes, and gives its window. */
c10l_status c10i_convolution_window(c10i_window *window, const c10l_conv2d_args *args, int axes);

/* The convolution that a backward op belongs to. Its output stands for the missing operand. */
static inline c10l_conv2d_args
c10i_forward_of_input_gradient(const c10l_plan *plan, const c10l_conv2d_backward_input_args *args) {
    return (c10l_conv2d_args){plan->outputs[0], args->weight,   C10L_NONE,   args->stride,
                              args->padding,    args->dilation, args->groups};
}

static inline c10l_conv2d_args
c10i_forward_of_weight_gradient(const c10l_plan *plan,
                                const c10l_conv2d_backward_weight_args *args) {
    return (c10l_conv2d_args){args->input,   plan->outputs[0], C10L_NONE,   args->stride,
                              args->padding, args->dilation,   args->groups};
}
