/* The kernels over two axes that the C interface has, as calls of those for any number of axes. */
#pragma once

#include "op_table.h"

static inline c10l_max_pool_values_args
c10i_as_max_pool_values(const c10l_max_pool2d_values_args *args) {
    return (c10l_max_pool_values_args){
        args->self,     2, args->kernel_size, args->stride, args->padding, args->dilation,
        args->ceil_mode};
}

static inline c10l_max_pool_indices_args
c10i_as_max_pool_indices(const c10l_max_pool2d_indices_args *args) {
    return (c10l_max_pool_indices_args){
        args->self,     2, args->kernel_size, args->stride, args->padding, args->dilation,
        args->ceil_mode};
}

static inline c10l_avg_pool_args c10i_as_avg_pool(const c10l_avg_pool2d_args *args) {
    return (c10l_avg_pool_args){args->self,
                                2,
                                args->kernel_size,
                                args->stride,
                                args->padding,
                                args->ceil_mode,
                                args->count_include_pad,
                                args->divisor_override};
}

static inline c10l_adaptive_avg_pool_args
c10i_as_adaptive_avg_pool(const c10l_adaptive_avg_pool2d_uneven_args *args) {
    return (c10l_adaptive_avg_pool_args){args->self, 2, args->output_size};
}

static inline c10l_max_pool_backward_args
c10i_as_max_pool_backward(const c10l_max_pool2d_backward_args *args) {
    return (c10l_max_pool_backward_args){args->grad_output, args->indices, 2, args->input_size};
}

static inline c10l_avg_pool_backward_args
c10i_as_avg_pool_backward(const c10l_avg_pool2d_backward_args *args) {
    return (c10l_avg_pool_backward_args){args->grad_output,     2,
                                         args->input_size,      args->kernel_size,
                                         args->stride,          args->padding,
                                         args->ceil_mode,       args->count_include_pad,
                                         args->divisor_override};
}

static inline c10l_adaptive_avg_pool_backward_args
c10i_as_adaptive_avg_pool_backward(const c10l_adaptive_avg_pool2d_backward_args *args) {
    return (c10l_adaptive_avg_pool_backward_args){args->grad_output, 2, args->input_size};
}
