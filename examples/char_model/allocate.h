#pragma once

#include <c10lite/c10lite.h>
#include <stdlib.h>

/* `count` zeroed items that last to the end of the innermost scope, or NULL with an error. */
static inline void *allocate(size_t count, size_t item_size) {
    void *memory = calloc(count, item_size);
    if (!memory) {
        c10l_fail(C10L_ERROR_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    return c10l_capsule_pointer(c10l_defer(c10l_capsule_new(memory, free)));
}
