/* Joins the targets to libFuzzer, which leaves options with two dashes alone:
 *
 *     fuzzer --target=NAME [libFuzzer's options] FOLDERS OR FILES
 *     fuzzer --target=NAME --write-seeds         writes the seeds that code builds, here */
#include "harness.h"
#include "scratch.h"

#include <stdlib.h>

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);

static const target *chosen;

static void write_seed(const char *input, size_t size) {
    static int count;
    char name[32];
    snprintf(name, sizeof name, "seed-%d", count++);
    write_file(name, input, size);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    const char *option = "--target=";
    char **words = *arguments;
    expect(*count > 1 && strncmp(words[1], option, strlen(option)) == 0, "--target=NAME first");
    chosen = find_target(words[1] + strlen(option));
    if (*count > 2 && strcmp(words[2], "--write-seeds") == 0) {
        if (chosen->build_seeds)
            chosen->build_seeds(write_seed);
        exit(0);
    }
    /* So that an input always takes the same path. */
    expect(c10l_set_num_threads(1) == C10L_OK, "one thread");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    run_input(chosen, input, size);
    return 0;
}
