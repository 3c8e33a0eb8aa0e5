/* Task pools: threads that take tasks from one queue, in order. A task that fails leaves its error
 * in its future and its worker alive. In the child of a fork a pool is empty, and starts new
 * workers with its next task. future.h has the rules for tasks and deleters. */
#ifndef C10LITE_POOL_H
#define C10LITE_POOL_H

#include <c10lite/future.h>

/* Its last release is c10l_pool_shutdown(pool, false): it does not wait. */
typedef struct c10l_pool c10l_pool;

typedef c10l_status (*c10l_worker_init_fn)(void *context, int32_t worker);

/* Zero is a fine value for every member but the first two. */
typedef struct c10l_pool_options {
    size_t struct_size; /* sizeof(c10l_pool_options) */
    int32_t size;       /* negative for the default of c10l_get_num_threads */
    const char *name;   /* threads are called NAME-INDEX, cut to the system's 15 bytes */

    /* Keeps the workers on that node's processors, and has them prefer its memory. */
    bool has_numa_node;
    int32_t numa_node;

    /* Runs on each worker before its first task. The thread-local state that it leaves is what each
     * task starts from. If it fails, so does every task from then on, with its error. */
    c10l_worker_init_fn init;
    void *init_context;
    c10l_deleter init_deleter;
} c10l_pool_options;

/* Starts the workers. It makes do with fewer if the system allows no more, but not with none. */
C10L_API c10l_pool *c10l_pool_new(const c10l_pool_options *options);

C10L_API c10l_future *c10l_pool_run(c10l_pool *pool, c10l_task_fn task, void *context,
                                    c10l_deleter deleter);

/* `worker` is below the pool's size, and no other running task has it. */
typedef c10l_status (*c10l_indexed_task_fn)(void *context, int32_t worker, void **result);
C10L_API c10l_future *c10l_pool_run_indexed(c10l_pool *pool, c10l_indexed_task_fn task,
                                            void *context, c10l_deleter deleter);

/* Waits until no task is queued or running and, after a shutdown, the workers have left. Gives
 * C10L_ERROR_TIMEOUT after `timeout_ns`, unless that is negative. Fails on the pool's own threads.
 */
C10L_API c10l_status c10l_pool_wait(c10l_pool *pool, int64_t timeout_ns);

/* These fail on NULL, with -1 or false. */
C10L_API int32_t c10l_pool_size(c10l_pool *pool);
C10L_API int32_t c10l_pool_idle_count(c10l_pool *pool);
C10L_API bool c10l_pool_has_this_thread(const c10l_pool *pool);

/* Takes no more tasks. Those in the queue are cancelled, or else still run. Does not wait. */
C10L_API c10l_status c10l_pool_shutdown(c10l_pool *pool, bool cancel);

/* Shuts the pool down, waits for it unless this is one of its threads, and releases it. */
C10L_API void c10l_pool_destroy(c10l_pool *pool, bool cancel);

#endif
