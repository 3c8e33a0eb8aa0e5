/* The calling thread's state. Only that thread touches it, and all zeros means the defaults. */
#pragma once

#include "thread/hazards.h"

#include <c10lite/device.h>
#include <c10lite/keys.h>

enum { C10I_STREAM_NUMBER_BITS = 16, C10I_STREAMS_PER_WORD = 64 / C10I_STREAM_NUMBER_BITS };

/* The settings, which guards change and snapshots carry to other threads, are these 64-bit words.
 */
typedef enum c10i_word {
    C10I_WORD_FLAGS,
    C10I_WORD_INCLUDED, /* stored XOR C10I_DEFAULT_INCLUDED */
    C10I_WORD_EXCLUDED,
    C10I_WORD_DEVICES, /* a byte per device type: the current index */
    C10I_WORD_PROFILE, /* the number of the profile that the thread's ops go to */
    C10I_WORD_DEFAULT_DEVICE,
    C10I_WORD_EXEC_GROUP,
    C10I_WORD_STREAMS, /* from here on, 16 bits per device: the number of its current stream */
    C10I_WORD_COUNT = C10I_WORD_STREAMS +
        C10L_MAX_DEVICE_TYPES * C10L_MAX_DEVICES / C10I_STREAMS_PER_WORD,

    /* A guard can set this one too, but it lives in the processor. */
    C10I_WORD_FLOAT_CONTROL = C10I_WORD_COUNT,
} c10i_word;

enum {
    C10I_FLAG_NO_GRAD = 1,
    C10I_FLAG_INFERENCE = 2,
    C10I_FLAG_NO_FORWARD_GRAD = 4,
    C10I_FLAG_NO_MULTITHREADING = 8,
    C10I_FLAG_VIEW_REPLAY = 1 << 4,
    C10I_FLAG_NO_GRAD_LAYOUT_POLICY = 1 << 5,
    C10I_FLAG_ANOMALY = 1 << 6,
    C10I_FLAG_NO_NAN_CHECK = 1 << 7,
    C10I_FLAG_SAVED_HOOKS = 1 << 8, /* the stack of modes may have some */
    C10I_FLAG_PARTIAL_BACKWARD = 1 << 9,
    C10I_FLAG_AUTOCAST_DTYPES = 1 << 10, /* the first of three, one for each key */
};

#define C10I_DEFAULT_INCLUDED C10L_KEY_BIT(C10L_KEY_INPLACE_OR_VIEW)
#define C10I_BACKEND_KEYS ((c10l_keyset)0xFF)

typedef struct c10i_settings {
    uint32_t used; /* the words from here on are 0, so most copies are short */
    uint64_t words[C10I_WORD_COUNT];
} c10i_settings;

static inline void c10i_settings_copy(c10i_settings *to, const c10i_settings *from) {
    for (uint32_t word = from->used; word < to->used; word++)
        to->words[word] = 0;
    for (uint32_t word = 0; word < from->used; word++)
        to->words[word] = from->words[word];
    to->used = from->used;
}

static inline bool c10i_settings_equal(const c10i_settings *a, const c10i_settings *b) {
    bool are_equal = a->used == b->used;
    for (uint32_t word = 0; are_equal && word < a->used; word++)
        are_equal = a->words[word] == b->words[word];
    return are_equal;
}

typedef struct c10i_guard_entry c10i_guard_entry;
typedef struct c10i_guard_request c10i_guard_request;

/* Where other threads ask this one to end guards. All but `requests` changes under
 * C10I_LOCK_GUARDS. */
typedef struct c10i_guard_inbox {
    _Atomic(c10i_guard_request *) requests;
    bool is_open;
    uint64_t thread_number;
    struct c10i_thread_state *next_thread;
} c10i_guard_inbox;

typedef struct c10i_thread_state {
    c10i_settings settings; /* to be read through c10i_settings_of */

    bool in_parallel_region;
    bool serves_launch; /* it is an intra-op worker, and its loop's caller is a launched task */
    int32_t thread_num;

    /* For the profiler: the bytes of all the tensors that this thread has made. */
    int64_t allocated_bytes;

    /* The live guards, oldest first; see guard.c. */
    c10i_guard_entry *entries;
    size_t entry_count;
    size_t entry_capacity;
    c10l_guard last_token;
    size_t gap_count; /* for these two, see guard_stack.c */
    c10l_guard last_in_tree;

    /* The references that open scopes will release. */
    void **deferred;
    size_t deferred_count;
    size_t deferred_capacity;
    size_t open_scopes;

    c10i_exit_hook exit_hook;

    /* The only parts that other threads use. */
    c10i_guard_inbox inbox;
    c10i_hazards hazards;
} c10i_thread_state;

extern _Thread_local c10i_thread_state c10i_this_thread;

/* In a shared library each use of a thread-local variable is a call, which compilers repeat freely.
 * Hiding where the address came from makes them keep it. */
static inline c10i_thread_state *c10i_state(void) {
    c10i_thread_state *state = &c10i_this_thread;
    __asm__("" : "+r"(state));
    return state;
}

void c10i_serve_guard_requests(c10i_thread_state *own) C10I_COLD;

/* The settings in effect, without the guards that other threads have ended. */
static inline const c10i_settings *c10i_settings_of(c10i_thread_state *own) {
    /* Relaxed: whatever told this thread of such an end has ordered the request before it. */
    if (atomic_load_explicit(&own->inbox.requests, memory_order_relaxed))
        c10i_serve_guard_requests(own);
    return &own->settings;
}

static inline bool c10i_has_flag(c10i_thread_state *state, uint64_t flag) {
    return (c10i_settings_of(state)->words[C10I_WORD_FLAGS] & flag) != 0;
}

/* The keys of a call whose tensors have `tensor_keys`. */
static inline c10l_keyset c10i_effective_keys(c10i_thread_state *state, c10l_keyset tensor_keys) {
    const uint64_t *words = c10i_settings_of(state)->words;
    const c10l_keyset included = words[C10I_WORD_INCLUDED] ^ C10I_DEFAULT_INCLUDED;
    return (tensor_keys | included) & ~words[C10I_WORD_EXCLUDED];
}
