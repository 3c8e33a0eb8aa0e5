/* Small .pt2 files, which the build makes of the programs in tests/py/program_cases.py. */
#pragma once

#include "support/test.h"

typedef struct program_file {
    const uint8_t *data;
    int64_t bytes;
} program_file;

extern const program_file linear_file; /* x @ [[1, 3], [2, 4]] + [10, 20] */
extern const program_file accumulator_file, layers_file, medley_file, misaligned_medley_file;

void write_program_file(const char *path, program_file file);

/* A new reference to a program that lies in a copy of the file, or NULL. */
c10l_program *load_copy(program_file file, bool trainable);

/* A new reference to the first output for one input, or NULL. */
c10l_tensor *run_on(c10l_session *session, c10l_tensor *input);
