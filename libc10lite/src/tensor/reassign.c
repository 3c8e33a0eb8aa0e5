/* The writer's side of a change of layout. */
#include "tensor/reassign.h"

#include "base/lock.h"
#include "tensor/embedding.h"
#include "tensor/exclusion.h"

/* Whoever gives a base its history or its tangent has noted the base itself, so with no direct use
 * those two fields are at rest. */
static bool is_in_use_elsewhere(const c10i_hazards *own, const c10l_tensor *tensor) {
    const c10i_hazard_use use = c10i_hazards_find(own, tensor);
    return use == C10I_USE_DIRECT ||
           (use == C10I_USE_INDIRECT && (tensor->history || tensor->tangent));
}

c10l_status c10i_change_begin(c10l_tensor *const *tensors, int64_t count) {
    const c10i_hazards *own = &c10i_state()->hazards;
    c10i_hazards_exclude(own);
    for (int64_t i = 0; i < count; i++) {
        if (!is_in_use_elsewhere(own, tensors[i]))
            continue;
        c10i_hazards_admit();
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the tensor cannot get another shape or other memory "
                         "while another thread is using it; write in place, as with copy_ or -=");
    }
    c10i_lock(C10I_LOCK_AUTOGRAD);
    return C10L_OK;
}

void c10i_change_end(void) {
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10i_hazards_admit();
}

c10l_status c10i_reassign(c10l_tensor *tensor, c10l_tensor *source,
                          void *(*prepare)(c10l_tensor *tensor)) {
    C10I_TRY(c10i_change_begin(&tensor, 1));
    /* These outlive the locks, under which no finalizer may run. */
    void *const given_up[] = {prepare ? prepare(tensor) : NULL, c10l_retain(tensor->storage),
                              c10l_retain(tensor->assigned), c10l_retain(tensor->base),
                              c10l_retain(tensor->tangent)};
    c10i_tensor_assign(tensor, source);
    c10i_change_end();
    for (int i = 0; i < C10I_COUNT_OF(given_up); i++)
        c10l_release(given_up[i]);
    return C10L_OK;
}

c10l_status c10i_restride(c10l_tensor *tensor, const c10i_layout *layout) {
    c10l_tensor *source = c10i_tensor_over(tensor, layout, tensor->dtype);
    C10I_TRY(c10i_status_of(source));
    const c10l_status status = c10i_change_begin(&tensor, 1);
    if (status != C10L_OK) {
        c10l_release(source);
        return status;
    }
    c10l_tensor *old_source = c10i_exchange_assigned(tensor, source);
    /* Relaxed: these pair with C10I_RELAXED_LOAD. */
    __atomic_store_n(&tensor->ndim, source->ndim, __ATOMIC_RELAXED);
    __atomic_store_n(&tensor->contiguous, source->contiguous, __ATOMIC_RELAXED);
    __atomic_store_n(&tensor->numel, source->numel, __ATOMIC_RELAXED);
    __atomic_store_n(&tensor->offset, source->offset, __ATOMIC_RELAXED);
    __atomic_store_n(&tensor->data, source->data, __ATOMIC_RELAXED);
    __atomic_store_n(&tensor->sizes, source->sizes, __ATOMIC_RELAXED);
    __atomic_store_n(&tensor->strides, source->strides, __ATOMIC_RELAXED);
    c10i_change_end();
    c10l_release(old_source);
    return C10L_OK;
}
