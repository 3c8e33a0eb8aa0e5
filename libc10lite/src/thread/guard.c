/* The guard stack of a thread, which also holds its scopes and dispatch modes.
 *
 * The state's words always hold the values in effect. Each guard keeps, per field, the value that
 * it covered. One that ends under a newer guard of the same field hands that value up to it, which
 * is all that ending in any order takes. */
#include "base/cpu_features.h"
#include "base/error.h"
#include "base/object.h"
#include "thread/guard_requests.h"
#include "thread/guard_stack.h"

/* A loop that leaks guards gets an error before memory runs out. */
enum { MAX_ENTRIES = 1 << 20 };

_Thread_local c10i_thread_state c10i_this_thread;

static uint64_t blend(uint64_t old, uint64_t mask, uint64_t value) {
    return (old & ~mask) | (value & mask);
}

static uint64_t load_word(const c10i_thread_state *state, c10i_word word) {
    return word == C10I_WORD_FLOAT_CONTROL ? c10i_float_control() : state->settings.words[word];
}

static void store_field(c10i_thread_state *state, c10i_field field) {
    C10I_ASSERT(field.word <= C10I_WORD_FLOAT_CONTROL);
    const uint64_t value = blend(load_word(state, field.word), field.mask, field.value);
    if (field.word == C10I_WORD_FLOAT_CONTROL) {
        c10i_set_float_control(value);
        return;
    }
    state->settings.words[field.word] = value;
    if (value != 0 && field.word >= state->settings.used)
        state->settings.used = field.word + 1;
}

void c10i_set_field(c10i_field field) {
    c10i_thread_state *state = c10i_state();
    c10i_settings_of(state); /* or a guard that has ended would undo this later */
    store_field(state, field);
}

static void free_thread_state(void) {
    c10i_thread_state *state = c10i_state();
    c10i_guard_requests_close(state);
    c10i_guards_unwind(state, 0);
    C10I_ASSERT(state->entry_count == 0 && state->open_scopes == 0);
    free(state->entries);
    free((void *)state->deferred);
    state->entries = NULL;
    state->deferred = NULL;
    state->entry_capacity = 0;
    state->deferred_capacity = 0;
}

static C10I_COLD bool grow_entries(c10i_thread_state *state, size_t needed) {
    static _Atomic uint64_t threads_seen = 1; /* 0 stands for a thread that has had no guard */
    if (needed - state->gap_count > MAX_ENTRIES) {
        c10l_fail(C10L_ERROR_RUNTIME, "more than %d guards are open on this thread", MAX_ENTRIES);
        return false;
    }
    c10i_guard_entry *entries =
        c10i_grow(state->entries, &state->entry_capacity, needed, sizeof *entries);
    if (!entries)
        return false;
    state->entries = entries;
    c10i_at_thread_exit(&state->exit_hook, free_thread_state);
    /* Relaxed: the number only has to be unique. */
    if (state->last_token == 0)
        state->last_token = atomic_fetch_add_explicit(&threads_seen, 1, memory_order_relaxed)
                            << C10I_SERIAL_BITS;
    c10i_guard_requests_open(state);
    return true;
}

/* Makes room for `count` entries and returns their token, or 0. */
static c10l_guard new_token(c10i_thread_state *state, size_t count) {
    const size_t needed = state->entry_count + count;
    if ((needed > state->entry_capacity || needed > MAX_ENTRIES) && !grow_entries(state, needed))
        return 0;
    C10I_ASSERT(state->entry_count == 0 ||
                state->entries[state->entry_count - 1].token <= state->last_token);
    return ++state->last_token;
}

c10l_guard c10i_guard_begin_with_modes(const c10i_field *fields, int count, void *const *modes,
                                       size_t mode_count) {
    c10i_thread_state *state = c10i_state();
    const c10l_guard token = new_token(state, (size_t)count + mode_count);
    for (int i = 0; token && i < count; i++) {
        const c10i_field covered = {fields[i].word, fields[i].mask,
                                    load_word(state, fields[i].word)};
        state->entries[state->entry_count++] =
            (c10i_guard_entry){.token = token, .kind = C10I_ENTRY_FIELD, .covered = covered};
        store_field(state, fields[i]);
    }
    for (size_t i = 0; token && i < mode_count; i++)
        state->entries[state->entry_count++] = (c10i_guard_entry){
            .token = token, .kind = C10I_ENTRY_MODE, .mode = c10l_retain(modes[i])};
    return token;
}

c10l_guard c10i_guard_begin(const c10i_field *fields, int count) {
    return c10i_guard_begin_with_modes(fields, count, NULL, 0);
}

/* The next visible mode's entry below index `*above`, which moves to it, or NULL. */
static c10i_guard_entry *next_visible_mode(c10i_thread_state *state, size_t *above) {
    for (ptrdiff_t index; (index = c10i_older_entry(state, *above, C10I_MODE_TOPIC)) >= 0;) {
        *above = (size_t)index;
        c10i_guard_entry *entry = &state->entries[index];
        if (!entry->running)
            return entry->mode ? entry : NULL;
    }
    return NULL;
}

size_t c10i_visible_modes(void **modes, size_t count) {
    c10i_thread_state *state = c10i_state();
    size_t found = 0;
    size_t above = state->entry_count;
    for (const c10i_guard_entry *entry; (entry = next_visible_mode(state, &above)); found++) {
        if (found < count)
            modes[count - 1 - found] = entry->mode;
    }
    return found;
}

void *c10i_mode_start_running(const c10i_class *type) {
    c10i_thread_state *state = c10i_state();
    size_t above = state->entry_count;
    c10i_guard_entry *entry = next_visible_mode(state, &above);
    while (entry && ((const c10i_object *)entry->mode)->type != type)
        entry = next_visible_mode(state, &above);
    if (!entry)
        return NULL;
    entry->running = true;
    return c10l_retain(entry->mode);
}

void c10i_mode_stop_running(void *mode) {
    c10i_thread_state *state = c10i_state();
    for (ptrdiff_t i = (ptrdiff_t)state->entry_count;
         (i = c10i_older_entry(state, (size_t)i, C10I_MODE_TOPIC)) >= 0;) {
        c10i_guard_entry *entry = &state->entries[i];
        if (entry->mode == mode && entry->running) {
            entry->running = false;
            break;
        }
    }
    c10l_release(mode);
}

c10l_guard c10l_scope_begin(void) {
    c10i_thread_state *state = c10i_state();
    const c10l_guard token = new_token(state, 1);
    if (token)
        state->entries[state->entry_count++] =
            (c10i_guard_entry){.token = token,
                               .kind = C10I_ENTRY_SCOPE,
                               .deferred_below = state->deferred_count,
                               .depth = ++state->open_scopes};
    return token;
}

#undef c10l_defer
void *c10l_defer(void *object) {
    if (!c10i_is_object(object))
        return object;
    c10i_thread_state *state = c10i_state();
    void **deferred = NULL;
    if (state->open_scopes > 0)
        deferred = (void **)c10i_grow((void *)state->deferred, &state->deferred_capacity,
                                      state->deferred_count + 1, sizeof *deferred);
    else if (c10l_last_error() != C10L_ERROR_OUT_OF_MEMORY) /* or that is why there is no scope */
        c10l_fail(C10L_ERROR_RUNTIME, "defer: no scope is open on this thread");
    if (!deferred) {
        c10l_release(object);
        return NULL;
    }
    state->deferred = deferred;
    deferred[state->deferred_count++] = object;
    return object;
}

/* Gives a covered value to the oldest guard above `index` that sets the same bits, and makes it the
 * value in effect where none does. */
static void uncover(c10i_thread_state *state, c10i_field covered, ptrdiff_t index) {
    while (covered.mask &&
           (index = c10i_newer_entry(state, (size_t)index, c10i_field_topics(covered))) >= 0) {
        c10i_field *newer = &state->entries[index].covered;
        if (newer->word != covered.word)
            continue;
        newer->value = blend(newer->value, covered.mask, covered.value);
        covered.mask &= ~newer->mask;
    }
    store_field(state, covered);
}

/* Removes the entry before it releases anything, which may run code that opens and ends guards. */
static void end_entry(c10i_thread_state *state, size_t index) {
    C10I_ASSERT(index < state->entry_count);
    const c10i_guard_entry entry = state->entries[index];
    if (index + 1 == state->entry_count && state->gap_count == 0) {
        state->entry_count--;
        if (entry.kind == C10I_ENTRY_FIELD)
            store_field(state, entry.covered);
    } else {
        if (entry.kind == C10I_ENTRY_FIELD)
            uncover(state, entry.covered, (ptrdiff_t)index);
        c10i_remove_entry(state, index);
    }

    if (entry.kind == C10I_ENTRY_SCOPE) {
        C10I_ASSERT(state->open_scopes > 0);
        state->open_scopes--;
        while (state->deferred_count > entry.deferred_below)
            c10l_release(state->deferred[--state->deferred_count]);
    } else if (entry.kind == C10I_ENTRY_MODE) {
        c10l_release(entry.mode);
    }
}

/* The index of the guard's last entry, or -1. */
static inline ptrdiff_t find_entry(const c10i_thread_state *state, c10l_guard guard) {
    const ptrdiff_t top = (ptrdiff_t)state->entry_count - 1;
    if (top < 0 || state->entries[top].token < guard)
        return -1;
    return state->entries[top].token == guard ? top : c10i_search_entry(state, guard);
}

static C10I_COLD c10l_status fail_not_live(const c10i_thread_state *state, c10l_guard guard) {
    if (guard == 0)
        return c10i_null_argument("guard_end", "guard");
    if (c10i_thread_of(guard) != c10i_thread_of(state->last_token) || guard > state->last_token)
        return c10l_fail(C10L_ERROR_RUNTIME, "guard_end: the guard did not begin on this thread");
    return c10l_fail(C10L_ERROR_RUNTIME, "guard_end: the guard has already ended");
}

c10l_status c10l_guard_end(c10l_guard guard) {
    c10i_thread_state *state = c10i_state();
    ptrdiff_t index = find_entry(state, guard);
    if (index < 0)
        return fail_not_live(state, guard);
    if (state->entries[index].kind == C10I_ENTRY_SCOPE &&
        state->entries[index].depth < state->open_scopes)
        return c10l_fail(C10L_ERROR_RUNTIME, "guard_end: a scope inside this one is still open");
    for (; index >= 0; index = find_entry(state, guard))
        end_entry(state, (size_t)index);
    return C10L_OK;
}

/* The word as the guard at `index` has set it, under any newer ones. */
static uint64_t word_at(const c10i_thread_state *state, c10i_word word, size_t index) {
    uint64_t value = load_word(state, word);
    for (size_t i = state->entry_count; i-- > index + 1;) {
        const c10i_guard_entry *entry = &state->entries[i];
        if (entry->kind == C10I_ENTRY_FIELD && entry->covered.word == word)
            value = blend(value, entry->covered.mask, entry->covered.value);
    }
    return value;
}

c10l_status c10i_guard_reset(c10l_guard guard, c10i_field field) {
    c10i_thread_state *state = c10i_state();
    const ptrdiff_t index = find_entry(state, guard);
    c10i_guard_entry *entry = index < 0 ? NULL : &state->entries[index];
    if (!entry || entry->kind != C10I_ENTRY_FIELD || entry->covered.word != field.word ||
        (index > 0 && entry[-1].token == guard))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the guard is not a live one of this kind on this thread");
    uncover(state, entry->covered, index);
    entry->covered =
        (c10i_field){field.word, field.mask, word_at(state, field.word, (size_t)index)};
    uncover(state, field, index);
    return C10L_OK;
}

bool c10l_guard_is_live(c10l_guard guard) {
    return find_entry(c10i_state(), guard) >= 0;
}

void c10i_guards_unwind(c10i_thread_state *state, c10l_guard last_to_keep) {
    while (state->entry_count > 0 && state->entries[state->entry_count - 1].token > last_to_keep)
        end_entry(state, state->entry_count - 1);
}
