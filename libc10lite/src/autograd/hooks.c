/* Hooks on gradients: adding, removing and running them. */
#include "autograd/history.h"
#include "autograd/saved.h"
#include "base/lock.h"
#include "tensor/shape.h"

#include <c10lite/node_hooks.h>

/* What a hook calls. All but one are NULL. */
typedef struct callback {
    c10l_hook_fn on_gradient;
    c10l_final_hook_fn final;
    c10l_node_hook_fn before_node;
    c10l_node_hook_fn after_node;
} callback;

/* A list is a ring, oldest first, around a head that is no hook, and it owns each member. A hook
 * that was removed has no context, and leaves the ring once no backward stands on it. The last four
 * members change under C10I_LOCK_AUTOGRAD. */
struct c10l_hook {
    c10i_object object;
    callback calls;
    c10l_hook *branches[2]; /* in a list of due hooks: a digital search tree, by context */
    c10l_capsule *context;
    int64_t visitors;
    c10l_hook *previous;
    c10l_hook *next; /* NULL outside a ring */
};

static void finalize_hook(void *object) {
    c10l_release(((c10l_hook *)object)->context);
}

static const c10i_class hook_class = {.finalize = finalize_hook};

static c10l_hook *new_list(void) {
    c10l_hook *head = c10i_object_new_zeroed(&hook_class, sizeof *head);
    if (head)
        head->previous = head->next = head;
    return head;
}

static void link_last(c10l_hook *head, c10l_hook *hook) {
    hook->previous = head->previous;
    hook->next = head;
    head->previous->next = hook;
    head->previous = hook;
}

/* Gives the ring's reference, to be released outside the lock, or NULL if the hook stays. */
static c10l_hook *unlink_if_unused(c10l_hook *hook) {
    if (hook->context || hook->visitors > 0 || !hook->next)
        return NULL;
    hook->previous->next = hook->next;
    hook->next->previous = hook->previous;
    hook->next = NULL;
    return hook;
}

/* Called with the lock, which it gives up. */
static void remove_and_unlock(c10l_hook *hook) {
    c10l_capsule *context = hook->context;
    hook->context = NULL;
    c10l_hook *unlinked = unlink_if_unused(hook);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(context);
    c10l_release(unlinked);
}

void c10l_hook_remove(c10l_hook *hook) {
    if (!hook)
        return;
    c10i_lock(C10I_LOCK_AUTOGRAD);
    remove_and_unlock(hook);
}

void c10i_drop_hooks(c10l_hook *list) {
    if (!list)
        return;
    for (;;) {
        c10i_lock(C10I_LOCK_AUTOGRAD);
        c10l_hook *hook = list->next;
        while (hook != list && !hook->context) /* a backward stands on it, and will unlink it */
            hook = hook->next;
        if (hook == list)
            break;
        remove_and_unlock(hook);
    }
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(list);
}

static c10l_status append(c10i_node_output *output, c10l_hook *hook) {
    c10l_hook *spare = new_list(); /* nothing is allocated under the lock */
    C10I_TRY(c10i_status_of(spare));
    c10i_lock(C10I_LOCK_AUTOGRAD);
    if (!output->hooks)
        output->hooks = c10l_retain(spare);
    link_last(output->hooks, c10l_retain(hook));
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(spare);
    return C10L_OK;
}

/* `node` is NULL after a failure. */
static c10l_hook *add_hook(c10l_node *node, int64_t output, callback calls, void *context,
                           c10l_deleter deleter) {
    c10l_capsule *capsule = c10l_capsule_new(context, deleter);
    const bool is_on_node = calls.before_node || calls.after_node;
    const bool has_function = is_on_node || calls.on_gradient || calls.final;
    if (capsule && !has_function)
        c10i_null_argument("register_hook", "function");
    c10l_hook *hook =
        capsule && has_function && node ? c10i_object_new_zeroed(&hook_class, sizeof *hook) : NULL;
    if (hook) {
        hook->calls = calls;
        hook->context = c10l_retain(capsule);
        node->has_hooks |= is_on_node;
    }
    if (!hook || append(&node->outputs[output], hook) != C10L_OK) {
        c10i_error_add_context("register_hook");
        c10l_release(hook);
        hook = NULL;
    }
    c10l_release(capsule);
    return hook;
}

static c10l_hook *add_to_tensor(c10l_tensor *tensor, callback calls, void *context,
                                c10l_deleter deleter) {
    int64_t output = 0;
    c10l_node *node = c10l_grad_node(tensor, &output);
    c10l_hook *hook = add_hook(node, output, calls, context, deleter);
    c10l_release(node);
    return hook;
}

static c10l_hook *add_to_node(c10l_node *node, callback calls, void *context,
                              c10l_deleter deleter) {
    if (!node)
        c10i_null_argument("register_hook", "node");
    return add_hook(node, 0, calls, context, deleter);
}

c10l_hook *c10l_register_hook(c10l_tensor *tensor, c10l_hook_fn function, void *context,
                              c10l_deleter deleter) {
    return add_to_tensor(tensor, (callback){.on_gradient = function}, context, deleter);
}

c10l_hook *c10l_register_final_hook(c10l_tensor *tensor, c10l_final_hook_fn function, void *context,
                                    c10l_deleter deleter) {
    return add_to_tensor(tensor, (callback){.final = function}, context, deleter);
}

c10l_hook *c10l_register_node_prehook(c10l_node *node, c10l_node_hook_fn function, void *context,
                                      c10l_deleter deleter) {
    return add_to_node(node, (callback){.before_node = function}, context, deleter);
}

c10l_hook *c10l_register_node_hook(c10l_node *node, c10l_node_hook_fn function, void *context,
                                   c10l_deleter deleter) {
    return add_to_node(node, (callback){.after_node = function}, context, deleter);
}

static c10l_status run_hook(c10l_hook_fn function, c10l_capsule *context, c10l_tensor **grad) {
    c10l_tensor *lent = c10i_private_alias(*grad);
    C10I_TRY(c10i_status_of(lent));
    c10l_tensor *replacement = NULL;
    c10l_status status = function(c10l_capsule_pointer(context), lent, &replacement);
    c10l_tensor *next = NULL;
    if (status == C10L_OK) {
        next = c10i_private_alias(c10i_is_object(replacement) ? replacement : lent);
        status = next ? c10i_check_alike("the gradient that a hook gave", next, *grad)
                      : c10i_pending_failure();
    } else {
        status = c10i_callback_failed(status, "a hook");
    }
    if (status == C10L_OK) {
        c10l_release(*grad);
        *grad = c10l_retain(next);
    }
    c10l_release(next);
    c10l_release(replacement);
    c10l_release(lent);
    return status;
}

/* Puts a deferred alias of what a hook gave in the place of a gradient. */
static c10l_status replace(c10l_tensor **grad, c10l_tensor *given) {
    if (*grad == C10L_NONE && given != C10L_NONE)
        return c10l_fail(C10L_ERROR_RUNTIME, "a hook gave a gradient where there was none");
    c10l_tensor *next = c10l_defer(c10i_private_alias(given));
    C10I_TRY(c10i_status_of(next));
    if (next != C10L_NONE)
        C10I_TRY(c10i_check_alike("the gradient that a hook gave", next, *grad));
    *grad = next;
    return C10L_OK;
}

static c10l_status run_node_hook(c10l_node_hook_fn function, c10l_capsule *context,
                                 const c10l_node *node, c10l_tensor **output_grads,
                                 c10l_tensor **input_grads) {
    const size_t outputs = (size_t)node->output_count;
    const size_t inputs = input_grads ? (size_t)node->input_count : 0;
    const size_t open_count = input_grads ? inputs : outputs;
    c10l_tensor **open = input_grads ? input_grads : output_grads;
    c10l_tensor **lent = c10i_calloc(outputs + inputs + open_count, sizeof(c10l_tensor *));
    C10I_TRY(c10i_status_of((void *)lent));
    c10l_tensor **replacements = lent + outputs + inputs;
    c10l_status status = C10L_OK;
    for (size_t i = 0; status == C10L_OK && i < outputs + inputs; i++) {
        lent[i] = c10i_private_alias(i < outputs ? output_grads[i] : input_grads[i - outputs]);
        status = c10i_status_of(lent[i]);
    }
    const c10l_node_hook_args args = {lent, (int64_t)outputs, lent + outputs, (int64_t)inputs,
                                      replacements};
    if (status == C10L_OK && (status = function(c10l_capsule_pointer(context), &args)) != C10L_OK)
        status = c10i_callback_failed(status, "a hook");
    for (size_t i = 0; status == C10L_OK && i < open_count; i++)
        status = replacements[i] ? replace(&open[i], replacements[i]) : C10L_OK;
    for (size_t i = 0; i < outputs + inputs + open_count; i++)
        c10l_release(lent[i]);
    free((void *)lent);
    return status;
}

static c10l_status put_off(c10l_final_hook_fn final, c10l_capsule *context, c10l_hook **due) {
    if (!*due)
        *due = new_list();
    if (!*due)
        return c10i_pending_failure();
    const void *pointer = c10l_capsule_pointer(context);
    c10l_hook **place = &(*due)->branches[0];
    /* Fibonacci hashing spreads the address over the high bits, which choose the branches. */
    for (uint64_t path = (uintptr_t)pointer * 0x9E3779B97F4A7C15U; *place; path <<= 1) {
        if ((*place)->calls.final == final && c10l_capsule_pointer((*place)->context) == pointer)
            return C10L_OK;
        place = &(*place)->branches[path >> 63];
    }
    *place = c10i_object_new_zeroed(&hook_class, sizeof **place);
    if (!*place)
        return c10i_pending_failure();
    (*place)->calls.final = final;
    (*place)->context = c10l_retain(context);
    link_last(*due, *place);
    return C10L_OK;
}

c10l_status c10i_run_final_hooks(const c10l_hook *due) {
    for (const c10l_hook *hook = due ? due->next : NULL; hook != due; hook = hook->next) {
        const c10l_status status = hook->calls.final(c10l_capsule_pointer(hook->context));
        if (status != C10L_OK)
            return c10i_callback_failed(status, "a hook");
    }
    return C10L_OK;
}

/* A walk along a list. It stands on the hook that runs, which may add and remove any. */
typedef struct visit {
    c10l_hook *list;
    c10l_hook *hook;       /* `list` before the first hook and after the last */
    c10l_capsule *context; /* a reference to the hook's, or NULL */
} visit;

/* Called with the lock, which it gives up. `hook` is the next to visit, unless it was removed. */
static void move_and_unlock(visit *walk, c10l_hook *hook) {
    const visit old = *walk;
    while (hook != walk->list && !hook->context)
        hook = hook->next;
    walk->hook = hook;
    walk->context = c10l_retain(hook->context);
    hook->visitors++;
    old.hook->visitors--;
    c10l_hook *unlinked = old.hook == old.list ? NULL : unlink_if_unused(old.hook);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(old.context);
    c10l_release(unlinked);
}

/* The moment of a walk. It has the first two members for a tensor, and the others for a node. */
typedef struct occasion {
    c10l_tensor **grad;
    c10l_hook **due;
    const c10l_node *node;
    c10l_tensor **output_grads;
    c10l_tensor **input_grads; /* NULL before the node runs */
} occasion;

static c10l_status run_if_due(const callback *calls, c10l_capsule *context, const occasion *now) {
    if (!now->node && calls->final)
        return put_off(calls->final, context, now->due);
    if (!now->node)
        return calls->on_gradient ? run_hook(calls->on_gradient, context, now->grad) : C10L_OK;
    const c10l_node_hook_fn function = now->input_grads ? calls->after_node : calls->before_node;
    if (!function)
        return C10L_OK;
    return run_node_hook(function, context, now->node, now->output_grads, now->input_grads);
}

static c10l_status run_list(const c10i_node_output *output, const occasion *now) {
    c10i_lock(C10I_LOCK_AUTOGRAD);
    /* Retained, since a hook may have the list move to a node that then dies. */
    c10l_hook *list = c10l_retain(output->hooks);
    if (!list) {
        c10i_unlock(C10I_LOCK_AUTOGRAD);
        return C10L_OK;
    }
    c10l_status status = C10L_OK;
    visit walk = {list, list, NULL};
    for (move_and_unlock(&walk, list->next); walk.hook != list;) {
        status = run_if_due(&walk.hook->calls, walk.context, now);
        c10i_lock(C10I_LOCK_AUTOGRAD);
        move_and_unlock(&walk, status == C10L_OK ? walk.hook->next : list);
    }
    c10l_release(list);
    return status;
}

c10l_status c10i_run_hooks(const c10i_node_output *output, c10l_tensor **grad, c10l_hook **due) {
    return run_list(output, &(occasion){.grad = grad, .due = due});
}

c10l_status c10i_run_node_hooks(const c10l_node *node, c10l_tensor **output_grads,
                                c10l_tensor **input_grads) {
    const occasion now = {.node = node, .output_grads = output_grads, .input_grads = input_grads};
    return run_list(&node->outputs[0], &now);
}
