#include "tensor/reassign.h"

#include "base/lock.h"

static const c10i_reassign_guard *installed;

void c10i_set_reassign_guard(const c10i_reassign_guard *guard) {
    installed = guard;
}

c10l_status c10i_reassign_begin(const c10l_tensor *tensor, int *token) {
    *token = 0;
    return installed ? installed->begin(tensor, token) : C10L_OK;
}

void c10i_reassign_end(c10l_tensor *tensor, c10l_tensor *source, int token) {
    /* These outlive the lock and the guard, under which no finalizer may run. */
    void *const given_up[] = {c10l_retain(tensor->storage), c10l_retain(tensor->assigned),
                              c10l_retain(tensor->base), c10l_retain(tensor->tangent)};
    c10i_lock(C10I_LOCK_AUTOGRAD);
    c10i_tensor_assign(tensor, source);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    if (installed)
        installed->end(token);
    for (size_t i = 0; i < sizeof given_up / sizeof(void *); i++)
        c10l_release(given_up[i]);
}
