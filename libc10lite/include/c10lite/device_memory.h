/* The caches of device memory and of pinned host memory. A tensor's memory belongs to the stream
 * that was current when it was made, and that stream may reuse it as soon as the tensor is freed.
 */
#ifndef C10LITE_DEVICE_MEMORY_H
#define C10LITE_DEVICE_MEMORY_H

#include <c10lite/stream.h>
#include <c10lite/tensor.h>

/* Says that another stream uses the tensor too. Once freed, its memory then waits for what that
 * stream has queued by that time. This adds no order between the streams. */
C10L_API c10l_status c10l_record_stream(const c10l_tensor *tensor, c10l_stream stream);

/* The tensor itself if it is pinned, or else a copy in memory that devices of the type can copy
 * from while the caller goes on. A negative type stands for the first that has such memory. */
C10L_API c10l_tensor *c10l_pin_memory(c10l_tensor *tensor, c10l_device_type type);
C10L_API bool c10l_is_pinned(const c10l_tensor *tensor);

/* Gives what is cached back to the back end, for all its devices and for pinned memory. It waits
 * for each device that has any. */
C10L_API c10l_status c10l_empty_cache(c10l_device_type type);

typedef struct c10l_memory_stat {
    int64_t current; /* always `allocated` - `freed` */
    int64_t peak;
    int64_t allocated;
    int64_t freed;
} c10l_memory_stat;

typedef struct c10l_memory_stats {
    c10l_memory_stat allocation;      /* the number of blocks that tensors hold */
    c10l_memory_stat requested_bytes; /* what they asked for */
    c10l_memory_stat allocated_bytes; /* what they got */
    c10l_memory_stat active_bytes;    /* that, and freed blocks which wait for a stream */
    c10l_memory_stat segment;         /* the number of allocations from the back end */
    c10l_memory_stat reserved_bytes;  /* their size */
    int64_t retries;                  /* how often the cache was emptied to make room */
    int64_t failures;                 /* how often that did not help */
} c10l_memory_stats;

C10L_API c10l_status c10l_device_memory_stats(c10l_device device, c10l_memory_stats *stats);
C10L_API c10l_status c10l_pinned_memory_stats(c10l_device_type type, c10l_memory_stats *stats);

/* What the back end could still give, to this process or another. Cached memory is not free. */
C10L_API c10l_status c10l_device_free_bytes(c10l_device device, size_t *bytes);

/* Sets each peak to the current value. */
C10L_API c10l_status c10l_reset_peak_memory_stats(c10l_device device);

#endif
