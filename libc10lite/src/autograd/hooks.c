/* Hooks on gradients: adding, removing and running them. */
#include "autograd/history.h"
#include "autograd/saved.h"
#include "base/lock.h"
#include "tensor/shape.h"

/* The list of a node's output owns each hook in it. `context` and `next` change under
 * C10I_LOCK_AUTOGRAD. A hook that was removed has no context, and leaves its list when another
 * joins.
 */
struct c10l_hook {
    c10i_object object;
    uint64_t number;       /* rises along a list */
    c10l_hook_fn function; /* one of the two is NULL */
    c10l_final_hook_fn final;
    c10l_capsule *context;
    c10l_hook *next;
};

static void finalize_hook(void *object) {
    c10l_release(((c10l_hook *)object)->context);
}

static const c10i_class hook_class = {.finalize = finalize_hook};

void c10l_hook_remove(c10l_hook *hook) {
    if (!hook)
        return;
    c10i_lock(C10I_LOCK_AUTOGRAD);
    c10l_capsule *context = hook->context;
    hook->context = NULL;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(context);
}

void c10i_drop_hooks(c10l_hook *first) {
    while (first) {
        c10l_hook *next = first->next;
        c10l_hook_remove(first);
        c10l_release(first);
        first = next;
    }
}

static void append(c10i_node_output *output, c10l_hook *hook) {
    static uint64_t last_number;
    c10l_hook *removed = NULL;
    c10i_lock(C10I_LOCK_AUTOGRAD);
    c10l_hook **link = &output->hooks;
    while (*link) {
        c10l_hook *other = *link;
        if (other->context) {
            link = &other->next;
        } else {
            *link = other->next;
            other->next = removed;
            removed = other;
        }
    }
    hook->number = ++last_number;
    *link = c10l_retain(hook);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10i_drop_hooks(removed);
}

static c10l_hook *register_hook(c10l_tensor *tensor, c10l_hook_fn function,
                                c10l_final_hook_fn final, void *context, c10l_deleter deleter) {
    c10l_capsule *capsule = c10l_capsule_new(context, deleter);
    if (capsule && !function && !final)
        c10i_null_argument("register_hook", "function");
    int64_t output = 0;
    c10l_node *node = capsule && (function || final) ? c10l_grad_node(tensor, &output) : NULL;
    c10l_hook *hook = node ? c10i_object_new_zeroed(&hook_class, sizeof *hook) : NULL;
    if (hook) {
        hook->function = function;
        hook->final = final;
        hook->context = c10l_retain(capsule);
        append(&node->outputs[output], hook);
    } else {
        c10i_error_add_context("register_hook");
    }
    c10l_release(node);
    c10l_release(capsule);
    return hook;
}

c10l_hook *c10l_register_hook(c10l_tensor *tensor, c10l_hook_fn function, void *context,
                              c10l_deleter deleter) {
    return register_hook(tensor, function, NULL, context, deleter);
}

c10l_hook *c10l_register_final_hook(c10l_tensor *tensor, c10l_final_hook_fn function, void *context,
                                    c10l_deleter deleter) {
    return register_hook(tensor, NULL, function, context, deleter);
}

/* A copy of the first live hook above a number, which owns its context. Going by number lets a hook
 * add and remove others while it runs. */
static c10l_hook next_hook(const c10i_node_output *output, uint64_t after) {
    c10l_hook found = {0};
    c10i_lock(C10I_LOCK_AUTOGRAD);
    for (const c10l_hook *hook = output->hooks; hook && !found.context; hook = hook->next) {
        if (hook->number > after) {
            found.number = hook->number;
            found.function = hook->function;
            found.final = hook->final;
            found.context = c10l_retain(hook->context);
        }
    }
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    return found;
}

static c10l_status run_hook(const c10l_hook *hook, c10l_tensor **grad) {
    c10l_tensor *lent = c10i_private_alias(*grad);
    C10I_TRY(c10i_status_of(lent));
    c10l_tensor *replacement = NULL;
    c10l_status status = hook->function(c10l_capsule_pointer(hook->context), lent, &replacement);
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

static c10l_status put_off(const c10l_hook *hook, c10l_hook **due) {
    for (; *due; due = &(*due)->next) {
        if ((*due)->final == hook->final &&
            c10l_capsule_pointer((*due)->context) == c10l_capsule_pointer(hook->context))
            return C10L_OK;
    }
    *due = c10i_object_new_zeroed(&hook_class, sizeof **due);
    if (!*due)
        return c10i_pending_failure();
    (*due)->final = hook->final;
    (*due)->context = c10l_retain(hook->context);
    return C10L_OK;
}

c10l_status c10i_run_final_hooks(const c10l_hook *due) {
    for (; due; due = due->next) {
        const c10l_status status = due->final(c10l_capsule_pointer(due->context));
        if (status != C10L_OK)
            return c10i_callback_failed(status, "a hook");
    }
    return C10L_OK;
}

c10l_status c10i_run_hooks(const c10i_node_output *output, c10l_tensor **grad, c10l_hook **due) {
    for (uint64_t after = 0;;) {
        const c10l_hook hook = next_hook(output, after);
        if (!hook.context)
            return C10L_OK;
        after = hook.number;
        const c10l_status status = hook.final ? put_off(&hook, due) : run_hook(&hook, grad);
        c10l_release(hook.context);
        C10I_TRY(status);
    }
}
