/* Saving a file so that a crash or a full disk leaves the old one whole. */
#pragma once

#include <c10lite/error.h>

typedef struct c10i_sink c10i_sink;

c10l_status c10i_sink_write(c10i_sink *sink, const void *data, size_t bytes);

/* Gives all of a file's content to the sink. */
typedef c10l_status (*c10i_producer)(c10i_sink *sink, const void *context);

/* Writes beside `path`, syncs and renames. As with a plain write, a symbolic link is followed, and
 * the old file's permissions are obeyed and kept. Something that is no regular file, such as a
 * pipe, is written to directly. */
c10l_status c10i_save_streamed(const char *path, c10i_producer produce, const void *context);

/* The same for content that is in memory. */
c10l_status c10i_save_file(const char *path, const void *data, size_t bytes);
