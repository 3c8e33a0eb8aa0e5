/* How the losses of single elements become the result. */
#pragma once

#include "tensor/tensor.h"

typedef enum c10i_loss_reduction {
    C10I_LOSS_NONE,
    C10I_LOSS_MEAN,
    C10I_LOSS_SUM,
} c10i_loss_reduction;

c10l_status c10i_parse_loss_reduction(const char *name, c10i_loss_reduction *reduction);

/* Takes over `losses`, which may be NULL. A mean divides by the sum of `weights`, or by the count
 * if that is C10L_NONE. */
c10l_tensor *c10i_reduce_losses(c10l_tensor *losses, c10l_tensor *weights,
                                c10i_loss_reduction reduction, c10l_dtype dtype);
