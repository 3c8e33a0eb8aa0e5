/* Streams and events. Work on a device runs in the order of its stream, some time after the call
 * that queued it. Each op goes to the calling thread's current stream on its device.
 *
 * A device that works synchronously, as the CPU does, has only a default stream, which is always
 * done. All of this is thread-safe. */
#ifndef C10LITE_STREAM_H
#define C10LITE_STREAM_H

#include <c10lite/device.h>
#include <c10lite/object.h>

/* A plain value, which stays valid for good. A failed result is negative, and fails the call that
 * it is passed to. */
typedef int64_t c10l_stream;

/* A device with index -1 stands for the current one. */
C10L_API c10l_stream c10l_default_stream(c10l_device device);
C10L_API c10l_stream c10l_current_stream(c10l_device device);

/* The process has C10L_STREAM_POOL_SIZE streams per device for priority 0, and as many for negative
 * priorities, which run first. It hands them out in turn. */
enum { C10L_STREAM_POOL_SIZE = 32 };
C10L_API c10l_stream c10l_stream_from_pool(c10l_device device, int32_t priority);

/* A stream that the caller has made with the back end's own interface, and keeps alive while it is
 * in use. A device takes 191 different ones. */
C10L_API c10l_stream c10l_stream_from_handle(c10l_device device, void *handle);

C10L_API c10l_device c10l_stream_device(c10l_stream stream);
C10L_API int32_t c10l_stream_priority(c10l_stream stream);

/* The back end's own, which is NULL (and no error) for a default stream. */
C10L_API void *c10l_stream_handle(c10l_stream stream);

/* Both make the stream current on its device, and that device current. The guard restores both. */
C10L_API c10l_status c10l_set_current_stream(c10l_stream stream);
C10L_API c10l_guard c10l_stream_begin(c10l_stream stream);

/* Whether all that was queued has been done, and waiting for that. */
C10L_API c10l_status c10l_stream_query(c10l_stream stream, bool *is_done);
C10L_API c10l_status c10l_stream_synchronize(c10l_stream stream);

/* Whether a device has done all its work, and waiting for that. The query covers its default stream
 * and its pool. */
C10L_API c10l_status c10l_device_query(c10l_device device, bool *is_done);
C10L_API c10l_status c10l_device_synchronize(c10l_device device);

/* A point in a stream. It belongs to the device of its first record, and until then counts as done.
 */
typedef struct c10l_event c10l_event;

C10L_API c10l_event *c10l_event_new(bool has_timing);
C10L_API c10l_status c10l_event_record(c10l_event *event, c10l_stream stream);

/* C10L_DEVICE_AUTO before the first record. */
C10L_API c10l_device c10l_event_device(const c10l_event *event);
C10L_API c10l_status c10l_event_query(const c10l_event *event, bool *is_done);
C10L_API c10l_status c10l_event_synchronize(const c10l_event *event);

/* Both must have timing, and be done on one device. */
C10L_API c10l_status c10l_event_elapsed(const c10l_event *start, const c10l_event *end,
                                        double *milliseconds);

/* What is queued on `stream` from now on waits for the event's newest record, or for all that
 * `other` has so far. The caller does not wait. The two may be on different devices of one type. */
C10L_API c10l_status c10l_stream_wait_event(c10l_stream stream, const c10l_event *event);
C10L_API c10l_status c10l_stream_wait_stream(c10l_stream stream, c10l_stream other);

#endif
