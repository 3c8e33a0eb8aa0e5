/* Futures, and launching tasks on the inter-op pool.
 *
 * Wherever a `deleter` is taken it may be NULL. Otherwise it frees `context` once the task has run
 * or been cancelled, before its future is done, or at once if the call fails.
 *
 * In the child of a fork, a future that was not done at the fork fails. */
#ifndef C10LITE_FUTURE_H
#define C10LITE_FUTURE_H

#include <c10lite/error.h>
#include <c10lite/object.h>

/* The outcome of a task. Releasing it neither cancels the task nor waits for it. */
typedef struct c10l_future c10l_future;

/* A task may store an object in `*result`, handing over its reference. If it fails it sets an error
 * and returns its kind. Guards that it leaves open are ended. */
typedef c10l_status (*c10l_task_fn)(void *context, void **result);

/* Runs a task on the inter-op pool, under a snapshot of the caller's state or under the defaults.
 */
C10L_API c10l_future *c10l_launch(c10l_task_fn task, void *context, c10l_deleter deleter);
C10L_API c10l_future *c10l_launch_without_state(c10l_task_fn task, void *context,
                                                c10l_deleter deleter);

/* The size of that pool, with the same default as c10l_get_num_threads. It can be set at any time.
 */
C10L_API int32_t c10l_get_num_interop_threads(void);
C10L_API c10l_status c10l_set_num_interop_threads(int32_t count);

/* Waits, and then fails if the task did, with a copy of its error. A launched task may wait for
 * another even when the pool is full. */
C10L_API c10l_status c10l_future_wait(c10l_future *future);

/* Waits likewise, but gives C10L_ERROR_TIMEOUT after `timeout_ns`, unless that is negative. In a
 * launched task, even a timeout of 0 moves a queued launch to the front. */
C10L_API c10l_status c10l_future_wait_for(c10l_future *future, int64_t timeout_ns);

/* Waits, and returns a new reference to the task's result, or C10L_NONE if it stored none. */
C10L_API void *c10l_future_result(c10l_future *future);

C10L_API bool c10l_future_is_done(c10l_future *future);

/* Fails a task that is still queued with C10L_ERROR_CANCELLED, and says whether it was. */
C10L_API bool c10l_future_cancel(c10l_future *future);

/* Runs `next` when `future` is done, however it ended, and returns the future of that. It runs
 * under a snapshot of the caller's state, on the thread that finishes `future` or, if one has,
 * right now. */
typedef c10l_status (*c10l_then_fn)(void *context, c10l_future *done, void **result);
C10L_API c10l_future *c10l_future_then(c10l_future *future, c10l_then_fn next, void *context,
                                       c10l_deleter deleter);

/* A launched task that waits for other launches by its own means puts these around the wait, and a
 * spare worker stands in for it meanwhile. On any other thread they do nothing. */
C10L_API void c10l_enter_blocking(void);
C10L_API void c10l_exit_blocking(void);

/* Whether this thread runs a launched task, or a part of a parallel loop of one. */
C10L_API bool c10l_in_launch(void);

#endif
