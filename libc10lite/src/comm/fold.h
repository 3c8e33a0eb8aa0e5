/* Combining the ranks' terms, through the CPU's kernels. */
#pragma once

#include <c10lite/group.h>

c10l_status c10i_check_reduction(c10l_reduce_op op, c10l_dtype dtype);

/* Combines two or more arrays of `count` elements in their order. `result` is none of them. An
 * average is divided by `divisor`. */
c10l_status c10i_fold(c10l_reduce_op op, c10l_dtype dtype, char *result, const char *const *terms,
                      int32_t term_count, int64_t count, int32_t divisor);

/* A deferred vector over memory that it does not own. */
c10l_tensor *c10i_vector_over(const char *data, int64_t count, c10l_dtype dtype);
