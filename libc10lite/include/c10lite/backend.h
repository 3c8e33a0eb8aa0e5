/* For authors of back ends: the table of functions that stands for a device type. The guards, the
 * stream pool and the caching allocators are built on it. docs/backends.md is the guide. */
#ifndef C10LITE_BACKEND_H
#define C10LITE_BACKEND_H

#include <c10lite/device.h>

typedef int32_t c10l_copy_kind;
enum { C10L_COPY_TO_DEVICE = 0, C10L_COPY_TO_HOST = 1, C10L_COPY_ON_DEVICE = 2 };

/* Every function may be called from any thread, and is told its device: `index` is always a valid
 * one, and a back end keeps no current device of its own. A stream that is NULL is the device's
 * default one. A function that fails sets an error. None is called in the child of a fork, once the
 * parent has used a device. */
typedef struct c10l_backend {
    size_t struct_size; /* sizeof(c10l_backend), so that the table can grow */
    const char *name;   /* lower-case letters, digits and '_', at most 31 of them */

    int32_t (*device_count)(void);

    /* Stores an address aligned to 64 bytes. `bytes` is never 0. After C10L_ERROR_OUT_OF_MEMORY the
     * cache is emptied and it is asked again. Memory is freed only once no queued work uses it. */
    c10l_status (*allocate)(int32_t index, size_t bytes, void **data);
    void (*deallocate)(int32_t index, void *data, size_t bytes);

    /* Queues a copy. Host memory stays valid and untouched until the stream has got there. */
    c10l_status (*copy)(int32_t index, void *stream, c10l_copy_kind kind, void *to,
                        const void *from, size_t bytes);

    /* May be NULL. Says why there are no devices, in a string that lives forever. */
    const char *(*absence_reason)(void);

    int32_t dlpack_type; /* its DLDeviceType, or 0 if its memory is not exchanged */

    /* Pinned host memory. Both may be NULL. */
    c10l_status (*allocate_host)(size_t bytes, void **data);
    void (*deallocate_host)(void *data, size_t bytes);

    /* A back end whose work is done when each call returns leaves all of the rest NULL. */
    c10l_status (*synchronize)(int32_t index);

    /* `priority` is 0, or -1 for high. A stream is never destroyed. */
    c10l_status (*stream_create)(int32_t index, int32_t priority, void **stream);
    c10l_status (*stream_query)(int32_t index, void *stream, bool *is_done);
    c10l_status (*stream_synchronize)(int32_t index, void *stream);

    /* Later work waits for the event's newest record, which may be on another device. */
    c10l_status (*stream_wait)(int32_t index, void *stream, void *event);

    /* An event may be recorded again, or destroyed, while a stream still waits for it. One that was
     * never recorded is not queried or waited for. */
    c10l_status (*event_create)(int32_t index, bool has_timing, void **event);
    void (*event_destroy)(int32_t index, void *event);
    c10l_status (*event_record)(int32_t index, void *event, void *stream);
    c10l_status (*event_query)(int32_t index, void *event, bool *is_done);
    c10l_status (*event_synchronize)(int32_t index, void *event);

    /* Both events have timing, and are done. */
    c10l_status (*event_elapsed)(int32_t index, void *start, void *end, double *milliseconds);

    /* Both may be NULL, and copies between two devices then go through the host. The second queues
     * a copy from a device's memory to that of a peer, for which the first has given true. */
    bool (*reaches_peer)(int32_t index, int32_t peer);
    c10l_status (*copy_to_peer)(int32_t index, void *stream, int32_t peer, void *to,
                                const void *from, size_t bytes);

    /* Has c10l_item wait for the whole device and copy to ordinary memory. Otherwise it copies to
     * pinned memory, and waits for the current stream alone. */
    bool item_waits_for_device;

    /* Either may be NULL. The first is given properties that are all zero. */
    c10l_status (*get_properties)(int32_t index, c10l_device_properties *properties);
    c10l_status (*free_bytes)(int32_t index, size_t *bytes);
} c10l_backend;

/* Copies the table into the registry, for good, and stores its device type. Fails if the name
 * already has a back end or all types are taken. */
C10L_API c10l_status c10l_register_backend(const c10l_backend *backend, c10l_device_type *type);

#endif
