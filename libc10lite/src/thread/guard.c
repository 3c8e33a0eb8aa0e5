/* The state's words always hold the values in effect. Each guard keeps, per field, the value that
 * it covered. One that ends under a newer guard of the same field hands that value up to it, which
 * is all that ending in any order takes. */
#include "thread/guard.h"

#include "base/error.h"
#include "base/object.h"

#include <string.h>

enum {
    MAX_ENTRIES = 1 << 20,
    SERIAL_BITS = 40, /* a token is the thread's number above a serial number */
};

typedef enum entry_kind { ENTRY_FIELD, ENTRY_SCOPE } entry_kind;

/* The entries of one guard are adjacent and share its token. */
struct c10i_guard_entry {
    c10l_guard token;
    entry_kind kind;
    union {
        c10i_field covered;    /* ENTRY_FIELD */
        size_t deferred_below; /* ENTRY_SCOPE: references that belong to outer scopes */
    };
};

_Thread_local c10i_thread_state c10i_this_thread;

static uint64_t blend(uint64_t old, uint64_t mask, uint64_t value) {
    return (old & ~mask) | (value & mask);
}

static void store_field(c10i_thread_state *state, c10i_field field) {
    uint64_t *word = &state->settings.words[field.word];
    *word = blend(*word, field.mask, field.value);
}

void c10i_set_field(c10i_field field) {
    store_field(c10i_state(), field);
}

static void free_thread_state(void) {
    c10i_thread_state *state = c10i_state();
    c10i_guards_unwind(state);
    free(state->entries);
    free((void *)state->deferred);
    state->entries = NULL;
    state->deferred = NULL;
    state->entry_capacity = 0;
    state->deferred_capacity = 0;
}

static C10I_COLD bool grow_entries(c10i_thread_state *state, size_t needed) {
    if (needed > MAX_ENTRIES) {
        c10l_fail(C10L_ERROR_RUNTIME, "more than %d guards are open on this thread", MAX_ENTRIES);
        return false;
    }
    c10i_guard_entry *entries =
        c10i_grow(state->entries, &state->entry_capacity, needed, sizeof *entries);
    if (!entries)
        return false;
    state->entries = entries;
    c10i_at_thread_exit(&state->exit_hook, free_thread_state);
    return true;
}

/* Makes room for `count` entries and returns their token, or 0. */
static c10l_guard new_token(c10i_thread_state *state, int count) {
    static _Atomic uint64_t threads_seen;
    const size_t needed = state->entry_count + (size_t)count;
    if ((needed > state->entry_capacity || needed > MAX_ENTRIES) && !grow_entries(state, needed))
        return 0;
    /* Relaxed: the number only has to be unique. */
    if (state->last_token == 0)
        state->last_token = atomic_fetch_add_explicit(&threads_seen, 1, memory_order_relaxed)
                            << SERIAL_BITS;
    return ++state->last_token;
}

c10l_guard c10i_guard_begin(const c10i_field *fields, int count) {
    c10i_thread_state *state = c10i_state();
    const c10l_guard token = new_token(state, count);
    for (int i = 0; token && i < count; i++) {
        const c10i_field covered = {fields[i].word, fields[i].mask,
                                    state->settings.words[fields[i].word]};
        state->entries[state->entry_count++] =
            (c10i_guard_entry){.token = token, .kind = ENTRY_FIELD, .covered = covered};
        store_field(state, fields[i]);
    }
    return token;
}

c10l_guard c10l_scope_begin(void) {
    c10i_thread_state *state = c10i_state();
    const c10l_guard token = new_token(state, 1);
    if (token) {
        state->entries[state->entry_count++] = (c10i_guard_entry){
            .token = token, .kind = ENTRY_SCOPE, .deferred_below = state->deferred_count};
        state->open_scopes++;
    }
    return token;
}

void *c10l_defer(void *object) {
    if (!c10i_is_object(object))
        return object;
    c10i_thread_state *state = c10i_state();
    void **deferred = NULL;
    if (state->open_scopes == 0)
        c10l_fail(C10L_ERROR_RUNTIME, "defer: no scope is open on this thread");
    else
        deferred = (void **)c10i_grow((void *)state->deferred, &state->deferred_capacity,
                                      state->deferred_count + 1, sizeof *deferred);
    if (!deferred) {
        c10l_release(object);
        return NULL;
    }
    state->deferred = deferred;
    deferred[state->deferred_count++] = object;
    return object;
}

/* Gives a covered value to the oldest guard from `newer` on that sets the same bits, and makes it
 * the value in effect where none does. */
static void uncover(c10i_thread_state *state, c10i_field covered, size_t newer) {
    for (size_t i = newer; i < state->entry_count && covered.mask; i++) {
        c10i_guard_entry *entry = &state->entries[i];
        if (entry->kind != ENTRY_FIELD || entry->covered.word != covered.word)
            continue;
        entry->covered.value = blend(entry->covered.value, covered.mask, covered.value);
        covered.mask &= ~entry->covered.mask;
    }
    store_field(state, covered);
}

/* Removes the entry before it acts: a release may run code that opens and ends guards. */
static void end_entry(c10i_thread_state *state, size_t index) {
    const c10i_guard_entry entry = state->entries[index];
    state->entry_count--;
    if (index < state->entry_count)
        memmove(&state->entries[index], &state->entries[index + 1],
                (state->entry_count - index) * sizeof entry);

    switch (entry.kind) {
    case ENTRY_FIELD:
        uncover(state, entry.covered, index);
        break;
    case ENTRY_SCOPE:
        state->open_scopes--;
        while (state->deferred_count > entry.deferred_below)
            c10l_release(state->deferred[--state->deferred_count]);
        break;
    }
}

/* The index of the guard's last entry, or -1. Tokens rise with the index. */
static ptrdiff_t find_entry(const c10i_thread_state *state, c10l_guard guard) {
    ptrdiff_t index = (ptrdiff_t)state->entry_count - 1;
    while (index >= 0 && state->entries[index].token > guard)
        index--;
    return index >= 0 && state->entries[index].token == guard ? index : -1;
}

static bool has_inner_scope(const c10i_thread_state *state, size_t index) {
    for (size_t i = index + 1; i < state->entry_count; i++) {
        if (state->entries[i].kind == ENTRY_SCOPE)
            return true;
    }
    return false;
}

static C10I_COLD c10l_status fail_not_live(const c10i_thread_state *state, c10l_guard guard) {
    if (guard == 0)
        return c10i_null_argument("guard_end", "guard");
    if (guard >> SERIAL_BITS != state->last_token >> SERIAL_BITS || guard > state->last_token)
        return c10l_fail(C10L_ERROR_RUNTIME, "guard_end: the guard did not begin on this thread");
    return c10l_fail(C10L_ERROR_RUNTIME, "guard_end: the guard has already ended");
}

c10l_status c10l_guard_end(c10l_guard guard) {
    c10i_thread_state *state = c10i_state();
    ptrdiff_t index = find_entry(state, guard);
    if (index < 0)
        return fail_not_live(state, guard);
    if (state->entries[index].kind == ENTRY_SCOPE && has_inner_scope(state, (size_t)index))
        return c10l_fail(C10L_ERROR_RUNTIME, "guard_end: a scope inside this one is still open");
    for (; index >= 0; index = find_entry(state, guard))
        end_entry(state, (size_t)index);
    return C10L_OK;
}

bool c10l_guard_is_live(c10l_guard guard) {
    return find_entry(c10i_state(), guard) >= 0;
}

void c10i_guards_unwind(c10i_thread_state *state) {
    while (state->entry_count > 0)
        end_entry(state, state->entry_count - 1);
}
