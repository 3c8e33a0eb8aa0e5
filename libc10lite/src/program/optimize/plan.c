/* A plan is an optimized graph, with what the weights were when it was made. The first for some
 * weights serves one run, and packs each into memory that the next uses again. So a process that
 * runs once, or evaluates between steps of training, faults in no second copy of the model. The
 * plan after it keeps the packed weights, and gives the same bits. */
#include "program/optimize/plan.h"

#include "base/lock.h"
#include "base/os_thread.h"
#include "dispatch/symbols.h"
#include "program/optimize/optimizer.h"
#include "program/run.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"

#include <c10lite/autograd.h>
#include <c10lite/grad_mode.h>

/* The references keep the addresses from being used again. Both are NULL for state. */
typedef struct stamp {
    c10l_tensor *tensor;
    c10i_storage *storage;
    int64_t write_count;
} stamp;

/* Counted and immutable. */
typedef struct c10i_plan {
    c10i_object object;
    c10i_graph *graph;
    bool is_lasting;
    int32_t count;
    stamp stamps[];
} plan;

static void finalize_plan(void *object) {
    plan *self = object;
    for (int32_t i = 0; i < self->count; i++) {
        c10l_release(self->stamps[i].tensor);
        c10l_release(self->stamps[i].storage);
    }
    c10l_release(self->graph);
}

/* Relaxed: no run may be under way while a weight is written to. */
static int64_t write_count_of(const c10i_storage *storage) {
    return atomic_load_explicit(&storage->origin->version, memory_order_relaxed) +
           atomic_load_explicit(&storage->origin->untracked_writes, memory_order_relaxed);
}

static bool is_current(const plan *self, c10l_tensor *const *weights) {
    for (int32_t i = 0; self && i < self->count; i++) {
        const stamp *was = &self->stamps[i];
        if (was->tensor &&
            (was->tensor != weights[i] || was->storage != C10I_RELAXED_LOAD(weights[i]->storage) ||
             was->write_count != write_count_of(was->storage)))
            return false;
    }
    return self != NULL;
}

/* The passes trust the file's dtypes and shapes, and writes to an inference tensor are not counted.
 */
static bool can_optimize(const c10i_graph *graph, c10l_tensor *const *weights) {
    for (int32_t i = 0; i < graph->weight_count; i++) {
        const c10i_slot *slot = &graph->slots[graph->weights[i].slot];
        const c10l_tensor *weight = weights[i];
        if (weight->device != C10L_CPU || c10i_is_inference(weight) ||
            (slot->sizes &&
             (slot->dtype != weight->dtype || !c10i_has_shape(weight, slot->sizes, slot->ndim))))
            return false;
    }
    return true;
}

static plan *make_plan(const c10l_program *program, c10l_tensor *const *weights, bool is_lasting) {
    static const c10i_class plan_class = {.finalize = finalize_plan};
    c10i_graph *plain = program->graph;
    plan *made = c10i_object_new_zeroed(&plan_class,
                                        sizeof *made + (size_t)plain->weight_count * sizeof(stamp));
    if (!made)
        return NULL;
    C10I_USE_SCOPE(uses, c10i_state());
    c10i_note_uses(&uses, weights, plain->weight_count);
    made->is_lasting = is_lasting;
    made->count = plain->weight_count;
    for (int32_t i = 0; i < made->count; i++) {
        if (!plain->weights[i].info.is_state)
            made->stamps[i] = (stamp){c10l_retain(weights[i]), c10l_retain(weights[i]->storage),
                                      write_count_of(weights[i]->storage)};
    }
    /* Its constants are ordinary tensors with no history. A step that fails to fold leaves no
     * error. */
    c10i_error_record pending;
    c10i_error_move_out(&pending);
    const c10l_guard ordinary = c10l_inference_mode_begin(false);
    const c10l_guard unrecorded = ordinary ? c10l_no_grad_begin() : 0;
    if (unrecorded) {
        made->graph = can_optimize(plain, weights)
                          ? c10i_optimize(plain, weights, program->skipped_passes, is_lasting)
                          : c10l_retain(plain);
        c10l_guard_end(unrecorded);
    }
    if (ordinary)
        c10l_guard_end(ordinary);
    if (made->graph) {
        c10i_error_move_in(&pending);
        return made;
    }
    c10l_release(pending.cause);
    c10l_release(made);
    return NULL;
}

static plan *current_plan(plan *const *place, c10l_tensor *const *weights) {
    c10i_lock(C10I_LOCK_PROGRAMS);
    plan *found = c10l_retain(*place);
    c10i_unlock(C10I_LOCK_PROGRAMS);
    if (is_current(found, weights))
        return found;
    c10l_release(found);
    return NULL;
}

static void publish(plan **place, plan *newer) {
    c10i_lock(C10I_LOCK_PROGRAMS);
    plan *older = *place;
    *place = c10l_retain(newer);
    c10i_unlock(C10I_LOCK_PROGRAMS);
    c10l_release(older);
}

/* One thread packs the weights while the others wait. A turn that was taken before a fork is over.
 */
static void take_turn(_Atomic uint32_t *turn) {
    enum { PATIENCE_NS = 100000000 };
    const uint32_t taken = c10i_fork_count() + 1;
    while (atomic_exchange(turn, taken) == taken)
        c10i_futex_wait(turn, taken, PATIENCE_NS);
}

static plan *shared_plan(c10l_program *program, c10l_tensor *const *weights) {
    take_turn(&program->planning_turn);
    plan *found = current_plan(&program->plan, weights);
    if (!found || !found->is_lasting) {
        const bool has_run = found != NULL;
        c10l_release(found);
        publish(&program->plan, NULL); /* so that two sets of packed weights need not fit */
        found = make_plan(program, weights, has_run);
        publish(&program->plan, found);
    }
    atomic_store(&program->planning_turn, 0);
    c10i_futex_wake(&program->planning_turn, INT32_MAX);
    return found;
}

static bool is_any_differentiated(c10l_tensor *const *tensors, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (!c10i_is_object(tensors[i]) || c10l_is_differentiated(tensors[i]))
            return true;
    }
    return false;
}

static bool is_any_sharing(const c10l_tensor *written, c10l_tensor *const *tensors, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (c10l_shares_storage(written, tensors[i]))
            return true;
    }
    return false;
}

/* The passes take it that a write to an input or to the state changes no other input. */
static bool inputs_overlap_writes(const c10l_session *session, c10l_tensor *const *inputs) {
    const c10i_graph *graph = session->program->graph;
    const int32_t count = graph->input_count;
    for (int32_t i = 0; i < count; i++) {
        if (graph->inputs[i].port.is_written &&
            (is_any_sharing(inputs[i], inputs, i) ||
             is_any_sharing(inputs[i], inputs + i + 1, count - i - 1)))
            return true;
    }
    for (int32_t i = 0; graph->has_state && i < graph->weight_count; i++) {
        if (graph->weights[i].info.is_state && is_any_sharing(session->weights[i], inputs, count))
            return true;
    }
    return false;
}

/* A mode, and a kernel on a key of the user's or one that keeps symbols, is to see the model's ops.
 */
static bool needs_plain_steps(const c10l_session *session, c10l_tensor *const *inputs) {
    const c10l_program *program = session->program;
    const c10l_keyset usual =
        C10L_KEY_BIT(C10L_KEY_INPLACE_OR_VIEW) | C10L_KEY_BIT(C10L_KEY_PROFILER);
    return program->skipped_passes == C10L_ALL_PASSES || program->device != C10L_CPU ||
           program->graph->enables_grad || (c10l_included_keys() & ~usual) ||
           c10i_any_kernel_keeps_symbols() ||
           is_any_differentiated(inputs, program->graph->input_count) ||
           is_any_differentiated(session->weights, program->graph->weight_count) ||
           inputs_overlap_writes(session, inputs);
}

c10i_graph *c10i_graph_for_run(c10l_session *session, c10l_tensor *const *inputs) {
    if (needs_plain_steps(session, inputs))
        return c10l_retain(session->program->graph);
    plan *found = current_plan(&session->plan, session->weights);
    if (!found && c10i_check_inputs(session->program->graph, C10L_CPU, inputs) == C10L_OK) {
        publish(&session->plan, NULL);
        found = shared_plan(session->program, session->weights);
        publish(&session->plan, found && found->is_lasting ? found : NULL);
    }
    c10i_graph *graph = found ? c10l_retain(found->graph) : NULL;
    c10l_release(found);
    return graph;
}
