/* Atomic replacement of a file: write a temporary, fsync, rename, and fsync the folder. */
#include "base/os_save.h"

#include "base/error.h"
#include "base/lock.h"
#include "base/os_thread.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; /* as many as Linux follows in one path */

static c10l_status fail(c10i_sink *sink, int code) {
    sink->error_number = errno = code;
    return c10l_fail(code == ENOENT ? C10L_ERROR_FILE_NOT_FOUND : C10L_ERROR_IO,
                     "cannot write '%s': %m", sink->path);
}

c10l_status c10i_sink_write(c10i_sink *sink, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t written = write(sink->descriptor, (const char *)data + done, bytes - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return fail(sink, errno);
    }
    return C10L_OK;
}

/* The length of a path's folder, with its last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path + 1) : 0;
}

/* Unlike realpath, this also follows a link whose target does not exist yet. */
static c10l_status follow_links(c10i_sink *sink) {
    char *target = sink->target;
    if (snprintf(target, PATH_MAX, "%s", sink->path) >= PATH_MAX)
        return fail(sink, ENAMETOOLONG);
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0)
            return C10L_OK;
        const int kept = link[0] == '/' ? 0 : folder_length(target);
        if (kept + length >= PATH_MAX)
            return fail(sink, ENAMETOOLONG);
        memcpy(target + kept, link, (size_t)length);
        target[kept + length] = '\0';
    }
    return fail(sink, ELOOP);
}

/* Only root may give a file away, and some file systems have no permissions. Neither stops a save.
 * But the old group's rights do not pass to another group. */
static void copy_permissions(int file, const struct stat *old) {
    const bool has_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    const mode_t others_as_group = (old->st_mode & S_IRWXO) << 3;
    fchmod(file, old->st_mode & (has_group ? 0777 : 0707 | others_as_group));
}

/* Makes a rename durable. It has happened by now, so a failure here is not one of the save. */
static void sync_folder_of(char *path) {
    path[folder_length(path)] = '\0';
    const int folder = open(*path ? path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

/* `old` is NULL if there is no file yet. */
static c10l_status open_temporary(c10i_sink *sink, const struct stat *old) {
    C10I_TRY(follow_links(sink));
    if (snprintf(sink->temporary, PATH_MAX, "%.*s.c10lite-%" PRId64 "-%" PRId64 ".tmp",
                 folder_length(sink->target), sink->target, c10i_thread_id(),
                 c10i_now_ns()) >= PATH_MAX)
        return fail(sink, ENAMETOOLONG);
    if (old && faccessat(AT_FDCWD, sink->target, W_OK, AT_EACCESS) != 0 && errno == EACCES)
        return fail(sink, EACCES);

    sink->descriptor =
        open(sink->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
    if (sink->descriptor < 0)
        return fail(sink, errno);
    sink->has_temporary = true;
    if (old)
        copy_permissions(sink->descriptor, old);
    return C10L_OK;
}

c10l_status c10i_sink_open(c10i_sink *sink) {
    C10I_ASSERT(sink->descriptor < 0 && !sink->has_temporary);
    struct stat old;
    if (stat(sink->path, &old) != 0)
        return errno == ENOENT ? open_temporary(sink, NULL) : fail(sink, errno);
    if (S_ISREG(old.st_mode))
        return open_temporary(sink, &old);
    sink->descriptor = open(sink->path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    return sink->descriptor < 0 ? fail(sink, errno) : C10L_OK;
}

c10l_status c10i_sink_commit(c10i_sink *sink) {
    if (sink->has_temporary && fsync(sink->descriptor) != 0)
        return fail(sink, errno);
    const int descriptor = sink->descriptor;
    sink->descriptor = -1;
    if (close(descriptor) != 0)
        return fail(sink, errno);
    if (!sink->has_temporary)
        return C10L_OK;
    if (rename(sink->temporary, sink->target) != 0)
        return fail(sink, errno);
    sink->has_temporary = false;
    sync_folder_of(sink->target);
    return C10L_OK;
}

void c10i_sink_discard(c10i_sink *sink) {
    if (sink->descriptor >= 0)
        close(sink->descriptor);
    /* In the child of a fork, the temporary is still the parent's. */
    if (sink->has_temporary && sink->fork_count == c10i_fork_count())
        unlink(sink->temporary);
    sink->descriptor = -1;
    sink->has_temporary = false;
}

static void finalize_sink(void *sink) {
    c10i_sink_discard(sink);
}

c10i_sink *c10i_sink_new(const char *path) {
    static const c10i_class sink_class = {.finalize = finalize_sink};
    const size_t path_bytes = strlen(path) + 1;
    c10i_sink *sink = c10i_object_new_zeroed(&sink_class, sizeof *sink + path_bytes);
    if (sink) {
        sink->descriptor = -1;
        sink->fork_count = c10i_fork_count();
        memcpy(sink->path, path, path_bytes);
    }
    return sink;
}

c10l_status c10i_save_streamed(const char *path, c10i_producer produce, const void *context) {
    c10i_sink *sink = c10i_sink_new(path);
    if (!sink)
        return c10i_pending_failure();
    c10l_status status = c10i_sink_open(sink);
    if (status == C10L_OK)
        status = produce(sink, context);
    if (status == C10L_OK)
        status = c10i_sink_commit(sink);
    /* Not left to the release, which is put off if a finalizer has called this. */
    c10i_sink_discard(sink);
    c10l_release(sink);
    return status;
}

typedef struct memory_block {
    const void *data;
    size_t bytes;
} memory_block;

static c10l_status write_block(c10i_sink *sink, const void *context) {
    const memory_block *block = context;
    return c10i_sink_write(sink, block->data, block->bytes);
}

c10l_status c10i_save_file(const char *path, const void *data, size_t bytes) {
    return c10i_save_streamed(path, write_block, &(memory_block){data, bytes});
}
