/* The policy of the caching allocator: sizes, stream-ordered reuse, and what to try when the
 * device is full. heap.c keeps the blocks. */
#include "device/allocator.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/os_thread.h"
#include "device/stream.h"

#include <inttypes.h>
#include <string.h>

/* The sizes are PyTorch's, so that a program reserves the memory that it does there. Small and
 * large requests have separate pools, so that a small tensor never holds on to a large segment. */
enum {
    MIB = 1 << 20,
    GRANULE = 512, /* every block is a multiple of it */
    LARGEST_SMALL = MIB,
    SMALL_SEGMENT = 2 * MIB,
    LEAST_OWN_SEGMENT = 10 * MIB, /* from here on, a new segment is sized for its request */
    LARGE_SEGMENT = 20 * MIB,
};

/* The heap of a back end's pinned host memory comes after those of its devices. */
enum { PINNED = C10L_MAX_DEVICES };

static c10i_heap heaps[C10L_MAX_DEVICE_TYPES * (PINNED + 1)];

static c10i_heap *heap_at(c10l_device_type type, int32_t index) {
    return &heaps[type * (PINNED + 1) + index];
}

static c10l_device_type type_of(const c10i_heap *heap) {
    return (c10l_device_type)((heap - heaps) / (PINNED + 1));
}

static int32_t index_of(const c10i_heap *heap) {
    return (int32_t)((heap - heaps) % (PINNED + 1));
}

c10l_device_type c10i_block_type(const c10i_block *block) {
    return type_of(block->heap);
}

/* Between queries of an event: the delay after it is done, against the load on the driver. */
enum { POLL_NS = 20000 };

/* Waits by polling, since a synchronize would consume a kernel's error that is meant for the user.
 */
static bool has_ended(const c10i_use *use, bool waits) {
    bool is_done = false;
    while (c10l_event_query(use->event, &is_done) == C10L_OK) {
        if (is_done || !waits)
            return is_done;
        c10i_sleep(POLL_NS);
    }
    return false;
}

/* Drops the uses that have ended, and gives the block back if none is left. If a query fails, the
 * block goes on waiting: the device's error comes to light elsewhere. */
static void reclaim(c10i_block *block, bool waits) {
    while (block->uses) {
        c10i_use *use = block->uses;
        if (!has_ended(use, waits)) {
            c10i_block_set_waiting(block);
            return;
        }
        block->uses = use->next;
        c10l_release(use->event);
        free(use);
    }
    c10i_block_give_back(block);
}

static void reclaim_waiting(c10i_heap *heap, bool waits) {
    c10i_block *block = c10i_heap_take_waiting(heap);
    if (!block)
        return;
    c10i_error_record callers_error;
    c10i_error_move_out(&callers_error);
    for (c10i_block *next; block; block = next) {
        next = block->next;
        reclaim(block, waits);
    }
    c10i_error_move_in(&callers_error);
}

/* Records an event on each stream that has used the block. If that fails, waits for the stream. */
static void record_use_events(c10i_block *block) {
    c10i_error_record callers_error;
    c10i_error_move_out(&callers_error);
    for (c10i_use **link = &block->uses; *link;) {
        c10i_use *use = *link;
        use->event = c10l_event_new(false);
        if (c10l_event_record(use->event, use->stream) == C10L_OK) {
            link = &use->next;
            continue;
        }
        c10l_stream_synchronize(use->stream);
        *link = use->next;
        c10l_release(use->event);
        free(use);
    }
    c10i_error_move_in(&callers_error);
}

/* With no cache, each tensor is an allocation of its own, whose overruns a sanitizer can see. */
static bool is_caching(void) {
    static _Atomic int8_t answer = -1;
    if (answer < 0) {
        const char *text = getenv("C10LITE_NO_MEMORY_CACHING");
        answer = (int8_t)(!text || !*text || strcmp(text, "0") == 0);
    }
    return answer;
}

static void deallocate(const c10i_heap *heap, void *address, size_t size) {
    const c10l_backend *backend = c10i_backend(type_of(heap));
    if (index_of(heap) == PINNED)
        backend->deallocate_host(address, size);
    else
        backend->deallocate(index_of(heap), address, size);
}

static void deallocate_all(const c10i_heap *heap, c10i_block *segment) {
    for (c10i_block *next; segment; segment = next) {
        next = segment->next;
        deallocate(heap, segment->address, segment->size);
        free(segment);
    }
}

void c10i_block_free(c10i_block *block) {
    c10i_heap *heap = block->heap;
    c10i_block_count_as_freed(block);
    if (c10i_is_inherited(c10i_block_type(block)))
        return;
    if (block->uses)
        record_use_events(block);
    if (block->uses)
        c10i_block_set_waiting(block);
    else
        c10i_block_give_back(block);
    if (!is_caching()) {
        reclaim_waiting(heap, true);
        deallocate_all(heap, c10i_heap_take_free_segments(heap));
    }
}

/* A free block may still be in use by its own stream, so the device is waited for. */
static c10l_status release_cache(c10i_heap *heap) {
    reclaim_waiting(heap, true);
    c10i_block *segment = c10i_heap_take_free_segments(heap);
    c10l_status status = C10L_OK;
    if (segment && index_of(heap) != PINNED)
        status = c10l_device_synchronize(c10l_device_make(type_of(heap), index_of(heap)));
    deallocate_all(heap, segment);
    return status;
}

static c10i_block *take_new_segment(c10i_heap *heap, const c10i_request *request, size_t size) {
    const c10l_backend *backend = c10i_backend(type_of(heap));
    void *address = NULL;
    const c10l_status status = index_of(heap) == PINNED
                                   ? backend->allocate_host(size, &address)
                                   : backend->allocate(index_of(heap), size, &address);
    if (c10i_backend_status(status) != C10L_OK)
        return NULL;
    c10i_block *block = c10i_heap_take_segment(heap, request, address, size);
    if (!block)
        deallocate(heap, address, size);
    return block;
}

static bool is_out_of_memory(const c10i_block *block) {
    return !block && c10l_last_error() == C10L_ERROR_OUT_OF_MEMORY;
}

static C10I_COLD void fail_out_of_memory(const c10i_heap *heap, size_t requested) {
    const c10l_memory_stats stats = c10i_heap_stats(heap);
    const bool is_pinned = index_of(heap) == PINNED;
    const c10l_device device = c10l_device_make(type_of(heap), is_pinned ? -1 : index_of(heap));
    c10l_fail(C10L_ERROR_OUT_OF_MEMORY,
              "%s is out of %smemory: %zu bytes were requested, with %" PRId64
              " allocated and %" PRId64 " reserved",
              c10i_format_device(device).chars, is_pinned ? "pinned " : "", requested,
              stats.allocated_bytes.current, stats.reserved_bytes.current);
}

/* Tries a new segment; then what waits for a stream; then, with the cache emptied, that segment
 * again; and at last one of just the size that is needed. */
static c10i_block *find_room(c10i_heap *heap, const c10i_request *request, size_t segment_size) {
    c10i_block *block = take_new_segment(heap, request, segment_size);
    if (!is_out_of_memory(block))
        return block;
    reclaim_waiting(heap, true);
    block = c10i_heap_take(heap, request);
    if (!block && release_cache(heap) == C10L_OK) {
        c10l_cpu_empty_cache(); /* a back end needs the host's memory or addresses too */
        block = take_new_segment(heap, request, segment_size);
    }
    if (is_out_of_memory(block) && request->size < segment_size)
        block = take_new_segment(heap, request, request->size);
    c10i_heap_count_retry(heap, !block);
    if (is_out_of_memory(block))
        fail_out_of_memory(heap, request->requested);
    return block;
}

static c10i_block *allocate(c10i_heap *heap, const c10i_request *request, size_t segment_size) {
    if (!c10i_backend_to_use(type_of(heap)))
        return NULL;
    reclaim_waiting(heap, false);
    c10i_block *block = c10i_heap_take(heap, request);
    if (block)
        return block;
    c10i_error_record callers_error;
    c10i_error_move_out(&callers_error);
    block = find_room(heap, request, segment_size);
    if (block)
        c10i_error_move_in(&callers_error);
    else
        c10l_release(callers_error.cause);
    return block;
}

/* A request for a block that belongs to no stream and is never split. Each size is its own pool. */
static c10i_request whole_segment(size_t requested, size_t size) {
    return (c10i_request){.requested = requested,
                          .size = size,
                          .stream = C10I_NO_STREAM,
                          .pool = size,
                          .least_remainder = SIZE_MAX};
}

/* The allocating stream counts as a use, so that freeing the block waits for it. */
static c10i_block *allocate_uncached(c10i_heap *heap, size_t bytes, c10l_stream stream) {
    const c10i_request request = whole_segment(bytes, bytes);
    c10i_block *block = allocate(heap, &request, bytes);
    if (block && c10i_block_add_use(block, stream) != C10L_OK) {
        c10i_block_free(block);
        return NULL;
    }
    return block;
}

static size_t round_up(size_t size, size_t multiple) {
    return (size + multiple - 1) / multiple * multiple;
}

c10i_block *c10i_device_allocate(c10l_device device, size_t bytes) {
    c10i_heap *heap = heap_at(c10i_device_type(device), c10i_backend_index(device));
    if (!is_caching())
        return allocate_uncached(heap, bytes, c10i_stream_on(device));
    const size_t size = round_up(bytes, GRANULE);
    const bool is_small = size <= LARGEST_SMALL;
    const c10i_request request = {
        .requested = bytes,
        .size = size,
        .stream = c10i_stream_on(device),
        .pool = is_small,
        /* A smaller remainder could serve no request of its pool. */
        .least_remainder = is_small ? GRANULE : LARGEST_SMALL + 1,
    };
    const size_t large_segment =
        size < LEAST_OWN_SEGMENT ? LARGE_SEGMENT : round_up(size, SMALL_SEGMENT);
    return allocate(heap, &request, is_small ? SMALL_SEGMENT : large_segment);
}

/* Sizes are rounded up to a power of two, so that few pools serve all requests. */
c10i_block *c10i_pinned_allocate(c10l_device_type type, size_t bytes) {
    size_t size = GRANULE;
    while (size < bytes)
        size *= 2;
    const c10i_request request = whole_segment(bytes, size);
    return allocate(heap_at(type, PINNED), &request, size);
}

c10l_status c10i_read_memory(c10l_device device, void *to, const void *from, size_t bytes) {
    if (device == C10L_CPU) {
        memcpy(to, from, bytes);
        return C10L_OK;
    }
    const c10l_stream stream = c10i_stream_on(device);
    c10i_queue queue;
    C10I_TRY(c10i_open_stream(stream, &queue));
    c10i_block *pinned = NULL;
    if (queue.backend->item_waits_for_device)
        C10I_TRY(c10l_device_synchronize(device));
    else if (queue.backend->allocate_host)
        C10I_TRY(c10i_status_of(pinned = c10i_pinned_allocate(c10i_device_type(device), bytes)));
    c10l_status status = c10i_backend_status(queue.backend->copy(
        queue.index, queue.handle, C10L_COPY_TO_HOST, pinned ? pinned->address : to, from, bytes));
    if (status == C10L_OK)
        status = c10l_stream_synchronize(stream);
    if (pinned && status == C10L_OK)
        memcpy(to, pinned->address, bytes);
    if (pinned)
        c10i_block_free(pinned);
    return status;
}

c10l_status c10l_empty_cache(c10l_device_type type) {
    if (!c10l_device_type_name(type))
        return c10l_fail(C10L_ERROR_VALUE, "empty_cache: %d is not a device type", type);
    for (int32_t index = 0; index <= PINNED && !c10i_is_inherited(type); index++)
        C10I_TRY(release_cache(heap_at(type, index)));
    return C10L_OK;
}

static c10l_status find_heap(c10l_device device, c10i_heap **heap) {
    C10I_TRY(c10i_accept_device(&device));
    *heap = heap_at(c10i_device_type(device), c10i_backend_index(device));
    return C10L_OK;
}

c10l_status c10l_device_memory_stats(c10l_device device, c10l_memory_stats *stats) {
    if (!stats)
        return c10i_null_argument("device_memory_stats", "stats");
    c10i_heap *heap;
    C10I_TRY(find_heap(device, &heap));
    *stats = c10i_heap_stats(heap);
    return C10L_OK;
}

c10l_status c10l_pinned_memory_stats(c10l_device_type type, c10l_memory_stats *stats) {
    if (!stats)
        return c10i_null_argument("pinned_memory_stats", "stats");
    if (!c10l_device_type_name(type))
        return c10l_fail(C10L_ERROR_VALUE, "pinned_memory_stats: %d is not a device type", type);
    *stats = c10i_heap_stats(heap_at(type, PINNED));
    return C10L_OK;
}

c10l_status c10l_reset_peak_memory_stats(c10l_device device) {
    c10i_heap *heap;
    C10I_TRY(find_heap(device, &heap));
    c10i_heap_reset_peaks(heap);
    return C10L_OK;
}
