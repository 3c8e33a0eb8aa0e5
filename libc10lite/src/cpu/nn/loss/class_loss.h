/* The check of class indices that the losses and their gradients share. */
#pragma once

#include "base/error.h"
#include "tensor/tensor.h"

/* Fails at the first target that is neither a class nor `ignore_index`. */
static inline c10l_status c10i_check_class_indices(const c10l_tensor *targets, int64_t classes,
                                                   int64_t ignore_index) {
    C10I_ASSERT(targets->contiguous && targets->dtype == C10L_INT64);
    for (int64_t line = 0; line < targets->numel; line++) {
        const int64_t target = ((const int64_t *)targets->data)[line];
        if (target != ignore_index && (target < 0 || target >= classes))
            return c10l_fail(C10L_ERROR_INDEX, "target %lld is out of range for %lld classes",
                             (long long)target, (long long)classes);
    }
    return C10L_OK;
}
