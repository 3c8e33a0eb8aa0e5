/* The header of a safetensors file: an 8-byte length, then JSON that describes the data. */
#pragma once

#include "io/entry_list.h"
#include "io/file_errors.h"

#include <c10lite/dtype.h>
#include <string.h>

enum { C10I_LENGTH_BYTES = 8, C10I_MAX_HEADER_BYTES = 100000000 };

/* The format's name for each dtype, or NULL. */
extern const char *const c10i_safetensors_dtypes[C10L_KNOWN_DTYPE_COUNT];

typedef struct c10i_tensor_entry {
    const char *name;
    int64_t begin, end; /* in bytes, from the start of the data */
    size_t first_size;  /* an index into the header's `sizes` */
    const char *dtype_name;
    int32_t ndim;
    c10l_dtype dtype; /* C10L_DTYPE_INVALID for one that we lack */
} c10i_tensor_entry;

typedef struct c10i_metadata_entry {
    const char *name;
    const char *value;
} c10i_metadata_entry;

typedef struct c10i_safetensors_header {
    char *text; /* a copy of the JSON, which holds all the strings */
    int64_t data_offset;
    c10i_entry_list tensors;  /* of c10i_tensor_entry */
    c10i_entry_list metadata; /* of c10i_metadata_entry */
    c10i_entry_list sizes;    /* of int64_t: all the shapes, end to end */
} c10i_safetensors_header;

/* Reads the header and checks it against the file's size. Free it whether or not that succeeds. */
c10l_status c10i_safetensors_header_read(c10i_safetensors_header *header, const char *file,
                                         int64_t file_size);
void c10i_safetensors_header_free(c10i_safetensors_header *header);

static inline bool c10i_names_an_index(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && strcmp(extension, ".json") == 0;
}
