/* Memory-mapped files. */
#pragma once

#include "base/object.h"

/* A counted object: a whole file, mapped copy-on-write. */
typedef struct c10i_mapping {
    c10i_object object;
    char *data; /* NULL for an empty file */
    int64_t size;
} c10i_mapping;

/* Refuses, without blocking, anything but a regular file. The error does not repeat the path. */
c10i_mapping *c10i_map_file(const char *path);

/* Drops the whole pages of an unwritten range from memory. A later read faults them in again. */
void c10i_mapping_evict(char *data, int64_t bytes);
