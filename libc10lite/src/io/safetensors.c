#include "base/os_file.h"
#include "io/safetensors_header.h"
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
    c10i_text quoted_path;
};

static void finalize_file(void *object) {
    c10l_safetensors *file = object;
    c10i_safetensors_header_free(&file->header);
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

c10l_safetensors *c10l_safetensors_open(const char *path) {
    if (is_null(path, "safetensors_open", "path"))
        return NULL;
    const c10i_text quoted_path = c10i_quote(path);
    c10l_safetensors *file = c10i_object_new(&file_class, sizeof *file);
    if (file) {
        file->quoted_path = quoted_path;
        file->header = (c10i_safetensors_header){0};
        file->mapping = c10i_map_file(path);
        if (file->mapping && c10i_safetensors_header_read(&file->header, file->mapping->data,
                                                          file->mapping->size) == C10L_OK)
            return file;
    }
    c10l_release(file);
    return fail_in("safetensors_open", &quoted_path);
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
    return (int64_t)file->header.tensors.count;
}

const char *c10l_safetensors_name(const c10l_safetensors *file, int64_t index) {
    if (is_null(file, "safetensors_name", "file"))
        return NULL;
    return name_at("safetensors_name", &file->header.tensors, index);
}

bool c10l_safetensors_contains(const c10l_safetensors *file, const char *name) {
    const char *function = "safetensors_contains";
    if (is_null(file, function, "file") || is_null(name, function, "name"))
        return false;
    return c10i_entry_find(&file->header.tensors, name) != NULL;
}

static c10l_tensor *make_tensor(const c10l_safetensors *file, const char *name) {
    const c10i_safetensors_header *header = &file->header;
    const c10i_tensor_entry *entry = c10i_entry_find(&header->tensors, name);
    if (!entry)
        return c10i_fail_null(C10L_ERROR_VALUE, "there is no tensor %s", c10i_quote(name).chars);

    const int64_t *sizes = entry->ndim ? c10i_entry_at(&header->sizes, entry->first_size) : NULL;
    char *data = file->mapping->data + header->data_offset + entry->begin;
    if ((uintptr_t)data % (uintptr_t)c10i_item_alignment(entry->dtype) != 0)
        return c10l_tensor_from_data(data, sizes, entry->ndim, entry->dtype);
    return c10l_tensor_from_blob(data, sizes, NULL, entry->ndim, entry->dtype, false,
                                 file->mapping);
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
    return (int64_t)file->header.metadata.count;
}

const char *c10l_safetensors_metadata_key(const c10l_safetensors *file, int64_t index) {
    if (is_null(file, "safetensors_metadata_key", "file"))
        return NULL;
    return name_at("safetensors_metadata_key", &file->header.metadata, index);
}

const char *c10l_safetensors_metadata(const c10l_safetensors *file, const char *key) {
    const char *function = "safetensors_metadata";
    if (is_null(file, function, "file") || is_null(key, function, "key"))
        return NULL;
    const c10i_metadata_entry *entry = c10i_entry_find(&file->header.metadata, key);
    return entry ? entry->value : NULL;
}
