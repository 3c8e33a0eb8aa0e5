/* What a fuzz target is, and what all of them share. */
#pragma once

#include <c10lite/c10lite.h>

typedef void (*input_visitor)(const char *input, size_t size);

typedef struct target {
    const char *name;

    /* Returns whether the library accepted the input, which has a 0 after its last byte. */
    bool (*run)(const char *input, size_t size);

    /* Both optional: seeds besides those in inputs/, and a check that they did their job. */
    void (*build_seeds)(input_visitor visit);
    void (*check_reach)(void);
} target;

extern const target device_target, einsum_target, ops_target, program_target, safetensors_target,
    schema_target, shard_index_target, state_dict_target, zip_target;

const target *find_target(const char *name);

/* Runs it in a scope and under the memory cap. */
bool run_input(const target *chosen, const void *input, size_t size);

/* Ends the program with the pending error and what was expected. */
_Noreturn void fail_expectation(const char *expectation);

static inline void expect(bool holds, const char *expectation) {
    if (!holds)
        fail_expectation(expectation);
}

/* A call that failed must have said why, and no other may. Clears that, and passes the flag on. */
bool check_outcome(bool succeeded);

/* A tensor that the library gave must be readable to its last element. */
void check_readable(c10l_tensor *tensor);

/* Work on more elements than this is slow and finds nothing new. */
enum { MAX_ELEMENTS = 1 << 14 };
