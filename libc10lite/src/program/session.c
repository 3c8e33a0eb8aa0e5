/* Sessions: the weights that runs use, of which the state is their own. */
#include "device/buffer_plan.h"
#include "program/optimize/plan.h"
#include "program/run.h"
#include "tensor/list.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"

#include <inttypes.h>

static void finalize_session(void *object) {
    c10l_session *session = object;
    c10i_release_all(session->weights, session->program->graph->weight_count);
    for (int i = 0; i < C10I_BUFFER_PLANS; i++)
        free(session->buffer_plans[i]);
    c10l_release(session->plan);
    c10l_release(session->program);
}

c10l_session *c10l_session_new(c10l_program *program) {
    static const c10i_class session_class = {.finalize = finalize_session};
    if (!program) {
        c10i_null_argument("session_new", "program");
        return NULL;
    }
    const size_t weight_bytes = (size_t)program->graph->weight_count * sizeof(c10l_tensor *);
    c10l_session *session = c10i_object_new_zeroed(&session_class, sizeof *session + weight_bytes);
    if (!session)
        return NULL;
    session->program = c10l_retain(program);
    if (c10i_copy_weights(program, false, program->device, session->weights) == C10L_OK)
        return session;
    c10l_release(session);
    c10i_error_add_context("session_new");
    return NULL;
}

/* Acquire and release: a session may pass from thread to thread with no other ordering. */
c10l_status c10i_session_enter(c10l_session *session, bool is_exclusive, const char *function) {
    if (!session)
        return c10i_null_argument(function, "session");
    int32_t users = atomic_load_explicit(&session->users, memory_order_relaxed);
    while (is_exclusive ? users == 0 : users >= 0) {
        if (atomic_compare_exchange_weak_explicit(&session->users, &users,
                                                  is_exclusive ? -1 : users + 1,
                                                  memory_order_acquire, memory_order_relaxed))
            return C10L_OK;
    }
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "%s: another call is using the session. Give each thread its own", function);
}

void c10i_session_leave(c10l_session *session, bool is_exclusive) {
    atomic_fetch_sub_explicit(&session->users, is_exclusive ? -1 : 1, memory_order_release);
}

static c10l_status check_count(const c10i_graph *graph, c10l_tensor *const *inputs, int64_t count) {
    if (count == graph->input_count)
        return inputs || count == 0 ? C10L_OK : c10i_null_argument("session_run", "inputs");
    c10i_text names = {""};
    for (int32_t i = 0; i < graph->input_count; i++)
        c10i_text_append(&names, "%s%s", i ? ", " : "", graph->inputs[i].port.name);
    return c10l_fail(C10L_ERROR_TYPE,
                     "session_run: the program takes %d input%s (%s), not %" PRId64,
                     graph->input_count, graph->input_count == 1 ? "" : "s", names.chars, count);
}

/* FNV-1a, by words. A collision costs only the plan. */
static uint64_t hash_shapes(const c10i_graph *graph, c10l_tensor *const *inputs) {
    const uint64_t prime = 0x100000001B3;
    C10I_USE_SCOPE(uses, c10i_state());
    c10i_note_uses(&uses, inputs, graph->input_count);
    uint64_t hash = 0;
    for (int32_t i = 0; i < graph->input_count; i++) {
        for (int32_t dim = 0; dim < inputs[i]->ndim; dim++)
            hash = (hash ^ (uint64_t)inputs[i]->sizes[dim]) * prime;
    }
    return hash;
}

static c10l_tensor_list *run(c10l_session *session, const c10i_graph *graph,
                             c10l_tensor *const *inputs) {
    const c10l_program *program = session->program;
    if (graph == program->graph || program->skipped_passes & C10L_PASS_BUFFERS)
        return c10i_run_graph(graph, program->device, session->weights, inputs);
    const uint64_t shapes = hash_shapes(graph, inputs);
    c10i_buffer_plan *_Atomic *entry = &session->buffer_plans[shapes % C10I_BUFFER_PLANS];
    c10i_buffer_pass pass;
    c10i_buffer_pass_begin(&pass, atomic_exchange(entry, NULL), shapes ^ (uintptr_t)graph);
    c10l_tensor_list *outputs = c10i_run_graph(graph, program->device, session->weights, inputs);
    free(atomic_exchange(entry, c10i_buffer_pass_end(&pass)));
    return outputs;
}

c10l_tensor_list *c10l_session_run(c10l_session *session, c10l_tensor *const *inputs,
                                   int64_t count) {
    if (!session) {
        c10i_null_argument("session_run", "session");
        return NULL;
    }
    const bool is_exclusive = session->program->graph->has_state;
    if (c10i_session_enter(session, is_exclusive, "session_run") != C10L_OK)
        return NULL;
    const c10l_program *program = session->program;
    c10i_graph *graph = check_count(program->graph, inputs, count) == C10L_OK
                            ? c10i_graph_for_run(session, inputs)
                            : NULL;
    c10l_tensor_list *outputs = graph ? run(session, graph, inputs) : NULL;
    c10l_release(graph);
    c10i_session_leave(session, is_exclusive);
    if (!outputs)
        c10i_error_add_context("session_run");
    return outputs;
}

c10l_status c10l_session_reset(c10l_session *session) {
    C10I_TRY(c10i_session_enter(session, true, "session_reset"));
    c10l_session *fresh = c10l_session_new(session->program);
    for (int32_t i = 0; fresh && i < session->program->graph->weight_count; i++) {
        c10l_tensor *old = session->weights[i];
        session->weights[i] = fresh->weights[i];
        fresh->weights[i] = old;
    }
    c10i_session_leave(session, true);
    const c10l_status status = c10i_status_of(fresh);
    c10l_release(fresh);
    return status;
}

c10l_tensor *c10l_session_weight(c10l_session *session, const char *name) {
    if (c10i_session_enter(session, false, "session_weight") != C10L_OK)
        return NULL;
    const int32_t index = c10i_weight_named(session->program->graph, name, "session_weight");
    c10l_tensor *weight = index < 0 ? NULL : c10l_retain(session->weights[index]);
    c10i_session_leave(session, false);
    return weight;
}

static c10l_status check_same_shape(const c10l_tensor *tensor, const c10l_tensor *weight,
                                    const char *name) {
    C10I_USE(tensor);
    c10i_note_use(&uses, weight);
    if (c10i_same_shape(tensor, weight))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "session_set_weight: '%s' has shape %s, not %s", name,
                     c10i_format_shape(weight).chars, c10i_format_shape(tensor).chars);
}

c10l_status c10l_session_set_weight(c10l_session *session, const char *name, c10l_tensor *tensor) {
    const char *function = "session_set_weight";
    if (!session || !c10i_is_object(tensor))
        return c10i_null_argument(function, session ? "tensor" : "session");
    const int32_t index = c10i_weight_named(session->program->graph, name, function);
    if (index < 0)
        return c10i_pending_failure();
    C10I_TRY(check_same_shape(tensor, session->program->weights[index], name));
    C10I_TRY(c10i_session_enter(session, true, function));
    c10l_tensor *old = session->weights[index];
    session->weights[index] = c10l_retain(tensor);
    c10i_session_leave(session, true);
    c10l_release(old);
    return C10L_OK;
}

static bool is_distinct_parameter(const c10l_session *session, int32_t index) {
    const c10i_weight *weight = &session->program->graph->weights[index];
    return weight->info.kind == C10L_WEIGHT_PARAMETER &&
           (weight->tied_to == index ||
            session->weights[weight->tied_to] != session->weights[index]);
}

c10l_tensor_list *c10l_session_parameters(c10l_session *session) {
    if (c10i_session_enter(session, false, "session_parameters") != C10L_OK)
        return NULL;
    const int32_t weight_count = session->program->graph->weight_count;
    int64_t count = 0;
    for (int32_t i = 0; i < weight_count; i++)
        count += is_distinct_parameter(session, i);
    c10l_tensor_list *list = c10i_tensor_list_new(count);
    for (int32_t i = 0, next = 0; list && i < weight_count; i++) {
        if (is_distinct_parameter(session, i))
            list->items[next++] = c10l_retain(session->weights[i]);
    }
    c10i_session_leave(session, false);
    return list;
}
