/* The kernel of the autograd key, which checks writes and records a call in the graph. */
#include "autograd/record.h"

#include "autograd/forward.h"
#include "autograd/history.h"
#include "autograd/op_node.h"
#include "autograd/replay.h"
#include "autograd/tangent.h"
#include "dispatch/boxing.h"
#include "dispatch/dispatch.h"
#include "ops/core/planner.h"
#include "ops/shape/copy.h"

#include <c10lite/grad_mode.h>

static bool is_builtin(const c10l_op *op) {
    return op->offsets != NULL;
}

static c10i_form form_of(const c10l_op *op) {
    return is_builtin(op) ? c10i_builtin_ops[op - c10i_ops].form : C10I_FORM_PLAIN;
}

static bool is_written(const c10l_param *param) {
    return param->flags & C10L_PARAM_WRITTEN;
}

/* Whether the op is like add_: its first result is its first argument, which it writes. */
static bool overwrites_self(const c10l_schema *schema) {
    return schema->result_count == 1 && is_written(&schema->results[0]) &&
           is_written(&schema->params[0]) &&
           !(schema->params[0].flags & (C10L_PARAM_LIST | C10L_PARAM_KEYWORD_ONLY));
}

/* An op may also write to a tensor that it does not return, as to running statistics. */
static c10l_status check_written(const c10i_recording *recording, const c10i_input *input) {
    const c10l_schema *schema = recording->call->op->schema;
    const c10l_param *param = &schema->params[input->param];
    const bool is_self = input->param == 0 && overwrites_self(schema);
    const bool is_out = !is_self && param->flags & C10L_PARAM_KEYWORD_ONLY;
    if (is_out && c10i_is_differentiable(input->tensor) &&
        (recording->is_recorded || recording->has_duals))
        return c10l_fail(recording->is_recorded ? C10L_ERROR_RUNTIME : C10L_ERROR_NOT_IMPLEMENTED,
                         "an op with out= does not support automatic differentiation, but an "
                         "argument %s",
                         recording->is_recorded ? "requires grad" : "has a tangent");
    if (!c10l_is_grad_enabled())
        return C10L_OK;
    C10I_TRY(c10i_check_write(input->tensor, is_self && recording->is_recorded));
    if (!is_self && c10l_requires_grad(input->tensor))
        return c10l_fail(C10L_ERROR_RUNTIME, "'%s' is written to, so it must not require grad",
                         param->name);
    return C10L_OK;
}

static c10l_status pass_below(c10i_call *call) {
    const c10l_guard guard = c10l_below_autograd_begin();
    if (!guard)
        return c10i_pending_failure();
    const c10l_status status = c10i_dispatch(call);
    c10l_guard_end(guard);
    return status;
}

static c10l_status write_and_accept(const c10i_recording *recording, c10l_node *node) {
    C10I_TRY(pass_below(recording->call));
    c10i_op_node_accept_write(node);
    return C10L_OK;
}

/* The tangent can only be found after the write, which is undone if that fails. */
static c10l_status write_with_tangent(const c10i_recording *recording, c10l_node *node,
                                      c10l_tensor *self) {
    c10l_tensor *before = c10i_copy_as(self, self->dtype);
    c10l_status status = before ? write_and_accept(recording, node) : c10i_pending_failure();
    if (status == C10L_OK) {
        status = c10i_push_tangents(recording, node, &self);
        if (status != C10L_OK)
            c10i_copy(self, before);
    }
    c10l_release(before);
    return status;
}

static c10l_status record_write(const c10i_recording *recording) {
    const c10l_value self = c10i_call_arg(recording->call, 0);
    if (!c10i_is_differentiable(self.tensor))
        return pass_below(recording->call);
    c10l_node *node = c10i_op_node_new(recording, self.tensor);
    c10i_rewrite rewrite = {0};
    c10l_status status = node ? c10i_op_node_finish(node, &self) : c10i_pending_failure();
    if (status == C10L_OK && recording->is_recorded)
        status = c10i_rewrite_begin(&rewrite, self.tensor, (c10i_edge){node, 0});
    if (status == C10L_OK)
        status = recording->has_duals ? write_with_tangent(recording, node, self.tensor)
                                      : write_and_accept(recording, node);
    const bool has_written = status == C10L_OK;
    if (has_written)
        status = c10i_op_node_pack_rest(node);
    c10i_rewrite_end(&rewrite, has_written);
    c10l_release(node);
    return status;
}

/* Runs the plain form and copies its result. That form may save `self`, so it gets a copy. */
static c10l_status record_write_by_copy(const c10i_recording *recording) {
    const c10i_call *call = recording->call;
    const int32_t count = call->op->schema->param_count;
    c10l_value values[C10L_MAX_PARAMS];
    c10l_tensor *self = recording->inputs[0].tensor;
    C10L_SCOPED(c10l_scope_begin());
    for (int32_t i = 0; i < count; i++) {
        values[i] = c10i_call_arg(call, i);
        if (values[i].tag == C10L_TAG_TENSOR && c10l_shares_storage(values[i].tensor, self))
            values[i].tensor = c10l_defer(c10l_clone(values[i].tensor));
    }
    c10l_value result;
    C10I_TRY(c10l_op_call(&c10i_ops[recording->derivative->plain_op], values, count, &result));
    const c10l_tensor *made = c10l_defer(result.tensor);
    C10I_TRY(c10i_status_of(made));
    C10I_TRY(c10i_check_target(self, made->sizes, made->ndim, made->dtype, false));
    return c10l_copy_(self, result.tensor);
}

static bool is_an_input(const c10i_recording *recording, const c10l_tensor *tensor) {
    for (int32_t i = 0; i < recording->input_count; i++) {
        if (recording->inputs[i].tensor == tensor)
            return true;
    }
    return false;
}

static bool views_an_input(const c10i_recording *recording, const c10l_tensor *tensor) {
    for (int32_t i = 0; tensor->base && i < recording->input_count; i++) {
        const c10l_tensor *input = recording->inputs[i].tensor;
        if (input != C10L_NONE && input->storage == tensor->storage)
            return true;
    }
    return false;
}

static bool is_view_of_first_input(const c10i_recording *recording, const c10l_tensor *result) {
    const c10l_tensor *input = recording->inputs[0].tensor;
    return result != C10L_NONE && input != C10L_NONE && result->base &&
           result->storage == input->storage;
}

/* Whether the result is a tensor of its own, which needs a tangent of its own. */
static bool is_new(const c10i_recording *recording, const c10l_tensor *result) {
    return c10i_is_differentiable(result) && !is_an_input(recording, result) &&
           !views_an_input(recording, result);
}

/* The outputs of the call's node: the items of its one list, or else its results. */
static c10l_tensor *output_of(const c10i_call *call, int32_t index) {
    const c10l_value *results = call->results;
    if (results[0].tag == C10L_TAG_TENSOR_LIST)
        return results[0].tensors[index];
    return results[index].tag == C10L_TAG_TENSOR ? results[index].tensor : C10L_NONE;
}

static int32_t count_outputs(const c10i_call *call) {
    const int32_t count = call->op->schema->result_count;
    return count > 0 && call->results[0].tag == C10L_TAG_TENSOR_LIST ? call->results[0].count
                                                                     : count;
}

/* Before the node saves any of them. `duals` is NULL, or gets those that need a tangent. */
static c10l_status prepare_outputs(const c10i_recording *recording, c10l_tensor **duals) {
    const uint32_t constant = recording->derivative->constant_results;
    for (int32_t i = 0; i < count_outputs(recording->call); i++) {
        c10l_tensor *output = output_of(recording->call, i);
        const bool needs_tangent = is_new(recording, output) && !(i < 32 && constant >> i & 1);
        if (needs_tangent)
            output->view_kind =
                C10I_VIEW_NONE; /* if it is a view, then of the op's own temporary */
        if (duals)
            duals[i] = needs_tangent ? output : C10L_NONE;
        if (duals && needs_tangent)
            C10I_TRY(c10i_expect_tangent(output));
    }
    return C10L_OK;
}

static c10l_status complete(const c10i_recording *recording, c10l_node *node, c10l_tensor **duals) {
    C10I_TRY(prepare_outputs(recording, duals));
    C10I_TRY(c10i_op_node_finish(node, recording->call->results));
    if (node->output_count > 0 && is_view_of_first_input(recording, output_of(recording->call, 0)))
        c10i_allow_replay(node, recording->inputs[0].tensor);
    for (int32_t i = 0; recording->is_recorded && i < node->output_count; i++) {
        c10l_tensor *output = output_of(recording->call, i);
        if (node->outputs[i].like && !is_an_input(recording, output))
            C10I_TRY(c10i_set_history(output, (c10i_edge){node, i}));
    }
    if (duals)
        C10I_TRY(c10i_push_tangents(recording, node, duals));
    return c10i_op_node_pack_rest(node);
}

static c10l_status record_results(const c10i_recording *recording) {
    c10l_node *node = c10i_op_node_new(recording, NULL);
    c10l_status status = node ? pass_below(recording->call) : c10i_pending_failure();
    c10l_tensor **duals = NULL;
    if (status == C10L_OK && recording->has_duals) {
        duals = c10i_malloc((size_t)count_outputs(recording->call) * sizeof(c10l_tensor *));
        status = c10i_status_of((void *)duals);
    }
    if (status == C10L_OK)
        status = complete(recording, node, duals);
    free((void *)duals);
    c10l_release(node);
    return status;
}

static c10l_status record(const c10i_recording *recording) {
    c10i_call *call = recording->call;
    const c10l_op *op = call->op;
    /* Such an op leaves the checks to its steps, which may not write any element. */
    const bool is_stepwise = op->writes_by_steps && overwrites_self(op->schema) &&
                             recording->derivative->kind == C10I_DERIVATIVE_COMPOSITE;
    for (int32_t i = 0; op->writes && !is_stepwise && i < recording->input_count; i++) {
        const c10i_input *input = &recording->inputs[i];
        if (input->tensor != C10L_NONE && is_written(&op->schema->params[input->param]))
            C10I_TRY(check_written(recording, input));
    }
    if (!recording->is_recorded && !recording->has_duals)
        return c10i_dispatch(call);

    const c10i_derivative_kind kind = recording->derivative->kind;
    if (form_of(op) == C10I_FORM_OUT || (kind == C10I_DERIVATIVE_CONSTANT && !op->writes))
        return pass_below(call);
    if (form_of(op) == C10I_FORM_INPLACE && kind != C10I_DERIVATIVE_CONSTANT &&
        (kind == C10I_DERIVATIVE_COMPOSITE || recording->has_duals))
        return record_write_by_copy(recording);
    if (kind == C10I_DERIVATIVE_COMPOSITE)
        return c10i_dispatch(call);
    /* Nothing tells whether a registered backward can be differentiated, as forward.c needs. */
    if (recording->has_duals && (kind == C10I_DERIVATIVE_MISSING || !is_builtin(op)))
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "forward-mode AD is not implemented");
    return overwrites_self(op->schema) ? record_write(recording) : record_results(recording);
}

static void list_inputs(c10i_recording *recording) {
    const c10l_schema *schema = recording->call->op->schema;
    const bool is_grad_mode = c10l_is_grad_enabled();
    const bool tangents_flow = c10i_tangents_flow();
    for (int32_t i = 0; i < schema->param_count; i++) {
        if (schema->params[i].type != C10L_TYPE_TENSOR)
            continue;
        const c10l_value value = c10i_call_arg(recording->call, i);
        const bool matters = !(recording->derivative->constant_params >> i & 1);
        int32_t count;
        c10l_tensor *const *tensors = c10i_value_tensors(&value, &count);
        for (int32_t k = 0; k < c10i_inputs_in(&schema->params[i], &value); k++) {
            c10l_tensor *tensor = k < count ? tensors[k] : C10L_NONE;
            const bool is_dual = matters && tangents_flow && c10l_has_tangent(tensor);
            recording->inputs[recording->input_count++] = (c10i_input){tensor, i, is_dual};
            recording->has_duals |= is_dual;
            if (matters && is_grad_mode && !recording->is_recorded)
                recording->is_recorded = c10l_requires_grad(tensor);
        }
    }
}

c10l_status c10i_record_call_with(c10i_call *call, const c10i_derivative *derivative) {
    const c10l_schema *schema = call->op->schema;
    int64_t most_inputs = schema->param_count;
    for (int32_t i = 0; i < schema->param_count; i++) {
        if (schema->params[i].type == C10L_TYPE_TENSOR && schema->params[i].flags & C10L_PARAM_LIST)
            most_inputs += c10i_call_arg(call, i).count;
    }
    if (most_inputs > INT32_MAX - C10L_MAX_RESULTS)
        return c10l_fail(C10L_ERROR_RUNTIME, "too many tensors to record");
    c10i_input few[C10L_MAX_PARAMS];
    c10i_recording recording = {call, derivative, few};
    if (most_inputs > C10I_COUNT_OF(few))
        recording.inputs = c10i_malloc((size_t)most_inputs * sizeof *few);
    C10I_TRY(c10i_status_of(recording.inputs));
    list_inputs(&recording);
    const c10l_status status = record(&recording);
    if (recording.inputs != few)
        free(recording.inputs);
    return status;
}

c10l_status c10i_record_call(c10i_call *call) {
    static const c10i_derivative missing = {.name = "NotImplemented"};
    static const c10i_derivative composite = {.kind = C10I_DERIVATIVE_COMPOSITE};
    if (!c10l_is_grad_enabled() && !c10i_tangents_flow())
        return c10i_dispatch(call);
    const c10l_op *op = call->op;
    if (is_builtin(op))
        return c10i_record_call_with(call,
                                     &c10i_derivatives[c10i_derivative_positions[op - c10i_ops]]);
    return c10i_record_call_with(call, c10l_op_is_composite(op) ? &composite : &missing);
}
