/* Plans the large CPU buffers of work that is repeated. The first time, it records when the thread
 * takes and frees each. Later times, those that did not outlive the work have places in one arena,
 * where a new buffer takes the memory of dead ones, which is still in cache.
 *
 * A plan is only a guess. A place is given out only if all that came before went as recorded, and a
 * buffer that outlives the work after all keeps the arena alive. */
#pragma once

#include "base/common.h"

/* One block, to be given to free(). It holds no arena: each pass takes one from the cache. */
typedef struct c10i_buffer_plan c10i_buffer_plan;

/* One pass of a thread through the work. Passes may nest. */
typedef struct c10i_buffer_pass {
    c10i_buffer_plan *plan;
    struct c10i_buffer_arena *arena; /* NULL until the first place is given out */
    struct c10i_buffer_pass *outer;
    uint64_t key;
    int32_t next; /* of the plan's events */
    enum { C10I_PASS_RECORDS, C10I_PASS_FOLLOWS, C10I_PASS_HAS_STRAYED } state;
} c10i_buffer_pass;

/* Takes over `plan`, which may be NULL. The thread follows it if it was made with this `key`, and
 * otherwise records another. With no memory for the record, nothing is planned. */
void c10i_buffer_pass_begin(c10i_buffer_pass *pass, c10i_buffer_plan *plan, uint64_t key);

/* Gives the plan for the next pass, or NULL. */
c10i_buffer_plan *c10i_buffer_pass_end(c10i_buffer_pass *pass);

/* As c10i_cache_allocate and c10i_cache_free, which serve what has no place. Any thread frees. */
void *c10i_planned_allocate(size_t bytes);
void c10i_planned_free(void *buffer, size_t bytes);
