/* Memory for many small things that die together. */
#pragma once

#include "base/error.h"

/* Starts as all zeros. */
typedef struct c10i_arena {
    struct c10i_arena_chunk *chunks;
    struct c10i_held *held;
    char *next;
    size_t bytes_left;
} c10i_arena;

/* `count` zeroed items. Like the next two, it sets the error and gives NULL when out of memory. */
void *c10i_arena_new(c10i_arena *arena, size_t count, size_t item_size);

void *c10i_arena_copy(c10i_arena *arena, const void *items, size_t count, size_t item_size);

/* Takes over a reference and returns `object`. NULL passes through. */
void *c10i_arena_hold(c10i_arena *arena, void *object);

void c10i_arena_free(c10i_arena *arena);
