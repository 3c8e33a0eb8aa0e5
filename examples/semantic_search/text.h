/* Memory and text files, in the library's manner: what is returned lasts to the end of the
 * innermost scope, and a failure gives NULL with an error pending. */
#pragma once

#include <c10lite/c10lite.h>

/* `count` zeroed items. */
void *allocate(size_t count, size_t item_size);

const char *join_path(const char *folder, const char *name);

bool is_utf8(const char *text, size_t length);

/* The file's `*size` bytes, then a NUL. */
char *read_file(const char *path, size_t *size);

typedef struct {
    size_t count;
    const char *items[];
} line_list;

/* The lines of a UTF-8 file, without their endings (LF, CRLF or CR) or a byte-order mark. */
const line_list *read_lines(const char *path);
