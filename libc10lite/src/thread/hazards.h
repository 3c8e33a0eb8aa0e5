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

/* One thread's entries. Only that thread writes them, or one that it is waiting for. A writer, with
 * C10I_LOCK_HAZARDS held, reads `count`, the entries below it, and the links. `entries` and
 * `capacity` change only under that lock.
 *
 * If there is no memory for an entry, `count` passes `capacity`, and the thread then counts as
 * reading every object. So publishing cannot fail. */
typedef struct c10i_hazards {
    _Atomic size_t count;
    size_t capacity; /* 0 until the thread has joined the list of all */
    _Atomic uintptr_t *entries;
    size_t lasting; /* one past the last lasting entry, and so the least that `count` can be */
    size_t depth;   /* the number of open frames */
    struct c10i_hazards *next;
    const struct c10i_hazards *employer; /* a thread that waits for this one, or NULL */
    c10i_exit_hook exit_hook;
    _Atomic uintptr_t inline_entries[C10I_INLINE_HAZARDS];
} c10i_hazards;

/* Not 0 if a reader must take the slow way: a writer is at work, or there is no membarrier. */
extern __attribute__((visibility("hidden"))) _Atomic uint32_t c10i_hazard_alert;

/* Called once, at load. */
void c10i_hazards_init(void);

/* Called in the child of a fork, with the entries of the one thread that it has. */
void c10i_hazards_reset(c10i_hazards *survivor);

/* The slow ways of the functions below. */
void c10i_hazards_grow_and_publish(c10i_hazards *own, uintptr_t entry) C10I_COLD;
void c10i_hazards_await_writer(void) C10I_COLD;
void c10i_hazards_close_lasting(c10i_hazards *own, size_t mark) C10I_COLD;

/* Frames nest. Each publishes entries, and withdraws them when it is closed with its mark. */
static inline size_t c10i_hazards_open(c10i_hazards *own) {
    own->depth++;
    /* Relaxed, here and below: no other thread changes the count. */
    return atomic_load_explicit(&own->count, memory_order_relaxed);
}

static inline void c10i_hazards_close(c10i_hazards *own, size_t mark) {
    own->depth--;
    if (own->lasting > mark) {
        c10i_hazards_close_lasting(own, mark);
        return;
    }
    /* Release: a writer that no longer sees an entry is ordered after the reads that it covered. */
    atomic_store_explicit(&own->count, mark, memory_order_release);
}

/* Makes the first `count` entries visible, and waits for a writer that may have missed them. */
static inline void c10i_hazards_announce(c10i_hazards *own, size_t count) {
    /* Release: the count never leads the entries. */
    atomic_store_explicit(&own->count, count, memory_order_release);
    /* The writer's membarrier makes this a full fence: it sees the entry, or we see its alert. */
    atomic_signal_fence(memory_order_seq_cst);
    /* Acquire: pairs with the end of the last change. */
    if (atomic_load_explicit(&c10i_hazard_alert, memory_order_acquire))
        c10i_hazards_await_writer();
}

/* Once this returns, no other thread changes the object until the frame is closed. */
static inline void c10i_hazards_publish(c10i_hazards *own, uintptr_t entry) {
    const size_t count = atomic_load_explicit(&own->count, memory_order_relaxed);
    if (count >= own->capacity) {
        c10i_hazards_grow_and_publish(own, entry);
        return;
    }
    /* Release: this withdraws whatever the slot held, as c10i_hazards_close does. */
    atomic_store_explicit(&own->entries[count], entry, memory_order_release);
    c10i_hazards_announce(own, count + 1);
}

/* Has the entries from `mark` on, whose objects are alive, stay until the outermost frame ends.
 * An object with one reference is left out, since no other thread can come by it. */
void c10i_hazards_prolong(c10i_hazards *own, size_t mark);

/* Copies this thread's lasting entries to a thread that waits for it inside a frame. */
void c10i_hazards_pass_on(const c10i_hazards *own, c10i_hazards *employer);

/* A writer works between these two, which keep every reader from publishing. In between it may
 * neither block nor publish. */
void c10i_hazards_exclude(const c10i_hazards *own);
void c10i_hazards_admit(void);

typedef enum c10i_hazard_use { C10I_USE_NONE, C10I_USE_INDIRECT, C10I_USE_DIRECT } c10i_hazard_use;

/* For a writer: the strongest use of the object by any thread but this one and its employer. */
c10i_hazard_use c10i_hazards_find(const c10i_hazards *own, const void *object);
