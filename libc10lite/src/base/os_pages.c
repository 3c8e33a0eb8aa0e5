/* Anonymous mappings, aligned for transparent huge pages. */
#include "base/os_pages.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 }; /* on x86-64, and on AArch64 with 4 KiB pages */

static char *map_anonymous(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *c10i_pages_map(size_t bytes) {
    if (bytes < HUGE_PAGE)
        return map_anonymous(bytes);

    /* Only aligned ranges get huge pages, so map more and trim both ends. */
    char *mapped = map_anonymous(bytes + HUGE_PAGE);
    if (!mapped)
        return NULL;
    char *start = c10i_align_pointer(mapped, HUGE_PAGE);
    char *end = c10i_align_pointer(start + bytes, (size_t)getpagesize());
    if (start > mapped)
        munmap(mapped, (size_t)(start - mapped));
    munmap(end, HUGE_PAGE - (size_t)(start - mapped));
    madvise(start, bytes, MADV_HUGEPAGE);
    return start;
}

void c10i_pages_unmap(void *pages, size_t bytes) {
    munmap(pages, bytes);
}

static bool has_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

bool c10i_pages_near_limit(size_t bytes) {
    if (!has_limit(RLIMIT_AS) && !has_limit(RLIMIT_DATA))
        return false;
    char *probe = map_anonymous(bytes);
    if (probe)
        munmap(probe, bytes);
    return !probe;
}

void c10i_heap_trim(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
