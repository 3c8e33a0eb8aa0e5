/* Saving a file so that a crash or a full disk leaves the old one whole. */
#pragma once

#include "base/object.h"

#include <c10lite/error.h>
#include <limits.h>

/* A counted object: the new content of a file. It is written to a temporary beside the file, which
 * a commit syncs and renames. As with a plain write, a symbolic link is followed, and the old
 * file's permissions are obeyed and kept. Something that is no regular file, such as a pipe, is
 * written to directly. */
typedef struct c10i_sink {
    c10i_object object;
    int descriptor;   /* -1 unless it is open */
    int error_number; /* the errno of the last failure */
    bool has_temporary;
    uint32_t fork_count;
    char temporary[PATH_MAX];
    char target[PATH_MAX]; /* `path` with its links followed */
    char path[];
} c10i_sink;

/* Touches no file yet. */
c10i_sink *c10i_sink_new(const char *path);

c10l_status c10i_sink_open(c10i_sink *sink);
c10l_status c10i_sink_write(c10i_sink *sink, const void *data, size_t bytes);
c10l_status c10i_sink_commit(c10i_sink *sink);

/* Closes the sink, and removes a temporary that was not committed. Its last release does so too. */
void c10i_sink_discard(c10i_sink *sink);

/* Gives all of a file's content to the sink. */
typedef c10l_status (*c10i_producer)(c10i_sink *sink, const void *context);

/* Opens a sink, has `produce` write to it, and commits it if that succeeds. */
c10l_status c10i_save_streamed(const char *path, c10i_producer produce, const void *context);

/* Saves content that is in memory. */
c10l_status c10i_save_file(const char *path, const void *data, size_t bytes);
