/* Reads an einsum equation, and gives each dimension of each operand a label: a number that it
 * shares with the dimensions of the same letter, or of the same place under an ellipsis. */
#pragma once

#include "tensor/tensor.h"

#include <c10lite/plan.h>

typedef struct c10i_subscripts {
    int32_t count;
    uint8_t labels[C10L_MAX_DIMS];
} c10i_subscripts;

/* The output's dimensions have the labels 0, 1, 2 and so on. The other labels follow in the order
 * in which they first appear. */
typedef struct c10i_labels {
    int32_t count;
    int32_t output_count;
    char letters[C10L_MAX_DIMS]; /* '.' for one under an ellipsis */
} c10i_labels;

/* `subscripts` has room for each operand, and there is at least one. Their sizes are not read. */
c10l_status c10i_parse_einsum(const char *equation, c10l_tensors operands,
                              c10i_subscripts *subscripts, c10i_labels *labels);
