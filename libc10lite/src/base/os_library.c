/* Opens shared libraries with dlopen, so that they bind to this copy of c10lite. */
#include "base/os_library.h"

#include "base/error.h"

#include <c10lite/cpu.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char in_this_copy = 0;

/* Puts our symbols in the global scope, so that a library binds to them whichever copy of c10lite
 * it was linked against. Fails where they are not exported, or another copy came first. */
static bool share_our_symbols(void) {
    Dl_info ours;
    Dl_info first;
    if (!dladdr(&in_this_copy, &ours))
        return false;
    dlopen(ours.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    const void *found = dlsym(RTLD_DEFAULT, "c10l_version");
    return found && dladdr(found, &first) && first.dli_fbase == ours.dli_fbase;
}

c10i_entry_point c10i_library_open(const char *path, const char *function) {
    /* dlopen would search the system's folders for a bare name. */
    char relative[PATH_MAX];
    if (!strchr(path, '/') && snprintf(relative, sizeof relative, "./%s", path) < PATH_MAX)
        path = relative;

    void *library = NULL;
    if (!c10i_library_exists(path))
        c10l_fail(C10L_ERROR_FILE_NOT_FOUND, "cannot find '%s': %m", path);
    else if (!share_our_symbols())
        c10l_fail(
            C10L_ERROR_RUNTIME,
            "'%s' would get another copy of c10lite than this one, which is linked statically "
            "or was loaded second",
            path);
    else if (!C10L_WITH_ROOM((library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE)) !=
                             NULL))
        c10l_fail(C10L_ERROR_IO, "%s", dlerror());
    if (!library)
        return NULL;

    c10i_entry_point entry;
    *(void **)&entry = dlsym(library, function);
    if (!entry)
        c10l_fail(C10L_ERROR_RUNTIME, "'%s' does not export %s", path, function);
    return entry;
}

bool c10i_library_exists(const char *path) {
    return access(path, F_OK) == 0;
}

void c10i_own_folder(char *folder, size_t capacity) {
    Dl_info ours;
    const char *file = dladdr(&in_this_copy, &ours) ? ours.dli_fname : "";
    const char *slash = strrchr(file, '/');
    snprintf(folder, capacity, "%.*s", slash ? (int)(slash - file) : 1, slash ? file : ".");
}
