/* Streams: each device's round-robin pools, external streams, and stream guards. */
#include "device/stream.h"

#include "base/error.h"
#include "thread/guard.h"

#include <inttypes.h>

/* A device's stream numbers: the default stream, a pool for each priority, and external streams. */
enum {
    FIRST_NORMAL = 1,
    FIRST_HIGH = FIRST_NORMAL + C10L_STREAM_POOL_SIZE,
    FIRST_EXTERNAL = FIRST_HIGH + C10L_STREAM_POOL_SIZE,
    MAX_STREAMS = 256, /* the table is static, so that a look-up takes no lock */
};

/* A handle is set once, and never changes. That of the default stream stays NULL. */
typedef struct stream_table {
    _Atomic(void *) handles[MAX_STREAMS];
    _Atomic uint32_t turns[2]; /* the round-robin counter of each pool */
} stream_table;

static stream_table *table_of(c10l_device device) {
    static stream_table tables[C10L_MAX_DEVICE_TYPES][C10L_MAX_DEVICES];
    return &tables[c10i_device_type(device)][c10i_backend_index(device)];
}

static c10l_stream stream_of(c10l_device device, int64_t number) {
    return (c10l_stream)device << C10I_STREAM_NUMBER_BITS | number;
}

static uint16_t number_of(c10l_stream stream) {
    return (uint16_t)stream;
}

static c10l_status check_stream(c10l_stream stream) {
    if (stream < 0 && c10l_last_error() != C10L_OK)
        return c10l_last_error();
    const c10l_device device = c10i_stream_device(stream);
    const uint16_t number = number_of(stream);
    c10l_device resolved = device;
    const bool has_device = stream >= 0 && stream == stream_of(device, number) &&
                            c10i_is_device(device) && c10i_resolve_device(&resolved) == C10L_OK;
    if (has_device && resolved == device &&
        (number == 0 || (number < MAX_STREAMS && table_of(device)->handles[number])))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE, "%" PRId64 " is not a stream", stream);
}

c10l_status c10i_open_stream(c10l_stream stream, c10i_queue *queue) {
    C10I_TRY(check_stream(stream));
    const c10l_device device = c10i_stream_device(stream);
    *queue = (c10i_queue){c10i_backend_to_use(c10i_device_type(device)), c10i_backend_index(device),
                          table_of(device)->handles[number_of(stream)]};
    return c10i_status_of(queue->backend);
}

c10l_stream c10l_default_stream(c10l_device device) {
    return c10i_accept_device(&device) == C10L_OK ? stream_of(device, 0) : C10I_NO_STREAM;
}

c10l_stream c10l_current_stream(c10l_device device) {
    return c10i_accept_device(&device) == C10L_OK ? c10i_stream_on(device) : C10I_NO_STREAM;
}

c10l_stream c10l_stream_from_pool(c10l_device device, int32_t priority) {
    const c10l_stream fallback = c10l_default_stream(device);
    c10i_queue queue;
    if (c10i_open_stream(fallback, &queue) != C10L_OK)
        return C10I_NO_STREAM;
    if (!queue.backend->stream_create)
        return fallback;
    device = c10i_stream_device(fallback);
    stream_table *table = table_of(device);
    const bool is_high = priority < 0;
    const uint32_t number =
        (is_high ? FIRST_HIGH : FIRST_NORMAL) + table->turns[is_high]++ % C10L_STREAM_POOL_SIZE;
    void *handle = table->handles[number];
    if (!handle) {
        const c10l_status status = queue.backend->stream_create(queue.index, -is_high, &handle);
        if (c10i_backend_status(status) != C10L_OK)
            return C10I_NO_STREAM;
        /* This loses only to a thread that is a whole pool ahead; our stream then stays unused. */
        atomic_compare_exchange_strong(&table->handles[number], &(void *){NULL}, handle);
    }
    return stream_of(device, number);
}

c10l_stream c10l_stream_from_handle(c10l_device device, void *handle) {
    if (c10i_accept_device(&device) != C10L_OK)
        return C10I_NO_STREAM;
    if (handle && !c10i_backend(c10i_device_type(device))->stream_create) {
        c10l_fail(C10L_ERROR_VALUE, "stream_from_handle: %s has no streams",
                  c10i_format_device(device).chars);
        return C10I_NO_STREAM;
    }
    stream_table *table = table_of(device);
    for (int number = 0; number < MAX_STREAMS; number++) {
        void *known = table->handles[number];
        if (!known && number >= FIRST_EXTERNAL &&
            atomic_compare_exchange_strong(&table->handles[number], &known, handle))
            known = handle;
        if (known == handle)
            return stream_of(device, number);
    }
    c10l_fail(C10L_ERROR_RUNTIME, "stream_from_handle: %s has %d external streams already",
              c10i_format_device(device).chars, MAX_STREAMS - FIRST_EXTERNAL);
    return C10I_NO_STREAM;
}

c10l_device c10l_stream_device(c10l_stream stream) {
    return check_stream(stream) == C10L_OK ? c10i_stream_device(stream) : C10L_DEVICE_INVALID;
}

int32_t c10l_stream_priority(c10l_stream stream) {
    const uint16_t number = check_stream(stream) == C10L_OK ? number_of(stream) : 0;
    return number >= FIRST_HIGH && number < FIRST_EXTERNAL ? -1 : 0;
}

void *c10l_stream_handle(c10l_stream stream) {
    c10i_queue queue;
    return c10i_open_stream(stream, &queue) == C10L_OK ? queue.handle : NULL;
}

c10l_status c10l_set_current_stream(c10l_stream stream) {
    C10I_TRY(check_stream(stream));
    c10i_set_field(c10i_device_field(c10i_stream_device(stream)));
    c10i_set_field(c10i_stream_field(c10i_stream_device(stream), number_of(stream)));
    return C10L_OK;
}

c10l_guard c10l_stream_begin(c10l_stream stream) {
    if (check_stream(stream) != C10L_OK)
        return 0;
    const c10l_device device = c10i_stream_device(stream);
    const c10i_field fields[] = {c10i_device_field(device),
                                 c10i_stream_field(device, number_of(stream))};
    return c10i_guard_begin(fields, C10I_COUNT_OF(fields));
}

c10l_status c10l_stream_query(c10l_stream stream, bool *is_done) {
    if (!is_done)
        return c10i_null_argument("stream_query", "is_done");
    c10i_queue queue;
    C10I_TRY(c10i_open_stream(stream, &queue));
    *is_done = true;
    if (!queue.backend->stream_query)
        return C10L_OK;
    return c10i_backend_status(queue.backend->stream_query(queue.index, queue.handle, is_done));
}

c10l_status c10l_stream_synchronize(c10l_stream stream) {
    c10i_queue queue;
    C10I_TRY(c10i_open_stream(stream, &queue));
    if (!queue.backend->stream_synchronize)
        return C10L_OK;
    return c10i_backend_status(queue.backend->stream_synchronize(queue.index, queue.handle));
}

c10l_status c10l_device_query(c10l_device device, bool *is_done) {
    C10I_TRY(c10i_accept_device(&device));
    C10I_TRY(c10l_stream_query(stream_of(device, 0), is_done));
    for (int number = FIRST_NORMAL; number < FIRST_EXTERNAL && *is_done; number++) {
        if (table_of(device)->handles[number])
            C10I_TRY(c10l_stream_query(stream_of(device, number), is_done));
    }
    return C10L_OK;
}

c10l_status c10l_device_synchronize(c10l_device device) {
    c10i_queue queue;
    C10I_TRY(c10i_open_stream(c10l_default_stream(device), &queue));
    if (!queue.backend->synchronize)
        return C10L_OK;
    return c10i_backend_status(queue.backend->synchronize(queue.index));
}
