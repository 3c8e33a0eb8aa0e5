#include "device/heap.h"

#include "base/error.h"
#include "base/lock.h"
#include "base/memory.h"

#include <string.h>

static void count(c10l_memory_stat *stat, int64_t change) {
    stat->current += change;
    stat->peak = c10i_max(stat->peak, stat->current);
    stat->allocated += c10i_max(change, 0);
    stat->freed += c10i_max(-change, 0);
}

static bool comes_before(const c10i_block *a, const c10i_block *b) {
    if (a->stream != b->stream)
        return a->stream < b->stream;
    if (a->pool != b->pool)
        return a->pool < b->pool;
    return a->size != b->size ? a->size < b->size : (uintptr_t)a->address < (uintptr_t)b->address;
}

/* The position of the first free block that does not come before `key`. */
static size_t position_of(const c10i_heap *heap, const c10i_block *key) {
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

static void list_as_free(c10i_block *block) {
    c10i_heap *heap = block->heap;
    const size_t at = position_of(heap, block);
    memmove((void *)&heap->free_blocks[at + 1], (void *)&heap->free_blocks[at],
            (heap->free_count++ - at) * sizeof(c10i_block *));
    heap->free_blocks[at] = block;
    block->is_free = true;
}

static void unlist(c10i_block *block) {
    c10i_heap *heap = block->heap;
    const size_t at = position_of(heap, block);
    memmove((void *)&heap->free_blocks[at], (void *)&heap->free_blocks[at + 1],
            (--heap->free_count - at) * sizeof(c10i_block *));
    block->is_free = false;
}

/* It sets no error, since that may run a caller's deleter. */
static c10i_block *new_block(c10i_heap *heap, c10i_block fields) {
    if (heap->block_count == heap->capacity) {
        const size_t capacity = 2 * heap->capacity + 64;
        void *grown = realloc((void *)heap->free_blocks, capacity * sizeof(c10i_block *));
        if (!grown)
            return NULL;
        heap->free_blocks = (c10i_block **)grown;
        heap->capacity = capacity;
    }
    c10i_block *block = malloc(sizeof *block);
    if (block) {
        *block = fields;
        heap->block_count++;
    }
    return block;
}

/* Cuts a block that is not listed down to the request. With no memory for that, it stays whole. */
static void hand_out(c10i_block *block, const c10i_request *request) {
    c10i_heap *heap = block->heap;
    c10i_block *rest =
        block->size - request->size >= request->least_rest ? new_block(heap, *block) : NULL;
    if (rest) {
        rest->address += request->size;
        rest->size -= request->size;
        rest->before = block;
        if (rest->after)
            rest->after->before = rest;
        block->after = rest;
        block->size = request->size;
        list_as_free(rest);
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
    const size_t at = position_of(heap, &key);
    c10i_block *block = at < heap->free_count ? heap->free_blocks[at] : NULL;
    if (block && (block->stream != key.stream || block->pool != key.pool))
        block = NULL;
    if (block) {
        unlist(block);
        hand_out(block, request);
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
        hand_out(block, request);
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

/* Neither is listed. */
static void absorb_next(c10i_block *block) {
    c10i_block *next = block->after;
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
        unlist(block->after);
        absorb_next(block);
    }
    if (block->before && block->before->is_free) {
        block = block->before;
        unlist(block);
        absorb_next(block);
    }
    list_as_free(block);
    c10i_unlock(C10I_LOCK_HEAPS);
}

void c10i_block_set_waiting(c10i_block *block) {
    c10i_lock(C10I_LOCK_HEAPS);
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
        unlist(block);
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
