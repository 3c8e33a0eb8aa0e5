/* Hooks on saved tensors, which live on the thread's stack of modes, and execution groups. */
#include "autograd/history.h"
#include "autograd/saved.h"
#include "base/capsule.h"
#include "thread/guard.h"

#include <c10lite/grad_mode.h>
#include <c10lite/saved_tensors.h>

typedef struct hooks {
    c10i_object object;
    c10l_pack_fn pack;
    c10l_unpack_fn unpack;
    c10l_capsule *context;
} hooks;

static void finalize_hooks(void *object) {
    c10l_release(((hooks *)object)->context);
}

static const c10i_class hooks_class = {.finalize = finalize_hooks};

struct c10i_packed {
    c10i_object object;
    hooks *hooks;
    void *contents;    /* what `pack` gave */
    c10l_tensor *like; /* from c10i_layout_only */
};

static void finalize_packed(void *object) {
    c10i_packed *packed = object;
    c10l_release(packed->contents);
    c10l_release(packed->like);
    c10l_release(packed->hooks);
}

static const c10i_class packed_class = {.finalize = finalize_packed};

c10l_guard c10l_saved_tensor_hooks_begin(c10l_pack_fn pack, c10l_unpack_fn unpack, void *context,
                                         c10l_deleter deleter) {
    c10l_capsule *capsule = c10l_capsule_new(context, deleter);
    if (capsule && (!pack || !unpack))
        c10i_null_argument("saved_tensor_hooks_begin", pack ? "unpack" : "pack");
    hooks *pushed =
        capsule && pack && unpack ? c10i_object_new(&hooks_class, sizeof *pushed) : NULL;
    if (!pushed) {
        c10l_release(capsule);
        return 0;
    }
    pushed->pack = pack;
    pushed->unpack = unpack;
    pushed->context = capsule;
    const c10i_field flag = {C10I_WORD_FLAGS, C10I_FLAG_SAVED_HOOKS, UINT64_MAX};
    const c10l_guard guard = c10i_guard_begin_with_modes(&flag, 1, (void *[]){pushed}, 1);
    c10l_release(pushed);
    return guard;
}

/* The hook gets an alias, so that keeping it cannot tie the tensor's later history in a cycle. */
static c10l_status fill(c10i_packed *packed, c10l_tensor *tensor) {
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *lent = c10l_defer(c10i_private_alias(tensor));
    packed->like = lent ? c10i_layout_only(lent) : NULL;
    const c10l_guard no_grad = packed->like ? c10l_no_grad_begin() : 0;
    if (!no_grad)
        return c10i_pending_failure();
    const hooks *own = packed->hooks;
    const c10l_status status =
        own->pack(c10l_capsule_pointer(own->context), lent, &packed->contents);
    c10l_guard_end(no_grad);
    return status == C10L_OK ? status : c10i_callback_failed(status, "the pack hook");
}

c10l_status c10i_pack(c10i_saved *saved, c10l_tensor *tensor) {
    if (!c10i_has_flag(c10i_state(), C10I_FLAG_SAVED_HOOKS) || saved->version < 0 || !saved->alias)
        return C10L_OK;
    hooks *innermost = c10i_mode_start_running(&hooks_class);
    if (!innermost)
        return C10L_OK;
    c10i_packed *packed = c10i_object_new_zeroed(&packed_class, sizeof *packed);
    if (packed)
        packed->hooks = c10l_retain(innermost);
    const c10l_status status = packed ? fill(packed, tensor) : c10i_pending_failure();
    c10i_mode_stop_running(innermost);
    if (status == C10L_OK) {
        c10l_release(saved->alias);
        *saved = (c10i_saved){.packed = c10l_retain(packed), .version = C10I_PACKED};
    }
    c10l_release(packed);
    return status;
}

c10l_tensor *c10i_unpack(const c10i_packed *packed) {
    const hooks *own = packed->hooks;
    c10l_tensor *given = NULL;
    c10l_status status = own->unpack(c10l_capsule_pointer(own->context), packed->contents, &given);
    if (status != C10L_OK)
        c10i_callback_failed(status, "the unpack hook");
    else if (!c10i_is_object(given))
        status = c10l_fail(C10L_ERROR_TYPE, "the unpack hook gave no tensor");
    c10l_tensor *steady = status == C10L_OK ? c10l_defer(c10i_private_alias(given)) : NULL;
    c10l_release(given);
    if (!steady || c10i_check_alike("the tensor that the unpack hook gave", steady, packed->like))
        return NULL;
    return steady;
}

/* The group of a backward that started in none has this bit, and gives way to any other. */
enum { IMPLICIT = 1 };

c10l_exec_group c10l_exec_group_new(void) {
    static _Atomic c10l_exec_group last;
    /* Relaxed: the number only has to be unique. */
    return 2 * (atomic_fetch_add_explicit(&last, 1, memory_order_relaxed) + 1);
}

c10l_exec_group c10l_current_exec_group(void) {
    return c10i_settings_of(c10i_state())->words[C10I_WORD_EXEC_GROUP];
}

static bool is_explicit(c10l_exec_group group) {
    return group != 0 && !(group & IMPLICIT);
}

c10l_guard c10l_exec_group_begin(c10l_exec_group group) {
    if (!is_explicit(group))
        c10l_fail(C10L_ERROR_VALUE, "exec_group_begin: not a result of c10l_exec_group_new");
    else if (is_explicit(c10l_current_exec_group()))
        c10l_fail(C10L_ERROR_RUNTIME, "graph execution groups cannot be nested");
    else
        return c10i_guard_begin(&(c10i_field){C10I_WORD_EXEC_GROUP, UINT64_MAX, group}, 1);
    return 0;
}

c10l_exec_group c10i_group_for_backward(void) {
    const c10l_exec_group current = c10l_current_exec_group();
    return is_explicit(current) ? current : c10l_exec_group_new() | IMPLICIT;
}
