/* The cache of large buffers. Faulting in fresh pages costs more than most arithmetic on them, so
 * buffers are mapped in size classes and kept when freed.
 *
 * A miss unmaps about as much as it maps. The new block replaces a slightly smaller one, whose
 * requests it can serve, so a growing tensor leaves nothing behind. Failing that, it replaces those
 * of overdue classes, which have not been asked for in twice their longest pause so far. Pauses are
 * counted in misses, so this clock stands still for a loop that has what it needs. */
#include "device/buffer_cache.h"

#include "base/lock.h"
#include "base/memory.h"
#include "base/os_pages.h"

#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define C10I_ADDRESS_SANITIZER
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(C10I_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes) ((void)(start), (void)(bytes))
#define ASAN_UNPOISON_MEMORY_REGION(start, bytes) ((void)(start), (void)(bytes))
#endif

enum {
    /* Memory that stays resident while unused, against the page faults of a large working set. */
    CACHE_CAPACITY_BYTES = 512 << 20,
    /* Bounds the linear search for a block, which runs under the lock. */
    CACHE_CAPACITY_BLOCKS = 256,
    CLASS_STEP_BITS = 3, /* eight classes per doubling, so at most an eighth is wasted */
    CLASS_COUNT = 64 << CLASS_STEP_BITS,
    /* What lies unused for so many requests is forgotten even with no miss. They take far longer
     * than faulting it in again would. */
    LONGEST_IDLE_REQUESTS = 1 << 14,
};

enum {
    /* Generous, for a small tensor's headers and the host's own record of it. */
    TENSOR_OVERHEAD_BYTES = 1 << 10,
    /* Between two looks at the limit, each of which is a system call. */
    LOOK_INTERVAL_BYTES = 4 << 20,
    /* Several intervals, for other threads and for the host's arrays that grow in one step. */
    HEADROOM_BYTES = 32 << 20,
};

typedef struct block {
    void *pages;
    size_t bytes;
    uint64_t freed_at; /* in requests */
} block;

/* When a class has been asked for. */
typedef struct demand {
    uint64_t last_request; /* 0 for never */
    uint64_t last_miss;    /* the count of all misses after that request */
    uint64_t longest_pause;
} demand;

/* Under C10I_LOCK_BUFFER_CACHE. Those in `blocks` are free, and the oldest comes first. */
static struct {
    block blocks[CACHE_CAPACITY_BLOCKS];
    int count;
    size_t bytes;
    block lent[CACHE_CAPACITY_BLOCKS]; /* in use for a smaller class than their own */
    int lent_count;
    uint64_t requests, misses;
    demand demands[CLASS_COUNT];
} cache;

static int step_bits(size_t bytes) {
    return 63 - __builtin_clzll(bytes) - CLASS_STEP_BITS;
}

static size_t size_class(size_t bytes) {
    const size_t step = (size_t)1 << step_bits(bytes);
    return (bytes + step - 1) & ~(step - 1);
}

static demand *demand_for(size_t class_bytes) {
    const int bits = step_bits(class_bytes);
    return &cache.demands[((size_t)bits << CLASS_STEP_BITS) + (class_bytes >> bits)];
}

static block remove_block(int index) {
    C10I_ASSERT(index < cache.count && cache.blocks[index].bytes <= cache.bytes);
    const block removed = cache.blocks[index];
    cache.count--;
    cache.bytes -= removed.bytes;
    memmove(&cache.blocks[index], &cache.blocks[index + 1],
            (size_t)(cache.count - index) * sizeof removed);
    return removed;
}

static void unmap_block(block unused) {
    ASAN_UNPOISON_MEMORY_REGION(unused.pages, unused.bytes);
    c10i_pages_unmap(unused.pages, unused.bytes);
}

/* Called with the lock held, which it lets go of around the system call. */
static size_t evict(int index) {
    const block unused = remove_block(index);
    c10i_unlock(C10I_LOCK_BUFFER_CACHE);
    unmap_block(unused);
    c10i_lock(C10I_LOCK_BUFFER_CACHE);
    return unused.bytes;
}

static void note_request(size_t class_bytes, bool is_miss) {
    demand *asked = demand_for(class_bytes);
    const uint64_t pause = cache.misses - asked->last_miss;
    if (asked->last_request == 0 || cache.requests - asked->last_request > LONGEST_IDLE_REQUESTS)
        asked->longest_pause = 0;
    else if (pause > asked->longest_pause)
        asked->longest_pause = pause;
    cache.misses += is_miss;
    asked->last_miss = cache.misses;
    asked->last_request = ++cache.requests;
}

/* The index of the oldest block of an overdue class, or -1. */
static int find_overdue(void) {
    for (int i = 0; i < cache.count; i++) {
        const demand *asked = demand_for(cache.blocks[i].bytes);
        if (cache.misses - asked->last_miss > 2 * asked->longest_pause)
            return i;
    }
    return -1;
}

/* Two classes or so: enough for a tensor that grows, while little of a lent block lies idle. */
static bool can_serve(size_t block_bytes, size_t class_bytes) {
    const bool can_lend = cache.lent_count < CACHE_CAPACITY_BLOCKS;
    return block_bytes >= class_bytes &&
           block_bytes <= class_bytes + (can_lend ? class_bytes / 4 : 0);
}

/* The index of the best fit, or -1. The newest is the likeliest to be in the processor's cache. */
static int find_fit(size_t class_bytes) {
    int best = -1;
    for (int i = cache.count - 1; i >= 0; i--) {
        const size_t bytes = cache.blocks[i].bytes;
        if (bytes == class_bytes)
            return i;
        if (can_serve(bytes, class_bytes) && (best < 0 || bytes < cache.blocks[best].bytes))
            best = i;
    }
    return best;
}

static void make_room_for(size_t class_bytes) {
    for (int i = 0; i < cache.count; i++) {
        if (can_serve(class_bytes, cache.blocks[i].bytes)) {
            evict(i);
            return;
        }
    }
    size_t evicted = 0;
    for (int index; evicted < class_bytes && (index = find_overdue()) >= 0;)
        evicted += evict(index);
}

/* The size of a block that comes back from use for the class. */
static size_t end_loan(const void *pages, size_t class_bytes) {
    for (int i = cache.lent_count - 1; i >= 0; i--) {
        const block loan = cache.lent[i];
        if (loan.pages == pages) {
            cache.lent[i] = cache.lent[--cache.lent_count];
            return loan.bytes;
        }
    }
    return class_bytes;
}

/* NULL for a miss. */
static void *take_cached(size_t class_bytes) {
    c10i_lock(C10I_LOCK_BUFFER_CACHE);
    const int fit = find_fit(class_bytes);
    const block taken = fit >= 0 ? remove_block(fit) : (block){.bytes = class_bytes};
    if (taken.bytes > class_bytes)
        cache.lent[cache.lent_count++] = taken;
    note_request(taken.bytes, fit < 0);
    if (fit < 0)
        make_room_for(class_bytes);
    while (cache.count > 0 && cache.requests - cache.blocks[0].freed_at > LONGEST_IDLE_REQUESTS)
        evict(0);
    c10i_unlock(C10I_LOCK_BUFFER_CACHE);
    return taken.pages;
}

void *c10i_cache_allocate(size_t bytes) {
    if (bytes > PTRDIFF_MAX)
        return c10i_out_of_memory(bytes);
    const size_t class_bytes = size_class(bytes);
    void *pages = take_cached(class_bytes);
    if (!pages && !C10L_WITH_ROOM((pages = c10i_pages_map(class_bytes)) != NULL))
        return c10i_out_of_memory(bytes);
    ASAN_POISON_MEMORY_REGION(pages, class_bytes);
    ASAN_UNPOISON_MEMORY_REGION(pages, bytes);
    return pages;
}

static void keep_block(block freed) {
    ASAN_POISON_MEMORY_REGION(freed.pages, freed.bytes);
    while (cache.count == CACHE_CAPACITY_BLOCKS || cache.bytes + freed.bytes > CACHE_CAPACITY_BYTES)
        evict(0);
    cache.blocks[cache.count++] = freed;
    cache.bytes += freed.bytes;
}

void c10i_cache_free(void *pages, size_t bytes) {
    c10i_lock(C10I_LOCK_BUFFER_CACHE);
    const block freed = {pages, end_loan(pages, size_class(bytes)), cache.requests};
    const bool is_kept = freed.bytes <= CACHE_CAPACITY_BYTES;
    if (is_kept)
        keep_block(freed);
    c10i_unlock(C10I_LOCK_BUFFER_CACHE);
    if (!is_kept)
        unmap_block(freed);
}

void c10i_cache_note_small_tensor(size_t bytes) {
    static _Thread_local size_t bytes_since_look;
    bytes_since_look += bytes + TENSOR_OVERHEAD_BYTES;
    if (bytes_since_look < LOOK_INTERVAL_BYTES)
        return;
    bytes_since_look = 0;
    if (c10l_cpu_cached_bytes() > 0 && c10i_pages_near_limit(HEADROOM_BYTES))
        c10l_cpu_empty_cache();
}

int64_t c10l_cpu_cached_bytes(void) {
    c10i_lock(C10I_LOCK_BUFFER_CACHE);
    const size_t bytes = cache.bytes;
    c10i_unlock(C10I_LOCK_BUFFER_CACHE);
    return (int64_t)bytes;
}

/* It unmaps under the lock, so that a second thread that is out of memory waits for the room. */
void c10l_cpu_empty_cache(void) {
    c10i_lock(C10I_LOCK_BUFFER_CACHE);
    while (cache.count > 0)
        unmap_block(remove_block(cache.count - 1));
    c10i_unlock(C10I_LOCK_BUFFER_CACHE);
    c10i_heap_trim();
}
