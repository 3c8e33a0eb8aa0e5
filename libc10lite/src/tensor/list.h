/* A counted list of tensors. */
#pragma once

#include "tensor/tensor.h"

/* Holds a reference to each item. */
struct c10l_tensor_list {
    c10i_object object;
    int64_t count;
    c10l_tensor *items[];
};

/* A list of `count` NULLs, for the caller to fill. */
c10l_tensor_list *c10i_tensor_list_new(int64_t count);

/* The list that `items` belongs to. */
c10l_tensor_list *c10i_tensor_list_of(c10l_tensor *const *items);
