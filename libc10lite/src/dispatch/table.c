/* The table of operators, in the order of their definition and hashed by name; the names of keys.
 */
#include "base/error.h"
#include "dispatch/op.h"

#include <string.h>

/* Ops are only ever appended, with a release store, so readers walk the lists with no lock. */
static _Atomic(c10l_op *) first_op;
static _Atomic(c10l_op *) *last_link = &first_op;

/* About two for each name that PyTorch has. The overloads of a name share a bucket. */
enum { BUCKET_COUNT = 2048 };
static _Atomic(c10l_op *) buckets[BUCKET_COUNT];

static const char *without_default_namespace(const char *name) {
    return strncmp(name, "aten::", strlen("aten::")) == 0 ? name + strlen("aten::") : name;
}

/* By the FNV-1a hash of the name up to its overload. */
static _Atomic(c10l_op *) *bucket_of(const char *name) {
    uint32_t hash = 2166136261U;
    for (name = without_default_namespace(name); *name && *name != '.'; name++)
        hash = (hash ^ (uint8_t)*name) * 16777619U;
    return &buckets[hash % BUCKET_COUNT];
}

static c10l_op *next_in_bucket(const char *name, const c10l_op *op) {
    return atomic_load_explicit(op ? &op->next_in_bucket : bucket_of(name), memory_order_acquire);
}

void c10i_op_publish(c10l_op *op) {
    for (int32_t i = 0; i < op->schema->param_count; i++)
        op->writes |= (op->schema->params[i].flags & C10L_PARAM_WRITTEN) != 0;
    if (op->writes && !op->writes_by_steps)
        op->builtin[C10L_KEY_INPLACE_OR_VIEW] = &c10i_version_kernel;
    op->builtin[C10L_KEY_MODE] = &c10i_mode_kernel;
    atomic_store(&op->defined, true);
    c10i_op_refresh(op);
    atomic_store_explicit(last_link, op, memory_order_release);
    last_link = &op->next;
    _Atomic(c10l_op *) *link = bucket_of(op->schema->name);
    while (*link)
        link = &(*link)->next_in_bucket;
    atomic_store_explicit(link, op, memory_order_release);
}

c10l_op *c10i_op_after(const c10l_op *op) {
    return atomic_load_explicit(op ? &op->next : &first_op, memory_order_acquire);
}

bool c10l_op_is_defined(const c10l_op *op) {
    return op && atomic_load(&op->defined);
}

const c10l_op *c10l_op_next(const c10l_op *op) {
    do
        op = c10i_op_after(op);
    while (op && !c10l_op_is_defined(op));
    return op;
}

void c10i_ops_refresh(void) {
    for (c10l_op *op = c10i_op_after(NULL); op; op = c10i_op_after(op))
        c10i_op_refresh(op);
}

/* What follows `name` in the op's own name, or NULL if that does not begin with it. */
static const char *rest_of_name(const c10l_op *op, const char *name) {
    const char *own = without_default_namespace(op->schema->name);
    const size_t length = strlen(without_default_namespace(name));
    return strncmp(own, without_default_namespace(name), length) == 0 ? own + length : NULL;
}

c10l_op *c10i_op_named_after(const char *name, const c10l_op *op) {
    for (c10l_op *next; (next = next_in_bucket(name, op)); op = next) {
        const char *rest = rest_of_name(next, name);
        if (rest && *rest == '\0')
            return next;
    }
    return NULL;
}

const c10l_op *c10l_op_find(const char *name) {
    if (!name) {
        c10i_null_argument("op_find", "name");
        return NULL;
    }
    for (const c10l_op *op = NULL; (op = c10i_op_named_after(name, op));) {
        if (c10l_op_is_defined(op))
            return op;
    }
    return c10i_fail_null(C10L_ERROR_RUNTIME, "op_find: there is no op named '%s'", name);
}

const c10l_op *c10l_op_next_overload(const char *name, const c10l_op *op) {
    if (!name) {
        c10i_null_argument("op_next_overload", "name");
        return NULL;
    }
    while ((op = next_in_bucket(name, op))) {
        const char *rest = rest_of_name(op, name);
        if (rest && (*rest == '\0' || *rest == '.') && c10l_op_is_defined(op))
            return op;
    }
    return NULL;
}

const c10l_schema *c10l_op_schema(const c10l_op *op) {
    if (!op) {
        c10i_null_argument("op_schema", "op");
        return NULL;
    }
    return op->schema;
}

const char *c10l_key_name(c10l_key key) {
    static const char *const names[C10L_KEY_COUNT] = {
        [C10L_KEY_CPU] = "CPU",
        [C10L_KEY_META] = "Meta",
        [C10L_KEY_CUDA] = "CUDA",
        [C10L_KEY_INPLACE_OR_VIEW] = "ADInplaceOrView",
        [C10L_KEY_AUTOGRAD] = "Autograd",
        [C10L_KEY_USER0] = "User0",
        [C10L_KEY_USER1] = "User1",
        [C10L_KEY_USER2] = "User2",
        [C10L_KEY_USER3] = "User3",
        [C10L_KEY_PROFILER] = "Profiler",
        [C10L_KEY_MODE] = "Mode",
        [C10L_KEY_AUTOCAST_CPU] = "AutocastCPU",
        [C10L_KEY_AUTOCAST_CUDA] = "AutocastCUDA",
        [C10L_KEY_AUTOCAST_OTHER] = "AutocastPrivateUse1",
        [C10L_KEY_DEFAULT_DEVICE] = "DefaultDevice",
    };
    if (key < 0 || key >= C10L_KEY_COUNT)
        return NULL;
    return names[key] ? names[key] : c10l_device_type_name(key);
}
