#include "thread/hazards.h"

#include "base/lock.h"
#include "base/memory.h"
#include "thread/state.h"

#include <c10lite/object.h>

/* The bits of c10i_hazard_alert. */
enum { WRITING = 1, READERS_FENCE = 2 };

enum { MARKS = C10I_HAZARD_INDIRECT | C10I_HAZARD_LASTING };

_Atomic uint32_t c10i_hazard_alert;

/* Every thread that has published, under C10I_LOCK_HAZARDS. */
static c10i_hazards *first_thread;

void c10i_hazards_init(void) {
    atomic_store(&c10i_hazard_alert, c10i_can_fence_all_threads() ? 0 : READERS_FENCE);
}

void c10i_hazards_reset(c10i_hazards *survivor) {
    survivor->next = NULL;
    survivor->employer = NULL;
    first_thread = survivor->capacity > 0 ? survivor : NULL;
}

static void free_entries(const c10i_hazards *own, _Atomic uintptr_t *entries) {
    if (entries != own->inline_entries)
        free((void *)entries);
}

static void leave_list(void) {
    c10i_hazards *own = &c10i_state()->hazards;
    c10i_lock(C10I_LOCK_HAZARDS);
    c10i_hazards **link = &first_thread;
    while (*link != own)
        link = &(*link)->next;
    *link = own->next;
    c10i_unlock(C10I_LOCK_HAZARDS);
    free_entries(own, own->entries);
    /* The thread may have been cancelled inside a frame, and a later exit hook may call an op. */
    own->count = own->capacity = own->lasting = own->depth = 0;
}

static void join_list(c10i_hazards *own) {
    c10i_lock(C10I_LOCK_HAZARDS);
    own->entries = own->inline_entries;
    own->capacity = C10I_INLINE_HAZARDS;
    own->next = first_thread;
    first_thread = own;
    c10i_unlock(C10I_LOCK_HAZARDS);
    c10i_at_thread_exit(&own->exit_hook, leave_list);
}

c10l_status c10i_hazards_grow(c10i_hazards *own) {
    if (own->capacity == 0) {
        join_list(own);
        return C10L_OK;
    }
    _Atomic uintptr_t *old = own->entries;
    _Atomic uintptr_t *grown = c10i_calloc(2 * own->capacity, sizeof *grown);
    C10I_TRY(c10i_status_of((void *)grown));
    for (size_t i = 0; i < own->capacity; i++)
        atomic_init(&grown[i], old[i]);
    c10i_lock(C10I_LOCK_HAZARDS);
    own->entries = grown;
    own->capacity *= 2;
    c10i_unlock(C10I_LOCK_HAZARDS);
    free_entries(own, old);
    return C10L_OK;
}

void c10i_hazards_await_writer(void) {
    /* A read-modify-write, so that it is ordered against the writer's even with no membarrier. */
    if (atomic_fetch_or(&c10i_hazard_alert, 0) & WRITING) {
        c10i_lock(C10I_LOCK_HAZARDS);
        c10i_unlock(C10I_LOCK_HAZARDS);
    }
}

static void *object_of(uintptr_t entry) {
    return (void *)(entry & ~(uintptr_t)MARKS); /* NOLINT(performance-no-int-to-ptr) */
}

void c10i_hazards_prolong(c10i_hazards *own, size_t mark) {
    for (size_t i = mark; i < own->count; i++) {
        if (!(atomic_fetch_or(&own->entries[i], C10I_HAZARD_LASTING) & C10I_HAZARD_LASTING))
            c10l_weak_new(object_of(own->entries[i]));
    }
    own->lasting = own->count;
}

void c10i_hazards_drop_lasting(c10i_hazards *own, size_t mark) {
    for (size_t i = mark; i < own->lasting; i++) {
        const uintptr_t entry = atomic_exchange(&own->entries[i], 0);
        if (entry & C10I_HAZARD_LASTING)
            c10l_weak_release(object_of(entry));
    }
    own->lasting = mark;
}

static bool has_published(const c10i_hazards *thread, const void *object, bool heeds_indirect) {
    const size_t count = thread->count;
    for (size_t i = 0; i < count; i++) {
        const uintptr_t entry = thread->entries[i];
        if (object_of(entry) == object && (heeds_indirect || !(entry & C10I_HAZARD_INDIRECT)))
            return true;
    }
    return false;
}

bool c10i_hazards_exclude(const c10i_hazards *own, const void *object, bool heeds_indirect) {
    c10i_lock(C10I_LOCK_HAZARDS);
    const bool readers_fence = atomic_fetch_or(&c10i_hazard_alert, WRITING) & READERS_FENCE;
    const bool is_alone = !first_thread || (first_thread == own && !own->next);
    if (!readers_fence && !is_alone)
        c10i_fence_all_threads();
    for (const c10i_hazards *other = first_thread; other; other = other->next) {
        if (other != own && other != own->employer &&
            has_published(other, object, heeds_indirect)) {
            c10i_hazards_admit();
            return false;
        }
    }
    return true;
}

void c10i_hazards_admit(void) {
    atomic_fetch_and(&c10i_hazard_alert, ~(uint32_t)WRITING);
    c10i_unlock(C10I_LOCK_HAZARDS);
}
