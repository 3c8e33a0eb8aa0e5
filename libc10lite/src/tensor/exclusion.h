/* The two ends of a change that reassign.h describes, for one that covers several tensors. */
#pragma once

#include "tensor/tensor.h"

/* Shuts out the readers of layouts, and takes the autograd lock, until c10i_change_end. If another
 * thread is using one of the tensors, it fails and does neither. */
c10l_status c10i_change_begin(c10l_tensor *const *tensors, int64_t count);
void c10i_change_end(void);
