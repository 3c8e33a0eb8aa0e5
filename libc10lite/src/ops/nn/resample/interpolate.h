/* One description of any resizing, for its shape function and its kernel. */
#pragma once

#include "ops/core/planner.h"

typedef enum c10i_filter {
    C10I_FILTER_NEAREST,
    C10I_FILTER_NEAREST_EXACT,
    C10I_FILTER_LINEAR,
    C10I_FILTER_CUBIC,
    C10I_FILTER_LANCZOS,
} c10i_filter;

typedef struct c10i_resampling {
    c10i_filter filter;
    bool align_corners;
    bool antialias;
    bool transposed;
    c10l_dtype dtype;
    const int8_t *order; /* of the dimensions in memory, innermost first; NULL if contiguous */
} c10i_resampling;

/* Checks the arguments, and describes them. */
c10l_status c10i_describe_resampling(c10i_resampling *resampling, const c10l_resample_args *args);

static inline bool c10i_only_copies(const c10i_resampling *resampling) {
    return resampling->filter == C10I_FILTER_NEAREST ||
           resampling->filter == C10I_FILTER_NEAREST_EXACT;
}
