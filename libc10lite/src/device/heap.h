/* The bookkeeping of one memory cache: segments from a back end, cut into blocks. Nothing here
 * calls the back end. Each function takes C10I_LOCK_HEAPS, which protects all that is shared here.
 */
#pragma once

#include <c10lite/device_memory.h>

typedef struct c10i_heap c10i_heap;

/* Another stream that has used a block. Once the block is freed, `event` marks the end of that. */
typedef struct c10i_use {
    c10l_stream stream;
    c10l_event *event;
    struct c10i_use *next;
} c10i_use;

/* The blocks of a segment tile it, and share its stream and its pool. No two free ones are
 * neighbours. A block that is held keeps its address and its size. */
typedef struct c10i_block {
    c10i_heap *heap;
    char *address;
    size_t size;
    size_t requested;
    c10l_stream stream;
    size_t pool; /* only requests for the same pool and stream may take it */
    bool is_free;
    struct c10i_block *before;
    struct c10i_block *after;
    c10i_use *uses;
    struct c10i_block *next; /* in a list that is handed over, or among those that wait */
} c10i_block;

struct c10i_heap {
    c10i_block **free_blocks; /* sorted by stream, pool, size and address */
    size_t free_count;
    size_t block_count; /* there is room for all blocks to be free, so freeing cannot fail */
    size_t capacity;
    c10i_block *waiting; /* freed, but other streams may still use them */
    c10l_memory_stats stats;
};

typedef struct c10i_request {
    size_t requested;
    size_t size;
    c10l_stream stream;
    size_t pool;
    size_t least_remainder; /* a block is split if at least so much is left of it */
} c10i_request;

/* Takes the smallest free block that fits; or gives NULL, which is no error. */
c10i_block *c10i_heap_take(c10i_heap *heap, const c10i_request *request);

/* Takes the start of a new segment. If that fails, the segment stays the caller's. */
c10i_block *c10i_heap_take_segment(c10i_heap *heap, const c10i_request *request, void *address,
                                   size_t size);

c10l_status c10i_block_add_use(c10i_block *block, c10l_stream stream);
bool c10i_block_has_uses(const c10i_block *block);

/* The first step of freeing a block. c10i_block_give_back or c10i_block_set_waiting follows. */
void c10i_block_count_as_freed(c10i_block *block);

/* Makes a block that has no uses left free, and coalesces it with its free neighbours. */
void c10i_block_give_back(c10i_block *block);

/* Sets a block aside until its uses have ended. */
void c10i_block_set_waiting(c10i_block *block);

/* Hands over all the blocks that wait, as a list. */
c10i_block *c10i_heap_take_waiting(c10i_heap *heap);

/* Hands over all segments that are wholly free, as a list of blocks for the caller to free(). */
c10i_block *c10i_heap_take_free_segments(c10i_heap *heap);

void c10i_heap_count_retry(c10i_heap *heap, bool has_failed);
c10l_memory_stats c10i_heap_stats(const c10i_heap *heap);
void c10i_heap_reset_peaks(c10i_heap *heap);
