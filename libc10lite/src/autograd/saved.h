/* A tensor that a node keeps for its backward. */
#pragma once

#include "autograd/graph.h"

typedef struct c10i_packed c10i_packed;
enum { C10I_PACKED = -2 };

/* `alias` shares the tensor's memory and has no history, so a node may save its own output. It may
 * also be C10L_NONE, or a tensor from c10i_layout_only; then `version` is -1. Once hooks have taken
 * it, `version` is C10I_PACKED. Releasing `alias` is right in each case. */
typedef struct c10i_saved {
    union {
        c10l_tensor *alias;
        c10i_packed *packed;
    };
    int64_t version;
} c10i_saved;

/* Fails for an inference tensor. */
c10l_status c10i_save(c10i_saved *saved, c10l_tensor *tensor);

/* Hands what was just saved from `tensor` to the thread's hooks, if it has any. A failure leaves it
 * saved as it was. */
c10l_status c10i_pack(c10i_saved *saved, c10l_tensor *tensor);

/* What the hooks give back, checked and deferred. */
c10l_tensor *c10i_unpack(const c10i_packed *packed);

/* The execution group of a backward that starts now. */
uint64_t c10i_group_for_backward(void);

/* For a tensor that was saved before the op wrote to it. */
void c10i_saved_accept_write(c10i_saved *saved);

/* The tensor, borrowed or deferred, with `edge` as its history. Fails if it was written to
 * since, and calls it by `name`. */
c10l_tensor *c10i_restore(const c10i_saved *saved, c10i_edge edge, const char *name);

/* A new tensor with the memory, layout, history and tangent that this one has now. The engine and a
 * user's code never share a gradient but through one, since the user may reassign it at any time,
 * from any thread. C10L_NONE and NULL pass through. */
c10l_tensor *c10i_private_alias(c10l_tensor *tensor);
