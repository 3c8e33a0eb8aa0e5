/* What the derivatives that callers supply have in common. Both functions need an open scope. */
#pragma once

#include "tensor/tensor.h"

#include <c10lite/custom_function.h>

/* Defers what a callback stored, and puts C10L_NONE where it stored nothing. Passes on its status.
 */
c10l_status c10i_take_results(c10l_status status, c10l_tensor **results, int64_t count);

/* `given`; or if that is C10L_NONE and there is a layout, deferred zeros. */
c10l_tensor *c10i_or_zeros(c10l_tensor *given, const c10l_tensor *like);
