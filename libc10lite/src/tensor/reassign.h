/* Giving a tensor that others can see another layout and storage, as `out` and replace_data do. A C
 * program sees to it that no other thread is using the tensor. A language binding cannot ask that
 * of its programs, and installs a guard. */
#pragma once

#include "tensor/tensor.h"

typedef struct c10i_reassign_guard {
    /* Fails if another thread is using the tensor, and otherwise keeps them all out until `end`. */
    c10l_status (*begin)(const c10l_tensor *tensor, int *token);
    void (*end)(int token);
} c10i_reassign_guard;

/* Once, before there are tensors. */
void c10i_set_reassign_guard(const c10i_reassign_guard *guard);

c10l_status c10i_reassign_begin(const c10l_tensor *tensor, int *token);

/* Does c10i_tensor_assign, under the autograd lock. */
void c10i_reassign_end(c10l_tensor *tensor, c10l_tensor *source, int token);
