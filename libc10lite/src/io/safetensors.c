/* Opening a safetensors file or its shards, and handing out their tensors. */
#include "base/builder.h"
#include "base/os_file.h"
#include "io/safetensors_index.h"
#include "tensor/dtype.h"

#include <c10lite/safetensors.h>
#include <inttypes.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "safetensors data is little-endian, and is used as it lies"
#endif

struct c10l_safetensors {
    c10i_object object;
    c10i_mapping *mapping; /* an object of its own, so that tensors do not keep the header alive */
    c10i_safetensors_header header;
    c10i_safetensors_index index; /* an index has this instead of a mapping and a header */
    const c10i_entry_list *tensors, *metadata; /* of whichever it has */
    c10i_text quoted_path;
};

static void finalize_file(void *object) {
    c10l_safetensors *file = object;
    c10i_safetensors_header_free(&file->header);
    c10i_safetensors_index_free(&file->index);
    c10l_release(file->mapping);
}

static const c10i_class file_class = {.finalize = finalize_file};

static bool is_null(const void *argument, const char *function, const char *name) {
    if (!argument)
        c10i_null_argument(function, name);
    return !argument;
}

/* Puts the function and the path before the pending message. */
static void *fail_in(const char *function, const c10i_text *quoted_path) {
    return c10i_fail_null(c10l_last_error(), "%s: %s: %s", function, quoted_path->chars,
                          c10l_last_error_message());
}

typedef c10l_status (*file_reader)(c10l_safetensors *file, const char *path);

static c10l_safetensors *open_with(file_reader read, const char *context, const char *path) {
    const c10i_text quoted_path = c10i_quote(path);
    c10l_safetensors *file = c10i_object_new_zeroed(&file_class, sizeof *file);
    if (file) {
        file->quoted_path = quoted_path;
        file->tensors = &file->header.tensors;
        file->metadata = &file->header.metadata;
        if (read(file, path) == C10L_OK)
            return file;
    }
    c10l_release(file);
    return fail_in(context, &quoted_path);
}

static c10l_status read_single(c10l_safetensors *file, const char *path) {
    file->mapping = c10i_map_file(path);
    C10I_TRY(c10i_status_of(file->mapping));
    return c10i_safetensors_header_read(&file->header, file->mapping->data, file->mapping->size);
}

/* Opens a shard in the folder that the index was named in. Links are not followed to find that,
 * since in a download cache each file is a link to somewhere else. */
static c10l_safetensors *open_shard(const char *index_path, const char *name) {
    const char *slash = strrchr(index_path, '/');
    c10i_builder path = {0};
    c10i_append(&path, "%.*s%s", slash ? (int)(slash - index_path + 1) : 0, index_path, name);
    c10l_safetensors *shard = path.failed ? NULL : open_with(read_single, "shard", path.chars);
    free(path.chars);
    return shard;
}

static c10l_status read_sharded(c10l_safetensors *file, const char *path) {
    C10I_TRY(c10i_safetensors_index_read(&file->index, path));
    c10i_entry_list *tensors = &file->index.tensors;
    c10i_index_entry *entries = tensors->items;
    for (size_t i = 0; i < tensors->count; i++) {
        c10i_index_entry *entry = &entries[i];
        const bool is_open = i > 0 && strcmp(entry->shard_name, entries[i - 1].shard_name) == 0;
        entry->shard =
            is_open ? c10l_retain(entries[i - 1].shard) : open_shard(path, entry->shard_name);
        C10I_TRY(c10i_status_of(entry->shard));
        if (!c10i_entry_find(entry->shard->tensors, entry->name))
            return c10l_fail(C10L_ERROR_FORMAT, "shard %s has no tensor %s",
                             c10i_quote(entry->shard_name).chars, c10i_quote(entry->name).chars);
    }
    file->tensors = tensors;
    if (tensors->count > 0)
        file->metadata = entries[0].shard->metadata;
    return c10i_entry_sort_unique(tensors);
}

c10l_safetensors *c10l_safetensors_open(const char *path) {
    if (is_null(path, "safetensors_open", "path"))
        return NULL;
    return open_with(c10i_names_an_index(path) ? read_sharded : read_single, "safetensors_open",
                     path);
}

static const char *name_at(const char *function, const c10i_entry_list *list, int64_t index) {
    if (index < 0 || (size_t)index >= list->count)
        return c10i_fail_null(C10L_ERROR_INDEX,
                              "%s: index %" PRId64 " is out of range for %zu entries", function,
                              index, list->count);
    return *(const char **)c10i_entry_at(list, (size_t)index);
}

int64_t c10l_safetensors_count(const c10l_safetensors *file) {
    if (is_null(file, "safetensors_count", "file"))
        return -1;
    return (int64_t)file->tensors->count;
}

const char *c10l_safetensors_name(const c10l_safetensors *file, int64_t index) {
    if (is_null(file, "safetensors_name", "file"))
        return NULL;
    return name_at("safetensors_name", file->tensors, index);
}

bool c10l_safetensors_contains(const c10l_safetensors *file, const char *name) {
    const char *function = "safetensors_contains";
    if (is_null(file, function, "file") || is_null(name, function, "name"))
        return false;
    return c10i_entry_find(file->tensors, name) != NULL;
}

static c10l_tensor *make_tensor(const c10l_safetensors *file, const char *name) {
    const c10i_index_entry *listed = c10i_entry_find(&file->index.tensors, name);
    if (listed)
        return make_tensor(listed->shard, name);
    const c10i_safetensors_header *header = &file->header;
    const c10i_tensor_entry *entry = c10i_entry_find(&header->tensors, name);
    if (!entry)
        return c10i_fail_null(C10L_ERROR_VALUE, "there is no tensor %s", c10i_quote(name).chars);

    const int64_t *sizes = entry->ndim ? c10i_entry_at(&header->sizes, entry->first_size) : NULL;
    char *data = file->mapping->data + header->data_offset + entry->begin;
    if ((uintptr_t)data % (uintptr_t)c10i_item_alignment(entry->dtype) == 0)
        return c10l_tensor_from_blob(data, sizes, NULL, entry->ndim, entry->dtype, false,
                                     file->mapping);
    c10l_tensor *copy = c10l_tensor_from_data(data, sizes, entry->ndim, entry->dtype);
    c10i_mapping_evict(data, entry->end - entry->begin);
    return copy;
}

c10l_tensor *c10l_safetensors_tensor(const c10l_safetensors *file, const char *name) {
    const char *function = "safetensors_tensor";
    if (is_null(file, function, "file") || is_null(name, function, "name"))
        return NULL;
    c10l_tensor *tensor = make_tensor(file, name);
    return tensor ? tensor : fail_in(function, &file->quoted_path);
}

int64_t c10l_safetensors_metadata_count(const c10l_safetensors *file) {
    if (is_null(file, "safetensors_metadata_count", "file"))
        return -1;
    return (int64_t)file->metadata->count;
}

const char *c10l_safetensors_metadata_key(const c10l_safetensors *file, int64_t index) {
    if (is_null(file, "safetensors_metadata_key", "file"))
        return NULL;
    return name_at("safetensors_metadata_key", file->metadata, index);
}

const char *c10l_safetensors_metadata(const c10l_safetensors *file, const char *key) {
    const char *function = "safetensors_metadata";
    if (is_null(file, function, "file") || is_null(key, function, "key"))
        return NULL;
    const c10i_metadata_entry *entry = c10i_entry_find(file->metadata, key);
    return entry ? entry->value : NULL;
}
