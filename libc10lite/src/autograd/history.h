/* What ties a tensor to the graph.
 *
 * A view has the history that its op gave it, until its base is written to. From then on, and if it
 * was made before its base required grad, its history is made on demand: an as_strided of the base.
 * A write through a view gives the base a new history, and so renews those of all its views. */
#pragma once

#include "autograd/graph.h"

/* The `history` of a tensor. All fields but the last two are under C10I_LOCK_AUTOGRAD. */
typedef struct c10i_history {
    c10i_object object;
    c10i_edge edge;
    bool is_paused; /* a leaf that no longer requires grad keeps its node, for the hooks */
    bool retains_grad;
    uint64_t writes;      /* how often a recorded op has written to this tensor or its views */
    uint64_t base_writes; /* for a view: those of the base when `edge` was made */
    c10l_tensor *grad;
    _Atomic uint32_t adder;  /* see accumulate.c */
    c10l_stream last_stream; /* of the last addition, on an accelerator; the adder's to use */
} c10i_history;

/* The tensor's history, which is made if need be and lives as long as the tensor. */
c10i_history *c10i_history_of(c10l_tensor *tensor);

/* Stores a new reference to the tensor's edge. It has no node if the tensor does not require grad
 * or is C10L_NONE. */
c10l_status c10i_edge_of(c10l_tensor *tensor, c10i_edge *edge);

/* For the new result of an op. Borrows the edge. */
c10l_status c10i_set_history(c10l_tensor *tensor, c10i_edge edge);

/* Makes a view count as none. It keeps its edge, unless a write to its base has outdated that. */
void c10i_forget_base(c10l_tensor *tensor);

/* c10i_forget_base with the autograd lock held. The caller releases the result, after unlocking. */
void *c10i_forget_base_locked(c10l_tensor *tensor);

/* The rules for writing to a tensor in grad mode. `is_recorded` says whether any of the op's inputs
 * requires grad. */
c10l_status c10i_check_write(c10l_tensor *tensor, bool is_recorded);

/* A write, in two steps, so that nothing can fail once the data has changed. */
typedef struct c10i_rewrite {
    c10l_tensor *tensor; /* the one written to, or its base */
    c10i_edge edge;      /* owned */
} c10i_rewrite;

/* `written` is the edge of the new values, and is borrowed. */
c10l_status c10i_rewrite_begin(c10i_rewrite *rewrite, c10l_tensor *tensor, c10i_edge written);
void c10i_rewrite_end(c10i_rewrite *rewrite, bool has_happened);

bool c10i_has_sink(c10i_edge edge);

/* Adds to the gradient that a node's output stores, if it stores one. Keeps `grad` itself if the
 * caller's reference is the only one, and `may_keep`. */
c10l_status c10i_accumulate(c10i_edge edge, c10l_tensor *grad, bool may_keep);

/* Whether the caller's reference is the only way to the tensor's memory, which it fills. */
bool c10i_is_sole_owner(const c10l_tensor *tensor);

/* Fails unless both have one shape, dtype and device. */
c10l_status c10i_check_alike(const char *what, const c10l_tensor *given, const c10l_tensor *model);
