/* Finds the file of a module, and says how to get one that is missing. */
#include "device/module.h"

#include "base/error.h"
#include "base/library.h"
#include "base/os_library.h"
#include "base/text.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Atomic(const char *) package_folders;

static bool find_in(const char *folders, const char *name, char path[PATH_MAX]) {
    while (folders && *folders) {
        const int length = (int)strcspn(folders, ":");
        if (length > 0 &&
            snprintf(path, PATH_MAX, "%.*s/libc10lite_%s.so", length, folders, name) < PATH_MAX &&
            c10i_library_exists(path))
            return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

static c10l_status find_module(const char *name, const char *purpose, char path[PATH_MAX]) {
    char folder[PATH_MAX];
    c10i_own_folder(folder, sizeof folder);
    const bool is_found =
        find_in(secure_getenv("C10LITE_MODULE_PATH"), name, path) ||
        (snprintf(path, PATH_MAX, "%s/libc10lite_%s.so", folder, name) < PATH_MAX &&
         c10i_library_exists(path));
    if (is_found)
        return C10L_OK;
    const char *advice = "put it there, or load the back end with load_library";
    if (strcmp(name, "cuda") == 0)
        advice = "build and install c10lite again with nvcc on the PATH";
    if (strcmp(name, "mpi") == 0)
        advice = "install MPI with its headers, then build and install c10lite again";
    if (strcmp(name, "lapack") == 0)
        advice = "it is installed with the library, so put it there";
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "the module for '%s' %s is missing: libc10lite_%s.so is neither in %s nor "
                     "in C10LITE_MODULE_PATH; %s",
                     name, purpose, name, folder, advice);
}

c10l_status c10i_load_module(const char *name, const char *purpose) {
    char path[PATH_MAX];
    C10I_TRY(find_module(name, purpose, path));
    return c10i_load_library(path);
}

c10i_module_entry c10i_module_function(const char *name, const char *purpose,
                                       const char *function) {
    char path[PATH_MAX];
    if (find_module(name, purpose, path) != C10L_OK)
        return NULL;
    return (c10i_module_entry)c10i_library_open(path, function);
}

void c10i_set_package_folders(const char *folders) {
    atomic_store(&package_folders, folders);
}

const char *c10i_package_folders(void) {
    return atomic_load(&package_folders);
}
