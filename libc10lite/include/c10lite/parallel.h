/* The intra-op pool: one for the process, started on first use. */
#ifndef C10LITE_PARALLEL_H
#define C10LITE_PARALLEL_H

#include <c10lite/error.h>

enum { C10L_MAX_THREADS = 1024 };

/* A failing body sets an error (see c10l_set_error) and returns its kind. */
typedef c10l_status (*c10l_range_fn)(void *context, int64_t begin, int64_t end);

/* Does the work of `fn(context, begin, end)`, as calls on disjoint ranges from several threads,
 * each under the caller's thread-local state. It stays on the caller's thread when nested, when the
 * range is at most `grain` long, or when the pool is serving another caller. After the first error,
 * which reaches the caller, ranges that have not started are skipped. */
C10L_API c10l_status c10l_parallel_for(int64_t begin, int64_t end, int64_t grain, c10l_range_fn fn,
                                       void *context);

/* A reduction over values of `value_size` bytes, whose result has the same bits at any thread
 * count. `value` holds the identity at the call, and the result afterwards; a failure leaves it
 * alone.
 *
 * The range is cut into blocks that depend only on it and the grain. `map` accumulates one block
 * into a copy of the identity. Then, on the caller's thread, `combine` adds each right neighbour
 * into its left one, pairwise. Values are copied and dropped as plain bytes. */
typedef c10l_status (*c10l_map_fn)(void *context, int64_t begin, int64_t end, void *value);
typedef c10l_status (*c10l_combine_fn)(void *context, void *left, const void *right);

C10L_API c10l_status c10l_parallel_reduce(int64_t begin, int64_t end, int64_t grain, void *value,
                                          size_t value_size, c10l_map_fn map,
                                          c10l_combine_fn combine, void *context);

/* Whether this thread is in a body that c10l_parallel_for has split among threads. */
C10L_API bool c10l_in_parallel_region(void);

/* In such a body, a number below the thread count at its start that no other thread in that loop
 * has. Elsewhere 0. */
C10L_API int32_t c10l_get_thread_num(void);

/* The number of threads that work on one op, the caller among them. The default is the first valid
 * one of C10LITE_NUM_THREADS, MKL_NUM_THREADS and OMP_NUM_THREADS, or else the least of the
 * physical cores, the affinity mask and the cgroup quota. It can be set at any time. */
C10L_API int32_t c10l_get_num_threads(void);
C10L_API c10l_status c10l_set_num_threads(int32_t count);

#endif
