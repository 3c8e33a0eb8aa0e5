/* Whether writing to a tensor is safe. */
#pragma once

#include "tensor/tensor.h"

/* Refuses read-only memory, and an expanded tensor unless every element gets the same value. */
c10l_status c10i_check_writable(const c10l_tensor *tensor, bool one_value);

/* False only if the two share no memory. Goes by address, since storages can borrow the same. */
bool c10i_may_overlap(const c10l_tensor *a, const c10l_tensor *b);

/* False only if each element has an address of its own. */
bool c10i_may_overlap_itself(const c10l_tensor *tensor);

/* Whether the elements fill a range of memory, in any order of dimensions. */
bool c10i_is_dense(const c10l_tensor *tensor);

/* Whether both have one dtype, shape and strides. */
bool c10i_same_layout(const c10l_tensor *a, const c10l_tensor *b);

/* Whether both are the same elements in the same order. */
bool c10i_same_elements(const c10l_tensor *a, const c10l_tensor *b);
