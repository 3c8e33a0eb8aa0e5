/* Combines the ranks' terms of a reduction, by the loops of the CPU's elementwise kernels. */
#pragma once

#include <c10lite/group.h>

/* Refuses a number that is no reduction, and a dtype that the reduction does not take. */
c10l_status c10i_check_reduction(c10l_reduce_op op, c10l_dtype dtype);

/* Combines two or more arrays of `count` elements in their order. `result` may be one of the first
 * two. An average is divided by `divisor`. */
c10l_status c10i_fold(c10l_reduce_op op, c10l_dtype dtype, char *result, const char *const *terms,
                      int32_t term_count, int64_t count, int32_t divisor);
