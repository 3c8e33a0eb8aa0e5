/* Finds a LAPACK and opens it with dlopen, so that the module builds and loads without one. */
#include "library.h"

#include <c10lite/cpu.h>
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IN_WHEEL "scipy_openblas32/lib/libscipy_openblas.so"

/* The real name, and the complex one where that differs. */
static const char *const names[ROUTINE_COUNT][2] = {
    [GEEV] = {"geev"},   [GELS] = {"gels"},   [GELSD] = {"gelsd"},
    [GELSY] = {"gelsy"}, [GEQRF] = {"geqrf"}, [GESDD] = {"gesdd"},
    [GETRF] = {"getrf"}, [GETRS] = {"getrs"}, [ORGQR] = {"orgqr", "ungqr"},
    [POTRF] = {"potrf"}, [POTRI] = {"potri"}, [SYEVD] = {"syevd", "heevd"},
    [TRSM] = {"trsm"},
};

static _Atomic(const lapack_library *) published;

/* Calls hold `in_use` for reading. They pass the turnstile on their way in, and a fork shuts it. */
static pthread_mutex_t turnstile = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t in_use = PTHREAD_RWLOCK_INITIALIZER;

/* The wheel has a prefix on every name. */
static bool look_up(void *file, const char *name, void *function) {
    char prefixed[64];
    snprintf(prefixed, sizeof prefixed, "scipy_%s", name);
    void *address = dlsym(file, prefixed);
    if (!address)
        address = dlsym(file, name);
    memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

static bool look_up_all(void *file, lapack_library *library) {
    for (int kind = 0; kind < 4; kind++) {
        const int is_complex = kind / 2;
        for (int routine = 0; routine < ROUTINE_COUNT; routine++) {
            const char *stem = names[routine][is_complex && names[routine][1]];
            char name[16];
            snprintf(name, sizeof name, "%c%s_", "sdcz"[kind], stem);
            if (!look_up(file, name, (void *)&library->routines[is_complex][kind % 2][routine]))
                return false;
        }
    }
    look_up(file, "openblas_set_num_threads", (void *)&library->set_threads);
    return true;
}

/* A file that was opened stays so, since it may have started threads. dlerror() tells a failure. */
static bool open_file(const char *path, lapack_library *library) {
    void *file;
    return C10L_WITH_ROOM((file = dlopen(path, RTLD_NOW | RTLD_LOCAL)) != NULL) &&
           look_up_all(file, library);
}

static bool open_wheel_in(const char *folders, lapack_library *library) {
    while (folders && *folders) {
        const int length = (int)strcspn(folders, ":");
        char path[PATH_MAX];
        if (length > 0 &&
            snprintf(path, sizeof path, "%.*s/" IN_WHEEL, length, folders) < PATH_MAX &&
            open_file(path, library))
            return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

/* For a C program that is linked to pip's copy, whose modules are in site-packages/c10lite/lib. */
static bool open_wheel_nearby(lapack_library *library) {
    Dl_info module;
    const char *slash = dladdr(&turnstile, &module) ? strrchr(module.dli_fname, '/') : NULL;
    char path[PATH_MAX];
    return slash &&
           snprintf(path, sizeof path, "%.*s/../../" IN_WHEEL, (int)(slash - module.dli_fname),
                    module.dli_fname) < PATH_MAX &&
           open_file(path, library);
}

static bool open_wheel_of_environment(lapack_library *library) {
    const char *root = secure_getenv("VIRTUAL_ENV");
    char pattern[PATH_MAX];
    glob_t found;
    if (!root || !root[0] ||
        snprintf(pattern, sizeof pattern, "%s/lib/python*/site-packages/" IN_WHEEL, root) >=
            PATH_MAX)
        return false;
    const bool is_open =
        glob(pattern, 0, NULL, &found) == 0 && open_file(found.gl_pathv[0], library);
    globfree(&found);
    return is_open;
}

static c10l_status open_any(const char *folders, lapack_library *library) {
    const char *named = secure_getenv("C10LITE_LAPACK");
    if (named && named[0])
        return open_file(named, library)
                   ? C10L_OK
                   : c10l_fail(C10L_ERROR_RUNTIME,
                               "C10LITE_LAPACK must name a LAPACK, such as the one that `pip "
                               "install scipy-openblas32` brings: %s",
                               dlerror());
    if (open_wheel_in(folders, library) || open_wheel_nearby(library) ||
        open_wheel_of_environment(library) || open_file("liblapack.so.3", library) ||
        open_file("libopenblas.so.0", library))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "this needs a LAPACK, and none was found: run `pip install scipy-openblas32`, "
                     "install the system's OpenBLAS, or name a library in C10LITE_LAPACK");
}

/* OpenBLAS ends its threads before a fork, which would strand a call that is under way. */
static void shut_and_drain(void) {
    pthread_mutex_lock(&turnstile);
    pthread_rwlock_wrlock(&in_use);
    pthread_rwlock_unlock(&in_use);
}

static void reopen(void) {
    pthread_mutex_unlock(&turnstile);
}

/* After the library is open, so that this handler runs before its own. */
static void watch_for_forks(void) {
    pthread_atfork(shut_and_drain, reopen, reopen);
}

/* With no lock, which a fork could leave taken: racing threads open the same file. */
const lapack_library *lapack_find(const char *folders) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const lapack_library *known = atomic_load(&published);
    if (known)
        return known;
    lapack_library *library;
    if (!C10L_WITH_ROOM((library = malloc(sizeof *library)) != NULL)) {
        c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "cannot allocate %zu bytes", sizeof *library);
        return NULL;
    }
    if (open_any(folders, library) == C10L_OK) {
        pthread_once(&once, watch_for_forks);
        if (atomic_compare_exchange_strong(&published, &known, library))
            return library;
    }
    free(library);
    return known;
}

void lapack_enter(const lapack_library *library, int32_t threads) {
    pthread_mutex_lock(&turnstile);
    pthread_rwlock_rdlock(&in_use);
    /* Every time: others may have set it, and it restarts the threads after a fork. */
    if (library->set_threads)
        library->set_threads(threads);
    pthread_mutex_unlock(&turnstile);
}

void lapack_leave(void) {
    pthread_rwlock_unlock(&in_use);
}
