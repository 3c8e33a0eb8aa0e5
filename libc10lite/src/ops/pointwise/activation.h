/* The checks that activations share with their backward kernels. */
#pragma once

#include "tensor/tensor.h"

/* A parameter is converted to the type that the op computes in, which for half types is float32. */
c10l_status c10i_check_activation_parameter(const c10l_scalar *parameter, const c10l_tensor *self);

c10l_status c10i_check_gelu_approximation(const char *approximate);

/* Checks the input of glu, wraps `dim`, and gives the sizes of each half. */
c10l_status c10i_halve_for_glu(const c10l_tensor *self, int64_t *dim, int64_t *sizes);
