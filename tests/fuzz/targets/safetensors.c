/* The readers of a file and of an index of shards. */
#include "harness.h"
#include "scratch.h"

#include <stdlib.h>

static void check_tensors(const c10l_safetensors *file) {
    for (int64_t i = 0; i < c10l_safetensors_count(file); i++) {
        const char *name = c10l_safetensors_name(file, i);
        expect(i == 0 || strcmp(c10l_safetensors_name(file, i - 1), name) < 0, "names in order");
        c10l_safetensors_info info;
        expect(c10l_safetensors_tensor_info(file, name, &info) == C10L_OK && info.bytes >= 0,
               "a description");
        c10l_tensor *tensor = c10l_defer(c10l_safetensors_tensor(file, name));
        expect(check_outcome(tensor != NULL) == (info.dtype != C10L_DTYPE_INVALID),
               "a tensor unless we lack its dtype");
        if (!tensor)
            continue;
        check_readable(tensor);
        expect(c10l_defer(c10l_tensor_to_string(tensor)), "a printable tensor");
    }
}

/* Takes over the file, which is NULL if it was refused. */
static bool read_opened(c10l_safetensors *opened) {
    const c10l_safetensors *file = c10l_defer(opened);
    expect(c10l_last_error() != C10L_ERROR_OUT_OF_MEMORY, "little memory for a small file");
    if (!check_outcome(file != NULL))
        return false;
    check_tensors(file);
    for (int64_t i = 0; i < c10l_safetensors_metadata_count(file); i++)
        expect(c10l_safetensors_metadata(file, c10l_safetensors_metadata_key(file, i)),
               "a value for each key");
    return true;
}

/* The first line of `text` is the header, and the rest is the data. */
static void write_with_length(const char *path, const char *text, size_t size) {
    const uint64_t length = strcspn(text, "\n") + (strchr(text, '\n') != NULL);
    char *content = malloc(sizeof length + size);
    expect(content, "memory for a file");
    memcpy(content, &length, sizeof length);
    memcpy(content + sizeof length, text, size);
    write_file(path, content, sizeof length + size);
    free(content);
}

/* An input that begins with a brace gets its length put in front, so that seeds are text and a
 * header can grow. Any other is the file itself. */
static bool run_file(const char *input, size_t size) {
    const char *path = scratch_path("model.safetensors");
    if (input[0] == '{')
        write_with_length(path, input, size);
    else
        write_file(path, input, size);
    const bool accepted = read_opened(c10l_safetensors_open(path));
    expect(read_opened(c10l_safetensors_open_copying(path)) == accepted, "the same when copying");
    if (input[0] != '{')
        expect(read_opened(c10l_safetensors_from_data(input, (int64_t)size)) == accepted,
               "the same from memory");
    return accepted;
}

static void write_shard(const char *name, const char *text) {
    write_with_length(scratch_path(name), text, strlen(text));
}

/* The input is the index, which may name the shards "one", "two" and "cut". */
static bool run_index(const char *input, size_t size) {
    static bool has_shards;
    if (!has_shards) {
        write_shard("one",
                    "{\"__metadata__\":{\"format\":\"pt\"},"
                    "\"a\":{\"dtype\":\"U8\",\"shape\":[2],\"data_offsets\":[0,2]},"
                    "\"b\":{\"dtype\":\"F32\",\"shape\":[],\"data_offsets\":[2,6]}}\naabbbb");
        write_shard("two", "{\"c\":{\"dtype\":\"I8\",\"shape\":[1],\"data_offsets\":[0,1]}}\nc");
        write_shard("cut", "{\"d\":{\"dtype\":\"I8\",\"shape\":[1],\"data_offsets\":[0,1]}}\n");
        has_shards = true;
    }
    const char *path = scratch_path("index.json");
    write_file(path, input, size);
    return read_opened(c10l_safetensors_open(path));
}

const target safetensors_target = {.name = "safetensors", .run = run_file};
const target shard_index_target = {.name = "shard_index", .run = run_index};
