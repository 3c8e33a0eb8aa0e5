/* The graph that ops record. Nodes own the nodes of their inputs and never a tensor with a history,
 * so the graph has no cycles. */
#pragma once

#include "tensor/tensor.h"

#include <c10lite/autograd.h>
#include <c10lite/stream.h>

/* Where a gradient goes: to one output of a node, which the edge owns. NULL means nowhere. */
typedef struct c10i_edge {
    c10l_node *node;
    int32_t output;
} c10i_edge;

/* One run of a node. It runs in a scope of its own, and in grad mode only if the graph of the
 * backward is wanted. */
typedef struct c10i_backward_step {
    c10l_node *node;
    c10l_tensor *const *grads; /* of each output, or C10L_NONE; at least one is there */
    const bool *wanted;        /* for each input */

    /* For each input. They start as C10L_NONE, which stands for zeros, and are borrowed or
     * deferred. The engine sums over what was broadcast and converts the dtype and the device. NULL
     * fails. */
    c10l_tensor **input_grads;
} c10i_backward_step;

typedef c10l_status (*c10i_apply)(void *state, const c10i_backward_step *step);

typedef struct c10i_node_output {
    c10l_tensor *like; /* from c10i_layout_only; NULL if the output is not differentiable */
    c10l_hook *hooks;  /* a list, or NULL */
    c10l_weak *sink;   /* the history that stores this gradient, or NULL */
} c10i_node_output;

/* Once a node is in the graph, only `state`, `is_spent`, `has_hooks` and the `hooks` and `sink` of
 * its outputs change, under C10I_LOCK_AUTOGRAD. Its `sequence` is above that of each of its inputs'
 * nodes. */
struct c10l_node {
    c10i_object object;
    uint64_t sequence;
    c10l_stream stream; /* of its forward op, on an accelerator; or 0 */
    const char *name;
    c10i_apply apply; /* NULL for a leaf's node */
    void *state;      /* an object, or NULL */
    void *name_owner; /* an object that keeps `name` alive, or NULL */
    char *origin;     /* where it was recorded, under anomaly detection; or NULL */
    bool is_one_shot; /* the state has saved tensors, and goes when backward has passed */
    bool is_spent;
    atomic_bool has_hooks; /* before or after it; they are in the list of its first output */
    int32_t replay_length; /* the nodes from a view that can be replayed to its base; or 0 */
    int32_t input_count;
    int32_t output_count;
    c10i_node_output *outputs;
    c10i_node_output only_output;
    c10i_edge inputs[];
};

/* A node with no edges and no outputs yet. Takes over `state`, also on failure. */
c10l_node *c10i_node_new(const char *name, c10i_apply apply, void *state, int32_t input_count);

/* Completes a node whose edges are set. An output that is C10L_NONE is not differentiable. */
c10l_status c10i_node_finish(c10l_node *node, c10l_tensor *const *outputs, int32_t count);

/* The `apply` of a node that stands for a derivative which does not exist. */
c10l_status c10i_apply_missing(void *state, const c10i_backward_step *step);

static inline const c10i_node_output *c10i_edge_output(c10i_edge edge) {
    return &edge.node->outputs[edge.output];
}

static inline bool c10i_is_differentiable(const c10l_tensor *tensor) {
    return c10i_is_object(tensor) && c10i_kind_of(tensor->dtype) >= C10I_KIND_FLOAT;
}

/* Runs an output's hooks on `*grad`, an owned reference that they may replace. It adds copies of
 * the final ones to the list `*due`. */
c10l_status c10i_run_hooks(const c10i_node_output *output, c10l_tensor **grad, c10l_hook **due);
c10l_status c10i_run_final_hooks(const c10l_hook *due);

/* Runs the hooks before a node, or with `input_grads` those after it. The gradients are borrowed,
 * and those that replace them are deferred. */
c10l_status c10i_run_node_hooks(const c10l_node *node, c10l_tensor **output_grads,
                                c10l_tensor **input_grads);

/* Relaxed: it only leads backward to the list, which is read under the lock. */
static inline bool c10i_has_node_hooks(const c10l_node *node) {
    return atomic_load_explicit(&node->has_hooks, memory_order_relaxed);
}

/* Removes and releases a list of hooks. */
void c10i_drop_hooks(c10l_hook *list);
