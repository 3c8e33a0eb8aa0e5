/* The layout that the shape functions of group_norm and batch_norm share with their kernels. */
#pragma once

#include "tensor/tensor.h"

/* The dimensions of a channels-last tensor, innermost first, if the input's strides rise so. Else
 * NULL. */
const int8_t *c10i_channels_last_order(const c10l_tensor *input);
