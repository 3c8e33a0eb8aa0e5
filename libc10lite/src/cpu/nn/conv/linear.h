/* A convolution whose one window is the whole input is a linear layer. Its planes have no outputs
 * side by side, so it and its gradients fill vectors only as matrix products over the batch. */
#pragma once

#include "cpu/driver/isa.h"
#include "ops/nn/window.h"

#define c10i_is_linear_layer C10I_FOR_THIS_ISA(c10i_is_linear_layer)
bool c10i_is_linear_layer(const c10i_window *window, int64_t groups, c10l_dtype dtype);

/* A tensor's elements, in row-major order, as a matrix of so many columns or as its transpose. */
typedef struct c10i_flattened {
    c10l_tensor *tensor;
    int64_t columns;
    bool transposed;
} c10i_flattened;

/* output = a * b + bias. All are float32 of any layout, and the bias may be C10L_NONE. */
#define c10i_multiply_flattened C10I_FOR_THIS_ISA(c10i_multiply_flattened)
c10l_status c10i_multiply_flattened(c10l_tensor *output, c10i_flattened a, c10i_flattened b,
                                    c10l_tensor *bias);
