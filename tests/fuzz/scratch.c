#include "scratch.h"

#include "harness.h"

#include <ftw.h>
#include <limits.h>
#include <stdlib.h>

static char folder[PATH_MAX / 2];

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name) {
    static char path[PATH_MAX];
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/c10lite-fuzz-XXXXXX", parent ? parent : "/tmp");
        expect(mkdtemp(folder) && atexit(remove_folder) == 0, "a temporary folder");
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

void write_file(const char *path, const void *bytes, size_t size) {
    remove(path); /* some file systems sync a file that is truncated and written again */
    FILE *file = fopen(path, "wb");
    expect(file, "a file to write");
    const size_t written = fwrite(bytes, 1, size, file);
    expect(fclose(file) == 0 && written == size, "room for a file");
}
