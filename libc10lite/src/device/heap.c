/* A best-fit allocator over a sorted array of free blocks, with splitting and coalescing. */
#include "device/heap.h"

#include "base/error.h"
#include "base/lock.h"
#include "base/memory.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 }; /* of the array of free blocks, which then doubles */

static void count(c10l_memory_stat *stat, int64_t change) {
    stat->current += change;
    C10I_ASSERT(stat->current >= 0);
    stat->peak = c10i_max(stat->peak, stat->current);
    stat->allocated += c10i_max(change, 0);
    stat->freed += c10i_max(-change, 0);
}

/* Whether two blocks, of which either may be NULL, are consistent as neighbours in a segment. */
static bool are_neighbours(const c10i_block *first, const c10i_block *second) {
    if (!first || !second)
        return true;
    return first->after == second && second->before == first &&
           (uintptr_t)first->address + first->size == (uintptr_t)second->address &&
           first->stream == second->stream && first->pool == second->pool &&
           !(first->is_free && second->is_free);
}

static bool comes_before(const c10i_block *a, const c10i_block *b) {
    if (a->stream != b->stream)
        return a->stream < b->stream;
    if (a->pool != b->pool)
        return a->pool < b->pool;
    return a->size != b->size ? a->size < b->size : (uintptr_t)a->address < (uintptr_t)b->address;
}

/* The position of the first free block that does not come before `key`. */
static size_t lower_bound(const c10i_heap *heap, const c10i_block *key) {
    size_t low = 0;
    for (size_t high = heap->free_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (comes_before(heap->free_blocks[middle], key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert_free(c10i_block *block) {
    c10i_heap *heap = block->heap;
    C10I_ASSERT(!block->is_free && !block->uses);
    C10I_ASSERT(heap->free_count < heap->block_count && heap->block_count <= heap->capacity);
    const size_t at = lower_bound(heap, block);
    memmove((void *)&heap->free_blocks[at + 1], (void *)&heap->free_blocks[at],
            (heap->free_count++ - at) * sizeof(c10i_block *));
    heap->free_blocks[at] = block;
    block->is_free = true;
    C10I_ASSERT(are_neighbours(block->before, block) && are_neighbours(block, block->after));
}

static void remove_free(c10i_block *block) {
    c10i_heap *heap = block->heap;
    const size_t at = lower_bound(heap, block);
    C10I_ASSERT(at < heap->free_count && heap->free_blocks[at] == block);
    memmove((void *)&heap->free_blocks[at], (void *)&heap->free_blocks[at + 1],
            (--heap->free_count - at) * sizeof(c10i_block *));
    block->is_free = false;
}

/* Sets no error on failure, since that could run a caller's deleter under the lock. */
static c10i_block *new_block(c10i_heap *heap, c10i_block fields) {
    if (heap->block_count == heap->capacity) {
        const size_t capacity = 2 * heap->capacity + FIRST_CAPACITY;
        void *grown;
        if (!C10L_WITH_ROOM((grown = realloc((void *)heap->free_blocks,
                                             capacity * sizeof(c10i_block *))) != NULL))
            return NULL;
        heap->free_blocks = (c10i_block **)grown;
        heap->capacity = capacity;
    }
    c10i_block *block;
    if (C10L_WITH_ROOM((block = malloc(sizeof *block)) != NULL)) {
        *block = fields;
        heap->block_count++;
    }
    return block;
}

/* Splits a block down to the request, and counts it as allocated. With no memory for the
 * remainder's record, the block stays whole. */
static void split_and_allocate(c10i_block *block, const c10i_request *request) {
    c10i_heap *heap = block->heap;
    C10I_ASSERT(!block->is_free && request->requested <= request->size &&
                request->size <= block->size);
    c10i_block *rest =
        block->size - request->size >= request->least_remainder ? new_block(heap, *block) : NULL;
    if (rest) {
        rest->address += request->size;
        rest->size -= request->size;
        rest->before = block;
        if (rest->after)
            rest->after->before = rest;
        block->after = rest;
        block->size = request->size;
        insert_free(rest);
    }
    block->requested = request->requested;
    count(&heap->stats.allocation, 1);
    count(&heap->stats.requested_bytes, (int64_t)block->requested);
    count(&heap->stats.allocated_bytes, (int64_t)block->size);
    count(&heap->stats.active_bytes, (int64_t)block->size);
}

c10i_block *c10i_heap_take(c10i_heap *heap, const c10i_request *request) {
    const c10i_block key = {
        .size = request->size, .stream = request->stream, .pool = request->pool};
    c10i_lock(C10I_LOCK_HEAPS);
    const size_t at = lower_bound(heap, &key);
    c10i_block *block = at < heap->free_count ? heap->free_blocks[at] : NULL;
    if (block && (block->stream != key.stream || block->pool != key.pool))
        block = NULL;
    if (block) {
        remove_free(block);
        split_and_allocate(block, request);
    }
    c10i_unlock(C10I_LOCK_HEAPS);
    return block;
}

c10i_block *c10i_heap_take_segment(c10i_heap *heap, const c10i_request *request, void *address,
                                   size_t size) {
    c10i_lock(C10I_LOCK_HEAPS);
    c10i_block *block =
        new_block(heap, (c10i_block){heap, address, size, 0, request->stream, request->pool});
    if (block) {
        count(&heap->stats.segment, 1);
        count(&heap->stats.reserved_bytes, (int64_t)size);
        split_and_allocate(block, request);
    }
    c10i_unlock(C10I_LOCK_HEAPS);
    return block ? block : c10i_out_of_memory(sizeof *block);
}

c10l_status c10i_block_add_use(c10i_block *block, c10l_stream stream) {
    if (stream == block->stream)
        return C10L_OK;
    c10i_use *fresh = c10i_malloc(sizeof *fresh);
    C10I_TRY(c10i_status_of(fresh));
    c10i_lock(C10I_LOCK_HEAPS);
    const c10i_use *known = block->uses;
    while (known && known->stream != stream)
        known = known->next;
    if (!known) {
        *fresh = (c10i_use){stream, NULL, block->uses};
        block->uses = fresh;
    }
    c10i_unlock(C10I_LOCK_HEAPS);
    if (known)
        free(fresh);
    return C10L_OK;
}

bool c10i_block_has_uses(const c10i_block *block) {
    c10i_lock(C10I_LOCK_HEAPS);
    const bool has_uses = block->uses != NULL;
    c10i_unlock(C10I_LOCK_HEAPS);
    return has_uses;
}

void c10i_block_count_as_freed(c10i_block *block) {
    c10l_memory_stats *stats = &block->heap->stats;
    c10i_lock(C10I_LOCK_HEAPS);
    count(&stats->allocation, -1);
    count(&stats->requested_bytes, -(int64_t)block->requested);
    count(&stats->allocated_bytes, -(int64_t)block->size);
    c10i_unlock(C10I_LOCK_HEAPS);
}

static void coalesce_with_next(c10i_block *block) {
    c10i_block *next = block->after;
    C10I_ASSERT(!block->is_free && !next->is_free && are_neighbours(block, next));
    block->size += next->size;
    block->after = next->after;
    if (block->after)
        block->after->before = block;
    block->heap->block_count--;
    free(next);
}

void c10i_block_give_back(c10i_block *block) {
    c10i_lock(C10I_LOCK_HEAPS);
    count(&block->heap->stats.active_bytes, -(int64_t)block->size);
    if (block->after && block->after->is_free) {
        remove_free(block->after);
        coalesce_with_next(block);
    }
    if (block->before && block->before->is_free) {
        block = block->before;
        remove_free(block);
        coalesce_with_next(block);
    }
    insert_free(block);
    c10i_unlock(C10I_LOCK_HEAPS);
}

void c10i_block_set_waiting(c10i_block *block) {
    c10i_lock(C10I_LOCK_HEAPS);
    C10I_ASSERT(!block->is_free && block->uses);
    block->next = block->heap->waiting;
    block->heap->waiting = block;
    c10i_unlock(C10I_LOCK_HEAPS);
}

c10i_block *c10i_heap_take_waiting(c10i_heap *heap) {
    c10i_lock(C10I_LOCK_HEAPS);
    c10i_block *waiting = heap->waiting;
    heap->waiting = NULL;
    c10i_unlock(C10I_LOCK_HEAPS);
    return waiting;
}

c10i_block *c10i_heap_take_free_segments(c10i_heap *heap) {
    c10i_block *segments = NULL;
    c10i_lock(C10I_LOCK_HEAPS);
    for (size_t i = heap->free_count; i-- > 0;) {
        c10i_block *block = heap->free_blocks[i];
        if (block->before || block->after)
            continue;
        remove_free(block);
        heap->block_count--;
        count(&heap->stats.segment, -1);
        count(&heap->stats.reserved_bytes, -(int64_t)block->size);
        block->next = segments;
        segments = block;
    }
    if (heap->block_count == 0) {
        free((void *)heap->free_blocks);
        heap->free_blocks = NULL;
        heap->capacity = 0;
    }
    c10i_unlock(C10I_LOCK_HEAPS);
    return segments;
}

void c10i_heap_count_retry(c10i_heap *heap, bool has_failed) {
    c10i_lock(C10I_LOCK_HEAPS);
    heap->stats.retries++;
    heap->stats.failures += has_failed;
    c10i_unlock(C10I_LOCK_HEAPS);
}

c10l_memory_stats c10i_heap_stats(const c10i_heap *heap) {
    c10i_lock(C10I_LOCK_HEAPS);
    const c10l_memory_stats stats = heap->stats;
    c10i_unlock(C10I_LOCK_HEAPS);
    return stats;
}

void c10i_heap_reset_peaks(c10i_heap *heap) {
    c10l_memory_stats *stats = &heap->stats;
    c10l_memory_stat *const all[] = {&stats->allocation,      &stats->requested_bytes,
                                     &stats->allocated_bytes, &stats->active_bytes,
                                     &stats->segment,         &stats->reserved_bytes};
    c10i_lock(C10I_LOCK_HEAPS);
    for (int i = 0; i < C10I_COUNT_OF(all); i++)
        all[i]->peak = all[i]->current;
    c10i_unlock(C10I_LOCK_HEAPS);
}
