/* What the vectorized and the scalar pooling kernels share. */
#pragma once

#include "cpu/driver/staging.h"
#include "ops/nn/pixels.h"
#include "ops/nn/pool/pooling.h"

/* Vectors suit a window whose table of taps fits the stack. */
enum { C10I_MOST_VECTOR_TAPS = 256 };

/* All are contiguous, except where a function takes pixels. */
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

/* Whether loops along the channels suit these planes. */
static inline bool c10i_suits_pixels(const c10l_tensor *planes, int axes) {
    enum { LEAST_CHANNELS = 8 }; /* with fewer, it is quicker to transpose */
    return planes->dtype == C10L_FLOAT32 && !planes->contiguous &&
           c10i_channels_of(planes, axes) >= LEAST_CHANNELS && c10i_has_pixels(planes, axes);
}

/* Pools tensors that have their channels last where they lie, if the first function allows. */
#define c10i_can_pool_pixels C10I_FOR_THIS_ISA(c10i_can_pool_pixels)
#define c10i_pool_pixels C10I_FOR_THIS_ISA(c10i_pool_pixels)
bool c10i_can_pool_pixels(const c10i_pooling *pooling, const c10i_pooling_tensors *tensors);
c10l_status c10i_pool_pixels(const c10i_pooling *pooling, const c10i_pooling_tensors *tensors);
