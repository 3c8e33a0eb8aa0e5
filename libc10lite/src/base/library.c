/* Runs an extension library's c10l_library_init once, however many threads load it. */
#include "base/library.h"

#include "base/error.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/os_library.h"
#include "base/os_thread.h"

#include <c10lite/library.h>

enum { NOT_INITIALIZED, INITIALIZING, INITIALIZED };

/* One for each library that has been opened, under C10I_LOCK_LIBRARIES. Never freed. */
typedef struct library {
    c10i_entry_point init;
    _Atomic uint32_t stage;
    int64_t initializing_thread;
    uint32_t fork_count; /* of that thread's process */
    struct library *next;
} library;

static library *libraries;

static library *find_or_add(c10i_entry_point init, library **spare) {
    library *found = libraries;
    while (found && found->init != init)
        found = found->next;
    if (found)
        return found;
    (*spare)->init = init;
    (*spare)->next = libraries;
    libraries = *spare;
    *spare = NULL;
    return libraries;
}

/* The lock is held. Waits for another thread that is initializing the library, and returns whether
 * it is now this thread's turn. */
static bool claim(library *loaded) {
    while (atomic_load(&loaded->stage) == INITIALIZING && loaded->fork_count == c10i_fork_count()) {
        if (loaded->initializing_thread == c10i_thread_id())
            return false;
        c10i_unlock(C10I_LOCK_LIBRARIES);
        c10i_futex_wait(&loaded->stage, INITIALIZING, C10I_FOREVER);
        c10i_lock(C10I_LOCK_LIBRARIES);
    }
    if (atomic_load(&loaded->stage) == INITIALIZED)
        return false;
    atomic_store(&loaded->stage, INITIALIZING);
    loaded->initializing_thread = c10i_thread_id();
    loaded->fork_count = c10i_fork_count();
    return true;
}

c10l_status c10i_load_library(const char *path) {
    const c10i_entry_point init = c10i_library_open(path, "c10l_library_init");
    library *spare = init ? c10i_calloc(1, sizeof *spare) : NULL;
    if (!spare)
        return c10i_pending_failure();
    c10i_lock(C10I_LOCK_LIBRARIES);
    library *loaded = find_or_add(init, &spare);
    const bool is_my_turn = claim(loaded);
    c10i_unlock(C10I_LOCK_LIBRARIES);
    free(spare);
    if (!is_my_turn)
        return C10L_OK;

    const c10l_status status = init();
    atomic_store(&loaded->stage, status == C10L_OK ? INITIALIZED : NOT_INITIALIZED);
    c10i_futex_wake(&loaded->stage, INT32_MAX);
    return status == C10L_OK ? status : c10i_callback_failed(status, "c10l_library_init");
}

/* The lock is held. Finds a library that this thread is initializing, or one that another is. */
static library *find_initializing(bool by_this_thread) {
    for (library *other = libraries; other; other = other->next) {
        if (atomic_load(&other->stage) == INITIALIZING && other->fork_count == c10i_fork_count() &&
            (other->initializing_thread == c10i_thread_id()) == by_this_thread)
            return other;
    }
    return NULL;
}

void c10i_await_libraries(void) {
    while (true) {
        c10i_lock(C10I_LOCK_LIBRARIES);
        library *awaited = find_initializing(true) ? NULL : find_initializing(false);
        c10i_unlock(C10I_LOCK_LIBRARIES);
        if (!awaited)
            return;
        c10i_futex_wait(&awaited->stage, INITIALIZING, C10I_FOREVER);
    }
}

c10l_status c10l_load_library(const char *path) {
    if (!path)
        return c10i_null_argument("load_library", "path");
    const c10l_status status = c10i_load_library(path);
    if (status != C10L_OK)
        c10i_error_add_context("load_library");
    return status;
}
