/* Adding to a stored gradient. That runs ops, so it cannot hold a lock of the library; the threads
 * that add to one tensor's gradient take turns through its history's `adder` instead. */
#include "autograd/history.h"
#include "autograd/saved.h"
#include "autograd/streams.h"
#include "base/lock.h"
#include "base/os_thread.h"
#include "ops/shape/copy.h"
#include "tensor/overlap.h"

#include <c10lite/forward_ad.h>
#include <c10lite/grad_mode.h>
#include <c10lite/ops.h>

/* `adder` is 0, or twice (the fork count plus 1), plus 1 if a thread may be asleep on it. A turn
 * that was taken before a fork is over, since its thread is gone. */
static void take_turn(c10i_history *history) {
    const uint32_t taken = 2 * (c10i_fork_count() + 1);
    uint32_t seen = 0;
    /* Acquire: pairs with end_turn, so the last sum is seen whole. */
    for (uint32_t mark = taken; !atomic_compare_exchange_strong_explicit(
             &history->adder, &seen, mark, memory_order_acquire, memory_order_relaxed);
         mark = taken + 1) {
        if ((seen & ~1u) != taken)
            continue;
        if (seen & 1 || atomic_compare_exchange_strong(&history->adder, &seen, taken + 1))
            c10i_futex_wait(&history->adder, taken + 1, C10I_FOREVER);
        seen = 0;
    }
}

static void end_turn(c10i_history *history) {
    if (atomic_exchange_explicit(&history->adder, 0, memory_order_release) & 1)
        c10i_futex_wake(&history->adder, 1);
}

bool c10i_is_sole_owner(const c10l_tensor *tensor) {
    const bool is_alone =
        c10l_use_count(tensor) == 1 && c10i_owns_storage(tensor) && c10i_is_on_one_stream(tensor);
    return is_alone && !(c10i_keys_of(tensor) & C10L_KEY_BIT(C10L_KEY_AUTOGRAD)) &&
           !tensor->storage->read_only && !c10i_is_inference(tensor) && c10i_is_dense(tensor) &&
           tensor->numel * c10i_item_size(tensor->dtype) == tensor->storage->bytes;
}

/* As in PyTorch, a first gradient gets the order of its tensor's dimensions. */
static c10l_tensor *first_gradient(const c10i_node_output *output, c10l_tensor *grad,
                                   bool may_keep) {
    if (c10l_is_grad_enabled())
        return c10l_clone(grad);
    const bool has_order =
        c10i_same_layout(grad, output->like) || (grad->contiguous && output->like->contiguous);
    if (may_keep && (has_order || !c10l_is_grad_layout_policy_enabled()) &&
        c10i_is_sole_owner(grad))
        return c10l_detach(grad);
    c10l_tensor *copy = c10i_new_like(output->like, grad->dtype, grad->device);
    return copy ? c10i_keep_if_ok(copy, c10l_copy_(copy, grad)) : NULL;
}

/* Another caller, with another stream, may have added to it last. */
static c10l_tensor *sum_with(c10l_tensor *stored, c10l_tensor *grad, c10l_stream last_stream) {
    c10l_tensor *steady = c10i_private_alias(stored);
    c10l_status status = c10i_status_of(steady);
    if (steady && last_stream && c10i_stream_device(last_stream) == steady->device)
        status = c10i_hand_over(steady, last_stream, c10i_stream_on(steady->device));
    c10l_tensor *sum = NULL;
    if (status == C10L_OK &&
        (c10l_is_grad_enabled() || c10l_requires_grad(steady) || c10l_has_tangent(grad)))
        sum = c10l_add(steady, grad);
    else if (status == C10L_OK && c10l_add_(steady, grad) == C10L_OK)
        sum = c10l_retain(stored);
    c10l_release(steady);
    return sum;
}

static c10l_status add_in_turn(c10i_history *history, c10i_edge edge, c10l_tensor *grad,
                               bool may_keep) {
    c10i_lock(C10I_LOCK_AUTOGRAD);
    const c10l_node *now = history->is_paused ? NULL : history->edge.node;
    const bool is_current = now && now == edge.node;
    const bool is_another_leaf = now && now != edge.node && !now->apply && !edge.node->apply;
    c10l_tensor *stored = is_current ? c10l_retain(history->grad) : NULL;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    if (is_another_leaf)
        return c10l_fail(C10L_ERROR_RUNTIME, "the leaf has been given data of another shape, dtype "
                                             "or device since this graph was recorded");
    if (!is_current)
        return C10L_OK;

    c10l_tensor *sum = stored ? sum_with(stored, grad, history->last_stream)
                              : first_gradient(c10i_edge_output(edge), grad, may_keep);
    c10l_release(stored);
    C10I_TRY(c10i_status_of(sum));
    history->last_stream = c10i_stream_on(grad->device);
    c10i_lock(C10I_LOCK_AUTOGRAD);
    c10l_tensor *old = history->grad;
    history->grad = sum;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    c10l_release(old);
    return C10L_OK;
}

static c10l_weak *sink_of(c10i_edge edge) {
    c10i_lock(C10I_LOCK_AUTOGRAD);
    c10l_weak *sink = c10i_edge_output(edge)->sink;
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    return sink;
}

bool c10i_has_sink(c10i_edge edge) {
    return sink_of(edge) != NULL;
}

/* A mode or a kernel that an addition calls may go backward again. */
typedef struct turn {
    const c10i_history *history;
    const struct turn *outer;
} turn;

static _Thread_local const turn *innermost_turn;

static c10l_status wait_and_add(c10i_history *history, c10i_edge edge, c10l_tensor *grad,
                                bool may_keep) {
    for (const turn *held = innermost_turn; held; held = held->outer) {
        if (held->history == history)
            return c10l_fail(
                C10L_ERROR_RUNTIME,
                "a backward inside the addition to a gradient has reached that gradient");
    }
    const turn mine = {history, innermost_turn};
    take_turn(history);
    innermost_turn = &mine;
    const c10l_status status = add_in_turn(history, edge, grad, may_keep);
    innermost_turn = mine.outer;
    end_turn(history);
    return status;
}

c10l_status c10i_accumulate(c10i_edge edge, c10l_tensor *grad, bool may_keep) {
    c10l_weak *sink = sink_of(edge);
    c10i_history *history = sink ? c10l_weak_lock(sink) : NULL;
    if (!history)
        return C10L_OK;
    const c10l_status status = wait_and_add(history, edge, grad, may_keep);
    c10l_release(history);
    return status;
}
