/* Parsing and checking the header of a safetensors file. */
#include "io/safetensors_header.h"

#include "base/memory.h"
#include "io/json.h"
#include "tensor/shape.h"

#include <inttypes.h>
#include <string.h>

const char *const c10i_safetensors_dtypes[C10L_KNOWN_DTYPE_COUNT] = {
    [C10L_BOOL] = "BOOL",
    [C10L_UINT8] = "U8",
    [C10L_INT8] = "I8",
    [C10L_UINT16] = "U16",
    [C10L_INT16] = "I16",
    [C10L_UINT32] = "U32",
    [C10L_INT32] = "I32",
    [C10L_UINT64] = "U64",
    [C10L_INT64] = "I64",
    [C10L_FLOAT16] = "F16",
    [C10L_BFLOAT16] = "BF16",
    [C10L_FLOAT32] = "F32",
    [C10L_FLOAT64] = "F64",
    [C10L_COMPLEX64] = "C64",
    [C10L_FLOAT8_E4M3FN] = "F8_E4M3",
    [C10L_FLOAT8_E5M2] = "F8_E5M2",
    [C10L_FLOAT8_E4M3FNUZ] = "F8_E4M3FNUZ",
    [C10L_FLOAT8_E5M2FNUZ] = "F8_E5M2FNUZ",
    [C10L_FLOAT8_E8M0FNU] = "F8_E8M0",
};

static int compare_offsets(const void *a, const void *b) {
    const c10i_tensor_entry *x = a, *y = b;
    if (x->begin != y->begin)
        return x->begin < y->begin ? -1 : 1;
    return (x->end > y->end) - (x->end < y->end);
}

static c10l_status read_dtype(c10i_json *json, c10i_tensor_entry *entry) {
    entry->dtype_name = c10i_json_string(json);
    C10I_TRY(json->status);
    entry->dtype = C10L_DTYPE_INVALID;
    for (c10l_dtype dtype = 0; dtype < C10L_KNOWN_DTYPE_COUNT; dtype++) {
        const char *name = c10i_safetensors_dtypes[dtype];
        if (name && strcmp(name, entry->dtype_name) == 0)
            entry->dtype = dtype;
    }
    return C10L_OK;
}

static c10l_status read_shape(c10i_json *json, c10i_tensor_entry *entry, c10i_entry_list *sizes) {
    entry->first_size = sizes->count;
    c10i_json_open(json, '[');
    while (c10i_json_next_item(json)) {
        if (entry->ndim++ == C10L_MAX_DIMS)
            return c10l_fail(C10L_ERROR_FORMAT, "more than %d dimensions", C10L_MAX_DIMS);
        C10I_TRY(c10i_entry_append(sizes, &(int64_t){c10i_json_size(json)}));
    }
    return json->status;
}

static c10l_status read_offsets(c10i_json *json, c10i_tensor_entry *entry) {
    int count = 0;
    c10i_json_open(json, '[');
    for (; c10i_json_next_item(json); count++)
        *(count == 0 ? &entry->begin : &entry->end) = c10i_json_size(json);
    C10I_TRY(json->status);
    if (count != 2)
        return c10l_fail(C10L_ERROR_FORMAT, "data_offsets must have 2 numbers, not %d", count);
    return C10L_OK;
}

/* For a dtype that we lack, whose size is unknown, any length will do. */
static c10l_status check_order(const c10i_tensor_entry *entry) {
    if (entry->begin <= entry->end)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_FORMAT,
                     "data_offsets [%" PRId64 ", %" PRId64 "] end before they begin", entry->begin,
                     entry->end);
}

static c10l_status check_length(const c10i_tensor_entry *entry, const c10i_entry_list *all_sizes) {
    const int64_t *sizes = entry->ndim ? c10i_entry_at(all_sizes, entry->first_size) : NULL;
    if (c10i_check_sizes(sizes, entry->ndim, entry->dtype) != C10L_OK)
        return c10l_set_error(C10L_ERROR_FORMAT, c10l_last_error_message());
    const int64_t needed = c10i_product(sizes, entry->ndim) * c10i_item_size(entry->dtype);
    if (entry->end - entry->begin == needed)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_FORMAT,
                     "shape %s of %s needs %" PRId64 " bytes, but data_offsets [%" PRId64
                     ", %" PRId64 "] span %" PRId64,
                     c10i_format_ints(sizes, entry->ndim).chars, entry->dtype_name, needed,
                     entry->begin, entry->end, entry->end - entry->begin);
}

static c10l_status read_tensor(c10i_safetensors_header *header, c10i_json *json, const char *name) {
    enum { DTYPE, SHAPE, OFFSETS, FIELD_COUNT };
    static const char *const fields[FIELD_COUNT] = {"dtype", "shape", "data_offsets"};
    bool seen[FIELD_COUNT] = {false};
    c10i_tensor_entry entry = {.name = name};

    c10i_json_open(json, '{');
    for (const char *key; c10i_json_next_key(json, &key);) {
        int field = 0;
        while (field < FIELD_COUNT && strcmp(key, fields[field]) != 0)
            field++;
        if (field == FIELD_COUNT) {
            c10i_json_skip(json);
            continue;
        }
        if (seen[field])
            return c10i_fail_duplicate(key);
        seen[field] = true;
        C10I_TRY(field == DTYPE   ? read_dtype(json, &entry)
                 : field == SHAPE ? read_shape(json, &entry, &header->sizes)
                                  : read_offsets(json, &entry));
    }
    C10I_TRY(json->status);
    for (int field = 0; field < FIELD_COUNT; field++) {
        if (!seen[field])
            return c10l_fail(C10L_ERROR_FORMAT, "'%s' is missing", fields[field]);
    }
    C10I_TRY(c10i_is_dtype(entry.dtype) ? check_length(&entry, &header->sizes)
                                        : check_order(&entry));
    return c10i_entry_append(&header->tensors, &entry);
}

static c10l_status read_metadata(c10i_entry_list *metadata, c10i_json *json) {
    if (c10i_json_take_null(json))
        return C10L_OK;
    c10i_json_open(json, '{');
    for (const char *key; c10i_json_next_key(json, &key);)
        C10I_TRY(c10i_entry_append(metadata, &(c10i_metadata_entry){key, c10i_json_string(json)}));
    C10I_TRY(json->status);
    return c10i_entry_sort_unique(metadata);
}

static c10l_status read_entries(c10i_safetensors_header *header, c10i_json *json) {
    bool seen_metadata = false;
    c10i_json_open(json, '{');
    for (const char *key; c10i_json_next_key(json, &key);) {
        const bool is_metadata = strcmp(key, "__metadata__") == 0;
        if (is_metadata && seen_metadata)
            return c10i_fail_duplicate(key);
        seen_metadata |= is_metadata;
        const c10l_status status =
            is_metadata ? read_metadata(&header->metadata, json) : read_tensor(header, json, key);
        if (status != C10L_OK)
            return c10l_fail(status, "%s %s: %s", is_metadata ? "in" : "tensor",
                             c10i_quote(key).chars, c10l_last_error_message());
    }
    return c10i_json_finish(json);
}

static c10l_status fail_size(const char *qualifier, uint64_t expected, int64_t actual) {
    return c10l_fail(C10L_ERROR_FORMAT, "the file %s: expected %s%" PRIu64 " bytes, found %" PRId64,
                     expected > (uint64_t)actual ? "is cut short" : "has bytes added at its end",
                     qualifier, expected, actual);
}

/* The tensors must cover the data exactly. Leaves them in the order of their offsets. */
static c10l_status check_tiling(c10i_safetensors_header *header, int64_t file_size) {
    c10i_entry_sort(&header->tensors, compare_offsets);
    const c10i_tensor_entry *entries = header->tensors.items;
    int64_t covered = 0;
    for (size_t i = 0; i < header->tensors.count; covered = entries[i++].end) {
        if (entries[i].begin > covered)
            return c10l_fail(C10L_ERROR_FORMAT,
                             "a gap in the data: tensor %s begins at %" PRId64 ", not %" PRId64,
                             c10i_quote(entries[i].name).chars, entries[i].begin, covered);
        if (entries[i].begin < covered)
            return c10l_fail(C10L_ERROR_FORMAT,
                             "tensors overlap: %s begins at %" PRId64 ", but %s ends at %" PRId64,
                             c10i_quote(entries[i].name).chars, entries[i].begin,
                             c10i_quote(entries[i - 1].name).chars, covered);
    }
    const uint64_t expected = (uint64_t)header->data_offset + (uint64_t)covered;
    return expected == (uint64_t)file_size ? C10L_OK : fail_size("", expected, file_size);
}

static c10l_status read_length(const char *file, int64_t file_size, uint64_t *length) {
    if (file_size == 0)
        return c10l_fail(C10L_ERROR_FORMAT, "the file is empty");
    *length = 0;
    for (int i = 0; i < c10i_min(C10I_LENGTH_BYTES, file_size); i++)
        *length |= (uint64_t)(unsigned char)file[i] << 8 * i;

    if (*length > C10I_MAX_HEADER_BYTES) {
        /* Only now, since a valid length can begin like any of them: 640 does like a pickle. */
        const char *kind = c10i_identify_foreign(file, file_size);
        if (kind)
            return c10l_fail(C10L_ERROR_FORMAT, "this is not a safetensors file but %s", kind);
        return c10l_fail(C10L_ERROR_FORMAT,
                         "the header's length, %" PRIu64 " bytes, is over the limit of 100 MB; "
                         "this may not be a safetensors file",
                         *length);
    }
    if (C10I_LENGTH_BYTES + *length > (uint64_t)file_size)
        return fail_size("at least ", C10I_LENGTH_BYTES + *length, file_size);
    return C10L_OK;
}

c10l_status c10i_safetensors_header_read(c10i_safetensors_header *header, const char *file,
                                         int64_t file_size) {
    *header = (c10i_safetensors_header){
        .tensors.item_size = sizeof(c10i_tensor_entry),
        .metadata.item_size = sizeof(c10i_metadata_entry),
        .sizes.item_size = sizeof(int64_t),
    };
    uint64_t length = 0;
    C10I_TRY(read_length(file, file_size, &length));
    header->data_offset = C10I_LENGTH_BYTES + (int64_t)length;
    header->text = c10i_copy_string(file + C10I_LENGTH_BYTES, length);
    C10I_TRY(c10i_status_of(header->text));

    c10i_json json = c10i_json_start(header->text, (int64_t)length, C10I_LENGTH_BYTES);
    C10I_TRY(read_entries(header, &json));
    /* Duplicates first, or a repeated entry would be reported as overlapping itself. */
    C10I_TRY(c10i_entry_sort_unique(&header->tensors));
    C10I_TRY(check_tiling(header, file_size));
    return c10i_entry_sort_unique(&header->tensors);
}

void c10i_safetensors_header_free(c10i_safetensors_header *header) {
    free(header->text);
    free(header->tensors.items);
    free(header->metadata.items);
    free(header->sizes.items);
}
