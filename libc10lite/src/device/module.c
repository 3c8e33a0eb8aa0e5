/* Finds the file of a module, and says how to get one that is missing. */
#include "device/module.h"

#include "base/error.h"
#include "base/library.h"
#include "base/os_library.h"
#include "base/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

c10l_status c10i_load_module(const char *name, const char *purpose) {
    char path[PATH_MAX];
    char folder[PATH_MAX];
    c10i_own_folder(folder, sizeof folder);
    const bool is_found =
        find_in(secure_getenv("C10LITE_MODULE_PATH"), name, path) ||
        (snprintf(path, sizeof path, "%s/libc10lite_%s.so", folder, name) < PATH_MAX &&
         c10i_library_exists(path));
    if (is_found)
        return c10i_load_library(path);
    const char *advice = "put it there, or load the back end with load_library";
    if (strcmp(name, "cuda") == 0)
        advice = "build and install c10lite again with nvcc on the PATH";
    if (strcmp(name, "mpi") == 0)
        advice = "install MPI with its headers, then build and install c10lite again";
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "the module for '%s' %s is missing: libc10lite_%s.so is neither in %s nor "
                     "in C10LITE_MODULE_PATH; %s",
                     name, purpose, name, folder, advice);
}
