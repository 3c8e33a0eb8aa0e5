/* Runs a schedule: hooks, nodes, and the sums of the gradients that they send. */
#include "autograd/engine.h"

#include "autograd/anomaly.h"
#include "autograd/history.h"
#include "autograd/streams.h"
#include "base/lock.h"
#include "tensor/shape.h"

#include <c10lite/grad_mode.h>
#include <c10lite/node_hooks.h>
#include <c10lite/ops.h>

/* The innermost backward whose nodes this thread is running, or NULL. */
static _Thread_local const c10i_engine *running;

c10l_tensor *c10i_sum_to_shape(c10l_tensor *grad, const c10l_tensor *like) {
    if (!c10i_expands_to(like, grad->sizes, grad->ndim))
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "a gradient of shape %s does not fit a tensor of shape %s",
                              c10i_format_shape(grad).chars, c10i_format_shape(like).chars);
    int64_t dims[C10L_MAX_DIMS];
    int64_t count = 0;
    const int32_t added = grad->ndim - like->ndim;
    for (int32_t d = 0; d < grad->ndim; d++) {
        if (grad->sizes[d] != (d < added ? 1 : like->sizes[d - added]))
            dims[count++] = d;
    }
    if (count > 0)
        grad = c10l_defer(c10l_sum_dims(grad, dims, count, true, C10L_DTYPE_AUTO));
    return added == 0 ? grad : c10l_defer(c10l_reshape(grad, like->sizes, like->ndim));
}

/* A gradient with the shape, dtype and device of its tensor, borrowed or deferred. */
static c10l_tensor *conform(c10l_tensor *grad, const c10l_tensor *like) {
    if (grad && c10l_dtype_is_complex(grad->dtype) && !c10l_dtype_is_complex(like->dtype))
        grad = c10l_defer(c10l_real(grad));
    if (grad && !c10i_same_shape(grad, like))
        grad = c10i_sum_to_shape(grad, like);
    if (grad && (grad->dtype != like->dtype || grad->device != like->device))
        grad = c10l_defer(c10l_to_device(grad, like->dtype, like->device, false));
    return grad;
}

static c10l_status add_to_slot(c10i_grad_slot *slot, c10l_tensor *grad) {
    if (!slot->grad) {
        slot->grad = grad;
        return C10L_OK;
    }
    c10l_tensor *first = slot->grad;
    const bool may_write = !c10l_is_grad_enabled();
    if (may_write && c10i_is_sole_owner(first))
        slot->grad = c10l_add_(first, grad) == C10L_OK ? c10l_retain(first) : NULL;
    else if (may_write && c10i_is_sole_owner(grad))
        slot->grad = c10l_add_(grad, first) == C10L_OK ? c10l_retain(grad) : NULL;
    else
        slot->grad = c10l_add(first, grad);
    c10l_release(first);
    c10l_release(grad);
    return c10i_status_of(slot->grad);
}

c10l_status c10i_send_gradient(const c10i_schedule *schedule, const c10l_node *sender,
                               c10i_edge edge, c10l_tensor *grad) {
    c10i_grad_slot *slot = c10i_schedule_slot(schedule, edge);
    C10I_ASSERT(slot && (!sender || edge.node->sequence < sender->sequence));
    if (!c10i_is_accelerator(c10i_device_type(grad->device)))
        return add_to_slot(slot, grad);
    const c10l_stream stream = c10i_consumer_stream(edge.node, grad->device);
    const c10l_status status =
        c10i_hand_over(grad, c10i_consumer_stream(sender, grad->device), stream);
    const c10l_guard guard = status == C10L_OK ? c10l_stream_begin(stream) : 0;
    if (!guard) {
        c10l_release(grad);
        return c10i_pending_failure();
    }
    const c10l_status added = add_to_slot(slot, grad);
    c10l_guard_end(guard);
    return added;
}

/* A new reference to the node's state. The node lets go of saved tensors here already, so that of
 * two threads that race for them, one fails and neither sees them freed. */
static c10l_status take_state(const c10i_engine *engine, c10l_node *node, void **state) {
    c10i_lock(C10I_LOCK_AUTOGRAD);
    const bool was_spent = node->is_spent;
    *state = node->state;
    node->is_spent |= node->is_one_shot && !engine->retains_graph;
    if (node->is_spent)
        node->state = NULL;
    else
        c10l_retain(*state);
    c10i_unlock(C10I_LOCK_AUTOGRAD);
    if (was_spent)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "cannot go backward through the graph a second time, since its saved "
                         "tensors have been freed; pass retain_graph=True the first time");
    return C10L_OK;
}

/* Leaves borrowed or deferred gradients that fit their tensors, and C10L_NONE for the rest. */
static c10l_status apply(void *state, const c10i_backward_step *step) {
    const c10l_node *node = step->node;
    C10I_TRY(node->apply(state, step));
    for (int32_t i = 0; i < node->input_count; i++) {
        c10l_tensor *grad = step->wanted[i] ? step->input_grads[i] : C10L_NONE;
        if (grad != C10L_NONE)
            grad = conform(grad, c10i_edge_output(node->inputs[i])->like);
        C10I_TRY(c10i_status_of(grad));
        if (grad != C10L_NONE)
            C10I_TRY(c10i_check_for_nan(grad, i));
        step->input_grads[i] = grad;
    }
    return C10L_OK;
}

/* `grads` is the step's own array, which the hooks may change. */
static c10l_status apply_between_hooks(void *state, const c10i_backward_step *step,
                                       c10l_tensor **grads) {
    C10I_TRY(c10i_run_node_hooks(step->node, grads, NULL));
    bool has_gradient = false;
    for (int32_t i = 0; i < step->node->output_count; i++)
        has_gradient |= grads[i] != C10L_NONE;
    if (has_gradient)
        C10I_TRY(apply(state, step));
    return c10i_run_node_hooks(step->node, grads, step->input_grads);
}

/* Leaves owned references in the step's `input_grads`, and C10L_NONE for the rest. */
static c10l_status compute(void *state, const c10i_backward_step *step, c10l_tensor **grads) {
    const c10l_node *node = step->node;
    const c10l_guard stream = node->stream ? c10l_stream_begin(node->stream) : 0;
    const c10l_guard scope = stream || !node->stream ? c10l_scope_begin() : 0;
    c10l_status status;
    if (!scope)
        status = c10i_pending_failure();
    else if (c10i_has_node_hooks(node))
        status = apply_between_hooks(state, step, grads);
    else
        status = apply(state, step);
    for (int32_t i = 0; i < node->input_count; i++)
        step->input_grads[i] = status == C10L_OK ? c10l_retain(step->input_grads[i]) : C10L_NONE;
    if (scope)
        c10l_guard_end(scope);
    if (stream)
        c10l_guard_end(stream);
    return status;
}

/* Frees the gradients of the outputs before it sums those of the inputs, which may be the same. */
static c10l_status run_node(const c10i_engine *engine, c10l_node *node, c10i_grad_slot *slots,
                            void *state) {
    const size_t inputs = (size_t)node->input_count;
    const size_t outputs = (size_t)node->output_count;
    c10l_tensor **grads = c10i_malloc((outputs + inputs) * sizeof(c10l_tensor *) + inputs);
    C10I_TRY(c10i_status_of((void *)grads));
    c10l_tensor **input_grads = grads + outputs;
    bool *wanted = (bool *)(input_grads + inputs);
    for (size_t i = 0; i < outputs; i++)
        grads[i] = slots[i].grad ? slots[i].grad : C10L_NONE;
    for (size_t i = 0; i < inputs; i++) {
        input_grads[i] = C10L_NONE;
        wanted[i] = c10i_schedule_slot(&engine->schedule, node->inputs[i]) != NULL;
    }

    const c10i_backward_step step = {node, grads, wanted, input_grads};
    c10l_status status = compute(state, &step, grads);
    for (size_t i = 0; i < outputs; i++) {
        if (engine->stores_gradients || !slots[i].is_target) {
            c10l_release(slots[i].grad);
            slots[i].grad = NULL;
        }
    }
    for (size_t i = 0; i < inputs; i++) {
        if (status != C10L_OK)
            c10l_release(input_grads[i]);
        else if (input_grads[i] != C10L_NONE)
            status = c10i_send_gradient(&engine->schedule, node, node->inputs[i], input_grads[i]);
    }
    free((void *)grads);
    return status;
}

static c10l_status accumulate_between_hooks(c10i_edge leaf, c10l_tensor *grad) {
    const c10l_guard scope = c10l_scope_begin();
    if (!scope)
        return c10i_pending_failure();
    C10L_SCOPED(scope);
    C10I_TRY(c10i_run_node_hooks(leaf.node, &grad, NULL));
    if (grad != C10L_NONE)
        C10I_TRY(c10i_accumulate(leaf, grad, true));
    c10l_tensor *no_inputs[1];
    return c10i_run_node_hooks(leaf.node, &grad, no_inputs);
}

static c10l_status finish_gradient(c10i_engine *engine, c10i_edge edge, c10i_grad_slot *slot,
                                   bool is_used_further) {
    const c10l_guard stream = edge.node->stream ? c10l_stream_begin(edge.node->stream) : 0;
    c10l_status status =
        stream || !edge.node->stream
            ? c10i_run_hooks(c10i_edge_output(edge), &slot->grad, &engine->final_hooks)
            : c10i_pending_failure();
    if (stream)
        c10l_guard_end(stream);
    C10I_TRY(status);
    /* Whatever leaves the graph is for the caller's stream. */
    if (edge.node->stream && (engine->stores_gradients ? c10i_has_sink(edge) : slot->is_target))
        C10I_TRY(c10i_hand_over(slot->grad, c10i_consumer_stream(edge.node, slot->grad->device),
                                c10i_consumer_stream(NULL, slot->grad->device)));
    if (engine->stores_gradients && !edge.node->apply && c10i_has_node_hooks(edge.node))
        status = accumulate_between_hooks(edge, slot->grad);
    else if (engine->stores_gradients)
        status = c10i_accumulate(edge, slot->grad, !is_used_further);
    if (engine->stores_gradients && !is_used_further) {
        c10l_release(slot->grad);
        slot->grad = NULL;
    }
    return status;
}

static c10l_status run_task(c10i_engine *engine, const c10i_task *task) {
    c10l_node *node = task->node;
    c10i_grad_slot *slots = &engine->schedule.slots[task->first_slot];
    const bool runs = task->must_run && node->apply;
    bool has_gradient = false;
    for (int32_t i = 0; i < node->output_count; i++) {
        has_gradient |= slots[i].grad != NULL;
        if (slots[i].grad)
            C10I_TRY(finish_gradient(engine, (c10i_edge){node, i}, &slots[i], runs));
    }
    if (!runs)
        return C10L_OK;
    void *state;
    c10l_status status = take_state(engine, node, &state);
    if (status == C10L_OK && has_gradient)
        status = run_node(engine, node, slots, state);
    c10l_release(state);
    return status;
}

/* The accelerator that a node belongs to, or else the CPU. */
static c10l_device device_of(const c10l_node *node) {
    const c10l_tensor *leaf = node->apply ? NULL : node->outputs[0].like;
    if (leaf && c10i_is_accelerator(c10i_device_type(leaf->device)))
        return leaf->device;
    return c10i_stream_device(node->stream);
}

/* Runs the next tasks, for as long as they are on one device. */
static c10l_status run_tasks(c10i_engine *engine) {
    const c10i_task *tasks = engine->schedule.tasks;
    const c10l_device device = device_of(tasks[engine->next].node);
    for (; engine->next < engine->schedule.count && device_of(tasks[engine->next].node) == device;
         engine->next++) {
        const c10l_status status = run_task(engine, &tasks[engine->next]);
        if (status != C10L_OK) {
            c10i_warn_of_origin(tasks[engine->next].node);
            c10i_error_add_context(tasks[engine->next].node->name);
            return status;
        }
    }
    return C10L_OK;
}

static c10l_status run_stretch(void *engine) {
    const c10i_engine *outer = running;
    running = engine;
    const c10l_status status = run_tasks(engine);
    running = outer;
    return status;
}

bool c10l_backward_reaches(c10l_node *node, int64_t output) {
    return running && node && output >= 0 && output < node->output_count &&
           c10i_schedule_slot(&running->schedule, (c10i_edge){node, (int32_t)output});
}

/* The caller may go on to change what the nodes have read, such as the weights. */
static c10l_status wait_for_streams(const c10i_schedule *schedule) {
    c10l_stream last = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        const c10l_stream stream = schedule->tasks[i].node->stream;
        const c10l_stream callers = stream ? c10i_stream_on(c10i_stream_device(stream)) : 0;
        if (stream != callers && stream != last)
            C10I_TRY(c10l_stream_wait_stream(callers, last = stream));
    }
    return C10L_OK;
}

c10l_status c10i_engine_run(c10i_engine *engine) {
    c10l_status status = C10L_OK;
    while (status == C10L_OK && engine->next < engine->schedule.count)
        status = c10i_run_for_device(device_of(engine->schedule.tasks[engine->next].node),
                                     run_stretch, engine);
    const c10l_status waited = wait_for_streams(&engine->schedule);
    status = waited == C10L_OK ? status : waited;
    if (status == C10L_OK && engine->stores_gradients)
        status = c10i_run_final_hooks(engine->final_hooks);
    c10i_drop_hooks(engine->final_hooks);
    return status;
}
