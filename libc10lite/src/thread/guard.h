/* The one mechanism behind every `*_begin` function. */
#pragma once

#include "thread/state.h"

/* The bits `mask` of a word, and a value for them. */
typedef struct c10i_field {
    c10i_word word;
    uint64_t mask;
    uint64_t value;
} c10i_field;

/* A plain setter. */
void c10i_set_field(c10i_field field);

/* Sets all the fields under one token, or none of them. */
c10l_guard c10i_guard_begin(const c10i_field *fields, int count);

/* Ends every guard and scope that this thread still has open. */
void c10i_guards_unwind(c10i_thread_state *state);
