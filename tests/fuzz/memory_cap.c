/* The linker sends these calls here (--wrap). */
#include "memory_cap.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

enum { CAP_BYTES = 1 << 20 };

static atomic_bool is_capped;

void cap_memory(bool capped) {
    is_capped = capped;
}

static bool refuses(size_t count, size_t item_size) {
    return is_capped && item_size > 0 && count > CAP_BYTES / item_size;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAP(void *, malloc, (size_t bytes)) {
    return refuses(bytes, 1) ? NULL : __real_malloc(bytes);
}

WRAP(void *, calloc, (size_t count, size_t size)) {
    return refuses(count, size) ? NULL : __real_calloc(count, size);
}

WRAP(void *, realloc, (void *block, size_t bytes)) {
    return refuses(bytes, 1) ? NULL : __real_realloc(block, bytes);
}

WRAP(int, posix_memalign, (void **block, size_t alignment, size_t bytes)) {
    return refuses(bytes, 1) ? ENOMEM : __real_posix_memalign(block, alignment, bytes);
}

WRAP(void *, c10i_pages_map, (size_t bytes)) {
    return refuses(bytes, 1) ? NULL : __real_c10i_pages_map(bytes);
}
/* NOLINTEND(bugprone-reserved-identifier) */
