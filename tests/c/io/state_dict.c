/* Whole checkpoints, and the message for each kind of damage, are tested in tests/py/io. */
#include "support/faults.h"
#include "support/folder.h"
#include "support/zip_writer.h"

#include <stdio.h>
#include <string.h>

/* {"model": {"w": matrix, "t": its transpose}, "list": [1, a sparse tensor]} */
static const char sample_pickle[] =
    "\x80\4}(\x8C\5model}(\x8C\1w"
    "ctorch._utils\n_rebuild_tensor_v2\n\x94("
    "(\x8C\7storagectorch\nFloatStorage\n\x8C\1k\x8C\6cuda:0K\4tQ\x94K\0K\2K\2\x86K\2K\1\x86\x89}tR"
    "\x8C\1th\0(h\1K\0K\2K\2\x86K\1K\2\x86\x89}tRu"
    "\x8C\4list](K\1ctorch._utils\n_rebuild_sparse_tensor\n)Reu.";
static const float sample_data[] = {1, 2, 3, 4};

/* The path of a sample that lasts to the end of the scope. */
static char *write_sample(size_t pickle_bytes, int misalignment) {
    const zip_part parts[] = {{"a/data.pkl", sample_pickle, pickle_bytes},
                              {"a/data/k", sample_data, sizeof sample_data}};
    char archive[1024], *path = new_empty_folder()->first;
    const size_t size = write_zip(archive, parts, 2, (zip_style){.misalignment = misalignment});
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(archive, 1, size, file) == size && fclose(file) == 0);
    return path;
}

static c10l_tensor *load_transpose(void *path) {
    c10l_state_dict *file = c10l_state_dict_open(path);
    c10l_tensor *tensor = c10l_state_dict_tensor(file, "model.t");
    c10l_release(file);
    return tensor;
}

TEST(state_dict_lists_dotted_names) {
    const c10l_state_dict *file = MADE(c10l_state_dict_open(write_sample(sizeof sample_pickle, 0)));
    CHECK_EQ(c10l_state_dict_count(file), 3);
    CHECK(strcmp(c10l_state_dict_name(file, 0), "list.1") == 0);
    CHECK(strcmp(c10l_state_dict_name(file, 2), "model.w") == 0);
    CHECK(c10l_state_dict_contains(file, "model.t") && !c10l_state_dict_contains(file, "list.0"));
    CHECK_ERROR(!c10l_state_dict_name(file, 3), C10L_ERROR_INDEX, "out of range");
    CHECK_ERROR(!c10l_state_dict_tensor(file, "model"), C10L_ERROR_VALUE, "no tensor 'model'");
    CHECK_ERROR(!c10l_state_dict_tensor(file, "list.1"), C10L_ERROR_NOT_IMPLEMENTED, "sparse");
    CHECK_ERROR(!c10l_state_dict_tensor(file, NULL), C10L_ERROR_VALUE, "name");
    CHECK_ERROR(c10l_state_dict_count(NULL) == -1, C10L_ERROR_VALUE, "file");
    CHECK_ERROR(!c10l_state_dict_open(NULL), C10L_ERROR_VALUE, "path");
}

TEST(state_dict_keeps_ties_and_copies_only_what_is_misaligned) {
    for (int misalignment = 0; misalignment < 2; misalignment++) {
        const char *path = write_sample(sizeof sample_pickle, misalignment);
        const int64_t mapped = live_mapped_bytes();
        c10l_state_dict *file = c10l_state_dict_open(path);
        CHECK_EQ(live_mapped_bytes() > mapped, misalignment == 0);
        c10l_tensor *matrix = MADE(c10l_state_dict_tensor(file, "model.w"));
        c10l_tensor *transpose = MADE(c10l_state_dict_tensor(file, "model.t"));
        c10l_release(file);
        CHECK_OK(c10l_mul_(matrix, matrix));
        CHECK_VALUES(transpose, 1, 9, 4, 16);
        CHECK_VALUES(MADE(load_transpose((void *)path)), 1, 3, 2, 4);
    }
}

TEST(state_dict_refuses_a_pickle_that_is_cut_anywhere) {
    for (size_t bytes = 0; bytes < sizeof sample_pickle - 1; bytes++)
        CHECK_ERROR(!c10l_state_dict_open(write_sample(bytes, 0)), C10L_ERROR_FORMAT, "cut short");
}

TEST(state_dict_survives_allocation_failures) {
    CHECK_SURVIVES_ALLOCATION_FAILURES(load_transpose, write_sample(sizeof sample_pickle, 0));
    CHECK_SURVIVES_ALLOCATION_FAILURES(load_transpose, write_sample(sizeof sample_pickle, 1));
}
