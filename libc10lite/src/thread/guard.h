/* The one mechanism behind every `*_begin` function. */
#pragma once

#include "base/object.h"
#include "thread/state.h"

/* The bits `mask` of a word, and a value for them. */
typedef struct c10i_field {
    c10i_word word;
    uint64_t mask;
    uint64_t value;
} c10i_field;

static inline c10i_field c10i_flag_field(uint64_t flag, bool is_set) {
    return (c10i_field){C10I_WORD_FLAGS, flag, is_set ? flag : 0};
}

/* Sets a field of the calling thread's state, with no guard to restore it. */
void c10i_set_field(c10i_field field);

/* Sets all the fields under one token, or none of them. */
c10l_guard c10i_guard_begin(const c10i_field *fields, int count);

/* Sets the fields and, under the same token, pushes `modes` on the stack of modes, outermost
 * first. A mode is an object of any class: a dispatch mode, or hooks on saved tensors. It retains
 * them. A NULL among them hides all the modes below it. */
c10l_guard c10i_guard_begin_with_modes(const c10i_field *fields, int count, void *const *modes,
                                       size_t mode_count);

/* Retargets a live guard that has one field: it restores that field, and holds `field` in its
 * place. Fails unless both fields are in the same word. */
c10l_status c10i_guard_reset(c10l_guard guard, c10i_field field);

/* The visible modes are those that are neither hidden nor running. Returns how many there are, and
 * stores the innermost `count` of them, outermost first and borrowed. */
size_t c10i_visible_modes(void **modes, size_t count);

/* Marks the innermost visible mode of a class as running, and gives a new reference, or NULL. */
void *c10i_mode_start_running(const c10i_class *type);

/* Makes a running mode visible again, if it is still on the stack, and releases it. */
void c10i_mode_stop_running(void *mode);

/* Ends every guard and scope of this thread that began after the one with this token. */
void c10i_guards_unwind(c10i_thread_state *state, c10l_guard last_to_keep);
