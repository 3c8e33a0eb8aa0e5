/* Reverse-mode differentiation. While grad mode is on, an op on a tensor that requires grad records
 * a node in a graph, which backward then walks.
 *
 * Any number of threads may run backward at once, also on graphs that share leaves, and a backward
 * may start another. Functions that give a tensor which may be absent give C10L_NONE for that. */
#ifndef C10LITE_AUTOGRAD_H
#define C10LITE_AUTOGRAD_H

#include <c10lite/tensor.h>

C10L_API bool c10l_requires_grad(const c10l_tensor *tensor);

/* For a leaf of a floating-point or complex dtype. */
C10L_API c10l_status c10l_set_requires_grad(c10l_tensor *tensor, bool requires_grad);

/* Whether an op on this thread would now follow the tensor, in backward or in forward mode. */
C10L_API bool c10l_is_differentiated(const c10l_tensor *tensor);

/* Whether no recorded op made the tensor. */
C10L_API bool c10l_is_leaf(const c10l_tensor *tensor);

/* A new reference to the gradient that backward has summed up so far. */
C10L_API c10l_tensor *c10l_grad(const c10l_tensor *tensor);

/* `grad` is C10L_NONE, or has the tensor's shape, dtype and device. It is not copied. */
C10L_API c10l_status c10l_set_grad(c10l_tensor *tensor, c10l_tensor *grad);

/* Has backward keep the gradient of a tensor that is no leaf. */
C10L_API c10l_status c10l_retain_grad(c10l_tensor *tensor);
C10L_API bool c10l_retains_grad(const c10l_tensor *tensor);

/* Makes the tensor itself a leaf that does not require grad, and has no tangent. It must not be in
 * use elsewhere. Its views keep the histories that they have, until it is written to again. */
C10L_API c10l_status c10l_detach_(c10l_tensor *tensor);

/* Like c10l_detach, but writes to the result do not count as changes of the tensor. */
C10L_API c10l_tensor *c10l_untracked(c10l_tensor *tensor);

/* Gives the tensor the memory, layout, dtype and device of `data`. It keeps its gradient and its
 * hooks. It fails while a call on another thread is using the tensor. */
C10L_API c10l_status c10l_replace_data(c10l_tensor *tensor, c10l_tensor *data);

/* Adds the gradient of a tensor with one element to that of each leaf, and frees what the graph
 * had saved. */
C10L_API c10l_status c10l_backward(c10l_tensor *loss);

typedef int32_t c10l_backward_flags;
enum {
    C10L_RETAIN_GRAPH = 1, /* keeps what was saved, for another backward */
    C10L_CREATE_GRAPH = 2, /* records the backward itself, for higher derivatives */
    C10L_ALLOW_UNUSED = 4, /* for c10l_gradients: an input that was not used gets C10L_NONE */
};

/* The general form. `output_grads` is NULL or has an item for each output, in which C10L_NONE
 * stands for the 1 of an output with one element. If there are `inputs`, only their gradients
 * change. */
C10L_API c10l_status c10l_backward_with(c10l_tensor *const *outputs,
                                        c10l_tensor *const *output_grads, int64_t output_count,
                                        c10l_tensor *const *inputs, int64_t input_count,
                                        c10l_backward_flags flags);

/* Like c10l_backward_with, but it returns the gradients of the inputs and stores none. */
C10L_API c10l_tensor_list *c10l_gradients(c10l_tensor *const *outputs,
                                          c10l_tensor *const *output_grads, int64_t output_count,
                                          c10l_tensor *const *inputs, int64_t input_count,
                                          c10l_backward_flags flags);

/* False inside a backward that is for some inputs only, whose nodes must change no other gradient.
 */
C10L_API bool c10l_backward_stores_all(void);

/* Gets a tensor's gradient before backward goes on with it, and must not write to it. It may store
 * a new reference to another in `*replacement`, which starts as NULL. */
typedef c10l_status (*c10l_hook_fn)(void *context, c10l_tensor *grad, c10l_tensor **replacement);
typedef struct c10l_hook c10l_hook;

/* Hooks run in the order of their registration. One lasts until it is removed or its node dies,
 * whether or not the result is kept; then `deleter`, if not NULL, frees `context`. If this call
 * fails, it does so at once. */
C10L_API c10l_hook *c10l_register_hook(c10l_tensor *tensor, c10l_hook_fn function, void *context,
                                       c10l_deleter deleter);

/* Adds a hook that runs on the caller's thread, once a backward that reached the tensor has
 * stored all its gradients. Those with one function and one context run once between them. */
typedef c10l_status (*c10l_final_hook_fn)(void *context);
C10L_API c10l_hook *c10l_register_final_hook(c10l_tensor *tensor, c10l_final_hook_fn function,
                                             void *context, c10l_deleter deleter);

C10L_API void c10l_hook_remove(c10l_hook *hook);

/* A step of the graph. Each leaf has one with no inputs, named "AccumulateGrad". */
typedef struct c10l_node c10l_node;

/* The node that a tensor's gradient goes to. Fails for a tensor that does not require grad.
 * `output`, if not NULL, gets which of the node's outputs the tensor is. */
C10L_API c10l_node *c10l_grad_node(c10l_tensor *tensor, int64_t *output);

/* Valid while the node lives. */
C10L_API const char *c10l_node_name(const c10l_node *node);

C10L_API int64_t c10l_node_input_count(const c10l_node *node);

/* The node of one input, as above; or NULL, which is no error, if it has none. */
C10L_API c10l_node *c10l_node_input(const c10l_node *node, int64_t index, int64_t *output);

#endif
