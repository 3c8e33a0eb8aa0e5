/* Every lock of the library. They are all taken around fork, so the child finds each one free and
 * what it protects whole. None is held while a caller's code runs, nor while another is taken,
 * but for C10I_LOCK_HAZARDS, which comes first, and C10I_LOCK_BUFFER_CACHE, which any
 * allocation may take and so comes last. */
#pragma once

#include <stdint.h>

typedef enum c10i_lock_id {
    C10I_LOCK_HAZARDS,
    C10I_LOCK_AUTOGRAD,
    C10I_LOCK_BACKENDS,
    C10I_LOCK_GENERATORS,
    C10I_LOCK_GUARDS,
    C10I_LOCK_HEAPS,
    C10I_LOCK_LIBRARIES,
    C10I_LOCK_OPERATORS,
    C10I_LOCK_PROFILES,
    C10I_LOCK_PROGRAMS,
    C10I_LOCK_TASKS,
    C10I_LOCK_BUFFER_CACHE,
    C10I_LOCK_COUNT,
} c10i_lock_id;

/* Once, at load. `in_child` runs in the child of a fork, with all locks free. */
void c10i_locks_init(void (*in_child)(void));

/* How many forks lie between the process that loaded the library and this one. */
uint32_t c10i_fork_count(void);

void c10i_lock(c10i_lock_id id);
void c10i_unlock(c10i_lock_id id);
