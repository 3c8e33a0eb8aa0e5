#include "program/files.h"

#include <stdio.h>

void write_program_file(const char *path, program_file file) {
    FILE *stream = fopen(path, "wb");
    CHECK(stream);
    CHECK_EQ((int64_t)fwrite(file.data, 1, (size_t)file.bytes, stream), file.bytes);
    CHECK_EQ(fclose(stream), 0);
}

c10l_program *load_copy(program_file file, bool trainable) {
    const c10l_program_options options = {.struct_size = sizeof options, .trainable = trainable};
    c10l_tensor *copy = c10l_tensor_from_data(file.data, &file.bytes, 1, C10L_UINT8);
    c10l_program *program =
        copy ? c10l_program_from_blob(c10l_data(copy), file.bytes, false, copy, &options) : NULL;
    c10l_release(copy);
    return program;
}

c10l_tensor *run_on(c10l_session *session, c10l_tensor *input) {
    c10l_tensor_list *outputs = c10l_session_run(session, &input, 1);
    c10l_tensor *first = c10l_tensor_list_get(outputs, 0);
    c10l_release(outputs);
    return first;
}
