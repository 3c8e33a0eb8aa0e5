/* The queue behind tasks.h: threads claim the next few tasks from a shared counter. */
#include "cpu/driver/tasks.h"

#include "device/cpu_memory.h"

#include <stdatomic.h>

/* More claims even out tasks of unequal length; fewer contend less for the counter. */
enum { CLAIMS_PER_THREAD = 32 };

/* Only `next` changes while the threads run. */
typedef struct task_queue {
    const c10i_tasks *tasks;
    char *scratch; /* NULL if the tasks need none */
    int64_t scratch_step;
    int64_t tasks_per_claim;
    _Atomic int64_t next;
} task_queue;

/* Scratch goes by the loop's index, since the number of threads can change at any time. */
static c10l_status drain(void *context, int64_t slot, int64_t slot_end) {
    (void)slot_end;
    task_queue *queue = context;
    const c10i_tasks tasks = *queue->tasks;
    const int64_t claim = queue->tasks_per_claim;
    char *scratch = queue->scratch ? queue->scratch + slot * queue->scratch_step : NULL;
    for (;;) {
        /* Relaxed: the end of the loop publishes what the tasks wrote. */
        const int64_t first = atomic_fetch_add_explicit(&queue->next, claim, memory_order_relaxed);
        if (first >= tasks.count)
            return C10L_OK;
        const int64_t end = c10i_min(first + claim, tasks.count);
        for (int64_t task = first; task < end; task++)
            tasks.run(tasks.context, task, scratch);
    }
}

c10l_status c10i_run_queued_tasks(const c10i_tasks *tasks, int64_t threads) {
    C10I_ASSERT(threads >= 1 && threads <= tasks->count && tasks->scratch_bytes >= 0);
    task_queue queue = {
        .tasks = tasks,
        .scratch_step = c10i_round_up(tasks->scratch_bytes, C10I_CACHE_LINE),
        .tasks_per_claim = c10i_ceil_div(tasks->count, threads * CLAIMS_PER_THREAD),
    };
    const size_t bytes = (size_t)(threads * queue.scratch_step);
    if (bytes > 0) {
        queue.scratch = c10i_buffer_allocate(bytes);
        C10I_TRY(c10i_status_of(queue.scratch));
    }
    /* If the pool has no memory to start the loop, this thread does the work. */
    if (c10l_parallel_for(0, threads, 1, drain, &queue) != C10L_OK) {
        c10l_clear_error();
        drain(&queue, 0, 1);
    }
    if (bytes > 0)
        c10i_buffer_free(queue.scratch, bytes);
    return C10L_OK;
}

typedef struct partition {
    c10i_part_fn run;
    const void *context;
    int64_t length;
    int64_t part_length;
} partition;

static void run_part(const void *context, int64_t part, void *scratch) {
    (void)scratch;
    const partition *parts = context;
    const int64_t begin = c10i_min(part * parts->part_length, parts->length);
    parts->run(parts->context, part, begin, c10i_min(begin + parts->part_length, parts->length));
}

void c10i_run_queued_parts(c10i_part_fn run, const void *context, int64_t length, int64_t count) {
    const partition parts = {run, context, length, c10i_ceil_div(length, count)};
    const c10l_status status = c10i_run_queued_tasks(&(c10i_tasks){run_part, &parts, count}, count);
    C10I_ASSERT(status == C10L_OK);
}
