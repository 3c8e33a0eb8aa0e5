/* The node of one call of an op: what it saves, and how it runs its formula. */
#include "autograd/op_node.h"

#include "autograd/history.h"
#include "autograd/saved.h"
#include "dispatch/boxing.h"
#include "ops/core/ambient.h"
#include "ops/shape/copy.h"
#include "tensor/overlap.h"

#include <c10lite/grad_mode.h>

/* The arguments of a call. `values` owns those that are not tensors, and for a list of tensors has
 * the count alone. `tensors` has one for each input of the node, and then one for each result. */
typedef struct op_state {
    c10i_object object;
    const c10l_op *op;
    const c10i_derivative *derivative;
    c10i_reads reads;
    bool is_recorded; /* or else the node serves forward mode alone */
    int32_t input_count;
    c10i_saved *tensors;
    c10l_value values[];
} op_state;

static bool is_tensor_param(const c10l_schema *schema, int32_t index) {
    return schema->params[index].type == C10L_TYPE_TENSOR;
}

static void finalize_state(void *object) {
    op_state *state = object;
    const c10l_schema *schema = state->op->schema;
    for (int32_t i = 0; i < schema->param_count; i++) {
        if (!is_tensor_param(schema, i))
            c10l_value_clear(&state->values[i]);
    }
    for (int32_t i = 0; i < state->input_count + schema->result_count; i++)
        c10l_release(state->tensors[i].alias);
}

static const c10i_class state_class = {.finalize = finalize_state};

/* A built-in formula needs histories only in grad mode. A registered one may turn that on itself.
 */
static c10l_tensor *restored(const op_state *state, int32_t slot, c10i_edge edge,
                             const char *name) {
    const c10i_saved *saved = &state->tensors[slot];
    if (!state->derivative->owner && !c10l_is_grad_enabled())
        edge.node = NULL;
    return saved->alias ? c10i_restore(saved, edge, name) : C10L_NONE;
}

static c10l_status restore_param(const op_state *state, const c10i_backward_step *step,
                                 int32_t index, int32_t first, c10l_tensor **tensors,
                                 c10l_value *value) {
    const c10l_param *param = &state->op->schema->params[index];
    *value = state->values[index];
    const int32_t count = c10i_inputs_in(param, value);
    for (int32_t i = first; i < first + count; i++) {
        if (step->wanted[i] && !(state->derivative->with_formula >> index & 1))
            return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED,
                             "the derivative with respect to '%s' is not implemented", param->name);
        tensors[i] = restored(state, i, step->node->inputs[i], param->name);
        C10I_TRY(c10i_status_of(tensors[i]));
    }
    if (value->tag == C10L_TAG_TENSOR_LIST)
        value->tensors = tensors + first;
    else if (count == 1)
        *value = tensors[first] == C10L_NONE ? (c10l_value){0} : c10i_tensor_value(tensors[first]);
    return C10L_OK;
}

static c10l_status run_formula(const op_state *state, const c10i_backward_step *step,
                               c10l_tensor **tensors) {
    const c10l_schema *schema = state->op->schema;
    c10l_value values[C10L_MAX_PARAMS];
    int32_t first_input[C10L_MAX_PARAMS + 1] = {0};
    for (int32_t i = 0; i < schema->param_count; i++) {
        C10I_TRY(restore_param(state, step, i, first_input[i], tensors, &values[i]));
        first_input[i + 1] = first_input[i] + c10i_inputs_in(&schema->params[i], &values[i]);
    }
    c10l_tensor **results = tensors + state->input_count;
    for (int32_t i = 0; i < schema->result_count; i++) {
        const bool has_edge =
            state->is_recorded && i < step->node->output_count && step->node->outputs[i].like;
        const char *name = schema->results[i].name;
        results[i] =
            restored(state, state->input_count + i, (c10i_edge){has_edge ? step->node : NULL, i},
                     *name ? name : "result");
        C10I_TRY(c10i_status_of(results[i]));
    }
    c10i_args_buffer args;
    if (state->op->offsets)
        c10i_unbox(state->op, values, &args);
    const c10i_formula_call call = {step,    values,      &args,
                                    results, first_input, state->derivative->owner};
    if (state->derivative->owner || !(c10l_included_keys() & C10I_AMBIENT_KEYS))
        return state->derivative->formula(&call);
    const c10l_guard as_written = c10l_exclude_keys_begin(C10I_AMBIENT_KEYS);
    if (!as_written)
        return c10i_pending_failure();
    C10L_SCOPED(as_written);
    return state->derivative->formula(&call);
}

static c10l_status apply_op(void *object, const c10i_backward_step *step) {
    const op_state *state = object;
    if (state->derivative->kind == C10I_DERIVATIVE_CONSTANT) {
        /* A constant op has a node only if it overwrites its first input. */
        if (step->wanted[0])
            step->input_grads[0] = c10l_defer(c10l_zeros_like(step->grads[0]));
        return C10L_OK;
    }
    if (state->derivative->kind != C10I_DERIVATIVE_FORMULA)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "the derivative of %s is not implemented",
                         state->op->schema->name);
    const size_t count = (size_t)state->input_count + C10L_MAX_RESULTS;
    c10l_tensor **tensors = c10i_malloc(count * sizeof(c10l_tensor *));
    C10I_TRY(c10i_status_of((void *)tensors));
    const c10l_status status = run_formula(state, step, tensors);
    free((void *)tensors);
    return status;
}

static op_state *new_state(const c10i_recording *recording) {
    const c10l_schema *schema = recording->call->op->schema;
    const size_t value_bytes = (size_t)schema->param_count * sizeof(c10l_value);
    const size_t saved_bytes =
        (size_t)(recording->input_count + schema->result_count) * sizeof(c10i_saved);
    op_state *state =
        c10i_object_new_zeroed(&state_class, sizeof *state + value_bytes + saved_bytes);
    if (state) {
        state->op = recording->call->op;
        state->derivative = recording->derivative;
        state->is_recorded = recording->is_recorded;
        state->input_count = recording->input_count;
        state->tensors = (c10i_saved *)(state->values + schema->param_count);
    }
    return state;
}

/* Sets the edges, which decide what is read. */
static c10l_status connect(c10l_node *node, const c10i_recording *recording) {
    op_state *state = node->state;
    const c10i_derivative *derivative = state->derivative;
    for (int32_t i = 0; i < recording->input_count; i++) {
        const c10i_input *input = &recording->inputs[i];
        if (recording->is_recorded && !(derivative->constant_params >> input->param & 1))
            C10I_TRY(c10i_edge_of(input->tensor, &node->inputs[i]));
        if (derivative->formula && (node->inputs[i].node || input->is_dual)) {
            const c10i_reads *reads = derivative->reads;
            state->reads.data |= reads ? reads[input->param].data : UINT64_MAX;
            state->reads.layout |= reads ? reads[input->param].layout : 0;
        }
    }
    return C10L_OK;
}

/* `bit` is as in c10i_reads. An input that the op is about to overwrite is copied. */
static c10l_status keep(c10l_node *node, int32_t slot, int bit, c10l_tensor *tensor,
                        const c10l_tensor *written) {
    op_state *state = node->state;
    c10i_saved *saved = &state->tensors[slot];
    if (tensor == C10L_NONE)
        return C10L_OK;
    if (state->reads.data >> bit & 1) {
        node->is_one_shot = true;
        if (!written || !c10l_shares_storage(tensor, written))
            return c10i_save(saved, tensor);
        *saved = (c10i_saved){.alias = c10i_copy_as(tensor, tensor->dtype), .version = 0};
    } else if (state->reads.layout >> bit & 1) {
        *saved = (c10i_saved){.alias = c10i_layout_only(tensor), .version = -1};
    } else {
        return C10L_OK;
    }
    return c10i_status_of(saved->alias);
}

static c10l_status keep_arguments(c10l_node *node, const c10i_recording *recording,
                                  const c10l_tensor *written) {
    op_state *state = node->state;
    const c10l_schema *schema = state->op->schema;
    for (int32_t i = 0; i < schema->param_count; i++) {
        const c10l_value value = c10i_call_arg(recording->call, i);
        if (!is_tensor_param(schema, i))
            C10I_TRY(c10l_value_copy(&state->values[i], &value));
        else if (value.tag == C10L_TAG_TENSOR_LIST)
            state->values[i] = (c10l_value){.tag = value.tag, .count = value.count};
    }
    for (int32_t i = 0; i < recording->input_count; i++) {
        c10l_tensor *input = recording->inputs[i].tensor;
        c10i_saved *saved = &state->tensors[i];
        C10I_TRY(keep(node, i, recording->inputs[i].param, input, written));
        if (state->is_recorded && !recording->has_duals) /* or the tangents still need it */
            C10I_TRY(c10i_pack(saved, written ? saved->alias : input));
    }
    return C10L_OK;
}

c10l_node *c10i_op_node_new(const c10i_recording *recording, const c10l_tensor *written) {
    const c10i_derivative *derivative = recording->derivative;
    op_state *state = new_state(recording);
    c10l_node *node =
        state ? c10i_node_new(derivative->name, apply_op, state, state->input_count) : NULL;
    if (!node)
        return NULL;
    node->name_owner = c10l_retain(derivative->owner);
    if (connect(node, recording) || keep_arguments(node, recording, written)) {
        c10l_release(node);
        return NULL;
    }
    return node;
}

c10l_status c10i_op_node_finish(c10l_node *node, const c10l_value *results) {
    const op_state *state = node->state;
    const int32_t count = state->op->schema->result_count;
    if (count == 1 && results[0].tag == C10L_TAG_TENSOR_LIST)
        return c10i_node_finish(node, results[0].tensors, results[0].count);
    c10l_tensor *outputs[C10L_MAX_RESULTS];
    for (int32_t i = 0; i < count; i++) {
        if (results[i].tag == C10L_TAG_TENSOR_LIST)
            return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED,
                             "an op that gives a list among other results cannot be recorded");
        c10l_tensor *result = results[i].tag == C10L_TAG_TENSOR ? results[i].tensor : C10L_NONE;
        C10I_TRY(keep(node, state->input_count + i, C10L_MAX_PARAMS + i, result, NULL));
        outputs[i] = state->derivative->constant_results >> i & 1 ? C10L_NONE : result;
    }
    return c10i_node_finish(node, outputs, count);
}

c10l_status c10i_op_node_pack_rest(c10l_node *node) {
    op_state *state = node->state;
    const int32_t count = state->input_count + state->op->schema->result_count;
    for (int32_t i = 0; state->is_recorded && i < count; i++)
        C10I_TRY(c10i_pack(&state->tensors[i], state->tensors[i].alias));
    return C10L_OK;
}

void c10i_op_node_accept_write(c10l_node *node) {
    op_state *state = node->state;
    c10i_saved_accept_write(&state->tensors[state->input_count]);
}
