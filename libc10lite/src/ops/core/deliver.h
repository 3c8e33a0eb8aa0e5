/* The last step of an op's in-place and out forms. */
#pragma once

#include "tensor/tensor.h"

/* Puts finished results into the caller's `self` or `out` tensors, which have been checked. What
 * can fail comes first, so that a failure leaves all the targets alone. */
c10l_status c10i_deliver(c10l_tensor *const *targets, c10l_tensor *const *results, int32_t count);

/* Fails if the target would have to grow, and cannot. */
c10l_status c10i_check_can_grow(const c10l_tensor *target, const c10l_tensor *result);
