/* The list of all threads' hazard pointers, and the writer's side of them. */
#include "thread/hazards.h"

#include "base/lock.h"
#include "thread/state.h"

#include <c10lite/cpu.h>
#include <c10lite/object.h>
#include <stdlib.h>

/* The bits of c10i_hazard_alert. */
enum { WRITING = 1, READERS_FENCE = 2 };

enum { MARKS = C10I_HAZARD_INDIRECT | C10I_HAZARD_LASTING };

/* It is waited at most once in a process, so it is far above the time that a store stays in a
 * processor's buffer. */
enum { STORE_DRAIN_NS = 10 * 1000 * 1000 };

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

static void *object_of(uintptr_t entry) {
    return (void *)(entry & ~(uintptr_t)MARKS); /* NOLINT(performance-no-int-to-ptr) */
}

/* The end of the entries below `end` for which there was room. */
static size_t stored_end(const c10i_hazards *thread, size_t end) {
    return end < thread->capacity ? end : thread->capacity;
}

static void free_entries(const c10i_hazards *own, _Atomic uintptr_t *entries) {
    if (entries != own->inline_entries)
        free((void *)entries);
}

static void leave_list(void) {
    c10i_hazards *own = &c10i_state()->hazards;
    /* The thread may be ending inside a frame, and a later exit hook may call an op. */
    own->depth = 0;
    c10i_hazards_close_lasting(own, 0);
    c10i_lock(C10I_LOCK_HAZARDS);
    c10i_hazards **link = &first_thread;
    while (*link != own)
        link = &(*link)->next;
    *link = own->next;
    c10i_unlock(C10I_LOCK_HAZARDS);
    free_entries(own, own->entries);
    own->capacity = 0;
}

static void join_list(c10i_hazards *own) {
    C10I_ASSERT(own == &c10i_state()->hazards);
    c10i_lock(C10I_LOCK_HAZARDS);
    own->entries = own->inline_entries;
    own->capacity = C10I_INLINE_HAZARDS;
    own->next = first_thread;
    first_thread = own;
    c10i_unlock(C10I_LOCK_HAZARDS);
    c10i_at_thread_exit(&own->exit_hook, leave_list);
}

/* Does nothing if there is no memory, and sets no error. */
static void double_capacity(c10i_hazards *own) {
    _Atomic uintptr_t *old = own->entries;
    _Atomic uintptr_t *grown;
    if (!C10L_WITH_ROOM((grown = calloc(2 * own->capacity, sizeof *grown)) != NULL))
        return;
    for (size_t i = 0; i < own->capacity; i++)
        atomic_init(&grown[i], old[i]);
    c10i_lock(C10I_LOCK_HAZARDS);
    own->entries = grown;
    own->capacity *= 2;
    c10i_unlock(C10I_LOCK_HAZARDS);
    free_entries(own, old);
}

void c10i_hazards_grow_and_publish(c10i_hazards *own, uintptr_t entry) {
    const size_t count = own->count;
    if (own->capacity == 0)
        join_list(own);
    else if (count == own->capacity) /* once an entry has been lost, more room would hide that */
        double_capacity(own);
    if (count < own->capacity)
        own->entries[count] = entry;
    c10i_hazards_announce(own, count + 1);
}

void c10i_hazards_await_writer(void) {
    /* A read-modify-write, so that it is ordered against the writer's even with no membarrier. */
    if (atomic_fetch_or(&c10i_hazard_alert, 0) & WRITING) {
        c10i_lock(C10I_LOCK_HAZARDS);
        c10i_unlock(C10I_LOCK_HAZARDS);
    }
}

void c10i_hazards_prolong(c10i_hazards *own, size_t mark) {
    const size_t count = own->count;
    for (size_t i = mark; i < stored_end(own, count); i++) {
        void *object = object_of(own->entries[i]);
        if (c10l_use_count(object) > 1 &&
            !(atomic_fetch_or(&own->entries[i], C10I_HAZARD_LASTING) & C10I_HAZARD_LASTING)) {
            c10l_weak_new(object);
            own->lasting = i + 1;
        }
    }
    if (count > own->capacity)
        own->lasting = count;
}

void c10i_hazards_pass_on(const c10i_hazards *own, c10i_hazards *employer) {
    C10I_ASSERT(employer->depth > 0);
    for (size_t i = 0; i < stored_end(own, own->lasting); i++) {
        const uintptr_t entry = own->entries[i];
        if (!(entry & C10I_HAZARD_LASTING))
            continue;
        c10i_hazards_publish(employer, entry);
        employer->lasting = employer->count;
        if (employer->lasting <= employer->capacity)
            c10l_weak_new(object_of(entry));
    }
}

/* A withdrawn entry below a lasting one is cleared where it lies. If the lasting one moved down, a
 * writer that is scanning upwards could miss it. */
void c10i_hazards_close_lasting(c10i_hazards *own, size_t mark) {
    const bool is_outermost = own->depth == 0;
    for (size_t i = mark; i < stored_end(own, own->lasting); i++) {
        const uintptr_t entry = own->entries[i];
        const bool is_lasting = entry & C10I_HAZARD_LASTING;
        if (entry && (is_outermost || !is_lasting))
            own->entries[i] = 0;
        if (is_outermost && is_lasting)
            c10l_weak_release(object_of(entry));
    }
    if (is_outermost)
        own->lasting = mark;
    own->count = own->lasting;
}

void c10i_hazards_exclude(const c10i_hazards *own) {
    c10i_lock(C10I_LOCK_HAZARDS);
    const bool readers_fence = atomic_fetch_or(&c10i_hazard_alert, WRITING) & READERS_FENCE;
    const bool is_alone = !first_thread || (first_thread == own && !own->next);
    if (readers_fence || is_alone || c10i_fence_all_threads())
        return;
    /* The system call has been forbidden since the load, as by seccomp. Readers fence from now on.
     * Those that did not are given time for their stores to arrive. */
    atomic_fetch_or(&c10i_hazard_alert, READERS_FENCE);
    c10i_sleep(STORE_DRAIN_NS);
}

void c10i_hazards_admit(void) {
    atomic_fetch_and(&c10i_hazard_alert, ~(uint32_t)WRITING);
    c10i_unlock(C10I_LOCK_HAZARDS);
}

static c10i_hazard_use use_by(const c10i_hazards *thread, const void *object) {
    const size_t count = thread->count;
    c10i_hazard_use use = count > thread->capacity ? C10I_USE_DIRECT : C10I_USE_NONE;
    for (size_t i = 0; i < count && use != C10I_USE_DIRECT; i++) {
        const uintptr_t entry = thread->entries[i];
        if (object_of(entry) == object)
            use = entry & C10I_HAZARD_INDIRECT ? C10I_USE_INDIRECT : C10I_USE_DIRECT;
    }
    return use;
}

c10i_hazard_use c10i_hazards_find(const c10i_hazards *own, const void *object) {
    C10I_ASSERT(c10i_hazard_alert & WRITING);
    c10i_hazard_use strongest = C10I_USE_NONE;
    for (const c10i_hazards *other = first_thread; other; other = other->next) {
        const bool is_exempt = other == own || other == own->employer;
        const c10i_hazard_use use = is_exempt ? C10I_USE_NONE : use_by(other, object);
        if (use > strongest)
            strongest = use;
    }
    return strongest;
}
