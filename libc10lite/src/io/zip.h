/* The directory of a zip archive in memory. Nothing is inflated, and no checksum is read. */
#pragma once

#include "base/error.h"

typedef struct c10i_zip_member {
    const char *name; /* below the archive's top folder, if all members are in one */
    char *data;       /* in the archive, at any alignment */
    int64_t bytes;
    bool is_compressed;
} c10i_zip_member;

/* Folders, and the files that macOS adds to an archive, are no members. */
typedef struct c10i_zip {
    c10i_zip_member *members; /* sorted by name; no two share a name or a byte */
    int64_t count;
    char *names; /* end to end */
} c10i_zip;

/* `data` is untrusted, and is never written to. A failure leaves `zip` all zeros. */
c10l_status c10i_zip_read(c10i_zip *zip, char *data, int64_t bytes);
void c10i_zip_clear(c10i_zip *zip);

/* NULL is no error. */
const c10i_zip_member *c10i_zip_find(const c10i_zip *zip, const char *name);

/* The member, or an error that names it if it is missing or compressed. */
const c10i_zip_member *c10i_zip_require(const c10i_zip *zip, const char *name);

/* An unsigned little-endian number of up to 8 bytes. */
static inline uint64_t c10i_little_endian(const char *bytes, int count) {
    uint64_t value = 0;
    while (count-- > 0)
        value = value << 8 | (unsigned char)bytes[count];
    return value;
}
