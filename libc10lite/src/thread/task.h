/* A task and its future are one object. */
#pragma once

#include "base/error.h"
#include "base/object.h"

#include <c10lite/pool.h>
#include <c10lite/snapshot.h>

/* One of the three functions is set. */
typedef struct c10i_work {
    c10l_task_fn plain;
    c10l_indexed_task_fn indexed;
    c10l_then_fn then;
    void *context;
    c10l_deleter deleter;
} c10i_work;

/* Until the task is done one reference, the runner's, belongs to a pool's queue, to its source's
 * list of followers, or to the thread that took it from there. That thread alone touches `work`,
 * `state`, `result` and `error`; once `done` is set they never change. The links and `source`
 * change under C10I_LOCK_TASKS. */
struct c10l_future {
    c10i_object object;
    _Atomic uint32_t done;
    uint32_t fork_count; /* when it was made */

    c10i_work work;
    c10l_snapshot *state; /* NULL to run under the worker's own */

    c10l_pool *queued_in; /* NULL once it has been taken out */
    c10l_future *previous;
    c10l_future *next;
    c10l_future *source;    /* a reference to the future that a `then` task follows */
    c10l_future *followers; /* the continuations from c10l_future_then, newest first */

    void *result;
    c10i_error_record error;
};

/* Takes over `state`, which may be NULL, and the work's context, also on failure. */
c10l_future *c10i_task_new(c10i_work work, c10l_snapshot *state);

/* For a call that fails before it has made a task: frees the context. Always NULL. */
void *c10i_work_abandon(c10i_work work);

/* Runs the task and then its followers, and leaves the thread's state as it was. Takes over the
 * runner's reference. */
void c10i_task_run(c10l_future *task, int32_t worker);

/* Finishes the task with the pending error, which it clears, and runs its followers. Takes over the
 * runner's reference. */
void c10i_task_fail(c10l_future *task);

/* Whether the task was left unfinished by the parent of this process. */
bool c10i_task_is_orphan(c10l_future *task);

/* Sleeps until the task is done or the deadline passes, and gives its outcome. */
c10l_status c10i_task_await(c10l_future *task, int64_t deadline_ns);
