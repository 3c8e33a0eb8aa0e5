/* What convolution's shape functions share with its kernels. Both take every convolution in the
 * terms of the op `convolution`. */
#pragma once

#include "ops/nn/window.h"

/* Checks the arguments of a convolution along `axes` axes, and gives its window. That of a
 * transposed one slides over the result, and has an output for each input. */
c10l_status c10i_convolution_window(c10i_window *window, const c10l_convolution_args *args,
                                    int axes);

static inline c10l_convolution_args c10i_conv2d_as_convolution(const c10l_conv2d_args *args) {
    return (c10l_convolution_args){args->input,           args->weight,  args->bias,
                                   args->stride,          args->padding, args->dilation,
                                   .groups = args->groups};
}

static inline c10l_convolution_backward_weight_args
c10i_as_weight_gradient(const c10l_conv2d_backward_weight_args *args) {
    return (c10l_convolution_backward_weight_args){
        args->grad_output, args->input,    args->weight_size, args->stride,
        args->padding,     args->dilation, args->groups};
}

/* The convolution that a backward op belongs to. Its output stands for the missing operand. */
static inline c10l_convolution_args
c10i_forward_of_input_gradient(const c10l_plan *plan, const c10l_conv2d_backward_input_args *args) {
    return (c10l_convolution_args){plan->outputs[0],      args->weight,  C10L_NONE,
                                   args->stride,          args->padding, args->dilation,
                                   .groups = args->groups};
}

static inline c10l_convolution_args
c10i_forward_of_weight_gradient(const c10l_plan *plan,
                                const c10l_convolution_backward_weight_args *args) {
    return (c10l_convolution_args){args->input,           plan->outputs[0], C10L_NONE,
                                   args->stride,          args->padding,    args->dilation,
                                   .groups = args->groups};
}
