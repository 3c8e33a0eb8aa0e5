#pragma once

#include "tensor/tensor.h"

/* The classes lie along dimension 1, or along the only one of an input with no batch. */
static inline int32_t c10i_class_dim(const c10l_tensor *input) {
    return input->ndim == 1 ? 0 : 1;
}
