/* Events: points in a stream's work that the host or another stream can wait for. */
#include "base/error.h"
#include "base/object.h"
#include "device/stream.h"

/* The device and the back end's event, which the first record sets for good. */
typedef struct binding {
    c10l_device device;
    void *handle; /* NULL if the device works synchronously */
} binding;

struct c10l_event {
    c10i_object object;
    bool has_timing;
    _Atomic(binding *) bound;
};

static void unbind(binding *bound) {
    const c10l_device_type type = bound ? c10i_device_type(bound->device) : 0;
    if (bound && bound->handle && !c10i_is_inherited(type))
        c10i_backend(type)->event_destroy(c10i_backend_index(bound->device), bound->handle);
    free(bound);
}

static void finalize_event(void *object) {
    unbind(((c10l_event *)object)->bound);
}

static const c10i_class event_class = {.finalize = finalize_event};

c10l_event *c10l_event_new(bool has_timing) {
    c10l_event *event = c10i_object_new_zeroed(&event_class, sizeof *event);
    if (event)
        event->has_timing = has_timing;
    return event;
}

static c10l_status record_on(const binding *bound, const c10i_queue *queue) {
    if (!bound->handle)
        return C10L_OK;
    return c10i_backend_status(
        queue->backend->event_record(queue->index, bound->handle, queue->handle));
}

/* The binding is published only once it has been recorded, so that others may wait for it. */
static c10l_status bind(c10l_event *event, c10l_device device, const c10i_queue *queue) {
    binding *fresh = c10i_calloc(1, sizeof *fresh);
    C10I_TRY(c10i_status_of(fresh));
    fresh->device = device;
    c10l_status status = C10L_OK;
    if (queue->backend->event_create)
        status = c10i_backend_status(
            queue->backend->event_create(queue->index, event->has_timing, &fresh->handle));
    if (status == C10L_OK)
        status = record_on(fresh, queue);
    if (status != C10L_OK ||
        !atomic_compare_exchange_strong(&event->bound, &(binding *){NULL}, fresh))
        unbind(fresh);
    return status;
}

c10l_status c10l_event_record(c10l_event *event, c10l_stream stream) {
    if (!event)
        return c10i_null_argument("event_record", "event");
    c10i_queue queue;
    C10I_TRY(c10i_open_stream(stream, &queue));
    const c10l_device device = c10i_stream_device(stream);
    const binding *bound = event->bound;
    if (!bound)
        return bind(event, device, &queue);
    if (bound->device != device)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "event_record: the event is on %s, but the stream on %s",
                         c10i_format_device(bound->device).chars, c10i_format_device(device).chars);
    return record_on(bound, &queue);
}

c10l_device c10l_event_device(const c10l_event *event) {
    if (!event) {
        c10i_null_argument("event_device", "event");
        return C10L_DEVICE_INVALID;
    }
    const binding *bound = event->bound;
    return bound ? bound->device : C10L_DEVICE_AUTO;
}

/* Fills `queue` with the event's back end and handle. The handle is NULL if there is nothing to
 * wait for. */
static c10l_status open_event(const char *function, const c10l_event *event, c10i_queue *queue) {
    *queue = (c10i_queue){0};
    if (!event)
        return c10i_null_argument(function, "event");
    const binding *bound = event->bound;
    if (!bound)
        return C10L_OK;
    *queue = (c10i_queue){c10i_backend_to_use(c10i_device_type(bound->device)),
                          c10i_backend_index(bound->device), bound->handle};
    return c10i_status_of(queue->backend);
}

c10l_status c10l_event_query(const c10l_event *event, bool *is_done) {
    if (!is_done)
        return c10i_null_argument("event_query", "is_done");
    c10i_queue at;
    C10I_TRY(open_event("event_query", event, &at));
    *is_done = true;
    return at.handle ? c10i_backend_status(at.backend->event_query(at.index, at.handle, is_done))
                     : C10L_OK;
}

c10l_status c10l_event_synchronize(const c10l_event *event) {
    c10i_queue at;
    C10I_TRY(open_event("event_synchronize", event, &at));
    return at.handle ? c10i_backend_status(at.backend->event_synchronize(at.index, at.handle))
                     : C10L_OK;
}

static c10l_status open_timed_event(const char *name, const c10l_event *event, c10i_queue *at) {
    C10I_TRY(open_event("event_elapsed", event, at));
    bool is_done = false;
    C10I_TRY(c10l_event_query(event, &is_done));
    const char *problem = !event->has_timing ? "was made without timing"
                          : !at->backend     ? "has not been recorded"
                          : !at->handle      ? "is on a device that has no clock"
                          : !is_done         ? "is not done yet; synchronize it first"
                                             : NULL;
    return problem ? c10l_fail(C10L_ERROR_RUNTIME, "event_elapsed: the %s event %s", name, problem)
                   : C10L_OK;
}

c10l_status c10l_event_elapsed(const c10l_event *start, const c10l_event *end,
                               double *milliseconds) {
    if (!milliseconds)
        return c10i_null_argument("event_elapsed", "milliseconds");
    c10i_queue first;
    c10i_queue last;
    C10I_TRY(open_timed_event("start", start, &first));
    C10I_TRY(open_timed_event("end", end, &last));
    if (first.backend != last.backend || first.index != last.index)
        return c10l_fail(C10L_ERROR_RUNTIME, "event_elapsed: the events are on %s and on %s",
                         c10i_format_device(c10l_event_device(start)).chars,
                         c10i_format_device(c10l_event_device(end)).chars);
    return c10i_backend_status(
        first.backend->event_elapsed(first.index, first.handle, last.handle, milliseconds));
}

c10l_status c10l_stream_wait_event(c10l_stream stream, const c10l_event *event) {
    c10i_queue queue;
    c10i_queue at;
    C10I_TRY(c10i_open_stream(stream, &queue));
    C10I_TRY(open_event("stream_wait_event", event, &at));
    if (!at.handle)
        return C10L_OK;
    if (!queue.backend || at.backend != queue.backend)
        return c10l_fail(C10L_ERROR_RUNTIME, "a stream on %s cannot wait for an event on %s",
                         c10i_format_device(c10i_stream_device(stream)).chars,
                         c10i_format_device(c10l_event_device(event)).chars);
    return c10i_backend_status(queue.backend->stream_wait(queue.index, queue.handle, at.handle));
}

c10l_status c10l_stream_wait_stream(c10l_stream stream, c10l_stream other) {
    c10l_event *event = c10l_event_new(false);
    c10l_status status = c10l_event_record(event, other);
    if (status == C10L_OK)
        status = c10l_stream_wait_event(stream, event);
    c10l_release(event);
    return status;
}
