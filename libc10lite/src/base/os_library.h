/* Shared libraries that extend this one. */
#pragma once

#include <c10lite/error.h>

typedef c10l_status (*c10i_entry_point)(void);

/* Loads a library for good, bound to this copy of c10lite, and finds a function in it. */
c10i_entry_point c10i_library_open(const char *path, const char *function);

bool c10i_library_exists(const char *path);

/* The folder of the file that this code was loaded from. */
void c10i_own_folder(char *folder, size_t capacity);
