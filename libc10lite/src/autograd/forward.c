/* Forward mode from the formulas of backward mode. A backward formula is linear in the outputs'
 * gradients, and multiplies them by the transposed Jacobian. So its own backward multiplies by the
 * Jacobian, and turns the inputs' tangents into the outputs'. */
#include "autograd/forward.h"

#include "autograd/history.h"
#include "autograd/tangent.h"
#include "tensor/list.h"
#include "thread/guard.h"

#include <c10lite/grad_mode.h>

/* Zeroed memory that lasts to the end of the scope. */
static void *scoped_array(int32_t count, size_t item_size) {
    void *items = c10i_calloc((size_t)count + 1, item_size);
    return items && c10l_defer(c10l_capsule_new(items, free)) ? items : NULL;
}

/* Tensors for c10l_gradients: the first `count` of each array. */
typedef struct pairs {
    c10l_tensor **tensors;
    c10l_tensor **tangents;
    int32_t count;
    bool need_history;
} pairs;

/* Runs the formula on `probes`, and pairs each gradient that depends on them with its tangent. */
static c10l_status run_formula(const c10i_recording *recording, c10l_node *node,
                               c10l_tensor *const *probes, pairs *found) {
    const int32_t count = recording->input_count;
    bool *wanted = scoped_array(count, sizeof *wanted);
    c10l_tensor **grads = scoped_array(count, sizeof(c10l_tensor *));
    *found = (pairs){grads, scoped_array(count, sizeof(c10l_tensor *)), 0, recording->is_recorded};
    if (!wanted || !grads || !found->tangents)
        return c10i_pending_failure();
    for (int32_t i = 0; i < count; i++) {
        wanted[i] = recording->inputs[i].is_dual;
        grads[i] = C10L_NONE;
    }
    C10I_TRY(node->apply(node->state, &(c10i_backward_step){node, probes, wanted, grads}));
    for (int32_t i = 0; i < count; i++) {
        c10l_tensor *grad = grads[i];
        C10I_TRY(c10i_status_of(grad));
        if (!wanted[i] || !c10l_requires_grad(grad))
            continue;
        /* The transposes of what the engine would do to the gradient. */
        c10l_tensor *tangent = c10l_defer(c10l_tangent(recording->inputs[i].tensor));
        found->need_history |= c10l_requires_grad(tangent);
        if (tangent && !c10l_dtype_is_complex(grad->dtype))
            tangent = c10l_defer(c10l_real(tangent));
        tangent = c10l_defer(c10l_to_device(tangent, grad->dtype, grad->device, false));
        tangent = c10l_defer(c10l_expand(tangent, grad->sizes, grad->ndim));
        C10I_TRY(c10i_status_of(tangent));
        found->tensors[found->count] = grad;
        found->tangents[found->count++] = tangent;
    }
    return C10L_OK;
}

/* The tangents of those outputs that are not C10L_NONE, deferred. */
static c10l_tensor_list *find_tangents(const c10i_recording *recording, c10l_node *node,
                                       c10l_tensor *const *outputs, int32_t count) {
    const bool was_grad_mode = c10l_is_grad_enabled();
    const c10l_guard grad_mode = c10l_enable_grad_begin();
    if (!grad_mode)
        return NULL;
    C10L_SCOPED(grad_mode);
    c10l_tensor **probes = scoped_array(node->output_count, sizeof(c10l_tensor *));
    c10l_tensor **leaves = probes ? scoped_array(count, sizeof(c10l_tensor *)) : NULL;
    if (!leaves)
        return NULL;
    for (int32_t i = 0, made = 0; i < node->output_count; i++) {
        probes[i] = C10L_NONE;
        if (outputs[i] == C10L_NONE)
            continue;
        probes[i] = leaves[made++] = c10l_defer(c10l_zeros_like(outputs[i]));
        if (c10l_set_requires_grad(probes[i], true) != C10L_OK)
            return NULL;
    }
    pairs found;
    if (run_formula(recording, node, probes, &found) != C10L_OK)
        return NULL;
    const c10l_backward_flags history = C10L_CREATE_GRAPH | C10L_RETAIN_GRAPH;
    return c10l_defer(
        c10l_gradients(found.tensors, found.tangents, found.count, leaves, count,
                       C10L_ALLOW_UNUSED | (was_grad_mode && found.need_history ? history : 0)));
}

c10l_status c10i_push_tangents(const c10i_recording *recording, c10l_node *node,
                               c10l_tensor *const *outputs) {
    int32_t count = 0;
    for (int32_t i = 0; i < node->output_count; i++)
        count += outputs[i] != C10L_NONE;
    if (count == 0)
        return C10L_OK;
    C10L_SCOPED(c10l_scope_begin());
    /* The graph that finds the tangents is ours, so no hook gets what it saves. */
    const uint64_t set = C10I_FLAG_NO_FORWARD_GRAD | C10I_FLAG_NO_MULTITHREADING;
    const c10l_guard inner =
        c10i_guard_begin(&(c10i_field){C10I_WORD_FLAGS, set | C10I_FLAG_SAVED_HOOKS, set}, 1);
    if (!inner)
        return c10i_pending_failure();
    C10L_SCOPED(inner);
    const c10l_tensor_list *tangents = find_tangents(recording, node, outputs, count);
    C10I_TRY(c10i_status_of(tangents));
    for (int32_t i = 0, used = 0; i < node->output_count; i++) {
        if (outputs[i] == C10L_NONE)
            continue;
        c10l_tensor *tangent = tangents->items[used++];
        const bool is_spare = tangent != C10L_NONE && c10i_is_sole_owner(tangent);
        C10I_TRY(c10i_store_tangent(outputs[i], tangent, is_spare));
    }
    return C10L_OK;
}
