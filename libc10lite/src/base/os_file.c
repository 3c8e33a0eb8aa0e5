/* Maps files into memory with mmap. */
#include "base/os_file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void finalize_mapping(void *object) {
    const c10i_mapping *mapping = object;
    if (mapping->data)
        munmap(mapping->data, (size_t)mapping->size);
}

static const c10i_class mapping_class = {.finalize = finalize_mapping};

static void *fail_with_errno(const char *action) {
    const int code = errno;
    const c10l_status status = code == ENOENT   ? C10L_ERROR_FILE_NOT_FOUND
                               : code == ENOMEM ? C10L_ERROR_OUT_OF_MEMORY
                                                : C10L_ERROR_IO;
    return c10i_fail_null(status, "cannot %s the file: %s", action, strerror(code));
}

/* With a descriptor of -1 it maps zeros. */
static c10i_mapping *new_mapping(int descriptor, int64_t size) {
    c10i_mapping *mapping = c10i_object_new(&mapping_class, sizeof *mapping);
    if (!mapping)
        return NULL;
    mapping->data = NULL;
    mapping->size = size;
    mapping->has_file = descriptor >= 0;
    if (size == 0)
        return mapping;

    /* Without MAP_NORESERVE, a file that is larger than memory is refused as if all of it were
     * going to be written. */
    const int flags = MAP_PRIVATE | (mapping->has_file ? MAP_NORESERVE : MAP_ANONYMOUS);
    void *data;
    if (!C10L_WITH_ROOM((data = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, flags, descriptor,
                                     0)) != MAP_FAILED)) {
        fail_with_errno("map");
        c10l_release(mapping);
        return NULL;
    }
    mapping->data = data;
    return mapping;
}

static c10i_mapping *map_descriptor(int descriptor) {
    struct stat info;
    if (fstat(descriptor, &info) != 0)
        return fail_with_errno("examine");
    if (!S_ISREG(info.st_mode))
        return c10i_fail_null(C10L_ERROR_IO, "this is a %s, not a regular file",
                              S_ISDIR(info.st_mode)    ? "folder"
                              : S_ISFIFO(info.st_mode) ? "FIFO"
                                                       : "device");

    return new_mapping(descriptor, info.st_size);
}

c10i_mapping *c10i_map_file(const char *path) {
    /* Without O_NONBLOCK, opening a FIFO waits for a writer. */
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_with_errno("open");
    c10i_mapping *mapping = map_descriptor(descriptor);
    close(descriptor);
    return mapping;
}

c10i_mapping *c10i_map_copy(const void *data, int64_t bytes) {
    c10i_mapping *mapping = new_mapping(-1, bytes);
    if (mapping && bytes > 0)
        memcpy(mapping->data, data, (size_t)bytes);
    return mapping;
}

void c10i_mapping_evict(const c10i_mapping *mapping, char *data, int64_t bytes) {
    const int64_t page = sysconf(_SC_PAGESIZE);
    const int64_t skipped = (int64_t)(-(uintptr_t)data % (uintptr_t)page);
    if (mapping->has_file && bytes - skipped >= page)
        madvise(data + skipped, (size_t)((bytes - skipped) / page * page), MADV_DONTNEED);
}
