/* Copying and filling as steps of other ops. These go straight to the back end: no mode sees them,
 * and no version counter moves. Kernels use them in place of the public ops. */
#pragma once

#include "tensor/tensor.h"

/* Broadcasts, converts, and moves between devices. */
c10l_status c10i_copy(c10l_tensor *to, c10l_tensor *from);

c10l_status c10i_fill(c10l_tensor *tensor, const c10l_scalar *value);

/* A contiguous copy with the given dtype. */
c10l_tensor *c10i_copy_as(c10l_tensor *tensor, c10l_dtype dtype);

/* A new reference if it is contiguous and has that dtype, or else a copy. C10L_NONE passes through.
 */
c10l_tensor *c10i_contiguous_as(c10l_tensor *tensor, c10l_dtype dtype);

/* An uninitialised tensor of the same shape, dense, with its dimensions in the same order. */
c10l_tensor *c10i_new_like(const c10l_tensor *tensor, c10l_dtype dtype, c10l_device device);

/* Returns the tensor if `status` is C10L_OK, and else releases it and returns NULL. */
c10l_tensor *c10i_keep_if_ok(c10l_tensor *tensor, c10l_status status);
