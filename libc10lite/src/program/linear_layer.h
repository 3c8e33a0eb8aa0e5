/* The spellings of a linear layer, whose weight can be packed or quantized. */
#pragma once

#include "program/graph.h"

typedef struct c10i_linear_layer {
    const c10i_operand *input, *weight, *bias; /* a missing bias is None */
    bool is_transposed;                        /* the weight is [depth, width] */
} c10i_linear_layer;

/* Whether the step is linear, mm, matmul, or an addmm that scales nothing. */
bool c10i_linear_layer_of(const c10i_step *step, c10i_linear_layer *layer);
