/* The calling thread's state. Only that thread touches it, and all zeros means the defaults. */
#pragma once

#include "base/os_thread.h"

#include <c10lite/keys.h>

/* What guards set, and what crosses to other threads, is a few words. A field is some bits of one.
 */
typedef enum c10i_word {
    C10I_WORD_FLAGS,
    C10I_WORD_INCLUDED, /* stored XOR C10I_DEFAULT_INCLUDED */
    C10I_WORD_EXCLUDED,
    C10I_WORD_DEVICES, /* a byte per device type: the current index */
    C10I_WORD_COUNT,
} c10i_word;

enum {
    C10I_FLAG_NO_GRAD = 1,
    C10I_FLAG_INFERENCE = 2,
    C10I_FLAG_NO_FORWARD_GRAD = 4,
    C10I_FLAG_NO_MULTITHREADING = 8,
};

#define C10I_DEFAULT_INCLUDED C10L_KEY_BIT(C10L_KEY_INPLACE_OR_VIEW)
#define C10I_BACKEND_KEYS ((c10l_keyset)0xFF)

typedef struct c10i_settings {
    uint64_t words[C10I_WORD_COUNT];
} c10i_settings;

typedef struct c10i_guard_entry c10i_guard_entry;

typedef struct c10i_thread_state {
    c10i_settings settings;

    bool in_parallel_region;
    int32_t thread_num;

    /* The live guards, oldest first; see guard.c. */
    c10i_guard_entry *entries;
    size_t entry_count;
    size_t entry_capacity;
    c10l_guard last_token;

    /* The references that open scopes will release. */
    void **deferred;
    size_t deferred_count;
    size_t deferred_capacity;
    size_t open_scopes;

    c10i_exit_hook exit_hook;
} c10i_thread_state;

extern _Thread_local c10i_thread_state c10i_this_thread;

/* In a shared library each use of a thread-local variable is a call, which compilers repeat freely.
 * Hiding where the address came from makes them keep it. */
static inline c10i_thread_state *c10i_state(void) {
    c10i_thread_state *state = &c10i_this_thread;
    __asm__("" : "+r"(state));
    return state;
}

static inline bool c10i_has_flag(const c10i_thread_state *state, uint64_t flag) {
    return (state->settings.words[C10I_WORD_FLAGS] & flag) != 0;
}

/* The keys of a call whose tensors have `tensor_keys`. */
static inline c10l_keyset c10i_effective_keys(const c10i_thread_state *state,
                                              c10l_keyset tensor_keys) {
    const uint64_t *words = state->settings.words;
    const c10l_keyset included = words[C10I_WORD_INCLUDED] ^ C10I_DEFAULT_INCLUDED;
    return (tensor_keys | included) & ~words[C10I_WORD_EXCLUDED];
}
