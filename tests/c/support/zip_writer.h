/* Writes small zip archives for the tests and the fuzzers, with no checksums. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct zip_part {
    const char *name;
    const void *data;
    size_t bytes;
} zip_part;

typedef struct zip_style {
    int misalignment; /* of each part's data, from a multiple of 64 */
    bool is_zip64;    /* every size and offset is in a zip64 field */
} zip_style;

/* Returns the archive's size, and writes it unless `archive` is NULL. */
size_t write_zip(char *archive, const zip_part *parts, int count, zip_style style);
