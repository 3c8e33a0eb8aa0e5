/* Turns characters into ids and back. */
#pragma once

#include <c10lite/c10lite.h>

/* The character with the id i is the bytes from starts[i] up to starts[i + 1]. */
typedef struct {
    int64_t count;
    const char *starts[];
} vocabulary;

/* It needs `file`, and lasts to the end of the innermost scope. A failure gives NULL. */
const vocabulary *load_vocabulary(const c10l_safetensors *file);

/* Gives the id of the character at `*prompt` and moves past it. CRLF and CR are read as LF. */
c10l_status read_character(const vocabulary *known, const char **prompt, int64_t *id);

/* Whether the UTF-8 string `characters` has the character with that id. */
bool is_one_of(const vocabulary *known, int64_t id, const char *characters);

void print_character(const vocabulary *known, int64_t id);
