/* The inter-op pool, and waiting for futures, which has to mind that pool.
 *
 * A launched task that waits for one still in the queue runs it on the spot. Where it cannot (the
 * other is already running, the wait has a time limit, or the stack is deep) a spare worker stands
 * in for it. Either way the pool never has all its workers waiting for its own queue. */
#include "base/os_thread.h"
#include "thread/snapshot.h"
#include "thread/state.h"
#include "thread/task_pool.h"
#include "thread/thread_count.h"

#include <c10lite/parallel.h>

/* Each task that runs on the spot deepens the worker's stack. Beyond this, a spare thread is used.
 */
enum { MAX_NESTED_RUNS = 16 };

/* Its size is 0 until it is set, or until the first launch gives it the default. */
static c10l_pool inter_op_pool = {
    .object = {.counts = C10I_STRONG_ONE | C10I_WEAK_ONE},
    .name = "c10l-launch",
    .numa_node = -1,
};

static _Thread_local int nested_runs;
static _Thread_local int blocking_depth;

int32_t c10l_get_num_interop_threads(void) {
    const int32_t count = c10l_pool_size(&inter_op_pool);
    return count ? count : c10i_default_thread_count();
}

c10l_status c10l_set_num_interop_threads(int32_t count) {
    if (count < 1 || count > C10L_MAX_THREADS)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "set_num_interop_threads: expected 1 to %d threads, got %d",
                         C10L_MAX_THREADS, count);
    c10i_pool_adjust(&inter_op_pool, count, 0);
    return C10L_OK;
}

static c10l_future *launch_under(c10l_snapshot *state, c10l_task_fn task, void *context,
                                 c10l_deleter deleter) {
    const c10i_work work = {.plain = task, .context = context, .deleter = deleter};
    if (!state)
        return c10i_work_abandon(work);
    c10i_pool_set_size_if_unset(&inter_op_pool, c10l_get_num_interop_threads());
    return c10i_pool_submit(&inter_op_pool, c10i_task_new(work, state));
}

c10l_future *c10l_launch(c10l_task_fn task, void *context, c10l_deleter deleter) {
    return launch_under(c10l_snapshot_take(), task, context, deleter);
}

c10l_future *c10l_launch_without_state(c10l_task_fn task, void *context, c10l_deleter deleter) {
    return launch_under(c10i_default_snapshot(), task, context, deleter);
}

bool c10l_in_launch(void) {
    return c10l_pool_has_this_thread(&inter_op_pool) || c10i_state()->serves_launch;
}

void c10l_enter_blocking(void) {
    if (c10l_in_launch() && blocking_depth++ == 0)
        c10i_pool_adjust(&inter_op_pool, 0, 1);
}

void c10l_exit_blocking(void) {
    if (!c10l_in_launch() || blocking_depth == 0)
        return;
    if (--blocking_depth == 0)
        c10i_pool_adjust(&inter_op_pool, 0, -1);
}

static void run_if_queued(c10l_future *future) {
    const bool may_run =
        c10l_in_launch() && nested_runs < MAX_NESTED_RUNS && !c10l_in_parallel_region();
    c10l_future *task = may_run ? c10i_pool_take_for(&inter_op_pool, future) : NULL;
    if (task) {
        nested_runs++;
        c10i_task_run(task, 0);
        nested_runs--;
    }
}

c10l_status c10l_future_wait_for(c10l_future *future, int64_t timeout_ns) {
    if (!future)
        return c10i_null_argument("future_wait", "future");
    if (timeout_ns < 0)
        run_if_queued(future);
    /* The spare worker then takes what is needed, so nested launches use threads by their depth. */
    if (c10l_in_launch())
        c10i_pool_move_to_front(&inter_op_pool, future);
    const bool blocks = timeout_ns != 0 && !c10l_future_is_done(future);
    if (blocks)
        c10l_enter_blocking();
    const c10l_status status = c10i_task_await(future, c10i_deadline(timeout_ns));
    if (blocks)
        c10l_exit_blocking();
    return status;
}

c10l_status c10l_future_wait(c10l_future *future) {
    return c10l_future_wait_for(future, C10I_FOREVER);
}

void *c10l_future_result(c10l_future *future) {
    if (c10l_future_wait(future) != C10L_OK)
        return NULL;
    return future->result ? c10l_retain(future->result) : C10L_NONE;
}
