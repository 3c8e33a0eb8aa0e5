/* Runs numbered tasks on the pool, each with scratch space. It does what this loop does, in any
 * order:
 *
 *     for (int64_t task = 0; task < tasks->count; task++)
 *         tasks->run(tasks->context, task, scratch);
 *
 * Only the allocation of the scratch space can fail, and that comes before the first task. */
#pragma once

#include "base/error.h"

#include <c10lite/parallel.h>

typedef struct c10i_tasks {
    void (*run)(const void *context, int64_t task, void *scratch);
    const void *context;
    int64_t count;
    int64_t scratch_bytes; /* for one task; it starts on a cache line */
} c10i_tasks;

/* How many threads are worth waking for work that takes as long as so many multiply-adds. Kernels
 * state their other costs in that unit. */
static inline int64_t c10i_threads_for(double multiply_adds) {
    /* Some microseconds of vector arithmetic, below which handing work over costs what it saves. */
    enum { LEAST_SHARE = 1 << 18 };
    const double shares = multiply_adds / LEAST_SHARE;
    if (shares < 2 || c10l_in_parallel_region())
        return 1;
    const int32_t threads = c10l_get_num_threads();
    return shares < threads ? (int64_t)shares : threads;
}

/* The general case of c10i_run_tasks. */
c10l_status c10i_run_queued_tasks(const c10i_tasks *tasks, int64_t threads);

static inline c10l_status c10i_run_tasks(const c10i_tasks *tasks, int64_t threads) {
    /* Spares small problems an allocation, yet is a small share of any thread's stack. */
    enum { STACK_SCRATCH_BYTES = 16 << 10 };
    threads = c10i_min(threads, tasks->count);
    if (threads > 1 || tasks->scratch_bytes > STACK_SCRATCH_BYTES)
        return c10i_run_queued_tasks(tasks, threads);
    _Alignas(C10I_CACHE_LINE) char scratch[STACK_SCRATCH_BYTES];
    for (int64_t task = 0; task < tasks->count; task++)
        tasks->run(tasks->context, task, scratch);
    return C10L_OK;
}

typedef void (*c10i_part_fn)(const void *context, int64_t part, int64_t begin, int64_t end);

/* The general case of c10i_run_parts. */
void c10i_run_queued_parts(c10i_part_fn run, const void *context, int64_t length, int64_t count);

/* Cuts a range into `count` parts, and runs a task for each. The cuts depend on `length` and
 * `count` alone, so a part can keep something from one pass to the next. These tasks have no
 * scratch space, so nothing can fail. */
static inline void c10i_run_parts(c10i_part_fn run, const void *context, int64_t length,
                                  int64_t count) {
    if (count == 1)
        run(context, 0, 0, length);
    else
        c10i_run_queued_parts(run, context, length, count);
}
