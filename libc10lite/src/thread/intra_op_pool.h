/* What the library needs of the intra-op pool, beside c10l_parallel_for. */
#pragma once

#include "base/error.h"

#include <inttypes.h>

/* Checks a loop's bounds and grain. The length is not positive if the range is empty. */
static inline c10l_status c10i_range_length(const char *function, int64_t begin, int64_t end,
                                            int64_t grain, int64_t *length) {
    if (grain >= 0 && !__builtin_sub_overflow(end, begin, length))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE,
                     "%s: cannot split the range from %" PRId64 " to %" PRId64
                     " by a grain of %" PRId64,
                     function, begin, end, grain);
}

/* In the child of a fork: forgets the parent's workers and any loop that they were running. */
void c10i_intra_op_pool_reset(void);
