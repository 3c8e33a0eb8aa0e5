/* Memory-mapped files. */
#pragma once

#include "base/object.h"

/* A counted object: a whole file, mapped copy-on-write. */
typedef struct c10i_mapping {
    c10i_object object;
    char *data; /* NULL for an empty file */
    int64_t size;
    bool has_file;
} c10i_mapping;

/* Refuses, without blocking, anything but a regular file. The error does not repeat the path. */
c10i_mapping *c10i_map_file(const char *path);

/* The same for a file's content, which it copies. */
c10i_mapping *c10i_map_copy(const void *data, int64_t bytes);

/* Drops the whole pages of an unwritten range from memory, if a later read can fault them in again.
 */
void c10i_mapping_evict(const c10i_mapping *mapping, char *data, int64_t bytes);
