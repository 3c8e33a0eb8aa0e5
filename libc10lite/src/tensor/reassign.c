/* The writer's side of a change of layout. */
#include "tensor/reassign.h"

#include "base/lock.h"

/* Whoever gives a base its history or its tangent has noted the base itself, so with no direct use
 * those two fields are at rest. */
static bool is_in_use_elsewhere(const c10i_hazards *own, const c10l_tensor *tensor) {
    const c10i_hazard_use use = c10i_hazards_find(own, tensor);
    return use == C10I_USE_DIRECT ||
           (use == C10I_USE_INDIRECT && (tensor->history || tensor->tangent));
}

c10l_status c10i_reassign(c10l_tensor *tensor, c10l_tensor *source,
                          void *(*prepare)(c10l_tensor *tensor)) {
    const c10i_hazards *own = &c10i_state()->hazards;
    c10i_hazards_exclude(own);
    if (is_in_use_elsewhere(own, tensor)) {
        c10i_hazards_admit();
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the tensor cannot get another shape or other memory "
                         "while another thread is using it; write in place, as with copy_ or -=");
    }
    c10i_lock(C10I_LOCK_AUTOGRAD);
    /* These outlive the locks, under which no finalizer may run. */
    void *const given_up[] = {prepare ? prepare(tensor) : NULL, c10l_retain(tensor->storage),
                              c10l_retain(tensor->assigned), c10l_retain(tensor->base),
                              c10l_retain(tensor->tangent)};
    c10i_tensor_assign(tensor, source);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10i_hazards_admit();
    for (int i = 0; i < C10I_COUNT_OF(given_up); i++)
        c10l_release(given_up[i]);
    return C10L_OK;
}
