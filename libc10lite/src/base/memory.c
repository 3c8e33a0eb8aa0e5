/* Allocation that checks sizes for overflow, and arrays that grow by doubling. */
#include "base/memory.h"

#include "base/error.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 }; /* spares a short array the reallocations at 1, 2, 4 and 8 items */

void *c10i_out_of_memory(size_t bytes) {
    return c10i_fail_null(C10L_ERROR_OUT_OF_MEMORY, "out of memory: cannot allocate %zu bytes",
                          bytes);
}

void *c10i_malloc_again(size_t bytes) {
    c10l_cpu_empty_cache();
    void *memory = malloc(bytes ? bytes : 1);
    return memory ? memory : c10i_out_of_memory(bytes);
}

static size_t saturating_product(size_t count, size_t item_size) {
    size_t bytes;
    const bool overflows = __builtin_mul_overflow(count, item_size, &bytes);
    return overflows || bytes > PTRDIFF_MAX ? PTRDIFF_MAX : bytes;
}

void *c10i_calloc(size_t count, size_t item_size) {
    const size_t bytes = saturating_product(count, item_size);
    void *memory;
    if (!C10L_WITH_ROOM((memory = calloc(1, bytes ? bytes : 1)) != NULL))
        return c10i_out_of_memory(bytes);
    return memory;
}

void *c10i_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (items && needed <= *capacity)
        return items;
    size_t grown = *capacity ? *capacity * 2 : FIRST_CAPACITY;
    if (grown < needed)
        grown = needed;
    const size_t bytes = saturating_product(grown, item_size);
    void *moved;
    if (!C10L_WITH_ROOM((moved = realloc(items, bytes)) != NULL))
        return c10i_out_of_memory(bytes);
    *capacity = grown;
    return moved;
}

char *c10i_copy_string(const char *text, size_t length) {
    char *copy = c10i_malloc(length + 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}
