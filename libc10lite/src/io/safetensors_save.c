/* Writing a safetensors file, to the disk or to memory. */
#include "base/builder.h"
#include "base/os_save.h"
#include "device/registry.h"
#include "io/safetensors_header.h"
#include "ops/shape/copy.h"
#include "tensor/reassign.h"

#include <c10lite/safetensors.h>
#include <inttypes.h>

/* The most of a strided or device tensor that is copied at a time. It trades memory for calls. */
enum { PIECE_BYTES = 4 << 20 };

typedef struct named_tensor {
    const char *name;
    c10l_tensor *tensor;
} named_tensor;

typedef struct file_content {
    c10i_entry_list tensors;  /* of named_tensor */
    c10i_entry_list metadata; /* of c10i_metadata_entry */
    c10i_builder header;
    int64_t bytes; /* of the whole file */
} file_content;

/* The caller's arrays. */
typedef struct request {
    const char *const *names;
    c10l_tensor *const *tensors;
    int64_t count;
    const char *const *metadata_keys, *const *metadata_values;
    int64_t metadata_count;
} request;

/* A sink, or else memory with room for the whole file. */
typedef struct output {
    c10i_sink *sink;
    char *next;
} output;

static const char function[] = "safetensors_save";

static int64_t bytes_of(const c10l_tensor *tensor) {
    return tensor->numel * c10i_item_size(tensor->dtype);
}

static c10l_status check_text(const char *text, const char *what) {
    if (!text)
        return c10i_null_argument(function, what);
    const int64_t length = (int64_t)strlen(text);
    for (int64_t at = 0, step; at < length; at += step) {
        uint32_t code;
        if ((step = c10i_utf8_decode(text + at, length - at, &code)) == 0)
            return c10l_fail(C10L_ERROR_VALUE, "one of the %s is not UTF-8 after '%.*s'", what,
                             (int)c10i_min(at, 100), text);
    }
    return C10L_OK;
}

static c10l_status add_tensor(file_content *content, const char *name, c10l_tensor *tensor) {
    C10I_TRY(check_text(name, "names"));
    if (!c10i_is_object(tensor))
        return c10i_null_argument(function, "tensors");
    if (strcmp(name, "__metadata__") == 0)
        return c10l_fail(C10L_ERROR_VALUE, "a tensor cannot be named '__metadata__'");
    if (!c10i_safetensors_dtypes[tensor->dtype])
        return c10l_fail(C10L_ERROR_VALUE, "tensor %s: the format has no %s",
                         c10i_quote(name).chars, c10l_dtype_name(tensor->dtype));
    if (c10i_device_type(tensor->device) == C10L_DEVICE_TYPE_META)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "tensor %s: a meta tensor has no data to save",
                         c10i_quote(name).chars);
    return c10i_entry_append(&content->tensors, &(named_tensor){name, tensor});
}

static c10l_status add_metadata(file_content *content, const char *key, const char *value) {
    C10I_TRY(check_text(key, "metadata_keys"));
    C10I_TRY(check_text(value, "metadata_values"));
    return c10i_entry_append(&content->metadata, &(c10i_metadata_entry){key, value});
}

/* Wider elements go first, so that every tensor is aligned in the file. */
static int compare_places(const void *a, const void *b) {
    const named_tensor *x = a, *y = b;
    const int64_t wider = c10i_item_size(y->tensor->dtype) - c10i_item_size(x->tensor->dtype);
    return wider ? (int)wider : strcmp(x->name, y->name);
}

static void append_key(c10i_builder *json, bool is_first, const char *key) {
    c10i_append(json, "%s", is_first ? "" : ",");
    c10i_append_json(json, key);
    c10i_append(json, ":");
}

static void append_metadata(c10i_builder *json, const c10i_entry_list *metadata) {
    const c10i_metadata_entry *entries = metadata->items;
    c10i_append(json, "\"__metadata__\":{");
    for (size_t i = 0; i < metadata->count; i++) {
        append_key(json, i == 0, entries[i].name);
        c10i_append_json(json, entries[i].value);
    }
    c10i_append(json, "}");
}

static void append_tensor(c10i_builder *json, const c10l_tensor *tensor, int64_t begin,
                          int64_t end) {
    c10i_append(json, "{\"dtype\":\"%s\",\"shape\":[", c10i_safetensors_dtypes[tensor->dtype]);
    for (int32_t d = 0; d < tensor->ndim; d++)
        c10i_append(json, "%s%" PRId64, d ? "," : "", tensor->sizes[d]);
    c10i_append(json, "],\"data_offsets\":[%" PRId64 ",%" PRId64 "]}", begin, end);
}

static c10l_status build_header(file_content *content) {
    if (c10i_entry_sort_unique(&content->tensors) != C10L_OK ||
        c10i_entry_sort_unique(&content->metadata) != C10L_OK)
        return c10l_set_error(C10L_ERROR_VALUE, c10l_last_error_message());
    c10i_entry_sort(&content->tensors, compare_places);

    c10i_builder *json = &content->header;
    c10i_append(json, "{");
    if (content->metadata.count > 0)
        append_metadata(json, &content->metadata);
    const named_tensor *entries = content->tensors.items;
    int64_t end = 0;
    for (size_t i = 0; i < content->tensors.count; i++) {
        const int64_t begin = end;
        if (__builtin_add_overflow(begin, bytes_of(entries[i].tensor), &end))
            return c10l_fail(C10L_ERROR_VALUE, "the tensors' size in bytes overflows");
        append_key(json, i == 0 && content->metadata.count == 0, entries[i].name);
        append_tensor(json, entries[i].tensor, begin, end);
    }
    c10i_append(json, "}%*s", (int)(-(json->length + 1) % 8), ""); /* aligns the data */
    if (json->failed)
        return c10i_pending_failure();
    if (json->length > C10I_MAX_HEADER_BYTES)
        return c10l_fail(C10L_ERROR_VALUE, "the header, %zu bytes, is over the limit of 100 MB",
                         json->length);
    if (__builtin_add_overflow(end, C10I_LENGTH_BYTES + json->length, &content->bytes))
        return c10l_fail(C10L_ERROR_VALUE, "the file's size in bytes overflows");
    return C10L_OK;
}

static c10l_status write_bytes(output *out, const void *data, size_t bytes) {
    if (out->sink)
        return c10i_sink_write(out->sink, data, bytes);
    if (bytes > 0)
        memcpy(out->next, data, bytes);
    out->next += bytes;
    return C10L_OK;
}

static c10l_status write_tensor(output *out, c10l_tensor *tensor);

/* Takes over `part`, which may be NULL. */
static c10l_status write_part(output *out, c10l_tensor *part) {
    const c10l_status status = part ? write_tensor(out, part) : c10i_pending_failure();
    c10l_release(part);
    return status;
}

static c10l_tensor *half_of(const c10l_tensor *tensor, bool second) {
    c10i_layout layout;
    c10i_layout_of(tensor, &layout);
    int32_t d = 0;
    while (tensor->sizes[d] == 1)
        d++;
    const int64_t first_size = tensor->sizes[d] / 2;
    layout.sizes[d] = second ? tensor->sizes[d] - first_size : first_size;
    layout.offset += second ? first_size * tensor->strides[d] : 0;
    return c10i_tensor_view(tensor, &layout);
}

static c10l_status write_tensor(output *out, c10l_tensor *tensor) {
    if (tensor->contiguous && tensor->device == C10L_CPU)
        return write_bytes(out, tensor->data, (size_t)bytes_of(tensor));
    if (bytes_of(tensor) > PIECE_BYTES) {
        C10I_TRY(write_part(out, half_of(tensor, false)));
        return write_part(out, half_of(tensor, true));
    }
    c10l_tensor *piece = c10i_tensor_new(tensor->sizes, tensor->ndim, tensor->dtype, C10L_CPU);
    return write_part(out, piece ? c10i_keep_if_ok(piece, c10i_copy(piece, tensor)) : NULL);
}

static c10l_status write_content(output *out, const file_content *content) {
    const uint64_t length = content->header.length;
    C10I_TRY(write_bytes(out, &length, C10I_LENGTH_BYTES));
    C10I_TRY(write_bytes(out, content->header.chars, length));
    const named_tensor *entries = content->tensors.items;
    for (size_t i = 0; i < content->tensors.count; i++)
        C10I_TRY(write_tensor(out, entries[i].tensor));
    return C10L_OK;
}

static c10l_status write_to_sink(c10i_sink *sink, const void *content) {
    return write_content(&(output){.sink = sink}, content);
}

/* `*bytes` gets a new tensor, even if writing to it fails. */
static c10l_status write_to_memory(const file_content *content, c10l_tensor **bytes) {
    *bytes = c10i_tensor_new(&content->bytes, 1, C10L_UINT8, C10L_CPU);
    if (!*bytes)
        return c10i_pending_failure();
    return write_content(&(output){.next = (*bytes)->data}, content);
}

static c10l_status check_arrays(const void *first, const void *second, int64_t count,
                                const char *names) {
    if (count < 0)
        return c10l_fail(C10L_ERROR_VALUE, "the count of %s is %" PRId64, names, count);
    return count == 0 || (first && second) ? C10L_OK : c10i_null_argument(function, names);
}

static c10l_status gather_content(file_content *content, const request *asked) {
    for (int64_t i = 0; i < asked->count; i++)
        C10I_TRY(add_tensor(content, asked->names[i], asked->tensors[i]));
    for (int64_t i = 0; i < asked->metadata_count; i++)
        C10I_TRY(add_metadata(content, asked->metadata_keys[i], asked->metadata_values[i]));
    return build_header(content);
}

/* Writes to `path`, or if that is NULL to memory. */
static c10l_status write_request(const request *asked, const char *path, c10l_tensor **bytes) {
    C10I_TRY(check_arrays(asked->names, asked->tensors, asked->count, "names or tensors"));
    C10I_TRY(check_arrays(asked->metadata_keys, asked->metadata_values, asked->metadata_count,
                          "metadata"));
    C10I_USE_SCOPE(uses, c10i_state());
    c10i_note_uses(&uses, asked->tensors, asked->count);
    file_content content = {
        .tensors.item_size = sizeof(named_tensor),
        .metadata.item_size = sizeof(c10i_metadata_entry),
    };
    c10l_status status = gather_content(&content, asked);
    if (status == C10L_OK)
        status = path ? c10i_save_streamed(path, write_to_sink, &content)
                      : write_to_memory(&content, bytes);
    free(content.tensors.items);
    free(content.metadata.items);
    free(content.header.chars);
    return status;
}

c10l_tensor *c10l_safetensors_to_data(const char *const *names, c10l_tensor *const *tensors,
                                      int64_t count, const char *const *metadata_keys,
                                      const char *const *metadata_values, int64_t metadata_count) {
    const request asked = {names, tensors, count, metadata_keys, metadata_values, metadata_count};
    c10l_tensor *bytes = NULL;
    if (write_request(&asked, NULL, &bytes) == C10L_OK)
        return bytes;
    c10l_release(bytes);
    c10i_error_add_context(function);
    return NULL;
}

c10l_status c10l_safetensors_save(const char *path, const char *const *names,
                                  c10l_tensor *const *tensors, int64_t count,
                                  const char *const *metadata_keys,
                                  const char *const *metadata_values, int64_t metadata_count) {
    if (!path)
        return c10i_null_argument(function, "path");
    if (c10i_names_an_index(path))
        return c10l_fail(C10L_ERROR_VALUE,
                         "%s: '%s' ends in .json, so it would be opened as an index of shards",
                         function, path);
    const request asked = {names, tensors, count, metadata_keys, metadata_values, metadata_count};
    const c10l_status status = write_request(&asked, path, NULL);
    if (status != C10L_OK)
        c10i_error_add_context(function);
    return status;
}
