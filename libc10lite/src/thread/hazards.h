/* Hazard pointers: each thread publishes the objects that its calls are reading, and the rare
 * thread that wants to change one looks through them all. Publishing is a few plain stores, since
 * the writer pays for the fence on both sides, with the membarrier system call.
 *
 * A reader publishes before it reads, and holds no lock when it does. */
#pragma once

#include "base/error.h"
#include "base/os_thread.h"

/* Enough for nested ops with no long list among their arguments, which then allocate nothing. */
enum { C10I_INLINE_HAZARDS = 32 };

/* An entry is an address, with these marks in its low bits. */
enum {
    C10I_HAZARD_INDIRECT = 1, /* it is not read itself, but something that depends on it is */
    C10I_HAZARD_LASTING = 2,  /* it outlives its frame, and a weak reference keeps the address */
};

/* Only the owning thread writes these. A writer, with C10I_LOCK_HAZARDS held, reads `count`, the
 * entries below it, and the links. `entries` and `capacity` change only under that lock. */
typedef struct c10i_hazards {
    _Atomic size_t count;
    size_t capacity; /* 0 until the thread has joined the list of all */
    _Atomic uintptr_t *entries;
    size_t lasting; /* the entries below this one stay until the outermost frame ends */
    size_t depth;   /* the number of open frames */
    struct c10i_hazards *next;
    const struct c10i_hazards *employer; /* a thread that waits for this one, or NULL */
    c10i_exit_hook exit_hook;
    _Atomic uintptr_t inline_entries[C10I_INLINE_HAZARDS];
} c10i_hazards;

/* Not 0 if a reader must take the slow way: a writer is at work, or there is no membarrier. */
extern _Atomic uint32_t c10i_hazard_alert;

/* Once, at load; and in the child of a fork, with the one thread that it has. */
void c10i_hazards_init(void);
void c10i_hazards_reset(c10i_hazards *survivor);

/* The slow ways of the functions below. */
c10l_status c10i_hazards_grow(c10i_hazards *own) C10I_COLD;
void c10i_hazards_await_writer(void) C10I_COLD;
void c10i_hazards_drop_lasting(c10i_hazards *own, size_t mark) C10I_COLD;

/* Frames nest. Each publishes entries, and withdraws them when it is closed with its mark. */
static inline size_t c10i_hazards_open(c10i_hazards *own) {
    own->depth++;
    return atomic_load_explicit(&own->count, memory_order_relaxed);
}

static inline void c10i_hazards_close(c10i_hazards *own, size_t mark) {
    own->depth--;
    if (own->lasting > mark && own->depth == 0)
        c10i_hazards_drop_lasting(own, mark);
    /* Release: a writer that no longer sees an entry is ordered after the reads that it covered. */
    atomic_store_explicit(&own->count, own->lasting > mark ? own->lasting : mark,
                          memory_order_release);
}

/* Once this returns, no other thread changes the object until the frame is closed. */
static inline c10l_status c10i_hazards_publish(c10i_hazards *own, uintptr_t entry) {
    const size_t count = atomic_load_explicit(&own->count, memory_order_relaxed);
    if (count == own->capacity)
        C10I_TRY(c10i_hazards_grow(own));
    /* Release, twice: as in c10i_hazards_close, and so that the count never leads the entry. */
    atomic_store_explicit(&own->entries[count], entry, memory_order_release);
    atomic_store_explicit(&own->count, count + 1, memory_order_release);
    /* The writer's membarrier makes this a full fence: it sees the entry, or we see its alert. */
    atomic_signal_fence(memory_order_seq_cst);
    /* Acquire: pairs with the end of the last change. */
    if (atomic_load_explicit(&c10i_hazard_alert, memory_order_acquire))
        c10i_hazards_await_writer();
    return C10L_OK;
}

/* Has the entries from `mark` on, whose objects are alive, stay until the outermost frame ends. */
void c10i_hazards_prolong(c10i_hazards *own, size_t mark);

/* Keeps every reader from publishing until c10i_hazards_admit, unless another thread has published
 * the object: then it gives false, and changes nothing. In between, nothing may block or publish.
 */
bool c10i_hazards_exclude(const c10i_hazards *own, const void *object, bool heeds_indirect);
void c10i_hazards_admit(void);
