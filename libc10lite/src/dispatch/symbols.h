/* The symbols of a boxed call. They are set aside when it is bound, so that its own values and
 * results hold numbers only, and just a kernel that keeps symbols meets them. */
#pragma once

#include "dispatch/op.h"

/* Whether any kernel, fallback or mode, of any thread, was registered to keep symbols. If none was,
 * a caller may spare itself making them. */
bool c10i_any_kernel_keeps_symbols(void);

/* Adds 1 as such a kernel comes, and -1 as it goes. */
void c10i_count_symbol_keeper(int change);

static inline bool c10i_is_symbolic(const c10l_value *value) {
    return value->tag == C10L_TAG_SYM_INT || value->tag == C10L_TAG_SYM_INT_LIST;
}

/* Replaces a symbolic argument by its numbers, which last until c10i_end_call. One that is of the
 * wrong type is left for the checks to refuse. */
c10l_status c10i_set_aside_arg(c10i_call *call, int32_t index, c10l_value *value);

/* Replaces what a boxed kernel gave by its numbers, where that is symbolic. */
c10l_status c10i_set_aside_results(c10i_call *call);

/* Puts the call's symbols back into a copy of its arguments. */
void c10i_restore_symbols(const c10i_call *call, c10l_value *values);

void c10i_end_symbolic_call(c10i_call *call);

/* Frees what binding made, and gives a caller that passed symbols the symbolic results. */
static inline void c10i_end_call(c10i_call *call) {
    if (call->symbols)
        c10i_end_symbolic_call(call);
}

/* Marks the variable of a call that will be bound. */
#define C10I_ENDS_CALL __attribute__((cleanup(c10i_end_call)))
