/* Parsing the JSON index of a checkpoint in shards. */
#include "io/safetensors_index.h"

#include "base/os_file.h"
#include "io/json.h"

static bool stays_in_folder(const char *path) {
    for (const char *part = path; *part; part += strspn(part, "/")) {
        const size_t length = strcspn(part, "/");
        if (length == 2 && part[0] == '.' && part[1] == '.')
            return false;
        part += length;
    }
    return path[0] != '/' && path[0] != '\0';
}

static c10l_status read_weight_map(c10i_entry_list *tensors, c10i_json *json) {
    c10i_json_open(json, '{');
    for (const char *name; c10i_json_next_key(json, &name);) {
        const char *shard_name = c10i_json_string(json);
        C10I_TRY(json->status);
        if (!stays_in_folder(shard_name))
            return c10l_fail(C10L_ERROR_FORMAT,
                             "tensor %s: a shard's name must be a relative path without '..', "
                             "not %s",
                             c10i_quote(name).chars, c10i_quote(shard_name).chars);
        C10I_TRY(c10i_entry_append(tensors, &(c10i_index_entry){name, shard_name, NULL}));
    }
    return json->status;
}

static int compare_shards(const void *a, const void *b) {
    const c10i_index_entry *x = a, *y = b;
    return strcmp(x->shard_name, y->shard_name);
}

static c10l_status read_text(c10i_safetensors_index *index, const char *file, int64_t size) {
    if (size == 0)
        return c10l_fail(C10L_ERROR_FORMAT, "the index is empty");
    if (size > C10I_MAX_HEADER_BYTES)
        return c10l_fail(C10L_ERROR_FORMAT, "the index is over the limit of 100 MB");
    index->text = c10i_copy_string(file, (size_t)size);
    C10I_TRY(c10i_status_of(index->text));

    const int64_t start = strncmp(index->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    c10i_json json = c10i_json_start(index->text + start, size - start, start);
    bool has_map = false;
    c10i_json_open(&json, '{');
    for (const char *key; c10i_json_next_key(&json, &key);) {
        if (strcmp(key, "weight_map") == 0) {
            has_map = true;
            C10I_TRY(read_weight_map(&index->tensors, &json));
        } else {
            c10i_json_skip(&json);
        }
    }
    C10I_TRY(c10i_json_finish(&json));
    if (!has_map)
        return c10l_fail(C10L_ERROR_FORMAT, "this is no index of shards: 'weight_map' is missing");
    c10i_entry_sort(&index->tensors, compare_shards);
    return C10L_OK;
}

c10l_status c10i_safetensors_index_read(c10i_safetensors_index *index, const char *path) {
    *index = (c10i_safetensors_index){.tensors.item_size = sizeof(c10i_index_entry)};
    c10i_mapping *mapping = c10i_map_file(path);
    C10I_TRY(c10i_status_of(mapping));
    const c10l_status status = read_text(index, mapping->data, mapping->size);
    c10l_release(mapping);
    return status;
}

void c10i_safetensors_index_free(c10i_safetensors_index *index) {
    const c10i_index_entry *entries = index->tensors.items;
    for (size_t i = 0; i < index->tensors.count; i++)
        c10l_release(entries[i].shard);
    free(index->tensors.items);
    free(index->text);
}
