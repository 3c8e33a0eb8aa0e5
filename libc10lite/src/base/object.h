/* The header that every counted object starts with. */
#pragma once

#include "base/memory.h"

#include <c10lite/object.h>
#include <stdatomic.h>
#include <string.h>

typedef struct c10i_class {
    /* Frees what the object holds, with its last strong reference. May be NULL. */
    void (*finalize)(void *object);

    /* Gives up its memory, with its last reference of either kind. NULL stands for `free`. */
    void (*deallocate)(void *object);
} c10i_class;

/* `counts` holds the strong count in bits 0-31, the weak count in bits 32-62 and the "wrapped" mark
 * in bit 63. The strong references share one weak reference, so the memory outlives them all. The
 * strong count never rises from 0. */
typedef struct c10i_object {
    _Atomic uint64_t counts;
    const c10i_class *type;
    struct c10i_object *next_dead; /* used only by the thread that dropped the last reference */
} c10i_object;

#define C10I_STRONG_ONE ((uint64_t)1)
#define C10I_WEAK_ONE ((uint64_t)1 << 32)

/* Starts the header with one reference. */
static inline void *c10i_object_init(c10i_object *object, const c10i_class *type) {
    atomic_init(&object->counts, C10I_STRONG_ONE | C10I_WEAK_ONE);
    object->type = type;
    return object;
}

/* `size` bytes that start with a header holding one reference. The rest is uninitialised. */
static inline void *c10i_object_new(const c10i_class *type, size_t size) {
    c10i_object *object = c10i_malloc(size);
    return object ? c10i_object_init(object, type) : NULL;
}

/* `size` bytes that start with a header holding one reference. The rest is zeroed. */
static inline void *c10i_object_new_zeroed(const c10i_class *type, size_t size) {
    c10i_object *object = c10i_object_new(type, size);
    if (object)
        memset(object + 1, 0, size - sizeof *object);
    return object;
}

/* Whether the caller's reference is the only one, strong or weak. */
bool c10i_is_sole_reference(const void *handle);

/* Drops a reference and gives true, unless it is the last. */
bool c10i_release_unless_last(void *handle);

/* False for NULL and C10L_NONE. */
static inline bool c10i_is_object(const void *handle) {
    return (uintptr_t)handle > 1;
}
