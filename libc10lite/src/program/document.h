/* A JSON text as a tree. A program's file refers ahead to its later parts, so it is read whole. */
#pragma once

#include "program/arena.h"

typedef enum c10i_json_kind {
    C10I_JSON_NULL,
    C10I_JSON_BOOL,
    C10I_JSON_INT, /* a number with no fraction that fits an int64_t */
    C10I_JSON_REAL,
    C10I_JSON_STRING,
    C10I_JSON_ARRAY,
    C10I_JSON_OBJECT,
} c10i_json_kind;

/* The members of an object may be in another order than in the text. */
typedef struct c10i_element {
    const char *key; /* in its object, or "" */
    c10i_json_kind kind;
    int32_t count; /* of `items`; 0 for the other kinds */
    union {
        int64_t integer;
        double real;
        const char *string;
        const struct c10i_element *items;
    };
} c10i_element;

/* The tree lives in `arena`. The stack traces of a graph's nodes are left out. */
const c10i_element *c10i_parse_document(c10i_arena *arena, const char *text, int64_t bytes);

/* NULL, which is no error, if `object` is NULL or no object, or lacks the key. */
const c10i_element *c10i_find(const c10i_element *object, const char *key);
