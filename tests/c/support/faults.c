/* The linker sends these calls here (--wrap), so the library needs no hook for counting and failing
 * them. Memory that the C library allocates for itself, as in strdup, must not reach our free. */
#include "support/test.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

static _Atomic int64_t live_blocks;
static _Atomic int64_t countdown = -1;
static atomic_bool threads_fail;

void fail_allocation_after(int64_t count) {
    atomic_store(&countdown, count);
}

int64_t live_allocations(void) {
    return atomic_load(&live_blocks);
}

void fail_thread_creation(bool fail) {
    atomic_store(&threads_fail, fail);
}

/* Relaxed throughout, or these counters would order threads and hide races from the sanitizer. */
static bool should_fail(void) {
    return atomic_load_explicit(&countdown, memory_order_relaxed) >= 0 &&
           atomic_fetch_sub_explicit(&countdown, 1, memory_order_relaxed) == 0;
}

static void *counted(void *block) {
    atomic_fetch_add_explicit(&live_blocks, block != NULL, memory_order_relaxed);
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAP(void *, malloc, (size_t bytes)) {
    return should_fail() ? NULL : counted(__real_malloc(bytes));
}

WRAP(void *, calloc, (size_t count, size_t size)) {
    return should_fail() ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, realloc, (void *block, size_t bytes)) {
    if (should_fail())
        return NULL;
    return block ? __real_realloc(block, bytes) : counted(__real_realloc(NULL, bytes));
}

WRAP(int, posix_memalign, (void **block, size_t alignment, size_t bytes)) {
    const int error = should_fail() ? ENOMEM : __real_posix_memalign(block, alignment, bytes);
    counted(error ? NULL : *block);
    return error;
}

WRAP(void, free, (void *block)) {
    atomic_fetch_sub_explicit(&live_blocks, block != NULL, memory_order_relaxed);
    __real_free(block);
}

WRAP(void *, mmap64, (void *at, size_t bytes, int access, int flags, int file, off_t offset)) {
    if (!should_fail())
        return __real_mmap64(at, bytes, access, flags, file, offset);
    errno = ENOMEM;
    return MAP_FAILED;
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *settings, void *(*run)(void *), void *argument)) {
    return atomic_load(&threads_fail) ? EAGAIN
                                      : __real_pthread_create(thread, settings, run, argument);
}
/* NOLINTEND(bugprone-reserved-identifier) */

void test_check_allocation_failures(const char *file, int line, test_computation compute,
                                    void *context) {
    /* The first run makes whatever lasts, such as the pool's threads. */
    c10l_release(compute(context));
    for (int64_t count = 0;; count++) {
        c10l_cpu_empty_cache();
        const int64_t before = live_allocations();
        const c10l_guard scope = c10l_scope_begin();
        fail_allocation_after(count);
        c10l_tensor *result = compute(context);
        const bool was_reached = atomic_exchange(&countdown, -1) < 0;
        if (!result && (!was_reached || c10l_last_error() != C10L_ERROR_OUT_OF_MEMORY))
            test_fail(file, line, "failing allocation %" PRId64 " gave the wrong error", count);
        c10l_clear_error();
        c10l_release(result);
        c10l_guard_end(scope);
        if (live_allocations() > before)
            test_fail(file, line, "failing allocation %" PRId64 " leaked", count);
        if (!was_reached && count == 0)
            test_fail(file, line, "nothing was allocated, so nothing was tested");
        if (!was_reached)
            return;
    }
}
