/* The reader of checkpoints. */
#include "base/common.h"
#include "harness.h"
#include "io/pickle.h"
#include "scratch.h"
#include "support/zip_writer.h"

#include <stdlib.h>

enum { MAX_CHECKED = 64 }; /* a small pickle can give one tensor thousands of names */

/* The input is the pickle. Its length decides whether the storages are aligned. */
static const char *write_checkpoint(const char *input, size_t size) {
    static const char zeros[48];
    const zip_part parts[] = {{"a/data.pkl", input, size},
                              {"a/data/0", zeros, 24},
                              {"a/data/1", zeros, 48},
                              {"a/data/2", zeros, 0}};
    const zip_style style = {.misalignment = (int)(size % 2)};
    char *archive = malloc(write_zip(NULL, parts, C10I_COUNT_OF(parts), style));
    expect(archive, "memory for an archive");
    const char *path = scratch_path("model.pt");
    write_file(path, archive, write_zip(archive, parts, C10I_COUNT_OF(parts), style));
    free(archive);
    return path;
}

/* In the mapped file, a read past the pickle's end would go unseen. */
static bool is_pickle(const char *input, size_t size) {
    char *exact = malloc(size ? size : 1);
    expect(exact, "memory for a pickle");
    c10i_pickle pickle;
    const c10l_status status = c10i_pickle_read(&pickle, memcpy(exact, input, size), (int64_t)size);
    c10i_pickle_clear(&pickle);
    free(exact);
    return check_outcome(status == C10L_OK);
}

static bool run(const char *input, size_t size) {
    if (!is_pickle(input, size))
        return false;
    const c10l_state_dict *file = c10l_defer(c10l_state_dict_open(write_checkpoint(input, size)));
    if (!check_outcome(file != NULL))
        return false;
    for (int64_t i = 0; i < c10i_min(c10l_state_dict_count(file), MAX_CHECKED); i++) {
        const char *name = c10l_state_dict_name(file, i);
        expect(i == 0 || strcmp(c10l_state_dict_name(file, i - 1), name) < 0, "names in order");
        expect(c10l_state_dict_contains(file, name), "each tensor under its name");
        c10l_tensor *tensor = c10l_defer(c10l_state_dict_tensor(file, name));
        if (check_outcome(tensor != NULL))
            check_readable(tensor);
    }
    return true;
}

const target state_dict_target = {.name = "state_dict", .run = run};
