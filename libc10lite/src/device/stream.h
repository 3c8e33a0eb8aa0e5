/* Streams inside the library. A c10l_stream is a resolved device above 16 bits that hold the
 * stream's number on that device. Number 0 is the default stream. */
#pragma once

#include "device/registry.h"

#include <c10lite/stream.h>

enum { C10I_NO_STREAM = -1 };

/* What the back end needs to know of a stream. */
typedef struct c10i_queue {
    const c10l_backend *backend;
    int32_t index;
    void *handle;
} c10i_queue;

/* Checks a caller's stream, and finds its back end and handle. */
c10l_status c10i_open_stream(c10l_stream stream, c10i_queue *queue);

static inline c10l_device c10i_stream_device(c10l_stream stream) {
    return (c10l_device)(stream >> C10I_STREAM_NUMBER_BITS);
}

/* The calling thread's current stream on a resolved device. */
static inline c10l_stream c10i_stream_on(c10l_device device) {
    return (c10l_stream)device << C10I_STREAM_NUMBER_BITS | c10i_current_stream(device);
}
