/* Thread pools with one first-in, first-out queue each, whose workers sleep on a futex. */
#include "thread/task_pool.h"

#include "base/cpu_features.h"
#include "base/lock.h"
#include "base/os_affinity.h"
#include "base/os_thread.h"
#include "thread/thread_count.h"

#include <c10lite/parallel.h>
#include <stdio.h>
#include <string.h>

static _Thread_local struct {
    const c10l_pool *pool;
    uint32_t fork_count;
} this_worker;

/* A child of a fork has none of the workers. It forgets the queue without running any deleter,
 * since what those would free belongs to the parent's tasks. */
static void lock_pool(c10l_pool *pool) {
    c10i_lock(C10I_LOCK_TASKS);
    if (pool->fork_count == c10i_fork_count())
        return;
    pool->fork_count = c10i_fork_count();
    pool->blocked = pool->workers = pool->running = pool->next_index = 0;
    pool->first = pool->last = NULL;
}

static void unlock_pool(void) {
    c10i_unlock(C10I_LOCK_TASKS);
}

/* A condition variable that has no state for a fork to break. The lock orders the signal. */
static void sleep_on(_Atomic uint32_t *signal, int64_t timeout_ns) {
    const uint32_t seen = atomic_load_explicit(signal, memory_order_relaxed);
    c10i_unlock(C10I_LOCK_TASKS);
    c10i_futex_wait(signal, seen, timeout_ns);
    c10i_lock(C10I_LOCK_TASKS);
}

static void notify(_Atomic uint32_t *signal, int32_t count) {
    atomic_fetch_add_explicit(signal, 1, memory_order_relaxed);
    c10i_futex_wake(signal, count);
}

static bool is_idle(const c10l_pool *pool) {
    C10I_ASSERT(pool->running >= 0 && pool->running <= pool->workers);
    C10I_ASSERT(!pool->first == !pool->last);
    return !pool->first && pool->running == 0 && (!pool->closed || pool->workers == 0);
}

static void notify_if_idle(c10l_pool *pool) {
    if (is_idle(pool))
        notify(&pool->idle_signal, INT32_MAX);
}

/* `next` is NULL for the end of the queue. */
static void enqueue_before(c10l_pool *pool, c10l_future *task, c10l_future *next) {
    C10I_ASSERT(!task->queued_in && (!next || next->queued_in == pool));
    task->queued_in = pool;
    task->next = next;
    task->previous = next ? next->previous : pool->last;
    *(task->previous ? &task->previous->next : &pool->first) = task;
    *(next ? &next->previous : &pool->last) = task;
}

static c10l_future *dequeue(c10l_pool *pool, c10l_future *task) {
    C10I_ASSERT(task->queued_in == pool);
    *(task->previous ? &task->previous->next : &pool->first) = task->next;
    *(task->next ? &task->next->previous : &pool->last) = task->previous;
    task->queued_in = NULL;
    return task;
}

static void name_worker(const c10l_pool *pool, int32_t index) {
    char suffix[16];
    char name[32];
    const int room = (int)sizeof pool->name - 1 - snprintf(suffix, sizeof suffix, "-%d", index);
    int length = (int)c10i_min((int64_t)strlen(pool->name), room);
    /* Cuts between two UTF-8 characters. */
    while (length > 0 && (pool->name[length] & 0xC0) == 0x80)
        length--;
    snprintf(name, sizeof name, "%.*s%s", length, pool->name, suffix);
    c10i_thread_set_name(name);
}

static c10l_status prepare_worker(const c10l_pool *pool, int32_t index) {
    name_worker(pool, index);
    c10i_set_float_control(0);
    if (pool->numa_node < 0)
        c10i_thread_unbind();
    else
        C10I_TRY(c10i_thread_bind(pool->numa_node));
    const c10l_status status =
        pool->init ? pool->init(c10l_capsule_pointer(pool->init_context), index) : C10L_OK;
    return status == C10L_OK ? status : c10i_callback_failed(status, "the pool's init callback");
}

/* The lock is held. NULL means that the worker should leave. */
static c10l_future *next_task(c10l_pool *pool) {
    while (pool->workers <= pool->size + pool->blocked) {
        if (pool->first)
            return dequeue(pool, pool->first);
        if (pool->closed)
            break;
        sleep_on(&pool->work_signal, C10I_FOREVER);
    }
    return NULL;
}

/* The lock is held before and after. Returns false in the child of a task that forked. */
static bool serve_tasks(c10l_pool *pool, int32_t index) {
    for (c10l_future *task; (task = next_task(pool));) {
        const bool is_broken = pool->init_error.status != C10L_OK;
        pool->running++;
        unlock_pool();
        if (is_broken) {
            c10i_error_copy_in(&pool->init_error);
            c10i_task_fail(task);
        } else {
            c10i_task_run(task, index);
        }
        lock_pool(pool);
        if (this_worker.fork_count != pool->fork_count)
            return false;
        pool->running--;
        notify_if_idle(pool);
    }
    return true;
}

static void *run_worker(void *argument) {
    c10l_pool *pool = argument;
    lock_pool(pool);
    const int32_t index = pool->next_index++;
    this_worker.pool = pool;
    this_worker.fork_count = pool->fork_count;
    unlock_pool();
    const c10l_status status = prepare_worker(pool, index);
    c10l_release(pool->init_context);

    void *cause = NULL;
    lock_pool(pool);
    if (status != C10L_OK && pool->init_error.status == C10L_OK)
        c10i_error_move_out(&pool->init_error);
    const bool has_forked = this_worker.fork_count != pool->fork_count;
    if (!has_forked && pool->init) {
        pool->running--;
        notify_if_idle(pool);
    }
    if (!has_forked && serve_tasks(pool, index)) {
        if (--pool->workers == 0) {
            cause = pool->init_error.cause;
            pool->init_error.cause = NULL;
        }
        /* This worker may have used up a wake-up that was meant for a task. */
        notify(&pool->work_signal, 1);
        notify_if_idle(pool);
    }
    unlock_pool();
    this_worker.pool = NULL;
    c10l_release(cause);
    c10l_weak_release((c10l_weak *)pool);
    return NULL;
}

/* The lock is held, and the caller has a reference, so neither release below is the last. */
static bool start_workers(c10l_pool *pool) {
    while (pool->workers < pool->size + pool->blocked) {
        c10l_weak *workers_reference = c10l_weak_new(pool);
        c10l_retain(pool->init_context);
        if (!c10i_thread_start(run_worker, pool)) {
            c10l_weak_release(workers_reference);
            c10l_release(pool->init_context);
            break;
        }
        pool->workers++;
        pool->running += pool->init != NULL;
    }
    return pool->workers > 0;
}

static void *fail_to_start(void *object) {
    c10l_release(object);
    return c10i_fail_null(C10L_ERROR_RUNTIME, "the pool cannot start a thread");
}

c10l_future *c10i_pool_submit(c10l_pool *pool, c10l_future *task) {
    if (!task)
        return NULL;
    lock_pool(pool);
    const bool closed = pool->closed;
    const bool accepted = !closed && start_workers(pool);
    if (accepted) {
        enqueue_before(pool, c10l_retain(task), NULL);
        notify(&pool->work_signal, 1);
    }
    unlock_pool();
    if (closed) {
        c10l_release(task);
        return c10i_fail_null(C10L_ERROR_RUNTIME, "the pool has been shut down and takes no task");
    }
    return accepted ? task : fail_to_start(task);
}

void c10i_pool_set_size_if_unset(c10l_pool *pool, int32_t size) {
    lock_pool(pool);
    if (pool->size == 0)
        pool->size = size;
    unlock_pool();
}

void c10i_pool_adjust(c10l_pool *pool, int32_t size, int32_t blocked_change) {
    lock_pool(pool);
    pool->size = size ? size : pool->size;
    pool->blocked += blocked_change;
    if (pool->workers > pool->size + pool->blocked)
        notify(&pool->work_signal, 1);
    else if (pool->workers > 0)
        start_workers(pool);
    unlock_pool();
}

static c10l_future *dequeue_for(c10l_pool *pool, c10l_future *future) {
    while (future->source)
        future = future->source;
    const bool is_here = future->queued_in == pool && !c10i_task_is_orphan(future);
    return is_here ? dequeue(pool, future) : NULL;
}

c10l_future *c10i_pool_take_for(c10l_pool *pool, c10l_future *future) {
    lock_pool(pool);
    c10l_future *task = dequeue_for(pool, future);
    unlock_pool();
    return task;
}

void c10i_pool_move_to_front(c10l_pool *pool, c10l_future *future) {
    lock_pool(pool);
    c10l_future *task = dequeue_for(pool, future);
    if (task)
        enqueue_before(pool, task, pool->first);
    unlock_pool();
}

static void cancel_task(c10l_future *task) {
    c10i_error_record callers_error;
    c10i_error_move_out(&callers_error);
    c10l_fail(C10L_ERROR_CANCELLED, "the task was cancelled");
    c10i_task_fail(task);
    c10i_error_move_in(&callers_error);
}

bool c10l_future_cancel(c10l_future *future) {
    if (!future) {
        c10i_null_argument("future_cancel", "future");
        return false;
    }
    c10i_lock(C10I_LOCK_TASKS);
    c10l_pool *pool = c10i_task_is_orphan(future) ? NULL : future->queued_in;
    if (pool) {
        dequeue(pool, future);
        notify_if_idle(pool);
    }
    c10i_unlock(C10I_LOCK_TASKS);
    if (pool)
        cancel_task(future);
    return pool != NULL;
}

c10l_status c10l_pool_shutdown(c10l_pool *pool, bool cancel) {
    if (!pool)
        return c10i_null_argument("pool_shutdown", "pool");
    lock_pool(pool);
    pool->closed = true;
    c10l_future *cancelled = cancel ? pool->first : NULL;
    while (cancel && pool->first)
        dequeue(pool, pool->first);
    notify(&pool->work_signal, INT32_MAX);
    unlock_pool();
    for (c10l_future *next; cancelled; cancelled = next) {
        next = cancelled->next;
        cancel_task(cancelled);
    }
    return C10L_OK;
}

static void finalize_pool(void *object) {
    c10l_pool *pool = object;
    c10l_pool_shutdown(pool, false);
    c10l_release(pool->init_context);
}

static c10l_status check_options(const c10l_pool_options *options) {
    if (options->size == 0 || options->size > C10L_MAX_THREADS)
        return c10l_fail(C10L_ERROR_VALUE,
                         "pool_new: the size must be 1 to %d, or negative for the default; got %d",
                         C10L_MAX_THREADS, options->size);
    return options->has_numa_node ? c10i_numa_check(options->numa_node) : C10L_OK;
}

c10l_pool *c10l_pool_new(const c10l_pool_options *options) {
    static const c10i_class pool_class = {.finalize = finalize_pool};
    if (!options) {
        c10i_null_argument("pool_new", "options");
        return NULL;
    }
    if (c10i_check_struct_size("pool_new", options->struct_size, sizeof *options) != C10L_OK)
        return NULL;
    c10l_capsule *init_context = c10l_capsule_new(options->init_context, options->init_deleter);
    c10l_pool *pool = init_context && check_options(options) == C10L_OK
                          ? c10i_object_new_zeroed(&pool_class, sizeof *pool)
                          : NULL;
    if (!pool) {
        c10l_release(init_context);
        return NULL;
    }
    strncpy(pool->name, options->name ? options->name : "c10l-pool", sizeof pool->name - 1);
    pool->numa_node = options->has_numa_node ? options->numa_node : -1;
    pool->init = options->init;
    pool->init_context = init_context;
    pool->size = options->size < 0 ? c10i_default_thread_count() : options->size;

    lock_pool(pool);
    const bool started = start_workers(pool);
    unlock_pool();
    return started ? pool : fail_to_start(pool);
}

static c10l_future *run_in(c10l_pool *pool, c10i_work work) {
    if (pool)
        return c10i_pool_submit(pool, c10i_task_new(work, NULL));
    c10i_null_argument("pool_run", "pool");
    return c10i_work_abandon(work);
}

c10l_future *c10l_pool_run(c10l_pool *pool, c10l_task_fn task, void *context,
                           c10l_deleter deleter) {
    return run_in(pool, (c10i_work){.plain = task, .context = context, .deleter = deleter});
}

c10l_future *c10l_pool_run_indexed(c10l_pool *pool, c10l_indexed_task_fn task, void *context,
                                   c10l_deleter deleter) {
    return run_in(pool, (c10i_work){.indexed = task, .context = context, .deleter = deleter});
}

bool c10l_pool_has_this_thread(const c10l_pool *pool) {
    if (!pool)
        c10i_null_argument("pool_has_this_thread", "pool");
    return pool && this_worker.pool == pool && this_worker.fork_count == c10i_fork_count();
}

c10l_status c10l_pool_wait(c10l_pool *pool, int64_t timeout_ns) {
    if (!pool)
        return c10i_null_argument("pool_wait", "pool");
    if (c10l_pool_has_this_thread(pool))
        return c10l_fail(C10L_ERROR_RUNTIME, "pool_wait: a pool's own task cannot wait for it");
    const int64_t deadline_ns = c10i_deadline(timeout_ns);
    c10l_enter_blocking();
    lock_pool(pool);
    for (int64_t left_ns; !is_idle(pool) && (left_ns = c10i_time_left(deadline_ns)) != 0;)
        sleep_on(&pool->idle_signal, left_ns);
    const bool idle = is_idle(pool);
    unlock_pool();
    c10l_exit_blocking();
    return idle ? C10L_OK
                : c10l_fail(C10L_ERROR_TIMEOUT, "pool_wait: the pool was not idle in time");
}

void c10l_pool_destroy(c10l_pool *pool, bool cancel) {
    if (!pool)
        return;
    c10l_pool_shutdown(pool, cancel);
    if (!c10l_pool_has_this_thread(pool))
        c10l_pool_wait(pool, C10I_FOREVER);
    c10l_release(pool);
}

int32_t c10l_pool_size(c10l_pool *pool) {
    if (!pool) {
        c10i_null_argument("pool_size", "pool");
        return -1;
    }
    lock_pool(pool);
    const int32_t size = pool->size;
    unlock_pool();
    return size;
}

int32_t c10l_pool_idle_count(c10l_pool *pool) {
    if (!pool) {
        c10i_null_argument("pool_idle_count", "pool");
        return -1;
    }
    lock_pool(pool);
    const int32_t idle = pool->workers - pool->running;
    unlock_pool();
    return idle;
}
