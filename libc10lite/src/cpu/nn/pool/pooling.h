/* What the vectorized and the scalar pooling kernels share. */
#pragma once

#include "cpu/driver/staging.h"
#include "ops/nn/pool/pooling.h"

/* All are contiguous. */
typedef struct c10i_pooling_tensors {
    const c10l_tensor *input;
    const c10l_tensor *values;
    const c10l_tensor *indices; /* NULL unless the op gives them */
} c10i_pooling_tensors;

/* Pools one output at a time, in any dtype of C10I_CPU_NUMBERS and with windows of any size. It is
 * compiled once, for all instruction sets. */
c10l_status c10i_pool_one_by_one(const c10i_pooling *pooling, const c10i_pooling_tensors *tensors);
