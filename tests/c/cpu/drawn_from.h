/* Random tensors whose values come from a list, so that a reference can be exact. */
#pragma once

#include "support/test.h"

static inline c10l_tensor *drawn_from(c10l_dtype dtype, int64_t count, const double *choices,
                                      int64_t choice_count) {
    c10l_tensor *values = MADE(c10l_empty_with(&count, 1, C10L_FLOAT64, C10L_CPU));
    for (int64_t i = 0; i < count; i++)
        ((double *)c10l_data(values))[i] = choices[random_below((uint64_t)choice_count)];
    c10l_tensor *guarded = random_tensor(dtype, &count, 1);
    CHECK_OK(c10l_copy_(guarded, values));
    return guarded;
}
