/* Runs independent tasks on the pool, each with scratch space. All of that is allocated first, so
 * a failure comes before any write. */
#pragma once

#include "base/error.h"
#include "device/cpu_memory.h"

#include <c10lite/parallel.h>
#include <stdatomic.h>

typedef struct c10i_tasks {
    void (*run)(const void *context, int64_t task, void *scratch);
    const void *context;
    int64_t count;
    int64_t scratch_bytes; /* for one task; it starts on a cache line */
} c10i_tasks;

/* How many threads are worth waking for work that takes as long as so many multiply-adds. */
static inline int64_t c10i_threads_for(double multiply_adds) {
    const double shares = multiply_adds / (1 << 18);
    if (shares < 2 || c10l_in_parallel_region())
        return 1;
    const int32_t threads = c10l_get_num_threads();
    return shares < threads ? (int64_t)shares : threads;
}

typedef struct c10i_task_queue {
    const c10i_tasks *tasks;
    char *scratch;
    int64_t scratch_step;
    int64_t tasks_per_claim;
    _Atomic int64_t next;
} c10i_task_queue;

/* Scratch goes by the loop's index, since the number of threads can change at any time. */
static inline c10l_status c10i_drain_tasks(void *context, int64_t slot, int64_t slot_end) {
    (void)slot_end;
    c10i_task_queue *queue = context;
    const c10i_tasks *tasks = queue->tasks;
    for (;;) {
        /* Relaxed: the end of the loop publishes what the tasks wrote. */
        const int64_t first =
            atomic_fetch_add_explicit(&queue->next, queue->tasks_per_claim, memory_order_relaxed);
        if (first >= tasks->count)
            return C10L_OK;
        const int64_t end = c10i_min(first + queue->tasks_per_claim, tasks->count);
        for (int64_t task = first; task < end; task++)
            tasks->run(tasks->context, task, queue->scratch + slot * queue->scratch_step);
    }
}

static inline c10l_status c10i_run_tasks(const c10i_tasks *tasks, int64_t threads) {
    enum { STACK_SCRATCH_BYTES = 16 << 10, CLAIMS_PER_THREAD = 32 };
    threads = c10i_min(threads, tasks->count);
    if (threads <= 1 && tasks->scratch_bytes <= STACK_SCRATCH_BYTES) {
        _Alignas(C10I_CACHE_LINE) char scratch[STACK_SCRATCH_BYTES];
        for (int64_t task = 0; task < tasks->count; task++)
            tasks->run(tasks->context, task, scratch);
        return C10L_OK;
    }
    c10i_task_queue queue = {
        .tasks = tasks,
        .scratch_step = c10i_round_up(tasks->scratch_bytes, C10I_CACHE_LINE),
        .tasks_per_claim = c10i_ceil_div(tasks->count, threads * CLAIMS_PER_THREAD),
    };
    const size_t bytes = (size_t)(threads * queue.scratch_step);
    queue.scratch = c10i_buffer_allocate(bytes);
    C10I_TRY(c10i_status_of(queue.scratch));
    const c10l_status status = c10l_parallel_for(0, threads, 1, c10i_drain_tasks, &queue);
    c10i_buffer_free(queue.scratch, bytes);
    return status;
}
