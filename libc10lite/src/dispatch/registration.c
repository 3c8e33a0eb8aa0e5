/* Registering kernels, and choosing which one holds for each op and key. */
#include "base/capsule.h"
#include "base/error.h"
#include "base/lock.h"
#include "dispatch/op.h"

/* A node in its op's list or, with no op, in the list of fallbacks. */
struct c10l_registration {
    c10i_object object;
    c10l_op *op;
    int slot;
    c10i_kernel *kernel; /* NULL for a fall-through */
    c10l_registration *next;
};

/* Both under C10I_LOCK_OPERATORS. */
static c10l_registration *fallbacks;
static c10i_kernel *free_kernels;

static const c10l_registration *newest(const c10l_registration *list, int slot) {
    while (list && list->slot != slot)
        list = list->next;
    return list;
}

/* NULL means that a back end has no kernel, and that any other key is skipped. */
static c10i_kernel *choose_kernel(const c10l_op *op, c10l_key key) {
    const int slots[] = {key, C10I_SLOT_COMPOSITE};
    for (int i = 0; i < (key < C10L_MAX_DEVICE_TYPES ? 2 : 1); i++) {
        const c10l_registration *own = newest(op->registrations, slots[i]);
        if (own)
            return own->kernel;
        if (op->builtin[slots[i]])
            return op->builtin[slots[i]];
    }
    const c10l_registration *fallback = newest(fallbacks, key);
    return fallback ? fallback->kernel : NULL;
}

void c10i_op_refresh(c10l_op *op) {
    uint32_t stops = 0;
    for (c10l_key key = 0; key < C10L_KEY_COUNT; key++) {
        c10i_kernel *kernel = choose_kernel(op, key);
        /* Release: whoever finds the kernel sees its fields. */
        atomic_store_explicit(&op->table[key], kernel, memory_order_release);
        if (kernel || key < C10L_MAX_DEVICE_TYPES)
            stops |= (uint32_t)C10L_KEY_BIT(key);
    }
    /* Relaxed: dispatch copes with a stop whose table entry is NULL. */
    atomic_store_explicit(&op->stops, stops, memory_order_relaxed);
}

void c10i_op_set_builtin(c10l_op *op, int slot, c10i_kernel *kernel) {
    c10i_lock(C10I_LOCK_OPERATORS);
    op->builtin[slot] = kernel;
    c10i_op_refresh(op);
    c10i_unlock(C10I_LOCK_OPERATORS);
}

void c10i_kernel_release(c10i_kernel *kernel) {
    /* Acquire-release: every call's use of the context comes before its deleter. */
    if (atomic_fetch_sub_explicit(&kernel->users, 1, memory_order_acq_rel) != 1)
        return;
    c10i_run_deleter(kernel->deleter, kernel->context);
    c10i_lock(C10I_LOCK_OPERATORS);
    kernel->next_free = free_kernels;
    free_kernels = kernel;
    c10i_unlock(C10I_LOCK_OPERATORS);
}

static c10i_kernel *new_kernel(const char *name, c10l_boxed_kernel boxed, void *context,
                               c10l_deleter deleter) {
    c10i_lock(C10I_LOCK_OPERATORS);
    c10i_kernel *kernel = free_kernels;
    if (kernel)
        free_kernels = kernel->next_free;
    c10i_unlock(C10I_LOCK_OPERATORS);
    if (!kernel)
        kernel = c10i_calloc(1, sizeof *kernel);
    if (!kernel)
        return NULL;
    kernel->name = name;
    kernel->boxed = boxed;
    kernel->context = context;
    kernel->deleter = deleter;
    /* Release: a thread that still points at this record from its last life may pick it up. */
    atomic_store_explicit(&kernel->users, 1, memory_order_release);
    return kernel;
}

static c10l_registration **list_of(const c10l_registration *registration) {
    return registration->op ? &registration->op->registrations : &fallbacks;
}

static void refresh_affected(const c10l_registration *registration) {
    if (registration->op)
        c10i_op_refresh(registration->op);
    else
        c10i_ops_refresh();
}

static void undo_registration(void *object) {
    c10l_registration *registration = object;
    c10i_lock(C10I_LOCK_OPERATORS);
    c10l_registration **link = list_of(registration);
    while (*link != registration)
        link = &(*link)->next;
    *link = registration->next;
    refresh_affected(registration);
    c10i_unlock(C10I_LOCK_OPERATORS);
    if (registration->kernel)
        c10i_kernel_release(registration->kernel);
}

static const c10i_class registration_class = {.finalize = undo_registration};

/* Takes over `kernel`, also on failure. */
static c10l_registration *add_registration(const c10l_op *op, int slot, c10i_kernel *kernel) {
    c10l_registration *registration = c10i_object_new(&registration_class, sizeof *registration);
    if (!registration) {
        if (kernel)
            c10i_kernel_release(kernel);
        return NULL;
    }
    registration->op = (c10l_op *)op;
    registration->slot = slot;
    registration->kernel = kernel;
    c10i_lock(C10I_LOCK_OPERATORS);
    registration->next = *list_of(registration);
    *list_of(registration) = registration;
    refresh_affected(registration);
    c10i_unlock(C10I_LOCK_OPERATORS);
    return registration;
}

typedef struct request {
    const char *function;
    const char *kernel_name;
    bool needs_op;
    const c10l_op *op;
    int slot;
} request;

static c10l_status check_request(request wanted) {
    if (wanted.needs_op && !wanted.op)
        return c10i_null_argument(wanted.function, "op");
    if (wanted.slot != C10I_SLOT_COMPOSITE && !c10l_key_name(wanted.slot))
        return c10l_fail(C10L_ERROR_VALUE, "%s: %d is not a dispatch key", wanted.function,
                         wanted.slot);
    return C10L_OK;
}

static c10l_registration *register_boxed(request wanted, c10l_boxed_kernel boxed, void *context,
                                         c10l_deleter deleter) {
    const c10l_status status =
        boxed ? check_request(wanted) : c10i_null_argument(wanted.function, "kernel");
    c10i_kernel *kernel =
        status == C10L_OK ? new_kernel(wanted.kernel_name, boxed, context, deleter) : NULL;
    if (!kernel) {
        c10i_run_deleter(deleter, context);
        return NULL;
    }
    return add_registration(wanted.op, wanted.slot, kernel);
}

/* Keeps a caller's number from passing for the composite slot. */
static int slot_of_key(c10l_key key) {
    return key == C10I_SLOT_COMPOSITE ? -1 : key;
}

c10l_registration *c10l_register_kernel(const c10l_op *op, c10l_key key, c10l_boxed_kernel kernel,
                                        void *context, c10l_deleter deleter) {
    const request wanted = {"register_kernel", "registered kernel", true, op, slot_of_key(key)};
    return register_boxed(wanted, kernel, context, deleter);
}

c10l_registration *c10l_register_composite(const c10l_op *op, c10l_boxed_kernel kernel,
                                           void *context, c10l_deleter deleter) {
    const request wanted = {"register_composite", "registered composite", true, op,
                            C10I_SLOT_COMPOSITE};
    return register_boxed(wanted, kernel, context, deleter);
}

c10l_registration *c10l_register_fallback(c10l_key key, c10l_boxed_kernel kernel, void *context,
                                          c10l_deleter deleter) {
    const request wanted = {"register_fallback", "fallback", false, NULL, slot_of_key(key)};
    return register_boxed(wanted, kernel, context, deleter);
}

c10l_registration *c10l_register_fallthrough(const c10l_op *op, c10l_key key) {
    if (check_request((request){"register_fallthrough", NULL, true, op, slot_of_key(key)}))
        return NULL;
    if (key < C10L_MAX_DEVICE_TYPES)
        return c10i_fail_null(C10L_ERROR_VALUE,
                              "register_fallthrough: %s is a back end and cannot be skipped",
                              c10l_key_name(key));
    return add_registration(op, key, NULL);
}
