/* Starting a call on its lane's thread, and waiting for it. On a device it goes to a side stream,
 * which first waits for what the caller's stream had when the call was started. */
#include "comm/work.h"

#include "base/error.h"
#include "base/os_thread.h"
#include "comm/run.h"
#include "tensor/reassign.h"

#include <c10lite/device_memory.h>
#include <c10lite/snapshot.h>

/* The lane's thread has `group`, `state` and the request's tensors, and releases them before
 * `outcome` is done. Only then may others read `request.peer` and use `done`. */
struct c10l_work {
    c10i_object object;
    c10l_future *outcome; /* NULL for a call that ran before it was handed out */
    c10l_group *group;
    c10i_lane *lane;
    c10l_snapshot *state;
    c10l_collective request;
    c10l_stream stream; /* this and the events are set only on a device */
    c10l_event *ready;
    c10l_event *done;
    int64_t output_counts[C10L_MAX_RANKS];
    int64_t input_counts[C10L_MAX_RANKS];
};

static void finalize_work(void *object) {
    c10l_work *work = object;
    c10l_release(work->outcome);
    c10l_release(work->ready);
    c10l_release(work->done);
}

static const c10i_class work_class = {.finalize = finalize_work};

static c10l_status run_on_side_stream(c10l_work *work) {
    C10L_SCOPED(c10l_stream_begin(work->stream));
    C10I_TRY(c10l_stream_wait_event(work->stream, work->ready));
    const c10l_tensor *tensors[] = {work->request.output, work->request.input};
    for (size_t i = 0; i < C10I_COUNT_OF(tensors); i++) {
        if (tensors[i] != C10L_NONE && tensors[i]->device == c10l_stream_device(work->stream))
            C10I_TRY(c10l_record_stream(tensors[i], work->stream));
    }
    C10I_TRY(c10i_run_request(work->lane, &work->request));
    return c10l_event_record(work->done, work->stream);
}

static c10l_status run_task(void *context, void **unused) {
    (void)unused;
    c10l_work *work = context;
    C10L_SCOPED(c10l_snapshot_begin(work->state));
    work->lane->team.poll = NULL;
    const c10l_status status =
        work->done ? run_on_side_stream(work) : c10i_run_request(work->lane, &work->request);
    if (status != C10L_OK)
        c10i_error_add_context(c10i_kind_name(work->request.kind));
    return status;
}

static void end_task(void *context) {
    c10l_work *work = context;
    c10l_release(work->request.output);
    c10l_release(work->request.input);
    c10l_release(work->state);
    c10l_release(work->group);
    c10l_release(work);
}

static c10l_status mark_stream(c10l_work *work, c10i_lane *lane, c10l_device device) {
    if (lane->side_stream < 0 || c10l_stream_device(lane->side_stream) != device)
        lane->side_stream = c10l_stream_from_pool(device, -1);
    work->stream = lane->side_stream;
    work->ready = work->stream < 0 ? NULL : c10l_event_new(false);
    work->done = work->ready ? c10l_event_new(false) : NULL;
    C10I_TRY(c10i_status_of(work->done));
    return c10l_event_record(work->ready, c10l_current_stream(device));
}

static c10l_status queue_task(c10l_work *work, c10l_group *group, c10i_lane *lane) {
    c10l_collective *request = &work->request;
    if (request->kind == C10L_COLLECTIVE_ALL_TO_ALL) {
        c10i_count_parts(lane->roster, request, work->output_counts, work->input_counts);
        request->output_counts = work->output_counts;
        request->input_counts = work->input_counts;
    }
    const c10l_device device = c10i_device_of(request);
    if (device != C10L_CPU)
        C10I_TRY(mark_stream(work, lane, device));
    if (!lane->thread) {
        const c10l_pool_options options = {sizeof options, .size = 1, .name = "c10l-group"};
        C10I_TRY(c10i_status_of(lane->thread = c10l_pool_new(&options)));
    }
    C10I_TRY(c10i_status_of(work->state = c10l_snapshot_take()));
    work->group = c10l_retain(group);
    work->lane = lane;
    c10l_retain(request->output);
    c10l_retain(request->input);
    work->outcome = c10l_pool_run(lane->thread, run_task, c10l_retain(work), end_task);
    C10I_TRY(c10i_status_of(work->outcome));
    c10l_release(lane->last);
    lane->last = c10l_retain(work);
    return C10L_OK;
}

static c10l_status check_in_use(const c10i_lane *lane, const c10l_collective *request) {
    C10I_USE_SCOPE(uses, c10i_state());
    c10i_note_uses(&uses, (c10l_tensor *[]){request->output, request->input}, 2);
    return c10i_check_request(lane->roster, request);
}

c10l_work *c10i_start_request(c10l_group *group, c10i_lane *lane, const c10l_collective *request) {
    c10l_work *work = c10i_object_new_zeroed(&work_class, sizeof *work);
    if (work)
        work->request = *request;
    const bool is_sound = work && check_in_use(lane, request) == C10L_OK;
    if (is_sound && lane->may_overlap && queue_task(work, group, lane) == C10L_OK)
        return work;
    if (c10i_take_lane(group, lane) == C10L_OK) {
        if (!is_sound || lane->may_overlap)
            c10i_refuse_call(lane, request->kind, request->peer);
        else if (c10i_run_request(lane, &work->request) == C10L_OK)
            return work;
    }
    c10l_release(work);
    return NULL;
}

bool c10i_is_busy(const c10i_lane *lane) {
    return lane && lane->last && !c10l_work_has_run(lane->last);
}

static c10l_status wait_on_device(const c10l_work *work) {
    if (!work->done)
        return C10L_OK;
    const c10l_stream current = c10l_current_stream(c10l_stream_device(work->stream));
    return c10l_stream_wait_event(current, work->done);
}

/* The outcome of those calls is for whoever waits for them. */
c10l_status c10i_take_lane(c10l_group *group, c10i_lane *lane) {
    while (c10i_is_busy(lane)) {
        c10i_error_record callers_error;
        c10i_error_move_out(&callers_error);
        c10l_future_wait_for(lane->last->outcome, C10I_WAIT_CHECK_NS);
        c10i_error_move_in(&callers_error);
        C10I_TRY(c10i_check_wait(&group->team, 0, C10I_FOREVER, ""));
    }
    if (lane->last) {
        C10I_TRY(wait_on_device(lane->last));
        c10l_release(lane->last);
        lane->last = NULL;
    }
    lane->team.poll = group->team.poll;
    return C10L_OK;
}

c10l_status c10l_work_wait(c10l_work *work, int64_t timeout_ns) {
    if (!c10i_is_object(work))
        return c10i_null_argument("work_wait", "work");
    if (work->outcome)
        C10I_TRY(c10l_future_wait_for(work->outcome, timeout_ns));
    return wait_on_device(work);
}

bool c10l_work_has_run(c10l_work *work) {
    if (c10i_is_object(work))
        return !work->outcome || c10l_future_is_done(work->outcome);
    c10i_null_argument("work_has_run", "work");
    return false;
}

c10l_status c10l_work_query(c10l_work *work, bool *is_done) {
    if (!c10i_is_object(work) || !is_done)
        return c10i_null_argument("work_query", is_done ? "work" : "is_done");
    *is_done = c10l_work_has_run(work);
    return *is_done && work->done ? c10l_event_query(work->done, is_done) : C10L_OK;
}

int32_t c10l_work_peer(c10l_work *work) {
    return c10l_work_has_run(work) ? work->request.peer : -1;
}
