/* Hooks that run before and after a node of the graph. A leaf's node is the step that adds to its
 * gradient, so a hook after it sees the sum. */
#ifndef C10LITE_NODE_HOOKS_H
#define C10LITE_NODE_HOOKS_H

#include <c10lite/autograd.h>

/* The gradients are borrowed and must not be written to. One that is absent is C10L_NONE. */
typedef struct c10l_node_hook_args {
    c10l_tensor *const *output_grads; /* what the node gets */
    int64_t output_count;
    c10l_tensor *const *input_grads; /* what it has made of them; there are none before it runs */
    int64_t input_count;

    /* For each of `output_grads` before the node, and of `input_grads` after it. They start as
     * NULL, which keeps a gradient. A hook may store a new reference to another, or C10L_NONE. */
    c10l_tensor **replacements;
} c10l_node_hook_args;

typedef c10l_status (*c10l_node_hook_fn)(void *context, const c10l_node_hook_args *args);

/* They run after the hooks of the node's tensors, and only if the node runs: a leaf's does not in
 * c10l_gradients. Their order, lifetime and `deleter` are as for c10l_register_hook. */
C10L_API c10l_hook *c10l_register_node_prehook(c10l_node *node, c10l_node_hook_fn function,
                                               void *context, c10l_deleter deleter);
C10L_API c10l_hook *c10l_register_node_hook(c10l_node *node, c10l_node_hook_fn function,
                                            void *context, c10l_deleter deleter);

/* For a hook: whether the backward that runs it needs the gradient of that output of a node. It is
 * false outside a backward. */
C10L_API bool c10l_backward_reaches(c10l_node *node, int64_t output);

#endif
