/* `replay TARGET FOLDER` runs a target on the files of a folder and on the seeds that it builds. It
 * needs no libFuzzer, so every build of the tests has it. */
#include "harness.h"

#include <dirent.h>
#include <limits.h>

static const target *chosen;
static int accepted_count;

static void replay(const char *input, size_t size) {
    accepted_count += run_input(chosen, input, size);
}

static void replay_file(const char *folder, const char *name) {
    static char input[1 << 16];
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    fprintf(stderr, "%s\n", name);
    FILE *file = fopen(path, "rb");
    expect(file, "a readable input");
    const size_t size = fread(input, 1, sizeof input, file);
    expect(feof(file), "a small input");
    fclose(file);
    replay(input, size);
}

int main(int count, char **arguments) {
    expect(count == 3, "a target and a folder");
    chosen = find_target(arguments[1]);
    DIR *folder = opendir(arguments[2]);
    expect(folder, "a folder of inputs");
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] != '.')
            replay_file(arguments[2], entry->d_name);
    }
    closedir(folder);

    if (chosen->build_seeds)
        chosen->build_seeds(replay);
    if (chosen->check_reach)
        chosen->check_reach();
    expect(accepted_count > 0, "a seed that the library accepts");
    return 0;
}
