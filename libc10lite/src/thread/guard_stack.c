/* Searching and thinning a guard stack of any depth in about logarithmic time.
 *
 * An entry that ends under newer ones leaves a gap, and the gaps are closed once they are the
 * majority. A Fenwick tree finds entries by topic: the nth entry, counted from 1, has the topics of
 * the span of entries that ends with it, whose length is the lowest set bit of n. That depends on
 * no newer entry, so the tree is extended only when a search needs it, and guards that end in turn
 * never touch it. */
#include "thread/guard_stack.h"

/* Bits 0 to 3 are the first flags, 4 to 7 all other settings, and each half's last 24 a set of
 * keys. */
c10i_topics c10i_field_topics(c10i_field field) {
    _Static_assert(C10L_KEY_COUNT <= 32 && C10I_FLAG_NO_MULTITHREADING < 16, "topics must differ");
    const c10i_topics keys = (uint32_t)field.mask & ~C10I_BACKEND_KEYS;
    switch (field.word) {
    case C10I_WORD_FLAGS:
        return (field.mask & 15) | (field.mask > 15 ? 1 << 7 : 0);
    case C10I_WORD_INCLUDED:
        return keys;
    case C10I_WORD_EXCLUDED:
        return keys << 32;
    case C10I_WORD_DEVICES:
        return 1 << 4;
    case C10I_WORD_PROFILE:
        return 1 << 5;
    case C10I_WORD_FLOAT_CONTROL:
        return 1 << 6;
    default:
        return 1 << 7;
    }
}

static c10i_topics topics_of(const c10i_guard_entry *entry) {
    if (entry->kind == C10I_ENTRY_FIELD)
        return c10i_field_topics(entry->covered);
    return entry->kind == C10I_ENTRY_MODE ? C10I_MODE_TOPIC : 0;
}

static size_t span_length(size_t n) {
    return n & -n;
}

static void summarize_span(c10i_guard_entry *entries, size_t n) {
    c10i_topics topics = topics_of(&entries[n - 1]);
    for (size_t back = 1; back < span_length(n); back *= 2)
        topics |= entries[n - 1 - back].span_topics;
    entries[n - 1].span_topics = topics;
}

static void extend_tree(c10i_thread_state *state) {
    size_t known = state->entry_count;
    while (known > 0 && state->entries[known - 1].token > state->last_in_tree)
        known--;
    while (known < state->entry_count)
        summarize_span(state->entries, ++known);
    state->last_in_tree = state->last_token;
}

ptrdiff_t c10i_older_entry(c10i_thread_state *state, size_t index, c10i_topics topics) {
    extend_tree(state);
    while (index > 0) {
        if (!(state->entries[index - 1].span_topics & topics))
            index -= span_length(index);
        else if (topics_of(&state->entries[--index]) & topics)
            return (ptrdiff_t)index;
    }
    return -1;
}

ptrdiff_t c10i_newer_entry(c10i_thread_state *state, size_t index, c10i_topics topics) {
    extend_tree(state);
    for (size_t next = index + 1; next < state->entry_count;) {
        if (topics_of(&state->entries[next]) & topics)
            return (ptrdiff_t)next;
        /* Each power of two below span_length(next) is the length of a span that starts here. */
        size_t skipped = 1;
        while (2 * skipped < span_length(next) && next + 2 * skipped <= state->entry_count &&
               !(state->entries[next + 2 * skipped - 1].span_topics & topics))
            skipped *= 2;
        next += skipped;
    }
    return -1;
}

ptrdiff_t c10i_search_entry(const c10i_thread_state *state, c10l_guard guard) {
    size_t end = 0;
    for (size_t limit = state->entry_count; end < limit;) {
        const size_t middle = (end + limit) / 2;
        if (state->entries[middle].token <= guard)
            end = middle + 1;
        else
            limit = middle;
    }
    for (ptrdiff_t i = (ptrdiff_t)end - 1; i >= 0 && state->entries[i].token == guard; i--) {
        if (state->entries[i].kind != C10I_ENTRY_GAP)
            return i;
    }
    return -1;
}

static void close_gaps(c10i_thread_state *state) {
    size_t kept = 0;
    for (size_t i = 0; i < state->entry_count; i++) {
        if (state->entries[i].kind != C10I_ENTRY_GAP)
            state->entries[kept++] = state->entries[i];
    }
    state->entry_count = kept;
    state->gap_count = 0;
    state->last_in_tree = 0;
}

void c10i_remove_entry(c10i_thread_state *state, size_t index) {
    extend_tree(state);
    state->entries[index].kind = C10I_ENTRY_GAP;
    state->gap_count++;
    for (size_t n = index + 1; n <= state->entry_count; n += span_length(n))
        summarize_span(state->entries, n);
    while (state->entry_count > 0 &&
           state->entries[state->entry_count - 1].kind == C10I_ENTRY_GAP) {
        state->entry_count--;
        state->gap_count--;
    }
    if (2 * state->gap_count > state->entry_count)
        close_gaps(state);
}
