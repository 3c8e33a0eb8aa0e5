/* Heap memory for the library's own structures. The cache of buffers gives way to it. A failure
 * sets the error and gives NULL. */
#pragma once

#include "base/common.h"

#include <c10lite/cpu.h>
#include <stdlib.h>

void *c10i_out_of_memory(size_t bytes) C10I_COLD;

/* The second half of c10i_malloc, which is kept out of its callers. */
void *c10i_malloc_again(size_t bytes) C10I_COLD;

static inline void *c10i_malloc(size_t bytes) {
    void *memory = malloc(bytes ? bytes : 1);
    return memory ? memory : c10i_malloc_again(bytes);
}

/* `count` zeroed items. */
void *c10i_calloc(size_t count, size_t item_size);

/* Makes room for `needed` items and returns the array, which may have moved. On failure the old
 * array and `*capacity` are unchanged. */
void *c10i_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

char *c10i_copy_string(const char *text, size_t length);
