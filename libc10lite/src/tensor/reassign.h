/* Giving a tensor that others can see another layout and storage, as `out` and replace_data do.
 * Every call that reads a layout first notes the tensor as in use, with a hazard pointer. The
 * change is refused while another thread has done so, and is otherwise one step to them.
 *
 * Two kinds of reader need no note: one that holds C10I_LOCK_AUTOGRAD, which the change takes, and
 * one that reads a single field with C10I_RELAXED_LOAD. */
#pragma once

#include "tensor/tensor.h"
#include "thread/state.h"

typedef struct c10i_use_scope {
    c10i_hazards *hazards;
    size_t mark;
} c10i_use_scope;

static inline c10i_use_scope c10i_use_scope_begin(c10i_thread_state *state) {
    return (c10i_use_scope){&state->hazards, c10i_hazards_open(&state->hazards)};
}

static inline void c10i_use_scope_end(const c10i_use_scope *scope) {
    c10i_hazards_close(scope->hazards, scope->mark);
}

/* Declares `name`, a scope that ends at the closing brace or an early return. */
#define C10I_USE_SCOPE(name, state)                                                                \
    const c10i_use_scope name __attribute__((cleanup(c10i_use_scope_end))) =                       \
        c10i_use_scope_begin(state)

/* The tensor keeps its layout and storage to the end of the scope, which is the thread's innermost.
 * It takes NULL and C10L_NONE. */
static inline void c10i_note_use(const c10i_use_scope *scope, const c10l_tensor *tensor) {
    if (!c10i_is_object(tensor))
        return;
    c10i_hazards_publish(scope->hazards, (uintptr_t)tensor);
    /* Autograd reads the layout of a view's base, if that has a history or a tangent. */
    if (tensor->base)
        c10i_hazards_publish(scope->hazards, (uintptr_t)tensor->base | C10I_HAZARD_INDIRECT);
}

static inline void c10i_note_uses(const c10i_use_scope *scope, c10l_tensor *const *tensors,
                                  int64_t count) {
    for (int64_t i = 0; i < count; i++)
        c10i_note_use(scope, tensors[i]);
}

/* Declares a scope named `uses`, and notes a first tensor in it. */
#define C10I_USE(tensor)                                                                           \
    C10I_USE_SCOPE(uses, c10i_state());                                                            \
    c10i_note_use(&uses, tensor)

/* Does c10i_tensor_assign, or fails with no effect if another thread is using the tensor. Just
 * before, `prepare` runs under the autograd lock, unless it is NULL. It gives an object to release.
 */
c10l_status c10i_reassign(c10l_tensor *tensor, c10l_tensor *source,
                          void *(*prepare)(c10l_tensor *tensor));

/* Gives a tensor another layout that lies inside its storage, and fails as c10i_reassign does. It
 * keeps its base, its history and its tangent. */
c10l_status c10i_restride(c10l_tensor *tensor, const c10i_layout *layout);
