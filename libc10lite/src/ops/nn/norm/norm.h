/* What the shape functions of the normalization layers share. */
#pragma once

#include "ops/core/planner.h"

typedef struct c10i_norm_parameter {
    const char *name;
    const c10l_tensor *tensor;
} c10i_norm_parameter;

/* What the backward kernels have in common. */
typedef struct c10i_norm_backward {
    const c10l_tensor *grad;
    const c10l_tensor *input;
    const c10l_tensor *mean;
    const c10l_tensor *rstd;
    const c10l_tensor *weight;
    bool for_input;
    bool for_parameters;
} c10i_norm_backward;

/* C10L_NONE passes. */
c10l_status c10i_check_norm_shape(c10i_norm_parameter given, c10l_ints shape);

/* All have the shape, and the input's dtype or else float32 for an input of a half type. */
c10l_status c10i_check_norm_parameters(const c10l_tensor *input, c10l_ints shape,
                                       const c10i_norm_parameter *parameters, int count);

/* Declares `count` outputs of one shape, which are float32 for the half types. */
c10l_status c10i_declare_statistics(c10i_planner *planner, const int64_t *sizes, int64_t ndim,
                                    int count);

/* The two shapes are those of the saved statistics and of the weight. */
c10l_status c10i_check_norm_backward(const c10i_norm_backward *given, c10l_ints statistics,
                                     c10l_ints parameters);

/* Declares the gradients of the input, the weight and the bias. One that is not asked for is empty.
 * The input's is in `order`, unless that is NULL. */
c10l_status c10i_declare_norm_gradients(c10i_planner *planner, const c10i_norm_backward *given,
                                        const int8_t *order, c10l_ints parameters);
