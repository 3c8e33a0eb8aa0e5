/* The entries of a thread's guard stack, and the searches that a guard needs to end out of turn. */
#pragma once

#include "thread/guard.h"

typedef enum c10i_entry_kind {
    C10I_ENTRY_FIELD,
    C10I_ENTRY_SCOPE,
    C10I_ENTRY_MODE,
    C10I_ENTRY_GAP, /* has ended under a newer one; never on top */
} c10i_entry_kind;

/* The entries of one guard are adjacent and share its token. Tokens rise with the index. */
struct c10i_guard_entry {
    c10l_guard token;
    c10i_entry_kind kind;
    uint64_t span_topics; /* see guard_stack.c */
    union {
        c10i_field covered; /* of a field */
        struct {
            size_t deferred_below; /* of a scope: the references that belong to outer scopes */
            size_t depth;          /* 1 for the outermost */
        };
        struct {
            void *mode; /* of a mode: a reference, or NULL to hide the modes below */
            bool running;
        };
    };
};

/* What an entry is about, as bits. Fields that overlap have a topic in common. */
typedef uint64_t c10i_topics;
#define C10I_MODE_TOPIC ((c10i_topics)1 << 32)
c10i_topics c10i_field_topics(c10i_field field);

/* The index of the nearest entry below or above `index` with one of the topics, or -1. */
ptrdiff_t c10i_older_entry(c10i_thread_state *state, size_t index, c10i_topics topics);
ptrdiff_t c10i_newer_entry(c10i_thread_state *state, size_t index, c10i_topics topics);

/* The index of the last entry that the guard still has, or -1. */
ptrdiff_t c10i_search_entry(const c10i_thread_state *state, c10l_guard guard);

/* Removes an entry, which may move the others. */
void c10i_remove_entry(c10i_thread_state *state, size_t index);
