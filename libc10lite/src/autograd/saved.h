/* A tensor that a node keeps for its backward. */
#pragma once

#include "autograd/graph.h"

/* `alias` shares the tensor's memory and has no history, so a node may save its own output. It may
 * also be C10L_NONE, or a tensor from c10i_layout_only; then `version` is -1. */
typedef struct c10i_saved {
    c10l_tensor *alias;
    int64_t version;
} c10i_saved;

/* Fails for an inference tensor. */
c10l_status c10i_save(c10i_saved *saved, c10l_tensor *tensor);

/* For a tensor that was saved before the op wrote to it. */
void c10i_saved_accept_write(c10i_saved *saved);

/* The tensor, borrowed or deferred, with `edge` as its history. Fails if it was written to
 * since, and calls it by `name`. */
c10l_tensor *c10i_restore(const c10i_saved *saved, c10i_edge edge, const char *name);

/* A new tensor with the memory, layout, history and tangent that this one has now. The engine and a
 * user's code never share a gradient but through one, since the user may reassign it at any time,
 * from any thread. C10L_NONE and NULL pass through. */
c10l_tensor *c10i_private_alias(c10l_tensor *tensor);
