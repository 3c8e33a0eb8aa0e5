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
    bool copies; /* no tensor is to lie in the mapping */
};

static void finalize_file(void *object) {
    c10l_safetensors *file = object;
    c10i_safetensors_header_free(&file->header);
    c10i_safetensors_index_free(&file->index);
    c10l_release(file->mapping);
}

static const c10i_class file_class = {.finalize = finalize_file};

typedef c10l_status (*file_reader)(c10l_safetensors *file, const char *path);

static c10l_safetensors *new_file(const c10i_text *quoted_path) {
    c10l_safetensors *file = c10i_object_new_zeroed(&file_class, sizeof *file);
    if (file) {
        file->quoted_path = *quoted_path;
        file->tensors = &file->header.tensors;
        file->metadata = &file->header.metadata;
    }
    return file;
}

static c10l_safetensors *open_with(file_reader read, const char *context, const char *path) {
    const c10i_text quoted_path = c10i_quote(path);
    c10l_safetensors *file = new_file(&quoted_path);
    if (file && read(file, path) == C10L_OK)
        return file;
    c10l_release(file);
    return c10i_fail_in(context, &quoted_path);
}

/* Takes over the mapping, which may be NULL. */
static c10l_status read_mapping(c10l_safetensors *file, c10i_mapping *mapping) {
    file->mapping = mapping;
    C10I_TRY(c10i_status_of(mapping));
    return c10i_safetensors_header_read(&file->header, mapping->data, mapping->size);
}

static c10l_status read_single(c10l_safetensors *file, const char *path) {
    return read_mapping(file, c10i_map_file(path));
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
    if (c10i_is_null(path, "safetensors_open", "path"))
        return NULL;
    return open_with(c10i_names_an_index(path) ? read_sharded : read_single, "safetensors_open",
                     path);
}

c10l_safetensors *c10l_safetensors_open_copying(const char *path) {
    c10l_safetensors *file = c10l_safetensors_open(path);
    if (file)
        file->copies = true;
    return file;
}

c10l_safetensors *c10l_safetensors_from_data(const void *data, int64_t bytes) {
    const char *function = "safetensors_from_data";
    if (bytes < 0)
        return c10i_fail_null(C10L_ERROR_VALUE, "%s: the count of bytes is %" PRId64, function,
                              bytes);
    if (bytes > 0 && c10i_is_null(data, function, "data"))
        return NULL;
    static const c10i_text place = {"in memory"};
    c10l_safetensors *file = new_file(&place);
    if (file && read_mapping(file, c10i_map_copy(data, bytes)) == C10L_OK)
        return file;
    c10l_release(file);
    return c10i_fail_in(function, &place);
}

int64_t c10l_safetensors_count(const c10l_safetensors *file) {
    if (c10i_is_null(file, "safetensors_count", "file"))
        return -1;
    return (int64_t)file->tensors->count;
}

const char *c10l_safetensors_name(const c10l_safetensors *file, int64_t index) {
    if (c10i_is_null(file, "safetensors_name", "file"))
        return NULL;
    return c10i_entry_name("safetensors_name", file->tensors, index);
}

bool c10l_safetensors_contains(const c10l_safetensors *file, const char *name) {
    const char *function = "safetensors_contains";
    if (c10i_is_null(file, function, "file") || c10i_is_null(name, function, "name"))
        return false;
    return c10i_entry_find(file->tensors, name) != NULL;
}

/* Returns the mapping that holds the tensor, borrowed, or fails with NULL. */
static c10i_mapping *find_tensor(const c10l_safetensors *file, const char *name,
                                 c10l_safetensors_info *info) {
    const c10i_index_entry *listed = c10i_entry_find(&file->index.tensors, name);
    const c10l_safetensors *holder = listed ? listed->shard : file;
    const c10i_safetensors_header *header = &holder->header;
    const c10i_tensor_entry *entry = c10i_entry_find(&header->tensors, name);
    if (!entry) {
        c10l_fail(C10L_ERROR_VALUE, "there is no tensor %s", c10i_quote(name).chars);
        return NULL;
    }
    *info = (c10l_safetensors_info){
        .dtype_name = entry->dtype_name,
        .shard = listed ? listed->shard_name : "",
        .sizes = entry->ndim ? c10i_entry_at(&header->sizes, entry->first_size) : NULL,
        .ndim = entry->ndim,
        .offset = header->data_offset + entry->begin,
        .bytes = entry->end - entry->begin,
        .dtype = entry->dtype,
    };
    return holder->mapping;
}

c10l_status c10l_safetensors_tensor_info(const c10l_safetensors *file, const char *name,
                                         c10l_safetensors_info *info) {
    const char *function = "safetensors_tensor_info";
    if (c10i_is_null(file, function, "file") || c10i_is_null(name, function, "name") ||
        c10i_is_null(info, function, "info"))
        return c10l_last_error();
    if (find_tensor(file, name, info))
        return C10L_OK;
    c10i_fail_in(function, &file->quoted_path);
    return c10l_last_error();
}

static c10l_tensor *make_tensor(const c10l_safetensors *file, const char *name) {
    c10l_safetensors_info info;
    c10i_mapping *mapping = find_tensor(file, name, &info);
    if (!mapping)
        return NULL;
    if (!c10i_is_dtype(info.dtype))
        return c10i_fail_null(C10L_ERROR_NOT_IMPLEMENTED, "tensor %s: dtype %s is not supported",
                              c10i_quote(name).chars, c10i_quote(info.dtype_name).chars);

    char *data = mapping->data + info.offset;
    if (!file->copies && (uintptr_t)data % (uintptr_t)c10i_item_alignment(info.dtype) == 0)
        return c10l_tensor_from_blob(data, info.sizes, NULL, info.ndim, info.dtype, false, mapping);
    c10l_tensor *copy = c10l_tensor_from_data(data, info.sizes, info.ndim, info.dtype);
    c10i_mapping_evict(mapping, data, info.bytes);
    return copy;
}

c10l_tensor *c10l_safetensors_tensor(const c10l_safetensors *file, const char *name) {
    const char *function = "safetensors_tensor";
    if (c10i_is_null(file, function, "file") || c10i_is_null(name, function, "name"))
        return NULL;
    c10l_tensor *tensor = make_tensor(file, name);
    return tensor ? tensor : c10i_fail_in(function, &file->quoted_path);
}

int64_t c10l_safetensors_metadata_count(const c10l_safetensors *file) {
    if (c10i_is_null(file, "safetensors_metadata_count", "file"))
        return -1;
    return (int64_t)file->metadata->count;
}

const char *c10l_safetensors_metadata_key(const c10l_safetensors *file, int64_t index) {
    if (c10i_is_null(file, "safetensors_metadata_key", "file"))
        return NULL;
    return c10i_entry_name("safetensors_metadata_key", file->metadata, index);
}

const char *c10l_safetensors_metadata(const c10l_safetensors *file, const char *key) {
    const char *function = "safetensors_metadata";
    if (c10i_is_null(file, function, "file") || c10i_is_null(key, function, "key"))
        return NULL;
    const c10i_metadata_entry *entry = c10i_entry_find(file->metadata, key);
    return entry ? entry->value : NULL;
}
