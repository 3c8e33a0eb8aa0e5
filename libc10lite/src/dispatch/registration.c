/* Registering kernels, and choosing which one holds for each op and key. */
#include "base/capsule.h"
#include "base/error.h"
#include "base/lock.h"
#include "dispatch/schema.h"
#include "dispatch/symbols.h"

#include <string.h>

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

c10i_kernel c10i_autograd_kernel = {.name = "gradient recorder"};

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
    if (fallback)
        return fallback->kernel;
    return key == C10L_KEY_AUTOGRAD && c10i_autograd_kernel.builtin ? &c10i_autograd_kernel : NULL;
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

c10i_kernel *c10i_use_fallback(c10l_key key) {
    c10i_lock(C10I_LOCK_OPERATORS);
    const c10l_registration *fallback = newest(fallbacks, key);
    c10i_kernel *kernel = fallback ? fallback->kernel : NULL;
    if (kernel)
        kernel->users++;
    c10i_unlock(C10I_LOCK_OPERATORS);
    return kernel;
}

void c10i_kernel_release(c10i_kernel *kernel) {
    /* Acquire-release: every call's use of the context comes before its deleter. */
    if (atomic_fetch_sub_explicit(&kernel->users, 1, memory_order_acq_rel) != 1)
        return;
    if (kernel->symbol_use == C10I_KEEPS_SYMBOLS)
        c10i_count_symbol_keeper(-1);
    c10i_run_deleter(kernel->deleter, kernel->context);
    c10i_lock(C10I_LOCK_OPERATORS);
    kernel->next_free = free_kernels;
    free_kernels = kernel;
    c10i_unlock(C10I_LOCK_OPERATORS);
}

typedef struct request {
    const char *function;
    const char *kernel_name;
    bool needs_op;
    const c10l_op *op;
    int slot;
    c10i_symbol_use symbol_use;
} request;

static c10i_kernel *new_kernel(const request *wanted, c10l_boxed_kernel boxed, void *context,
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
    kernel->name = wanted->kernel_name;
    kernel->is_composite = wanted->slot == C10I_SLOT_COMPOSITE;
    kernel->symbol_use = wanted->symbol_use;
    if (wanted->symbol_use == C10I_KEEPS_SYMBOLS)
        c10i_count_symbol_keeper(1);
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
    if (registration->slot == C10I_DEFINITION)
        atomic_store(&registration->op->defined, false);
    refresh_affected(registration);
    c10i_unlock(C10I_LOCK_OPERATORS);
    if (registration->kernel)
        c10i_kernel_release(registration->kernel);
}

static const c10i_class registration_class = {.finalize = undo_registration};

/* The lock is held. */
static void link_registration(c10l_registration *registration, const c10l_op *op, int slot,
                              c10i_kernel *kernel) {
    registration->op = (c10l_op *)op;
    registration->slot = slot;
    registration->kernel = kernel;
    registration->next = *list_of(registration);
    *list_of(registration) = registration;
    refresh_affected(registration);
}

/* Takes over `kernel`, also on failure. */
static c10l_registration *add_registration(const c10l_op *op, int slot, c10i_kernel *kernel) {
    c10l_registration *registration = c10i_object_new(&registration_class, sizeof *registration);
    if (!registration) {
        if (kernel)
            c10i_kernel_release(kernel);
        return NULL;
    }
    c10i_lock(C10I_LOCK_OPERATORS);
    link_registration(registration, op, slot, kernel);
    c10i_unlock(C10I_LOCK_OPERATORS);
    return registration;
}

/* The record that stands for the op from now on: an old one with the same schema, so that defining
 * and undoing does not use up memory, or else the new one. NULL if the name is taken. */
static c10l_op *record_for(c10l_op *parsed) {
    c10l_op *record = parsed;
    for (c10l_op *op = NULL; (op = c10i_op_named_after(parsed->schema->name, op));) {
        if (c10l_op_is_defined(op))
            return NULL;
        if (strcmp(op->schema->text, parsed->schema->text) == 0)
            record = op;
    }
    if (record == parsed)
        c10i_op_publish(record);
    atomic_store(&record->defined, true);
    return record;
}

c10l_registration *c10l_op_define(const char *schema) {
    c10l_op *parsed = c10i_parse_schema(schema);
    c10l_registration *registration =
        parsed ? c10i_object_new(&registration_class, sizeof *registration) : NULL;
    c10l_op *record = NULL;
    if (registration) {
        c10i_lock(C10I_LOCK_OPERATORS);
        record = record_for(parsed);
        if (record)
            link_registration(registration, record, C10I_DEFINITION, NULL);
        c10i_unlock(C10I_LOCK_OPERATORS);
    }
    if (registration && !record) {
        c10l_fail(C10L_ERROR_RUNTIME, "op_define: %s is already defined", parsed->schema->name);
        free(registration);
    }
    if (record != parsed)
        c10i_free_parsed_op(parsed);
    return record ? registration : NULL;
}

const c10l_op *c10l_registration_op(const c10l_registration *registration) {
    if (!registration) {
        c10i_null_argument("registration_op", "registration");
        return NULL;
    }
    return registration->op;
}

bool c10l_op_is_composite(const c10l_op *op) {
    c10i_lock(C10I_LOCK_OPERATORS);
    const bool is_composite =
        op && (op->builtin[C10I_SLOT_COMPOSITE] || newest(op->registrations, C10I_SLOT_COMPOSITE));
    c10i_unlock(C10I_LOCK_OPERATORS);
    return is_composite;
}

const char *c10i_kernel_name(const c10l_op *op, c10l_key key) {
    c10i_lock(C10I_LOCK_OPERATORS);
    const c10i_kernel *kernel = choose_kernel(op, key);
    const char *name = kernel ? kernel->name : NULL;
    c10i_unlock(C10I_LOCK_OPERATORS);
    return name;
}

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
    c10i_kernel *kernel = status == C10L_OK ? new_kernel(&wanted, boxed, context, deleter) : NULL;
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

static request for_kernel(const c10l_op *op, c10l_key key, c10i_symbol_use use) {
    return (request){"register_kernel", "registered kernel", true, op, slot_of_key(key), use};
}

static request for_composite(const c10l_op *op, c10i_symbol_use use) {
    return (request){
        "register_composite", "registered composite", true, op, C10I_SLOT_COMPOSITE, use};
}

static request for_fallback(c10l_key key, c10i_symbol_use use) {
    return (request){"register_fallback", "fallback", false, NULL, slot_of_key(key), use};
}

c10l_registration *c10l_register_kernel(const c10l_op *op, c10l_key key, c10l_boxed_kernel kernel,
                                        void *context, c10l_deleter deleter) {
    return register_boxed(for_kernel(op, key, C10I_TAKES_NUMBERS), kernel, context, deleter);
}

c10l_registration *c10l_register_kernel_symint(const c10l_op *op, c10l_key key,
                                               c10l_boxed_kernel kernel, void *context,
                                               c10l_deleter deleter) {
    return register_boxed(for_kernel(op, key, C10I_KEEPS_SYMBOLS), kernel, context, deleter);
}

c10l_registration *c10i_register_passing_kernel(const c10l_op *op, c10l_key key,
                                                c10l_boxed_kernel kernel, void *context,
                                                c10l_deleter deleter) {
    const request wanted =
        op ? for_kernel(op, key, C10I_PASSES_SYMBOLS) : for_fallback(key, C10I_PASSES_SYMBOLS);
    return register_boxed(wanted, kernel, context, deleter);
}

c10l_registration *c10l_register_composite(const c10l_op *op, c10l_boxed_kernel kernel,
                                           void *context, c10l_deleter deleter) {
    return register_boxed(for_composite(op, C10I_TAKES_NUMBERS), kernel, context, deleter);
}

c10l_registration *c10l_register_composite_symint(const c10l_op *op, c10l_boxed_kernel kernel,
                                                  void *context, c10l_deleter deleter) {
    return register_boxed(for_composite(op, C10I_KEEPS_SYMBOLS), kernel, context, deleter);
}

c10l_registration *c10l_register_fallback(c10l_key key, c10l_boxed_kernel kernel, void *context,
                                          c10l_deleter deleter) {
    return register_boxed(for_fallback(key, C10I_TAKES_NUMBERS), kernel, context, deleter);
}

c10l_registration *c10l_register_fallback_symint(c10l_key key, c10l_boxed_kernel kernel,
                                                 void *context, c10l_deleter deleter) {
    return register_boxed(for_fallback(key, C10I_KEEPS_SYMBOLS), kernel, context, deleter);
}

static c10l_registration *register_skip(request wanted) {
    if (check_request(wanted) != C10L_OK)
        return NULL;
    if (wanted.slot < C10L_MAX_DEVICE_TYPES)
        return c10i_fail_null(C10L_ERROR_VALUE, "%s: %s is a back end and cannot be skipped",
                              wanted.function, c10l_key_name(wanted.slot));
    return add_registration(wanted.op, wanted.slot, NULL);
}

c10l_registration *c10l_register_fallthrough(const c10l_op *op, c10l_key key) {
    return register_skip((request){"register_fallthrough", NULL, true, op, slot_of_key(key)});
}

c10l_registration *c10l_register_fallback_fallthrough(c10l_key key) {
    return register_skip(
        (request){"register_fallback_fallthrough", NULL, false, NULL, slot_of_key(key)});
}
