/* The CPU back end and its cache of buffers. Faulting in fresh pages costs more than most
 * arithmetic on them, so large buffers are mapped in size classes and kept when freed. Small ones
 * come from malloc. */
#include "device/cpu_memory.h"

#include "base/error.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/os_pages.h"

#include <c10lite/cpu.h>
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
    /* Under the 128 KiB from which glibc's malloc starts out giving pages back at each free. */
    SMALLEST_CACHED = 64 << 10,
    /* Memory that stays resident while unused, against the page faults of a large working set. */
    CACHE_CAPACITY_BYTES = 512 << 20,
    /* Bounds the linear search for a block, which runs under the lock. */
    CACHE_CAPACITY_BLOCKS = 256,
    CLASS_STEP_BITS = 3, /* eight classes per doubling, so at most an eighth is wasted */
};

typedef struct block {
    void *pages;
    size_t bytes;
} block;

/* Free blocks, oldest first, under C10I_LOCK_BUFFER_CACHE. */
static struct {
    block blocks[CACHE_CAPACITY_BLOCKS];
    int count;
    size_t bytes;
} cache;

static size_t size_class(size_t bytes) {
    const size_t step = (size_t)1 << (63 - __builtin_clzll(bytes) - CLASS_STEP_BITS);
    return (bytes + step - 1) & ~(step - 1);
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

/* The newest block of the class, which is the likeliest to be in the processor's cache. */
static void *take_cached(size_t class_bytes) {
    void *pages = NULL;
    c10i_lock(C10I_LOCK_BUFFER_CACHE);
    for (int i = cache.count - 1; i >= 0 && !pages; i--) {
        if (cache.blocks[i].bytes == class_bytes)
            pages = remove_block(i).pages;
    }
    c10i_unlock(C10I_LOCK_BUFFER_CACHE);
    return pages;
}

/* Called with the lock held, which it lets go of around the system call. */
static void evict_oldest(void) {
    const block oldest = remove_block(0);
    c10i_unlock(C10I_LOCK_BUFFER_CACHE);
    unmap_block(oldest);
    c10i_lock(C10I_LOCK_BUFFER_CACHE);
}

static void keep_block(block freed) {
    if (freed.bytes > CACHE_CAPACITY_BYTES) {
        unmap_block(freed);
        return;
    }
    ASAN_POISON_MEMORY_REGION(freed.pages, freed.bytes);
    c10i_lock(C10I_LOCK_BUFFER_CACHE);
    while (cache.count == CACHE_CAPACITY_BLOCKS || cache.bytes + freed.bytes > CACHE_CAPACITY_BYTES)
        evict_oldest();
    cache.blocks[cache.count++] = freed;
    cache.bytes += freed.bytes;
    c10i_unlock(C10I_LOCK_BUFFER_CACHE);
}

void *c10i_buffer_allocate(size_t bytes) {
    if (bytes < SMALLEST_CACHED) {
        void *buffer;
        const bool allocated = posix_memalign(&buffer, C10I_CACHE_LINE, bytes ? bytes : 1) == 0;
        return allocated ? buffer : c10i_out_of_memory(bytes);
    }
    if (bytes > PTRDIFF_MAX)
        return c10i_out_of_memory(bytes);

    const size_t class_bytes = size_class(bytes);
    void *pages = take_cached(class_bytes);
    if (!pages)
        pages = c10i_pages_map(class_bytes);
    if (!pages && c10l_cpu_cached_bytes() > 0) {
        c10l_cpu_empty_cache();
        pages = c10i_pages_map(class_bytes);
    }
    if (!pages)
        return c10i_out_of_memory(bytes);
    ASAN_POISON_MEMORY_REGION(pages, class_bytes);
    ASAN_UNPOISON_MEMORY_REGION(pages, bytes);
    return pages;
}

void c10i_buffer_free(void *buffer, size_t bytes) {
    if (bytes < SMALLEST_CACHED)
        free(buffer);
    else if (buffer)
        keep_block((block){buffer, size_class(bytes)});
}

int64_t c10l_cpu_cached_bytes(void) {
    c10i_lock(C10I_LOCK_BUFFER_CACHE);
    const size_t bytes = cache.bytes;
    c10i_unlock(C10I_LOCK_BUFFER_CACHE);
    return (int64_t)bytes;
}

void c10l_cpu_empty_cache(void) {
    c10i_lock(C10I_LOCK_BUFFER_CACHE);
    while (cache.count > 0)
        evict_oldest();
    c10i_unlock(C10I_LOCK_BUFFER_CACHE);
    c10i_heap_trim();
}

static int32_t cpu_device_count(void) {
    return 1;
}

static c10l_status cpu_allocate(int32_t index, size_t bytes, void **data) {
    (void)index;
    *data = c10i_buffer_allocate(bytes);
    return c10i_status_of(*data);
}

static void cpu_deallocate(int32_t index, void *data, size_t bytes) {
    (void)index;
    c10i_buffer_free(data, bytes);
}

static c10l_status cpu_copy(int32_t index, void *stream, c10l_copy_kind kind, void *to,
                            const void *from, size_t bytes) {
    (void)index, (void)stream, (void)kind;
    memcpy(to, from, bytes);
    return C10L_OK;
}

const c10l_backend c10i_cpu_backend = {
    .struct_size = sizeof(c10l_backend),
    .name = "cpu",
    .device_count = cpu_device_count,
    .allocate = cpu_allocate,
    .deallocate = cpu_deallocate,
    .copy = cpu_copy,
};
