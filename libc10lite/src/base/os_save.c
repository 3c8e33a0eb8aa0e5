#include "base/os_save.h"

#include "base/os_thread.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each of these gives 0 or an errno. */
static int write_and_close(int file, const char *data, size_t bytes, bool sync) {
    int error = 0;
    while (bytes > 0 && !error) {
        const ssize_t written = write(file, data, bytes);
        if (written >= 0) {
            data += written;
            bytes -= (size_t)written;
        } else if (errno != EINTR) {
            error = errno;
        }
    }
    if (!error && sync && fsync(file) != 0)
        error = errno;
    return close(file) != 0 && !error ? errno : error;
}

static int replace_file(const char *path, const struct stat *old, const void *data, size_t bytes) {
    char aside[PATH_MAX];
    const char *slash = strrchr(path, '/');
    if (snprintf(aside, sizeof aside, "%.*s.c10lite-%" PRId64 "-%" PRId64 ".tmp",
                 slash ? (int)(slash - path + 1) : 0, path, c10i_thread_id(),
                 c10i_now_ns()) >= PATH_MAX)
        return ENAMETOOLONG;
    const int file = open(aside, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0)
        return errno;
    if (old)
        fchmod(file, old->st_mode & 0777);
    int error = write_and_close(file, data, bytes, true);
    if (!error && rename(aside, path) != 0)
        error = errno;
    if (error)
        unlink(aside);
    return error;
}

static int save(const char *path, const void *data, size_t bytes) {
    struct stat old;
    if (stat(path, &old) != 0)
        return replace_file(path, NULL, data, bytes);
    if (S_ISREG(old.st_mode)) {
        /* A symbolic link stays, and its target is replaced. */
        char target[PATH_MAX];
        return realpath(path, target) ? replace_file(target, &old, data, bytes) : errno;
    }
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    return file < 0 ? errno : write_and_close(file, data, bytes, false);
}

c10l_status c10i_save_file(const char *path, const void *data, size_t bytes) {
    errno = save(path, data, bytes);
    if (errno == 0)
        return C10L_OK;
    return c10l_fail(errno == ENOENT ? C10L_ERROR_FILE_NOT_FOUND : C10L_ERROR_IO,
                     "cannot write '%s': %m", path);
}
