/* Where the classes lie in the input of a loss, for its shape functions and its kernels. */
#pragma once

#include "tensor/tensor.h"

/* The classes lie along dimension 1, or along the only one of an input with no batch. */
static inline int32_t c10i_class_dim(const c10l_tensor *input) {
    return input->ndim == 1 ? 0 : 1;
}

/* The order of dimensions, innermost first, that puts the classes of each line side by side. */
static inline void c10i_order_classes_last(const c10l_tensor *input, int8_t *order) {
    order[0] = (int8_t)c10i_class_dim(input);
    for (int32_t d = input->ndim - 1, placed = 1; d >= 0; d--) {
        if (d != order[0])
            order[placed++] = (int8_t)d;
    }
}
