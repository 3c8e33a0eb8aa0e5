/* Files in a temporary folder, which is removed at exit. */
#pragma once

#include <stddef.h>

/* Valid until the next call. */
const char *scratch_path(const char *name);

void write_file(const char *path, const void *bytes, size_t size);
