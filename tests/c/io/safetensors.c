/* The message for each kind of damage is tested in tests/py/io. */
#include "io/safetensors_header.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char sample_header[] =
    "{\"w\":{\"dtype\":\"F32\",\"shape\":[2,2],\"data_offsets\":[0,16]},"
    "\"__metadata__\":{\"z\":\"last\",\"format\":\"pt\"},"
    "\"scalar\":{\"shape\":[],\"dtype\":\"F32\",\"data_offsets\":[16,20],\"more\":[{}]},"
    "\"empty\":{\"dtype\":\"I64\",\"shape\":[0,3],\"data_offsets\":[16,16]}}";
static const float sample_data[] = {1, 2, 3, 4, 5};

enum { ALIGNED = 256, MISALIGNED = 257, SAMPLE_CAPACITY = 512 };

/* Fills `file` and returns its size. The header is padded to `header_length`. */
static size_t make_sample(char *file, uint64_t header_length) {
    memcpy(file, &header_length, 8);
    memset(file + 8, ' ', header_length);
    memcpy(file + 8, sample_header, sizeof sample_header - 1);
    memcpy(file + 8 + header_length, sample_data, sizeof sample_data);
    return 8 + header_length + sizeof sample_data;
}

static void remove_file(void *path) {
    remove(path);
    free(path);
}

/* The path of a sample that lasts to the end of the scope. */
static char *write_sample(uint64_t header_length) {
    static const char pattern[] = "/tmp/c10lite-test-XXXXXX";
    char *path = malloc(sizeof pattern);
    CHECK(path);
    const int descriptor = mkstemp(memcpy(path, pattern, sizeof pattern));
    CHECK(descriptor >= 0);
    char file[SAMPLE_CAPACITY];
    const size_t size = make_sample(file, header_length);
    CHECK_EQ(write(descriptor, file, size), (int64_t)size);
    close(descriptor);
    MADE(c10l_capsule_new(path, remove_file));
    return path;
}

static c10l_tensor *load_w(void *path) {
    c10l_safetensors *file = c10l_safetensors_open(path);
    c10l_tensor *tensor = c10l_safetensors_tensor(file, "w");
    c10l_release(file);
    return tensor;
}

TEST(safetensors_lists_names_and_metadata) {
    const c10l_safetensors *file = MADE(c10l_safetensors_open(write_sample(ALIGNED)));
    CHECK_EQ(c10l_safetensors_count(file), 3);
    CHECK(strcmp(c10l_safetensors_name(file, 0), "empty") == 0);
    CHECK(strcmp(c10l_safetensors_name(file, 2), "w") == 0);
    CHECK(c10l_safetensors_contains(file, "scalar"));
    CHECK(!c10l_safetensors_contains(file, "__metadata__"));
    CHECK_EQ(c10l_safetensors_metadata_count(file), 2);
    CHECK(strcmp(c10l_safetensors_metadata_key(file, 0), "format") == 0);
    CHECK(strcmp(c10l_safetensors_metadata(file, "z"), "last") == 0);
    CHECK(c10l_safetensors_metadata(file, "w") == NULL);

    CHECK_SHAPE(MADE(c10l_safetensors_tensor(file, "w")), 2, 2);
    CHECK_SHAPE(MADE(c10l_safetensors_tensor(file, "empty")), 0, 3);
    c10l_tensor *scalar = MADE(c10l_safetensors_tensor(file, "scalar"));
    CHECK_EQ(c10l_dim(scalar), 0);
    CHECK_VALUES(scalar, 5);
}

TEST(safetensors_copies_only_what_is_misaligned) {
    for (uint64_t length = ALIGNED; length <= ALIGNED + 4; length++) {
        const c10l_safetensors *file = MADE(c10l_safetensors_open(write_sample(length)));
        c10l_tensor *first = MADE(c10l_safetensors_tensor(file, "w"));
        c10l_tensor *second = MADE(c10l_safetensors_tensor(file, "w"));
        CHECK_VALUES(first, 1, 2, 3, 4);
        CHECK_EQ((uintptr_t)c10l_data(first) % sizeof(float), 0);
        CHECK_EQ(c10l_data(first) == c10l_data(second), length % sizeof(float) == 0);
    }
}

TEST(safetensors_tensor_outlives_the_file_and_never_changes_it) {
    char *path = write_sample(ALIGNED);
    c10l_tensor *tensor = MADE(load_w(path));
    CHECK_OK(c10l_mul_(tensor, tensor));
    CHECK_VALUES(MADE(load_w(path)), 1, 2, 3, 4);
    CHECK_EQ(remove(path), 0);
    CHECK_VALUES(tensor, 1, 4, 9, 16);
}

TEST(safetensors_refuses_bad_arguments) {
    char *path = write_sample(ALIGNED);
    const c10l_safetensors *file = MADE(c10l_safetensors_open(path));
    CHECK_ERROR(!c10l_safetensors_name(file, 3), C10L_ERROR_INDEX, "index 3");
    CHECK_ERROR(!c10l_safetensors_metadata_key(file, -1), C10L_ERROR_INDEX, "index -1");
    CHECK_ERROR(!c10l_safetensors_tensor(file, "x"), C10L_ERROR_VALUE, "no tensor 'x'");
    CHECK_ERROR(!c10l_safetensors_tensor(file, "x"), C10L_ERROR_VALUE, path);
    CHECK_ERROR(!c10l_safetensors_tensor(file, NULL), C10L_ERROR_VALUE, "'name' is NULL");
    CHECK_ERROR(!c10l_safetensors_metadata(file, NULL), C10L_ERROR_VALUE, "'key' is NULL");
    CHECK_ERROR(!c10l_safetensors_open(NULL), C10L_ERROR_VALUE, "'path' is NULL");
    CHECK_ERROR(c10l_safetensors_count(NULL) == -1, C10L_ERROR_VALUE, "'file' is NULL");
    CHECK_ERROR(!load_w("/"), C10L_ERROR_IO, "safetensors_open: '/': this is a folder");
    CHECK_EQ(remove(path), 0);
    CHECK_ERROR(!load_w(path), C10L_ERROR_FILE_NOT_FOUND, path);
}

TEST(safetensors_survives_allocation_failures) {
    CHECK_SURVIVES_ALLOCATION_FAILURES(load_w, write_sample(ALIGNED));
    CHECK_SURVIVES_ALLOCATION_FAILURES(load_w, write_sample(MISALIGNED));
}

/* Whether the header is accepted, in which case its tensors must lie inside the file. */
static bool is_accepted(const char *file, size_t size) {
    char *exact = malloc(size ? size : 1);
    CHECK(exact);
    c10i_safetensors_header header;
    const bool accepted =
        c10i_safetensors_header_read(&header, memcpy(exact, file, size), (int64_t)size) == C10L_OK;
    CHECK(accepted == (c10l_last_error() == C10L_OK));
    for (size_t i = 0; accepted && i < header.tensors.count; i++) {
        const c10i_tensor_entry *entry = c10i_entry_at(&header.tensors, i);
        CHECK(entry->begin >= 0 && entry->begin <= entry->end);
        CHECK(header.data_offset + entry->end <= (int64_t)size);
    }
    c10i_safetensors_header_free(&header);
    c10l_clear_error();
    free(exact);
    return accepted;
}

TEST(safetensors_survives_any_cut_and_any_changed_byte) {
    char file[SAMPLE_CAPACITY] = "";
    const size_t size = make_sample(file, ALIGNED);
    for (size_t cut = 0; cut < sizeof file; cut++)
        CHECK_EQ(is_accepted(file, cut), cut == size);
    for (size_t i = 0; i < size; i++) {
        const char original = file[i];
        for (int byte = 0; byte < 256; byte++) {
            file[i] = (char)byte;
            is_accepted(file, size);
        }
        file[i] = original;
    }
}

TEST(a_dtype_that_we_lack_fails_only_its_own_tensor) {
    char content[SAMPLE_CAPACITY];
    const int64_t size = (int64_t)make_sample(content, ALIGNED);
    char *first_dtype = strstr(content + 8, "F32");
    first_dtype[0] = 'Q';
    const c10l_safetensors *file = MADE(c10l_safetensors_from_data(content, size));
    CHECK_ERROR(!c10l_safetensors_tensor(file, "w"), C10L_ERROR_NOT_IMPLEMENTED,
                "tensor 'w': dtype 'Q32' is not supported");
    CHECK_VALUES(MADE(c10l_safetensors_tensor(file, "scalar")), 5);

    c10l_safetensors_info info;
    CHECK_OK(c10l_safetensors_tensor_info(file, "w", &info));
    CHECK(info.dtype == C10L_DTYPE_INVALID && strcmp(info.dtype_name, "Q32") == 0);
    CHECK(info.ndim == 2 && info.sizes[1] == 2 && info.offset == 8 + ALIGNED && info.bytes == 16);
    CHECK_ERROR(c10l_safetensors_tensor_info(file, "x", &info), C10L_ERROR_VALUE, "no tensor 'x'");
    CHECK_ERROR(!c10l_safetensors_from_data(content, -1), C10L_ERROR_VALUE, "bytes is -1");
}

TEST(copies_outlive_the_content_of_their_file) {
    const char *path = write_sample(ALIGNED);
    c10l_safetensors *file = c10l_safetensors_open_copying(path);
    c10l_tensor *copy = MADE(c10l_safetensors_tensor(file, "w"));
    c10l_release(file);
    CHECK_EQ(truncate(path, 0), 0);
    CHECK_VALUES(copy, 1, 2, 3, 4);
}
