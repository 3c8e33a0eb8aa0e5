/* Intrusive reference counting, with strong and weak references. */
#include "base/object.h"

#include "base/error.h"

#define STRONG_MASK (C10I_WEAK_ONE - 1)
#define WRAPPED_BIT ((uint64_t)1 << 63)

/* Objects that died while this thread was finalizing another. Queuing them in place of recursing
 * frees a chain of any length on a small stack. */
static _Thread_local struct dead_queue {
    c10i_object *head;
    bool draining;
} dead_objects;

static uint64_t strong_count(uint64_t counts) {
    return counts & STRONG_MASK;
}

static uint64_t weak_count(uint64_t counts) {
    return (counts & ~WRAPPED_BIT) / C10I_WEAK_ONE;
}

static inline void release_weak(c10i_object *object) {
    /* Acquire, on both paths: every other owner's accesses come before the free. */
    uint64_t counts = atomic_load_explicit(&object->counts, memory_order_acquire);
    if ((counts & ~WRAPPED_BIT) != C10I_WEAK_ONE)
        counts = atomic_fetch_sub_explicit(&object->counts, C10I_WEAK_ONE, memory_order_acq_rel);
    C10I_ASSERT(weak_count(counts) > 1 || (weak_count(counts) == 1 && strong_count(counts) == 0));
    if ((counts & ~WRAPPED_BIT) == C10I_WEAK_ONE)
        (object->type->deallocate ? object->type->deallocate : free)(object);
}

/* Apart, so that a release with nothing to finalize needs none of its registers. */
static __attribute__((noinline)) void finalize(c10i_object *object) {
    struct dead_queue *dead = &dead_objects;
    __asm__("" : "+r"(dead)); /* so that the address is found once, as in c10i_state */
    if (dead->draining) {
        object->next_dead = dead->head;
        dead->head = object;
        return;
    }
    dead->draining = true;
    for (;;) {
        object->type->finalize(object);
        release_weak(object);
        if (!(object = dead->head))
            break;
        dead->head = object->next_dead;
    }
    dead->draining = false;
}

c10l_tensor *c10l_none(void) {
    return C10L_NONE;
}

#undef c10l_retain
void *c10l_retain(void *handle) {
    c10i_object *object = handle;
    if (!c10i_is_object(object))
        return handle;
    /* Relaxed: the caller has a reference already, so there is nothing to order. */
    const uint64_t counts =
        atomic_fetch_add_explicit(&object->counts, C10I_STRONG_ONE, memory_order_relaxed);
    C10I_ASSERT(strong_count(counts) > 0 && strong_count(counts) < STRONG_MASK);
    return handle;
}

void c10l_release(void *handle) {
    c10i_object *object = handle;
    if (!c10i_is_object(object))
        return;
    /* Acquire, on both paths: every other owner's accesses come before the finalizer. */
    uint64_t counts = atomic_load_explicit(&object->counts, memory_order_acquire);
    if ((counts & ~WRAPPED_BIT) == (C10I_STRONG_ONE | C10I_WEAK_ONE)) {
        /* No other reference of either kind exists, so nobody can race with a plain store. */
        atomic_store_explicit(&object->counts, C10I_WEAK_ONE, memory_order_relaxed);
    } else {
        counts = atomic_fetch_sub_explicit(&object->counts, C10I_STRONG_ONE, memory_order_acq_rel);
    }
    C10I_ASSERT(strong_count(counts) > 0 && weak_count(counts) > 0);
    if (strong_count(counts) == 1 && object->type->finalize)
        finalize(object);
    else if (strong_count(counts) == 1)
        release_weak(object);
}

bool c10i_is_sole_reference(const void *handle) {
    const c10i_object *object = handle;
    /* Acquire: the caller may go on to write, after the former owners' accesses. */
    const uint64_t counts = atomic_load_explicit(&object->counts, memory_order_acquire);
    return (counts & ~WRAPPED_BIT) == (C10I_STRONG_ONE | C10I_WEAK_ONE);
}

bool c10i_release_unless_last(void *handle) {
    c10i_object *object = handle;
    uint64_t counts = atomic_load_explicit(&object->counts, memory_order_relaxed);
    while ((counts & STRONG_MASK) > 1) {
        /* Release: this owner's accesses come before the finalizer that another will run. */
        if (atomic_compare_exchange_weak_explicit(&object->counts, &counts,
                                                  counts - C10I_STRONG_ONE, memory_order_release,
                                                  memory_order_relaxed))
            return true;
    }
    return false;
}

int64_t c10l_use_count(const void *handle) {
    const c10i_object *object = handle;
    if (!c10i_is_object(object))
        return 0;
    /* Acquire: whoever finds itself the last user may write, after the others' reads. */
    return (int64_t)strong_count(atomic_load_explicit(&object->counts, memory_order_acquire));
}

c10l_weak *c10l_weak_new(void *handle) {
    c10i_object *object = handle;
    if (!c10i_is_object(object)) {
        c10i_null_argument("weak_new", "object");
        return NULL;
    }
    /* Relaxed: the caller has a reference already, so there is nothing to order. */
    const uint64_t counts =
        atomic_fetch_add_explicit(&object->counts, C10I_WEAK_ONE, memory_order_relaxed);
    C10I_ASSERT(weak_count(counts) > 0);
    return handle;
}

void c10l_weak_release(c10l_weak *weak) {
    if (weak)
        release_weak((c10i_object *)weak);
}

void *c10l_weak_lock(c10l_weak *weak) {
    c10i_object *object = (c10i_object *)weak;
    if (!object) {
        c10i_null_argument("weak_lock", "weak");
        return NULL;
    }
    /* Relaxed: only a guess for the exchange. */
    uint64_t counts = atomic_load_explicit(&object->counts, memory_order_relaxed);
    while (strong_count(counts) != 0) {
        /* Acquire: the new owner sees what earlier owners wrote before they let go. */
        if (atomic_compare_exchange_weak_explicit(&object->counts, &counts,
                                                  counts + C10I_STRONG_ONE, memory_order_acquire,
                                                  memory_order_relaxed))
            return object;
    }
    return NULL;
}

int64_t c10l_weak_use_count(const c10l_weak *weak) {
    return c10l_use_count(weak);
}

/* The mark is set and read relaxed: the binding's own lock orders its table of wrappers. */
void c10l_mark_wrapped(void *handle) {
    c10i_object *object = handle;
    if (c10i_is_object(object))
        atomic_fetch_or_explicit(&object->counts, WRAPPED_BIT, memory_order_relaxed);
}

bool c10l_is_wrapped(const void *handle) {
    const c10i_object *object = handle;
    return c10i_is_object(object) &&
           (atomic_load_explicit(&object->counts, memory_order_relaxed) & WRAPPED_BIT) != 0;
}
