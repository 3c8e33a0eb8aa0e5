/* A JSON reader that builds no tree and never allocates: the caller asks for each value in turn.
 *
 *     c10i_json_open(json, '{');
 *     for (const char *key; c10i_json_next_key(json, &key);)
 *         ...read or skip one value...
 *     return c10i_json_finish(json);
 *
 * After a failure all calls do nothing, so `status` is checked once. */
#pragma once

#include "base/error.h"

enum { C10I_JSON_MAX_DEPTH = 64 };

typedef struct c10i_json {
    char *text;
    int64_t length;
    int64_t position;
    int64_t file_offset; /* of text[0], for messages */
    int depth, max_depth;
    bool just_opened; /* so no comma comes next */
    c10l_status status;
} c10i_json;

/* Strings are decoded in place, so `text` is overwritten and must outlive them. */
static inline c10i_json c10i_json_start(char *text, int64_t length, int64_t file_offset) {
    return (c10i_json){.text = text,
                       .length = length,
                       .file_offset = file_offset,
                       .max_depth = C10I_JSON_MAX_DEPTH};
}

/* Enters an object or an array: `bracket` is '{' or '['. */
void c10i_json_open(c10i_json *json, char bracket);

/* Whether a value follows in the object or array. If none does, they leave it. */
bool c10i_json_next_key(c10i_json *json, const char **key);
bool c10i_json_next_item(c10i_json *json);

/* Valid UTF-8, or "" on failure. Refuses U+0000, which would cut the string short. */
const char *c10i_json_string(c10i_json *json);

/* A whole number from 0 to INT64_MAX, or 0 on failure. */
int64_t c10i_json_size(c10i_json *json);

/* Passes over a number, and gives its first character. No NUL follows the last. */
const char *c10i_json_number(c10i_json *json);

/* The first byte of the next value, which tells its kind; or -1 at the end. */
int c10i_json_peek(c10i_json *json);

/* Reads a null if that is what comes next. */
bool c10i_json_take_null(c10i_json *json);

/* Checks the syntax of any value and drops it. */
void c10i_json_skip(c10i_json *json);

/* Checks that only white space is left, and returns `status`. */
c10l_status c10i_json_finish(c10i_json *json);
