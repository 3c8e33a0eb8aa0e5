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

/* The size of the window, which may exceed any integer. It is 0 for an adaptive one. */
static inline double c10i_pooling_taps(const c10i_pooling *pooling) {
    const c10i_window *window = &pooling->window;
    return (double)window->deep.kernel * (double)window->down.kernel *
           (double)window->across.kernel;
}

/* What each column of outputs reads. The caller frees it. Returns NULL if memory is lacking. */
c10i_pooled *c10i_pooled_columns(const c10i_pooling *pooling);

/* Pools one output at a time, in any dtype of C10I_CPU_NUMBERS and with windows of any size. It is
 * compiled once, for all instruction sets. */
c10l_status c10i_pool_one_by_one(const c10i_pooling *pooling, const c10i_pooling_tensors *tensors);
