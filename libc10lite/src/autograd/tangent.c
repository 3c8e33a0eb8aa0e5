/* The dual level, and the tangents that tensors have within it. */
#include "autograd/tangent.h"

#include "base/lock.h"
#include "ops/shape/copy.h"
#include "tensor/overlap.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"

#include <c10lite/grad_mode.h>
#include <c10lite/ops.h>

/* The `tangent` of a tensor and its views. It is live while it is in the level's list, which lets
 * the level's end break the cycles that run through saved tensors. All but `like` is under
 * C10I_LOCK_AUTOGRAD. */
typedef struct record {
    c10i_object object;
    c10l_tensor *like;   /* the layout of the tensor that it was made for */
    c10l_tensor *values; /* with that layout but for the offset; or NULL */
    struct record *next;
    struct record **link; /* what points to it, or NULL if it is not live */
} record;

static record *live_records;
static atomic_bool level_is_open;

/* Needs the lock. Returns the values for the caller to release. */
static c10l_tensor *retire(record *entry) {
    if (entry->link)
        *entry->link = entry->next;
    if (entry->link && entry->next)
        entry->next->link = entry->link;
    entry->link = NULL;
    c10l_tensor *values = entry->values;
    entry->values = NULL;
    return values;
}

static void finalize_record(void *object) {
    record *entry = object;
    c10i_lock(C10I_LOCK_AUTOGRAD);
    c10l_tensor *values = retire(entry);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(values);
    c10l_release(entry->like);
}

static const c10i_class record_class = {.finalize = finalize_record};

bool c10l_in_dual_level(void) {
    /* Relaxed: the records are read under the lock. */
    return atomic_load_explicit(&level_is_open, memory_order_relaxed);
}

bool c10i_tangents_flow(void) {
    return c10l_in_dual_level() && c10l_is_forward_grad_enabled();
}

c10l_status c10l_enter_dual_level(void) {
    if (atomic_exchange(&level_is_open, true))
        return c10l_fail(C10L_ERROR_RUNTIME, "enter_dual_level: dual levels cannot be nested");
    return C10L_OK;
}

c10l_status c10l_exit_dual_level(void) {
    if (!atomic_exchange(&level_is_open, false))
        return c10l_fail(C10L_ERROR_RUNTIME, "exit_dual_level: no dual level is open");
    for (bool has_more = true; has_more;) {
        c10i_lock(C10I_LOCK_AUTOGRAD);
        has_more = live_records != NULL;
        c10l_tensor *values = has_more ? retire(live_records) : NULL;
        c10i_unlock(C10I_LOCK_AUTOGRAD);
        c10l_release(values);
    }
    return C10L_OK;
}

/* The record that holds for the tensor, borrowed, or NULL. `values`, if not NULL, gets a new
 * reference to its values, or NULL. */
static record *find_record(const c10l_tensor *tensor, c10l_tensor **values) {
    const c10l_tensor *base = c10i_base_of(tensor);
    c10i_lock(C10I_LOCK_AUTOGRAD);
    record *entry = tensor->tangent;
    if (!entry || !entry->link)
        entry = base ? base->tangent : NULL;
    if (entry && !entry->link)
        entry = NULL;
    if (values)
        *values = entry ? c10l_retain(entry->values) : NULL;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    return entry;
}

static void give_record(c10l_tensor *tensor, record *entry) {
    c10i_lock(C10I_LOCK_AUTOGRAD);
    record *old = tensor->tangent;
    tensor->tangent = entry;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    tensor->keys |= C10L_KEY_BIT(C10L_KEY_AUTOGRAD);
    c10l_release(old);
}

void c10i_share_tangent(c10l_tensor *alias, const c10l_tensor *tensor) {
    record *entry = c10l_in_dual_level() ? find_record(tensor, NULL) : NULL;
    if (entry)
        give_record(alias, c10l_retain(entry));
}

c10l_status c10i_expect_tangent(c10l_tensor *tensor) {
    record *entry = c10i_object_new_zeroed(&record_class, sizeof *entry);
    C10I_TRY(c10i_status_of(entry));
    entry->like = c10i_layout_only(tensor);
    if (!entry->like) {
        c10l_release(entry);
        return c10i_pending_failure();
    }
    c10i_lock(C10I_LOCK_AUTOGRAD);
    entry->next = live_records;
    entry->link = &live_records;
    if (entry->next)
        entry->next->link = &entry->next;
    live_records = entry;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    give_record(tensor, entry);
    return C10L_OK;
}

bool c10l_has_tangent(const c10l_tensor *tensor) {
    if (!c10l_in_dual_level())
        return false;
    C10I_USE(tensor);
    c10l_tensor *values = NULL;
    if (c10i_is_differentiable(tensor))
        find_record(tensor, &values);
    c10l_release(values);
    return values != NULL;
}

static bool fills(const c10l_tensor *tensor, const record *entry) {
    return c10i_same_layout(tensor, entry->like) && tensor->offset == entry->like->offset;
}

/* The part of the record's values that stands for the tensor, as a new reference. A view may see
 * complex numbers as pairs of reals, or the other way round. */
static c10l_tensor *part_for(const c10l_tensor *tensor, const record *entry, c10l_tensor *values) {
    if (fills(tensor, entry))
        return c10l_retain(values);
    const bool splits = c10l_dtype_is_complex(values->dtype) && tensor->dtype != values->dtype;
    const bool joins = c10l_dtype_is_complex(tensor->dtype) && tensor->dtype != values->dtype;
    if (joins && c10i_check_ndim(tensor->ndim + 1) != C10L_OK)
        return NULL;
    c10i_layout layout;
    c10i_layout_of(tensor, &layout);
    if (joins) {
        layout.offset *= 2;
        for (int32_t d = 0; d < layout.ndim; d++)
            layout.strides[d] *= 2;
        layout.sizes[layout.ndim] = 2;
        layout.strides[layout.ndim++] = 1;
    }
    layout.offset += (values->offset - entry->like->offset) * (splits ? 2 : 1);
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *whole = splits ? c10l_defer(c10l_view_as_real(values)) : values;
    c10l_tensor *part = c10l_as_strided(whole, layout.sizes, layout.ndim, layout.strides,
                                        layout.ndim, tensor->numel > 0 ? &layout.offset : NULL);
    return joins ? c10l_view_as_complex(c10l_defer(part)) : part;
}

c10l_tensor *c10l_tangent(c10l_tensor *tensor) {
    if (!c10i_is_object(tensor)) {
        c10i_null_argument("tangent", "tensor");
        return NULL;
    }
    C10I_USE(tensor);
    c10l_tensor *values;
    const record *entry = find_record(tensor, &values);
    c10l_tensor *tangent = values ? part_for(tensor, entry, values) : C10L_NONE;
    c10l_release(values);
    return tangent;
}

static c10l_tensor *zeros_with_strides(const c10l_tensor *like) {
    const int64_t length = c10i_span_of(like);
    c10l_tensor *flat = c10l_defer(c10l_zeros_with(&length, 1, like->dtype, like->device));
    return c10l_defer(
        c10l_as_strided(flat, like->sizes, like->ndim, like->strides, like->ndim, NULL));
}

static void set_values(record *entry, c10l_tensor *values) {
    c10i_lock(C10I_LOCK_AUTOGRAD);
    if (entry->link && !entry->values)
        entry->values = c10l_retain(values);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
}

c10l_status c10i_store_tangent(c10l_tensor *tensor, c10l_tensor *tangent, bool may_keep) {
    C10I_USE(tensor->base); /* which has no tangent yet to keep its layout for the view */
    c10l_tensor *base = c10i_base_of(tensor);
    if (!find_record(tensor, NULL))
        C10I_TRY(c10i_expect_tangent(base ? base : tensor));
    c10l_tensor *values;
    record *entry = find_record(tensor, &values);
    if (!entry)
        return C10L_OK; /* another thread has ended the level */
    if (!values && may_keep && tangent != C10L_NONE && fills(tensor, entry) &&
        c10i_same_layout(tangent, tensor) && tangent->device == tensor->device) {
        set_values(entry, tangent);
        return C10L_OK;
    }
    values = values ? c10l_defer(values) : zeros_with_strides(entry->like);
    C10I_TRY(c10i_status_of(values));
    c10l_tensor *part = c10l_defer(part_for(tensor, entry, values));
    C10I_TRY(tangent == C10L_NONE ? c10l_zero_(part) : c10l_copy_(part, tangent));
    set_values(entry, values);
    return C10L_OK;
}

/* A view with a record of its own. Elements that share an address could not differ in tangent. */
static c10l_tensor *fresh_view(c10l_tensor *tensor, bool needs_room) {
    c10l_tensor *view = needs_room && c10i_may_overlap_itself(tensor)
                            ? c10l_clone(tensor)
                            : c10l_expand(tensor, tensor->sizes, tensor->ndim);
    return view ? c10i_keep_if_ok(view, c10i_expect_tangent(view)) : NULL;
}

static c10l_status check_pair(const c10l_tensor *primal, const c10l_tensor *tangent) {
    if (!c10l_in_dual_level())
        return c10l_fail(C10L_ERROR_RUNTIME, "no dual level is open");
    if (!c10i_is_differentiable(primal) || !c10i_is_differentiable(tangent))
        return c10l_fail(
            C10L_ERROR_VALUE,
            "the primal and the tangent must be floating-point or complex, not %s and %s",
            c10l_dtype_name(primal->dtype), c10l_dtype_name(tangent->dtype));
    if (!c10i_same_shape(primal, tangent))
        return c10l_fail(C10L_ERROR_RUNTIME, "the primal has shape %s, but the tangent %s",
                         c10i_format_shape(primal).chars, c10i_format_shape(tangent).chars);
    if (c10l_has_tangent(primal) || c10l_has_tangent(tangent))
        return c10l_fail(C10L_ERROR_RUNTIME, "the %s is a dual tensor already",
                         c10l_has_tangent(primal) ? "primal" : "tangent");
    return C10L_OK;
}

static c10l_tensor *make_dual(c10l_tensor *primal, c10l_tensor *tangent) {
    if (check_pair(primal, tangent) != C10L_OK)
        return NULL;
    C10L_SCOPED(c10l_scope_begin());
    c10l_tensor *dual = fresh_view(primal, true);
    return dual ? c10i_keep_if_ok(dual, c10i_store_tangent(dual, tangent, true)) : NULL;
}

c10l_tensor *c10l_make_dual(c10l_tensor *primal, c10l_tensor *tangent) {
    if (!c10i_is_object(primal) || !c10i_is_object(tangent)) {
        c10i_null_argument("make_dual", c10i_is_object(primal) ? "tangent" : "primal");
        return NULL;
    }
    C10I_USE(primal);
    c10i_note_use(&uses, tangent);
    c10l_tensor *dual = make_dual(primal, tangent);
    if (!dual)
        c10i_error_add_context("make_dual");
    return dual;
}

c10l_tensor *c10l_primal(c10l_tensor *tensor) {
    if (!c10i_is_object(tensor)) {
        c10i_null_argument("primal", "tensor");
        return NULL;
    }
    C10I_USE(tensor);
    return c10l_has_tangent(tensor) ? fresh_view(tensor, false) : c10l_retain(tensor);
}
