#include "base/os_save.h"

#include "base/error.h"
#include "base/os_thread.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

struct c10i_sink {
    const char *path; /* as the caller named it */
    c10i_producer produce;
    const void *context;
    int file;
};

static c10l_status fail(const c10i_sink *sink, int code) {
    errno = code;
    return c10l_fail(code == ENOENT ? C10L_ERROR_FILE_NOT_FOUND : C10L_ERROR_IO,
                     "cannot write '%s': %m", sink->path);
}

c10l_status c10i_sink_write(c10i_sink *sink, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t written = write(sink->file, (const char *)data + done, bytes - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return fail(sink, errno);
    }
    return C10L_OK;
}

static c10l_status write_and_close(c10i_sink *sink, bool sync) {
    c10l_status status = sink->produce(sink, sink->context);
    if (status == C10L_OK && sync && fsync(sink->file) != 0)
        status = fail(sink, errno);
    if (close(sink->file) != 0 && status == C10L_OK)
        status = fail(sink, errno);
    return status;
}

/* With its last slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path + 1) : 0;
}

/* Unlike realpath, this also follows a link whose target does not exist yet. */
static c10l_status follow_links(const c10i_sink *sink, char target[PATH_MAX]) {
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

/* Makes a rename last. It has happened by now, so a failure here is not one of the save. */
static void sync_folder_of(char *path) {
    path[folder_length(path)] = '\0';
    const int folder = open(*path ? path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static c10l_status replace_file(c10i_sink *sink, const struct stat *old) {
    char target[PATH_MAX], aside[PATH_MAX];
    C10I_TRY(follow_links(sink, target));
    if (snprintf(aside, sizeof aside, "%.*s.c10lite-%" PRId64 "-%" PRId64 ".tmp",
                 folder_length(target), target, c10i_thread_id(), c10i_now_ns()) >= PATH_MAX)
        return fail(sink, ENAMETOOLONG);
    if (old && faccessat(AT_FDCWD, target, W_OK, AT_EACCESS) != 0 && errno == EACCES)
        return fail(sink, EACCES);

    sink->file = open(aside, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
    if (sink->file < 0)
        return fail(sink, errno);
    if (old)
        copy_permissions(sink->file, old);
    c10l_status status = write_and_close(sink, true);
    if (status == C10L_OK && rename(aside, target) != 0)
        status = fail(sink, errno);
    if (status == C10L_OK)
        sync_folder_of(target);
    else
        unlink(aside);
    return status;
}

c10l_status c10i_save_streamed(const char *path, c10i_producer produce, const void *context) {
    c10i_sink sink = {.path = path, .produce = produce, .context = context};
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? replace_file(&sink, NULL) : fail(&sink, errno);
    if (S_ISREG(old.st_mode))
        return replace_file(&sink, &old);
    sink.file = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    return sink.file < 0 ? fail(&sink, errno) : write_and_close(&sink, false);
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
