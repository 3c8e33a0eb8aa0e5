/* Keeps Python's search path for the modules. */
#include "packages.h"

#include "base/memory.h"
#include "device/module.h"

#include <string.h>

bool c10l_python_set_package_folders(const char *folders) {
    const size_t bytes = strlen(folders) + 1;
    char *copy = c10i_malloc(bytes);
    if (copy)
        c10i_set_package_folders(memcpy(copy, folders, bytes));
    return copy != NULL; // NOLINT(clang-analyzer-unix.Malloc): it lives for good
}
