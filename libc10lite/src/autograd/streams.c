/* Backward on accelerators: the streams of gradients, and a worker thread for each device. */
#include "autograd/streams.h"

#include "device/heap.h"
#include "tensor/reassign.h"
#include "thread/task_pool.h"

#include <c10lite/grad_mode.h>

c10l_stream c10i_consumer_stream(const c10l_node *node, c10l_device device) {
    const bool has_own = node && node->stream && c10i_stream_device(node->stream) == device;
    return has_own ? node->stream : c10i_stream_on(device);
}

c10l_status c10i_hand_over(const c10l_tensor *tensor, c10l_stream from, c10l_stream to) {
    if (from == to)
        return C10L_OK;
    C10I_TRY(c10l_stream_wait_stream(to, from));
    return c10l_record_stream(tensor, to);
}

bool c10i_is_on_one_stream(const c10l_tensor *tensor) {
    const c10i_block *block = tensor->storage->origin->block;
    return !block ||
           (block->stream == c10i_stream_on(tensor->device) && !c10i_block_has_uses(block));
}

/* A backward that starts on a worker stays there, so that no two workers wait for each other. */
static _Thread_local bool is_worker;

typedef struct errand {
    c10l_status (*task)(void *);
    void *context;
    c10i_hazards *callers_hazards;
} errand;

static c10l_status run_errand(void *context, void **result) {
    (void)result;
    const errand *job = context;
    is_worker = true;
    /* The caller only waits, so a hook may reassign a tensor that it is using. */
    C10I_USE_SCOPE(uses, c10i_state());
    uses.hazards->employer = job->callers_hazards;
    const c10l_status status = job->task(job->context);
    uses.hazards->employer = NULL;
    /* The backward goes on with the gradients that a mode has seen here. */
    c10i_hazards_pass_on(uses.hazards, job->callers_hazards);
    return status;
}

/* A pool of one thread, which starts with its first task. */
static c10l_pool *worker_of(c10l_device device) {
    static _Atomic(c10l_pool *) workers[C10L_MAX_DEVICE_TYPES][C10L_MAX_DEVICES];
    _Atomic(c10l_pool *) *slot = &workers[c10i_device_type(device)][c10i_backend_index(device)];
    if (!*slot) {
        c10i_text name = {""};
        c10i_text_append(&name, "grad-%s", c10i_format_device(device).chars);
        c10l_pool *fresh =
            c10l_pool_new(&(c10l_pool_options){sizeof(c10l_pool_options), 1, name.chars});
        if (!atomic_compare_exchange_strong(slot, &(c10l_pool *){NULL}, fresh))
            c10l_release(fresh);
    }
    return *slot;
}

c10l_status c10i_run_for_device(c10l_device device, c10l_status (*task)(void *), void *context) {
    if (device == C10L_CPU || is_worker || !c10l_is_multithreading_enabled())
        return task(context);
    c10i_error_record callers_error;
    c10i_error_move_out(&callers_error);
    errand job = {task, context, &c10i_state()->hazards};
    c10l_pool *worker = worker_of(device);
    c10l_snapshot *state = worker ? c10l_snapshot_take() : NULL;
    const c10i_work work = {.plain = run_errand, .context = &job};
    c10l_future *future = state ? c10i_pool_submit(worker, c10i_task_new(work, state)) : NULL;
    c10i_error_move_in(&callers_error);
    const c10l_status status = future ? c10l_future_wait(future) : task(context);
    c10l_release(future);
    return status;
}
