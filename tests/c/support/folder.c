#include "support/folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void remove_folder(void *pointer) {
    folder *files = pointer;
    remove(files->first);
    remove(files->second);
    remove(files->index);
    CHECK_EQ(rmdir(files->path), 0);
    free(files);
}

folder *new_empty_folder(void) {
    folder *files = malloc(sizeof *files);
    CHECK(files);
    *files = (folder){.path = "/tmp/c10lite-test-XXXXXX"};
    CHECK(mkdtemp(files->path));
    snprintf(files->first, sizeof files->first, "%s/1", files->path);
    snprintf(files->second, sizeof files->second, "%s/2", files->path);
    snprintf(files->index, sizeof files->index, "%s/index.json", files->path);
    MADE(c10l_capsule_new(files, remove_folder));
    return files;
}
