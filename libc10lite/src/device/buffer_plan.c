/* Records a thread's large buffers, places them in an arena, and follows that plan. */
#include "device/buffer_plan.h"

#include "base/memory.h"
#include "device/buffer_cache.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    FIRST_EVENTS = 64,
    MOST_EVENTS = 1 << 13,        /* placing them is quadratic if all buffers live at once */
    MOST_ARENA_BYTES = 256 << 20, /* half of the cache, which must keep it between passes */

    /* The cache's buffers begin on a page. A placed one begins a line into one, which tells them
     * apart, and that line points to the arena. */
    PAGE_BYTES = 4096,
    HEADER_BYTES = C10I_CACHE_LINE,
};

/* A buffer is taken or freed. */
typedef struct event {
    size_t bytes;
    size_t offset;      /* of its header in the arena, or 0 if it has no place */
    const void *buffer; /* while it is recorded and has not been freed */
    int32_t taken_at;   /* the event that took it, which may be this one */
    int32_t next_live;  /* in the list of taken events that `place` sorts by offset, or -1 */
} event;

struct c10i_buffer_plan {
    uint64_t key;
    size_t arena_bytes;
    int32_t count, capacity;
    event events[];
};

/* In its own first page. The pass and each buffer that is placed in it count as users. */
typedef struct c10i_buffer_arena {
    _Atomic int32_t users;
    size_t bytes;
} arena;

static _Thread_local c10i_buffer_pass *current;

static arena **header_of(void *buffer) {
    return (arena **)((char *)buffer - HEADER_BYTES);
}

/* Acquire and release: all that was written to it comes before its next use. */
static void leave_arena(arena *used) {
    if (atomic_fetch_sub_explicit(&used->users, 1, memory_order_acq_rel) == 1)
        c10i_cache_free(used, used->bytes);
}

static void record(c10i_buffer_pass *pass, event next) {
    c10i_buffer_plan *plan = pass->plan;
    if (!plan || plan->count == plan->capacity) {
        const int32_t capacity = plan ? 2 * plan->capacity : FIRST_EVENTS;
        plan =
            capacity <= MOST_EVENTS ? realloc(plan, sizeof *plan + capacity * sizeof next) : NULL;
        if (!plan) {
            pass->state = C10I_PASS_HAS_STRAYED;
            return;
        }
        *plan = (c10i_buffer_plan){.key = pass->key, .capacity = capacity};
        pass->plan = plan;
    }
    plan->events[pass->next] = next;
    plan->count = ++pass->next;
}

static void record_free(c10i_buffer_pass *pass, const void *buffer) {
    for (int32_t i = pass->next - 1; i >= 0; i--) {
        if (pass->plan->events[i].buffer == buffer) {
            pass->plan->events[i].buffer = NULL;
            record(pass, (event){.taken_at = i});
            return;
        }
    }
}

static size_t extent_of(const event *taken) {
    return (size_t)c10i_round_up((int64_t)taken->bytes + HEADER_BYTES, PAGE_BYTES);
}

/* Each buffer that was freed gets the lowest gap that it fits, so the same memory is used most. */
static void place(c10i_buffer_plan *plan) {
    event *events = plan->events;
    int32_t first_live = -1;
    for (int32_t i = 0; i < plan->count; i++) {
        event *taken = &events[events[i].taken_at];
        int32_t *link = &first_live;
        if (taken != &events[i]) {
            while (*link != events[i].taken_at)
                link = &events[*link].next_live;
            *link = taken->next_live;
            events[i].offset = taken->offset;
        } else if (!taken->buffer) {
            taken->offset = PAGE_BYTES;
            for (; *link >= 0 && events[*link].offset < taken->offset + extent_of(taken);
                 link = &events[*link].next_live)
                taken->offset = events[*link].offset + extent_of(&events[*link]);
            taken->next_live = *link;
            *link = i;
            if (plan->arena_bytes < taken->offset + extent_of(taken))
                plan->arena_bytes = taken->offset + extent_of(taken);
        }
    }
}

void c10i_buffer_pass_begin(c10i_buffer_pass *pass, c10i_buffer_plan *plan, uint64_t key) {
    *pass = (c10i_buffer_pass){.outer = current, .key = key, .state = C10I_PASS_RECORDS};
    if (plan && plan->key == key) {
        pass->plan = plan;
        pass->state = C10I_PASS_FOLLOWS;
    } else {
        free(plan);
    }
    current = pass;
}

c10i_buffer_plan *c10i_buffer_pass_end(c10i_buffer_pass *pass) {
    current = pass->outer;
    if (pass->arena)
        leave_arena(pass->arena);
    c10i_buffer_plan *plan = pass->plan;
    if (plan && pass->state == C10I_PASS_RECORDS)
        place(plan);
    if (plan && pass->state != C10I_PASS_HAS_STRAYED && pass->next == plan->count &&
        plan->arena_bytes <= MOST_ARENA_BYTES)
        return plan;
    free(plan);
    return NULL;
}

/* Moves on to the next event if it is this one: the taking of `bytes`, or with 0 of them the
 * freeing of what is at `offset`. Returns it, or NULL. */
static const event *follow(c10i_buffer_pass *pass, size_t bytes, size_t offset) {
    const event *next = &pass->plan->events[pass->next];
    if (pass->next < pass->plan->count && next->bytes == bytes &&
        (bytes > 0 || next->offset == offset)) {
        pass->next++;
        return next;
    }
    pass->state = C10I_PASS_HAS_STRAYED;
    return NULL;
}

static void *take_place(c10i_buffer_pass *pass, size_t offset) {
    if (!pass->arena) {
        pass->arena = c10i_cache_allocate(pass->plan->arena_bytes);
        if (!pass->arena) {
            pass->state = C10I_PASS_HAS_STRAYED;
            return NULL;
        }
        atomic_init(&pass->arena->users, 1);
        pass->arena->bytes = pass->plan->arena_bytes;
    }
    /* Relaxed: the pass is a user already. */
    atomic_fetch_add_explicit(&pass->arena->users, 1, memory_order_relaxed);
    void *buffer = (char *)pass->arena + offset + HEADER_BYTES;
    *header_of(buffer) = pass->arena;
    return buffer;
}

void *c10i_planned_allocate(size_t bytes) {
    c10i_buffer_pass *pass = current;
    const event *taken = pass && pass->state == C10I_PASS_FOLLOWS ? follow(pass, bytes, 0) : NULL;
    if (taken && taken->offset)
        return take_place(pass, taken->offset);
    void *buffer = c10i_cache_allocate(bytes);
    if (buffer && pass && pass->state == C10I_PASS_RECORDS)
        record(pass, (event){.bytes = bytes, .buffer = buffer, .taken_at = pass->next});
    return buffer;
}

void c10i_planned_free(void *buffer, size_t bytes) {
    c10i_buffer_pass *pass = current;
    if ((uintptr_t)buffer % PAGE_BYTES == 0) {
        if (pass && pass->state == C10I_PASS_RECORDS)
            record_free(pass, buffer);
        c10i_cache_free(buffer, bytes);
        return;
    }
    arena *used = *header_of(buffer);
    if (pass && pass->arena == used && pass->state == C10I_PASS_FOLLOWS)
        follow(pass, 0, (size_t)((char *)header_of(buffer) - (char *)used));
    leave_arena(used);
}
