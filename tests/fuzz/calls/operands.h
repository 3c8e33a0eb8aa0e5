/* Tensors with chosen values, strides and overlap. */
#pragma once

#include "calls/choices.h"

#include <c10lite/c10lite.h>

enum { MAX_BUFFERS = 16, MAX_RANK = 12 };

typedef struct shape {
    int64_t sizes[MAX_RANK];
    int32_t ndim;
} shape;

/* The memory under the operands of one call. Its tensors are deferred. */
typedef struct operands {
    c10l_device device;
    bool requires_grad;
    int count;
    c10l_tensor *buffers[MAX_BUFFERS];
    uint64_t hashes[MAX_BUFFERS];
} operands;

/* A deferred tensor. It gets smaller sizes than those asked for if it would be large. Most of its
 * integers are `least` or a little more. */
c10l_tensor *choose_operand(choices *from, operands *made, shape wanted, c10l_dtype dtype,
                            int least);

/* Another of the same shape, as far as that fits, and dtype. */
c10l_tensor *choose_operand_like(choices *from, operands *made, const c10l_tensor *model);

void remember_contents(operands *made);
bool have_same_contents(const operands *made);
