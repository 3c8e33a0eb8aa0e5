/* Saving, and loading shards. What reaches the disk is tested in tests/py/io. */
#include "support/folder.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STRINGS(...) ((const char *const[]){__VA_ARGS__})

static folder *new_folder(void) {
    folder *files = new_empty_folder();
    files->tensors[0] = MADE(c10l_transpose(counting(C10L_BFLOAT16, INTS(2, 3)), 0, 1));
    return files;
}

static c10l_status save_one(const char *path, const char *name, c10l_tensor *tensor) {
    return c10l_safetensors_save(path, &name, &tensor, 1, STRINGS("holds"), &name, 1);
}

static c10l_tensor *load_a(void *path) {
    c10l_safetensors *file = c10l_safetensors_open(path);
    c10l_tensor *tensor = c10l_safetensors_tensor(file, "a");
    c10l_release(file);
    return tensor;
}

static c10l_tensor *save_and_load(void *context) {
    folder *files = context;
    return save_one(files->first, "a", files->tensors[0]) == C10L_OK ? load_a(files->first) : NULL;
}

TEST(a_saved_tensor_loads_again) {
    folder *files = new_folder();
    CHECK(same_bits(MADE(save_and_load(files)), files->tensors[0]));
    CHECK_SURVIVES_ALLOCATION_FAILURES(save_and_load, files);
    CHECK_OK(c10l_safetensors_save(files->first, NULL, NULL, 0, NULL, NULL, 0));
    CHECK_EQ(c10l_safetensors_count(MADE(c10l_safetensors_open(files->first))), 0);
}

TEST(saving_refuses_bad_arguments) {
    const folder *files = new_folder();
    c10l_tensor *x = files->tensors[0];
    const char *path = files->first;
    CHECK_ERROR(c10l_safetensors_save(path, STRINGS("a", "a"), TENSORS(x, x), NULL, NULL, 0),
                C10L_ERROR_VALUE, "duplicate key 'a'");
    CHECK_ERROR(c10l_safetensors_save(path, NULL, TENSORS(x), NULL, NULL, 0), C10L_ERROR_VALUE,
                "is NULL");
    CHECK_ERROR(c10l_safetensors_save(path, NULL, NULL, -1, NULL, NULL, 0), C10L_ERROR_VALUE, "-1");
    CHECK_ERROR(save_one(path, "caf\xE9", x), C10L_ERROR_VALUE, "not UTF-8 after 'caf'");
    CHECK_ERROR(save_one(path, "a", NULL), C10L_ERROR_VALUE, "'tensors' is NULL");
    CHECK_ERROR(save_one(NULL, "a", x), C10L_ERROR_VALUE, "'path' is NULL");
    CHECK(access(path, F_OK) != 0);
}

TEST(shards_act_as_one_file) {
    folder *files = new_folder();
    CHECK_OK(save_one(files->first, "b", counting(C10L_INT8, INTS(2))));
    CHECK_OK(save_one(files->second, "a", files->tensors[0]));
    FILE *index = fopen(files->index, "w");
    CHECK(index);
    fputs("{\"weight_map\": {\"a\": \"2\", \"b\": \"1\"}}", index);
    fclose(index);

    const c10l_safetensors *model = MADE(c10l_safetensors_open(files->index));
    CHECK_EQ(c10l_safetensors_count(model), 2);
    CHECK(strcmp(c10l_safetensors_name(model, 0), "a") == 0);
    CHECK(strcmp(c10l_safetensors_metadata(model, "holds"), "b") == 0);
    CHECK_VALUES(MADE(c10l_safetensors_tensor(model, "b")), 0, 1);
    CHECK_ERROR(!c10l_safetensors_tensor(model, "c"), C10L_ERROR_VALUE, "no tensor 'c'");
    CHECK(same_bits(MADE(load_a(files->index)), files->tensors[0]));
    CHECK_SURVIVES_ALLOCATION_FAILURES(load_a, files->index);
    CHECK_EQ(remove(files->second), 0);
    CHECK_ERROR(!load_a(files->index), C10L_ERROR_FILE_NOT_FOUND, files->second);
}
