/* The public functions on a tensor's gradient and on whether it has one. */
#include "autograd/history.h"
#include "autograd/strided.h"
#include "autograd/tangent.h"
#include "base/lock.h"
#include "bodies.h"
#include "tensor/overlap.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"

#include <c10lite/grad_mode.h>

static c10l_status named(const char *function, c10l_status status) {
    if (status != C10L_OK)
        c10i_error_add_context(function);
    return status;
}

static c10l_status check_differentiable(const c10l_tensor *tensor) {
    if (c10i_is_differentiable(tensor) && !tensor->is_number)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "only tensors of a floating-point or complex dtype can require grad, not %s",
                     tensor->is_number ? "a plain number" : c10l_dtype_name(tensor->dtype));
}

static bool describes(const c10i_node_output *output, const c10l_tensor *tensor) {
    const c10l_tensor *like = output->like;
    return c10i_same_shape(like, tensor) && like->dtype == tensor->dtype &&
           like->device == tensor->device;
}

static c10l_node *new_leaf_node(c10l_tensor *model) {
    c10l_node *node = c10i_node_new("AccumulateGrad", NULL, NULL, 0);
    if (node && c10i_node_finish(node, &model, 1) != C10L_OK) {
        c10l_release(node);
        return NULL;
    }
    return node;
}

/* Gives a leaf a node that describes it as it is now, with the hooks of the one that it had. */
static void install_leaf_node(c10l_tensor *leaf, c10l_node *node, bool is_paused) {
    c10i_history *history = c10i_history_of(leaf);
    C10I_ASSERT(history && !node->apply && node->output_count == 1);
    node->only_output.sink = c10l_weak_new(history);
    c10i_lock(C10I_LOCK_AUTOGRAD);
    c10l_node *old = history->edge.node;
    if (old) {
        node->only_output.hooks = old->only_output.hooks;
        node->has_hooks = c10i_has_node_hooks(old);
        old->only_output.hooks = NULL;
    }
    history->edge = (c10i_edge){node, 0};
    history->is_paused = is_paused;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(old);
}

static c10l_status set_requires_grad(c10l_tensor *tensor, bool wanted) {
    if (wanted == c10l_requires_grad(tensor))
        return C10L_OK;
    if (!c10l_is_leaf(tensor))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "only a leaf can stop requiring grad; use detach() for other tensors");
    C10I_TRY(check_differentiable(tensor));
    if (wanted && c10i_is_inference(tensor) && !c10l_is_inference_mode_enabled())
        return c10l_fail(C10L_ERROR_RUNTIME, "an inference tensor cannot be made to require grad "
                                             "outside inference mode; clone() it first");
    c10i_history *history = c10i_history_of(tensor);
    C10I_TRY(c10i_status_of(history));
    c10i_lock(C10I_LOCK_AUTOGRAD);
    const c10l_node *had = history->edge.node;
    const bool node_fits = had && !had->apply && describes(&had->only_output, tensor);
    if (!wanted || node_fits)
        history->is_paused = !wanted;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    if (!wanted || node_fits)
        return C10L_OK;
    c10l_node *node = new_leaf_node(tensor);
    C10I_TRY(c10i_status_of(node));
    c10i_forget_base(tensor);
    install_leaf_node(tensor, node, false);
    return C10L_OK;
}

c10l_status c10l_set_requires_grad(c10l_tensor *tensor, bool requires_grad) {
    if (!c10i_is_object(tensor))
        return c10i_null_argument("set_requires_grad", "tensor");
    C10I_USE(tensor);
    return named("set_requires_grad", set_requires_grad(tensor, requires_grad));
}

bool c10l_is_differentiated(const c10l_tensor *tensor) {
    return (c10l_is_grad_enabled() && c10l_requires_grad(tensor)) ||
           (c10i_tangents_flow() && c10l_has_tangent(tensor));
}

c10l_tensor *c10l_grad(const c10l_tensor *tensor) {
    if (!c10i_is_object(tensor)) {
        c10i_null_argument("grad", "tensor");
        return NULL;
    }
    c10i_lock(C10I_LOCK_AUTOGRAD);
    const c10i_history *history = tensor->history;
    c10l_tensor *grad = history && history->grad ? c10l_retain(history->grad) : C10L_NONE;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    return grad;
}

c10l_status c10l_set_grad(c10l_tensor *tensor, c10l_tensor *grad) {
    if (!c10i_is_object(tensor) || !grad)
        return c10i_null_argument("set_grad", grad ? "tensor" : "grad");
    if (grad == C10L_NONE && !tensor->history)
        return C10L_OK;
    C10I_USE(tensor);
    c10i_note_use(&uses, grad);
    if (grad == tensor || (grad != C10L_NONE && grad->base == tensor))
        return c10l_fail(C10L_ERROR_RUNTIME, "set_grad: a tensor cannot be its own gradient");
    if (grad != C10L_NONE)
        C10I_TRY(named("set_grad", c10i_check_alike("the gradient", grad, tensor)));
    c10i_history *history = c10i_history_of(tensor);
    C10I_TRY(c10i_status_of(history));
    c10i_lock(C10I_LOCK_AUTOGRAD);
    c10l_tensor *old = history->grad;
    history->grad = grad == C10L_NONE ? NULL : c10l_retain(grad);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(old);
    return C10L_OK;
}

c10l_node *c10l_grad_node(c10l_tensor *tensor, int64_t *output) {
    if (!c10i_is_object(tensor)) {
        c10i_null_argument("grad_node", "tensor");
        return NULL;
    }
    C10I_USE(tensor);
    c10i_edge edge;
    if (c10i_edge_of(tensor, &edge) != C10L_OK)
        return NULL;
    if (!edge.node)
        return c10i_fail_null(C10L_ERROR_RUNTIME, "the tensor does not require grad");
    if (output)
        *output = edge.output;
    return edge.node;
}

c10l_status c10l_retain_grad(c10l_tensor *tensor) {
    C10I_USE(tensor);
    int64_t index = 0;
    c10l_node *node = c10l_grad_node(tensor, &index);
    C10I_TRY(named("retain_grad", c10i_status_of(node)));
    c10i_history *history = tensor->history;
    C10I_ASSERT(history); /* a tensor with an edge has one */
    c10i_lock(C10I_LOCK_AUTOGRAD);
    history->retains_grad = node->apply != NULL;
    if (!node->outputs[index].sink)
        node->outputs[index].sink = c10l_weak_new(history);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(node);
    return C10L_OK;
}

bool c10l_retains_grad(const c10l_tensor *tensor) {
    c10i_lock(C10I_LOCK_AUTOGRAD);
    const c10i_history *history = c10i_is_object(tensor) ? tensor->history : NULL;
    const bool retains_grad = history && history->retains_grad;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    return retains_grad;
}

c10l_status c10l_detach_(c10l_tensor *tensor) {
    if (!c10i_is_object(tensor))
        return c10i_null_argument("detach_", "tensor");
    C10I_USE(tensor);
    c10l_node *node = NULL;
    c10i_forget_base(tensor);
    c10i_lock(C10I_LOCK_AUTOGRAD);
    c10i_history *history = tensor->history;
    if (history && history->edge.node && history->edge.node->apply) {
        node = history->edge.node;
        history->edge = (c10i_edge){0};
        history->retains_grad = false;
    } else if (history) {
        history->is_paused = true;
    }
    void *tangent = tensor->tangent;
    tensor->tangent = NULL;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(node);
    c10l_release(tangent);
    return C10L_OK;
}

c10l_tensor *c10l_untracked(c10l_tensor *tensor) {
    if (!c10i_is_object(tensor)) {
        c10i_null_argument("untracked", "tensor");
        return NULL;
    }
    C10I_USE(tensor);
    return c10i_tensor_untracked_alias(tensor);
}

static c10l_status replace_data(c10l_tensor *tensor, c10l_tensor *data) {
    const bool requires_grad = c10l_requires_grad(tensor);
    const bool is_leaf = c10l_is_leaf(tensor);
    if (requires_grad)
        C10I_TRY(check_differentiable(data));
    if (!is_leaf)
        C10I_TRY(c10i_check_alike("the data of a tensor that is no leaf", data, tensor));
    if (tensor->is_number)
        return c10l_fail(C10L_ERROR_RUNTIME, "a plain number cannot be changed");

    /* `p.data -= x` assigns what is there. The views and the saved tensors stay with it. */
    if (c10l_shares_storage(tensor, data) && tensor->offset == data->offset &&
        c10i_same_layout(tensor, data))
        return C10L_OK;

    /* A view's history is settled while it still has its base. */
    c10i_edge edge;
    C10I_TRY(c10i_edge_of(tensor, &edge));
    c10l_release(edge.node);
    const c10i_history *history = tensor->history;
    const bool needs_node = history && history->edge.node && c10i_is_differentiable(data) &&
                            !describes(c10i_edge_output(history->edge), data);
    c10l_node *node = needs_node ? new_leaf_node(data) : NULL;
    c10l_tensor *source = node || !needs_node ? c10i_tensor_untracked_alias(data) : NULL;
    if (!source || c10i_reassign(tensor, source, c10i_forget_base_locked) != C10L_OK) {
        c10l_release(source);
        c10l_release(node);
        return c10i_pending_failure();
    }
    c10l_release(source);
    if (node)
        install_leaf_node(tensor, node, !requires_grad);
    return C10L_OK;
}

c10l_status c10l_replace_data(c10l_tensor *tensor, c10l_tensor *data) {
    if (!c10i_is_object(tensor) || !c10i_is_object(data))
        return c10i_null_argument("replace_data", c10i_is_object(tensor) ? "data" : "tensor");
    C10I_USE(tensor);
    c10i_note_use(&uses, data);
    return named("replace_data", replace_data(tensor, data));
}

/* The edge that a tensor with a history gets along with the layout of its view. That has no edge if
 * grad mode is off, and the history must go on all the same. */
static c10l_status edge_for_layout(c10l_tensor *self, c10l_tensor *view, c10i_edge *edge) {
    C10I_TRY(c10i_edge_of(view, edge));
    if (!edge->node)
        edge->node = c10i_view_node(view, self);
    return c10i_status_of(edge->node);
}

/* The step of the in-place views. Older views of `self` keep their edges, as no element changes. */
c10l_status c10i_take_layout(c10l_tensor *self, c10l_tensor *view) {
    if (self->is_number)
        return c10l_fail(C10L_ERROR_RUNTIME, "a plain number cannot be changed");
    if (view->storage != self->storage || view->dtype != self->dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "a mode gave a result that is no view of the tensor");
    c10i_layout layout;
    c10i_layout_of(view, &layout);
    if (!c10l_requires_grad(self))
        return c10i_restride(self, &layout);

    const bool is_leaf = c10l_is_leaf(self);
    if (is_leaf && c10l_is_grad_enabled())
        return c10i_check_write(self, true);
    c10i_edge edge = {is_leaf ? new_leaf_node(view) : NULL, 0};
    C10I_TRY(is_leaf ? c10i_status_of(edge.node) : edge_for_layout(self, view, &edge));
    c10l_status status = c10i_restride(self, &layout);
    if (status == C10L_OK && is_leaf)
        install_leaf_node(self, c10l_retain(edge.node), false);
    else if (status == C10L_OK)
        status = c10i_set_history(self, edge);
    c10l_release(edge.node);
    return status;
}
