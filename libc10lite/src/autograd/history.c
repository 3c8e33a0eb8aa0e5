/* A tensor's edge into the graph, and what views and writes do to it. */
#include "autograd/history.h"

#include "autograd/replay.h"
#include "autograd/strided.h"
#include "base/lock.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"

static void finalize_history(void *object) {
    c10i_history *history = object;
    c10l_release(history->edge.node);
    c10l_release(history->grad);
}

static const c10i_class history_class = {.finalize = finalize_history};

/* Acquire: pairs with the exchange below. */
static c10i_history *existing_history(const c10l_tensor *tensor) {
    return atomic_load_explicit(&tensor->history, memory_order_acquire);
}

c10i_history *c10i_history_of(c10l_tensor *tensor) {
    void *history = existing_history(tensor);
    if (history)
        return history;
    c10i_history *fresh = c10i_object_new_zeroed(&history_class, sizeof *fresh);
    if (!fresh)
        return NULL;
    if (!atomic_compare_exchange_strong(&tensor->history, &history, fresh)) {
        c10l_release(fresh);
        return history;
    }
    /* Relaxed: the key only leads a call to the kernel, which then takes the lock. */
    atomic_fetch_or_explicit(&tensor->keys, C10L_KEY_BIT(C10L_KEY_AUTOGRAD), memory_order_relaxed);
    return fresh;
}

/* The functions from here to is_tracked_leaf need C10I_LOCK_AUTOGRAD. */
static bool has_edge(const c10l_tensor *tensor) {
    const c10i_history *history = tensor ? existing_history(tensor) : NULL;
    return history && history->edge.node && !history->is_paused;
}

static uint64_t writes_to(const c10l_tensor *tensor) {
    const c10i_history *history = tensor ? existing_history(tensor) : NULL;
    return history ? history->writes : 0;
}

/* A view's edge is outdated by a write to its base, even if the base has been detached since. */
static bool has_current_edge(const c10l_tensor *tensor) {
    const c10l_tensor *base = c10i_base_of(tensor);
    return has_edge(tensor) && (!base || existing_history(tensor)->base_writes == writes_to(base));
}

/* Whether the tensor is a view whose own edge, if any, does not account for its base's. */
static bool is_stale(const c10l_tensor *tensor) {
    const c10l_tensor *base = c10i_base_of(tensor);
    if (!has_edge(base) || tensor->view_kind == C10I_VIEW_NO_GRAD ||
        !c10i_is_differentiable(tensor))
        return false;
    return !has_current_edge(tensor);
}

static bool is_tracked_leaf(const c10l_tensor *tensor) {
    return has_edge(tensor) && !existing_history(tensor)->edge.node->apply;
}

/* It notes a use only if it has to look at a base. */
static bool has_autograd_key(const c10l_tensor *tensor) {
    const bool has_own = tensor->keys & C10L_KEY_BIT(C10L_KEY_AUTOGRAD);
    if (has_own || !C10I_RELAXED_LOAD(tensor->base))
        return has_own;
    C10I_USE(tensor);
    return c10i_keys_of(tensor) & C10L_KEY_BIT(C10L_KEY_AUTOGRAD);
}

bool c10l_requires_grad(const c10l_tensor *tensor) {
    if (!c10i_is_object(tensor) || !has_autograd_key(tensor))
        return false;
    c10i_lock(C10I_LOCK_AUTOGRAD);
    const bool requires_grad = has_current_edge(tensor) || is_stale(tensor);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    return requires_grad;
}

bool c10l_is_leaf(const c10l_tensor *tensor) {
    if (!c10l_requires_grad(tensor))
        return c10i_is_object(tensor);
    c10i_lock(C10I_LOCK_AUTOGRAD);
    const bool is_leaf = is_tracked_leaf(tensor);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    return is_leaf;
}

/* Needs the lock. Takes over the edge, and returns the old node for the caller to release. */
static c10l_node *replace_edge(c10l_tensor *tensor, c10i_edge edge) {
    c10i_history *history = existing_history(tensor);
    C10I_ASSERT(history && edge.output >= 0 && edge.output < edge.node->output_count);
    c10l_node *old = history->edge.node;
    history->edge = edge;
    history->is_paused = false;
    history->base_writes = writes_to(c10i_base_of(tensor));
    c10i_node_output *output = &edge.node->outputs[edge.output];
    if ((history->retains_grad || !edge.node->apply) && !output->sink)
        output->sink = c10l_weak_new(history);
    return old;
}

c10l_status c10i_set_history(c10l_tensor *tensor, c10i_edge edge) {
    C10I_TRY(c10i_status_of(c10i_history_of(tensor)));
    c10l_retain(edge.node);
    c10i_lock(C10I_LOCK_AUTOGRAD);
    c10l_node *old = replace_edge(tensor, edge);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(old);
    return C10L_OK;
}

void *c10i_forget_base_locked(c10l_tensor *tensor) {
    c10l_node *outdated = NULL;
    if (has_edge(tensor) && !has_current_edge(tensor)) {
        outdated = existing_history(tensor)->edge.node;
        existing_history(tensor)->edge = (c10i_edge){0};
    }
    tensor->view_kind = C10I_VIEW_NONE;
    return outdated;
}

void c10i_forget_base(c10l_tensor *tensor) {
    c10i_lock(C10I_LOCK_AUTOGRAD);
    void *outdated = c10i_forget_base_locked(tensor);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(outdated);
}

static c10l_status renew_view(c10l_tensor *view) {
    if (view->view_kind == C10I_VIEW_OPAQUE)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "this view was returned by a custom function, and its base has been "
                         "modified since; have the function return a clone");
    const c10i_history *history = c10i_history_of(view);
    C10I_TRY(c10i_status_of(history));
    c10i_lock(C10I_LOCK_AUTOGRAD);
    const c10i_edge outdated = {c10l_retain(history->edge.node), history->edge.output};
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10i_edge edge;
    const c10l_status status = c10i_replay_view(view, outdated, &edge);
    c10l_release(outdated.node);
    C10I_TRY(status);
    if (!edge.node)
        edge = (c10i_edge){c10i_view_node(view, view->base), 0};
    C10I_TRY(c10i_status_of(edge.node));
    c10i_lock(C10I_LOCK_AUTOGRAD);
    /* Another thread may have been faster, and may have put a hook on its node. */
    c10l_node *unused = is_stale(view) ? replace_edge(view, edge) : edge.node;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(unused);
    return C10L_OK;
}

c10l_status c10i_edge_of(c10l_tensor *tensor, c10i_edge *edge) {
    *edge = (c10i_edge){0};
    if (!c10i_is_object(tensor) || !(c10i_keys_of(tensor) & C10L_KEY_BIT(C10L_KEY_AUTOGRAD)))
        return C10L_OK;
    for (;;) {
        c10i_lock(C10I_LOCK_AUTOGRAD);
        const bool stale = is_stale(tensor);
        if (has_current_edge(tensor)) {
            *edge = existing_history(tensor)->edge;
            c10l_retain(edge->node);
        }
        c10i_unlock(C10I_LOCK_AUTOGRAD);
        if (!stale)
            return C10L_OK;
        C10I_TRY(renew_view(tensor));
    }
}

/* An op's result may be a view of a temporary. Nothing else can see a write to it, which then needs
 * no CopySlices. */
static c10l_status leave_unreachable_base(c10l_tensor *tensor) {
    const c10l_tensor *base = c10i_base_of(tensor);
    if (!base || c10l_use_count(base) > 1 || base->tangent ||
        tensor->view_kind == C10I_VIEW_OPAQUE || (c10l_requires_grad(base) && c10l_is_leaf(base)))
        return C10L_OK;
    c10i_edge settled;
    C10I_TRY(c10i_edge_of(tensor, &settled));
    c10l_release(settled.node);
    c10i_forget_base(tensor);
    return C10L_OK;
}

c10l_status c10i_check_write(c10l_tensor *tensor, bool is_recorded) {
    C10I_TRY(leave_unreachable_base(tensor));
    const c10l_tensor *base = c10i_base_of(tensor);
    c10i_lock(C10I_LOCK_AUTOGRAD);
    const bool is_leaf = is_tracked_leaf(base ? base : tensor);
    const bool matters = is_recorded || has_edge(base);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    if (base && matters && tensor->view_kind != C10I_VIEW_TRACKED)
        return c10l_fail(
            C10L_ERROR_RUNTIME,
            "a view that was made %s cannot be modified in place in grad mode; clone() "
            "it first",
            tensor->view_kind == C10I_VIEW_NO_GRAD ? "with grad mode off" : "by a custom function");
    if (is_leaf)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "%sa leaf that requires grad is being used in an in-place operation; do "
                         "that under no_grad",
                         base ? "a view of " : "");
    return C10L_OK;
}

c10l_status c10i_rewrite_begin(c10i_rewrite *rewrite, c10l_tensor *tensor, c10i_edge written) {
    C10I_USE(tensor->base); /* which may have no history yet to keep its layout for the view */
    c10l_tensor *base = c10i_base_of(tensor);
    *rewrite = (c10i_rewrite){.tensor = base ? base : tensor};
    C10I_TRY(c10i_status_of(c10i_history_of(rewrite->tensor)));
    if (base)
        rewrite->edge.node = c10i_view_write_node(tensor, base, written);
    else
        rewrite->edge = (c10i_edge){c10l_retain(written.node), written.output};
    return c10i_status_of(rewrite->edge.node);
}

void c10i_rewrite_end(c10i_rewrite *rewrite, bool has_happened) {
    c10l_node *unused = rewrite->edge.node;
    if (has_happened && unused) {
        c10i_lock(C10I_LOCK_AUTOGRAD);
        existing_history(rewrite->tensor)->writes++;
        unused = replace_edge(rewrite->tensor, rewrite->edge);
        c10i_unlock(C10I_LOCK_AUTOGRAD);
    }
    c10l_release(unused);
    rewrite->edge.node = NULL;
}

c10l_status c10i_check_alike(const char *what, const c10l_tensor *given, const c10l_tensor *model) {
    if (!c10i_same_shape(given, model) || given->dtype != model->dtype)
        return c10l_fail(C10L_ERROR_RUNTIME, "%s is %s %s, but must be %s %s", what,
                         c10l_dtype_name(given->dtype), c10i_format_shape(given).chars,
                         c10l_dtype_name(model->dtype), c10i_format_shape(model).chars);
    if (given->device != model->device)
        return c10l_fail(C10L_ERROR_RUNTIME, "%s is on another device than its tensor", what);
    return C10L_OK;
}
