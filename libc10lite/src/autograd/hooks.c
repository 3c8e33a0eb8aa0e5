/* Hooks on gradients: adding, removing and running them. */
#include "autograd/history.h"
#include "autograd/saved.h"
#include "base/lock.h"
#include "tensor/shape.h"

/* A list is a ring, oldest first, around a head that is no hook, and it owns each member. A hook
 * that was removed has no context, and leaves the ring once no backward stands on it. The last four
 * members change under C10I_LOCK_AUTOGRAD. */
struct c10l_hook {
    c10i_object object;
    c10l_hook_fn function; /* one of the two is NULL */
    c10l_final_hook_fn final;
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
    }
    if (!hook || append(&node->outputs[output], hook) != C10L_OK) {
        c10i_error_add_context("register_hook");
        c10l_release(hook);
        hook = NULL;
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

static c10l_status put_off(c10l_final_hook_fn final, c10l_capsule *context, c10l_hook **due) {
    if (!*due)
        *due = new_list();
    if (!*due)
        return c10i_pending_failure();
    const void *pointer = c10l_capsule_pointer(context);
    c10l_hook **place = &(*due)->branches[0];
    /* Fibonacci hashing spreads the address over the high bits, which choose the branches. */
    for (uint64_t path = (uintptr_t)pointer * 0x9E3779B97F4A7C15U; *place; path <<= 1) {
        if ((*place)->final == final && c10l_capsule_pointer((*place)->context) == pointer)
            return C10L_OK;
        place = &(*place)->branches[path >> 63];
    }
    *place = c10i_object_new_zeroed(&hook_class, sizeof **place);
    if (!*place)
        return c10i_pending_failure();
    (*place)->final = final;
    (*place)->context = c10l_retain(context);
    link_last(*due, *place);
    return C10L_OK;
}

c10l_status c10i_run_final_hooks(const c10l_hook *due) {
    for (const c10l_hook *hook = due ? due->next : NULL; hook != due; hook = hook->next) {
        const c10l_status status = hook->final(c10l_capsule_pointer(hook->context));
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

c10l_status c10i_run_hooks(const c10i_node_output *output, c10l_tensor **grad, c10l_hook **due) {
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
        const c10l_hook *hook = walk.hook;
        status = hook->final ? put_off(hook->final, walk.context, due)
                             : run_hook(hook->function, walk.context, grad);
        c10i_lock(C10I_LOCK_AUTOGRAD);
        move_and_unlock(&walk, status == C10L_OK ? hook->next : list);
    }
    c10l_release(list);
    return status;
}
