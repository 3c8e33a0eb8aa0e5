/* Runs tasks, publishes their results, and runs the continuations that follow them. */
#include "thread/task.h"

#include "base/capsule.h"
#include "base/cpu_features.h"
#include "base/lock.h"
#include "thread/guard.h"

static void drop_inputs(c10l_future *task) {
    c10i_run_deleter(task->work.deleter, task->work.context);
    c10l_release(task->state);
    task->work.deleter = NULL;
    task->state = NULL;
}

static void finalize_task(void *object) {
    c10l_future *task = object;
    drop_inputs(task);
    c10l_release(task->source);
    c10l_release(task->result);
    c10l_release(task->error.cause);
}

void *c10i_work_abandon(c10i_work work) {
    c10i_run_deleter(work.deleter, work.context);
    return NULL;
}

c10l_future *c10i_task_new(c10i_work work, c10l_snapshot *state) {
    static const c10i_class task_class = {.finalize = finalize_task};
    c10l_future *task = NULL;
    if (work.plain || work.indexed || work.then)
        task = c10i_object_new_zeroed(&task_class, sizeof *task);
    else
        c10i_null_argument("starting a task", "task");
    if (!task) {
        c10l_release(state);
        return c10i_work_abandon(work);
    }
    task->fork_count = c10i_fork_count();
    task->work = work;
    task->state = state;
    return task;
}

static c10l_status call_work(c10l_future *task, int32_t worker) {
    const c10i_work *work = &task->work;
    if (task->state && !c10l_snapshot_begin(task->state))
        return c10i_pending_failure();
    if (work->then)
        return work->then(work->context, task->source, &task->result);
    if (work->indexed)
        return work->indexed(work->context, worker, &task->result);
    return work->plain(work->context, &task->result);
}

/* The thread may be in the middle of other work, which must find its state and error unchanged. */
static void execute(c10l_future *task, int32_t worker) {
    c10i_thread_state *state = c10i_state();
    const c10i_settings settings = state->settings;
    const uint64_t float_control = c10i_float_control();
    const c10l_guard last_token = state->last_token;
    c10i_error_record outer_error;
    c10i_error_move_out(&outer_error);

    const c10l_status status = call_work(task, worker);
    if (status != C10L_OK) {
        c10i_callback_failed(status, "the task");
        c10i_error_move_out(&task->error);
        c10l_release(task->result);
        task->result = NULL;
    }

    c10i_guards_unwind(state, last_token);
    /* A snapshot has restored them better, if an older guard has ended meanwhile. */
    if (!task->state) {
        state->settings = settings;
        c10i_set_float_control(float_control);
    }
    c10i_error_move_in(&outer_error);
}

/* Marks the task done and puts its followers, oldest first, at the front of `ready`. */
static c10l_future *publish(c10l_future *task, c10l_future *ready) {
    drop_inputs(task);
    c10i_lock(C10I_LOCK_TASKS);
    C10I_ASSERT(!task->done && !task->queued_in);
    /* Release: waiters read the outcome with no lock. */
    atomic_store_explicit(&task->done, true, memory_order_release);
    c10l_future *source = task->source;
    task->source = NULL;
    while (task->followers) {
        c10l_future *follower = task->followers;
        task->followers = follower->next;
        follower->next = ready;
        ready = follower;
    }
    c10i_unlock(C10I_LOCK_TASKS);
    c10i_futex_wake(&task->done, INT32_MAX);
    c10l_release(source);
    c10l_release(task);
    return ready;
}

/* A loop and no recursion, since a chain of followers may be of any length. */
static void finish(c10l_future *task) {
    for (c10l_future *ready = publish(task, NULL); ready;) {
        c10l_future *rest = ready->next;
        execute(ready, 0);
        ready = publish(ready, rest);
    }
}

void c10i_task_run(c10l_future *task, int32_t worker) {
    execute(task, worker);
    finish(task);
}

void c10i_task_fail(c10l_future *task) {
    c10i_error_move_out(&task->error);
    finish(task);
}

static bool has_finished(c10l_future *task) {
    /* Acquire: pairs with the store in publish. */
    return atomic_load_explicit(&task->done, memory_order_acquire);
}

bool c10i_task_is_orphan(c10l_future *task) {
    return task->fork_count != c10i_fork_count() && !has_finished(task);
}

bool c10l_future_is_done(c10l_future *future) {
    if (!future) {
        c10i_null_argument("future_is_done", "future");
        return false;
    }
    return has_finished(future) || c10i_task_is_orphan(future);
}

c10l_status c10i_task_await(c10l_future *task, int64_t deadline_ns) {
    if (c10i_task_is_orphan(task))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the task belongs to the parent of this forked process");
    while (!has_finished(task)) {
        const int64_t left_ns = c10i_time_left(deadline_ns);
        if (left_ns == 0)
            return c10l_fail(C10L_ERROR_TIMEOUT, "future_wait: the task was not done in time");
        c10i_futex_wait(&task->done, false, left_ns);
    }
    return task->error.status == C10L_OK ? C10L_OK : c10i_error_copy_in(&task->error);
}

c10l_future *c10l_future_then(c10l_future *future, c10l_then_fn next, void *context,
                              c10l_deleter deleter) {
    const c10i_work work = {.then = next, .context = context, .deleter = deleter};
    if (!future)
        c10i_null_argument("future_then", "future");
    c10l_snapshot *state = future ? c10l_snapshot_take() : NULL;
    c10l_future *follower = state ? c10i_task_new(work, state) : c10i_work_abandon(work);
    if (!follower)
        return NULL;
    follower->source = c10l_retain(future);
    c10l_retain(follower);

    c10i_lock(C10I_LOCK_TASKS);
    const bool is_ready = c10l_future_is_done(future);
    if (!is_ready) {
        follower->next = future->followers;
        future->followers = follower;
    }
    c10i_unlock(C10I_LOCK_TASKS);
    if (is_ready)
        c10i_task_run(follower, 0);
    return follower;
}
