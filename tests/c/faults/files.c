/* Loading and saving while memory, mappings or the file system fail. */
#include "support/faults.h"
#include "support/folder.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static folder *new_folder(void) {
    folder *files = new_empty_folder();
    /* Strided, and so large that its copy is mapped. */
    files->tensors[0] = MADE(c10l_t(counting(C10L_FLOAT32, INTS(130, 130))));
    files->tensors[1] = counting(C10L_FLOAT32, INTS(1, 130));
    return files;
}

static void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0);
    CHECK_EQ(fclose(file), 0);
}

static bool has_text(const char *path, const char *text) {
    char found[16] = "";
    FILE *file = fopen(path, "r");
    CHECK(file);
    const size_t length = fread(found, 1, sizeof found, file);
    fclose(file);
    return length == strlen(text) && memcmp(found, text, length) == 0;
}

static int count_files(const folder *files) {
    DIR *listing = opendir(files->path);
    CHECK(listing);
    int count = -2; /* for . and .. */
    while (readdir(listing))
        count++;
    closedir(listing);
    return count;
}

static const char *const names[] = {"a", "b"};

static c10l_status save(const char *path, const folder *files, int first, int count) {
    return c10l_safetensors_save(path, names + first, files->tensors + first, count, names, names,
                                 COUNT_OF(names));
}

static c10l_tensor *load(void *path) {
    C10L_SCOPED(c10l_scope_begin());
    const c10l_safetensors *file = c10l_defer(c10l_safetensors_open(path));
    c10l_tensor *tensors[] = {c10l_defer(c10l_safetensors_tensor(file, "a")),
                              c10l_defer(c10l_safetensors_tensor(file, "b"))};
    return c10l_cat(tensors, COUNT_OF(tensors), 0);
}

static void check_survives_all(test_computation compute, void *context) {
    CHECK_SURVIVES(FAULT_ALLOCATION, C10L_ERROR_OUT_OF_MEMORY, compute, context);
    CHECK_SURVIVES(FAULT_FILE, C10L_ERROR_IO, compute, context);
}

static c10l_tensor *through_memory(void *context) {
    C10L_SCOPED(c10l_scope_begin());
    const folder *files = context;
    c10l_tensor *bytes =
        c10l_defer(c10l_safetensors_to_data(names, files->tensors, 2, names, names, 2));
    if (!bytes)
        return NULL;
    return c10l_safetensors_tensor(
        c10l_defer(c10l_safetensors_from_data(c10l_data(bytes), c10l_numel(bytes))), "a");
}

TEST(tensors_go_to_memory_and_back) {
    folder *files = new_folder();
    CHECK(same_bits(MADE(through_memory(files)), MADE(c10l_contiguous(files->tensors[0]))));
    CHECK_SURVIVES(FAULT_ALLOCATION, C10L_ERROR_OUT_OF_MEMORY, through_memory, files);
}

TEST(a_file_and_its_shards_load) {
    folder *files = new_folder();
    c10l_tensor *expected = MADE(c10l_cat(files->tensors, 2, 0));
    CHECK_OK(save(files->first, files, 0, 2));
    CHECK(same_bits(MADE(load(files->first)), expected));
    check_survives_all(load, files->first);

    CHECK_OK(save(files->first, files, 0, 1));
    CHECK_OK(save(files->second, files, 1, 1));
    write_text(files->index, "{\"metadata\": {}, \"weight_map\": {\"a\": \"1\", \"b\": \"2\"}}");
    CHECK(same_bits(MADE(load(files->index)), expected));
    check_survives_all(load, files->index);
}

static c10l_tensor *save_over_an_old_file(void *context) {
    folder *files = context;
    write_text(files->first, "old");
    const c10l_status status = save(files->first, files, 0, 2);
    CHECK_EQ(count_files(files), 1);
    CHECK_EQ(has_text(files->first, "old"), status != C10L_OK);
    return status == C10L_OK ? load(files->first) : NULL;
}

static c10l_tensor *save_a_new_file(void *context) {
    folder *files = context;
    remove(files->first);
    const c10l_status status = save(files->first, files, 0, 2);
    CHECK_EQ(count_files(files), status == C10L_OK);
    return status == C10L_OK ? load(files->first) : NULL;
}

TEST(a_failed_save_leaves_the_old_file_and_no_other) {
    folder *files = new_folder();
    check_survives_all(save_over_an_old_file, files);
    check_survives_all(save_a_new_file, files);
}

TEST(a_save_goes_on_after_short_and_interrupted_writes) {
    folder *files = new_folder();
    interrupt_writes(true);
    c10l_tensor *loaded = MADE(save_a_new_file(files));
    interrupt_writes(false);
    CHECK(same_bits(loaded, MADE(c10l_cat(files->tensors, 2, 0))));
}

typedef struct trace {
    const c10l_profile *profile;
    const folder *files;
} trace;

/* Gives the size of the file. */
static c10l_tensor *export_over_an_old_file(void *context) {
    const trace *job = context;
    const char *path = job->files->first;
    write_text(path, "old");
    const c10l_status status = c10l_profile_export_chrome_trace(job->profile, path);
    CHECK_EQ(count_files(job->files), 1);
    CHECK_EQ(has_text(path, "old"), status != C10L_OK);
    struct stat info;
    CHECK_EQ(stat(path, &info), 0);
    return status == C10L_OK ? c10l_tensor_from_number(C10L_INT(info.st_size)) : NULL;
}

TEST(a_failed_export_of_a_trace_leaves_the_old_file_and_no_other) {
    allow_lasting_allocations(); /* the record of the profiler's kernel */
    const folder *files = new_folder();
    c10l_profile *profile = MADE(c10l_profile_new());
    {
        C10L_SCOPED(c10l_profile_begin(profile));
        for (int i = 0; i < 20; i++)
            MADE(c10l_neg(files->tensors[1]));
    }
    CHECK_OK(c10l_profile_stop(profile));
    check_survives_all(export_over_an_old_file, &(trace){profile, files});
}
