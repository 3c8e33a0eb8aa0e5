/* The CPU back end. Small buffers come from malloc, and large ones from a plan or the cache. */
#include "device/cpu_memory.h"

#include "base/error.h"
#include "base/memory.h"
#include "device/buffer_cache.h"
#include "device/buffer_plan.h"

#include <string.h>

void *c10i_buffer_allocate(size_t bytes) {
    if (bytes >= C10I_SMALLEST_CACHED)
        return c10i_planned_allocate(bytes);
    void *buffer;
    if (C10L_WITH_ROOM(posix_memalign(&buffer, C10I_CACHE_LINE, bytes ? bytes : 1) == 0))
        return buffer;
    return c10i_out_of_memory(bytes);
}

void c10i_buffer_free(void *buffer, size_t bytes) {
    if (bytes < C10I_SMALLEST_CACHED)
        free(buffer);
    else if (buffer)
        c10i_planned_free(buffer, bytes);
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
