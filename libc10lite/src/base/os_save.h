#pragma once

#include <c10lite/error.h>

/* Writes beside `path`, syncs and renames, so that a crash or a full disk leaves an old file whole.
 * Something that is no regular file, such as a pipe, is written to directly. */
c10l_status c10i_save_file(const char *path, const void *data, size_t bytes);
