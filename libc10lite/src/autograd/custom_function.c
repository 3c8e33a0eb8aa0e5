/* The node of a computation whose derivatives the caller supplies. */
#include "autograd/custom_function.h"

#include "autograd/history.h"
#include "autograd/saved.h"
#include "autograd/tangent.h"
#include "base/capsule.h"
#include "tensor/list.h"
#include "tensor/reassign.h"
#include "tensor/shape.h"

#include <c10lite/grad_mode.h>
#include <c10lite/ops.h>
#include <inttypes.h>

typedef struct saved_item {
    c10i_saved tensor;
    c10i_edge edge; /* owned; for an output of the node itself, only `output` is set */
    bool is_output;
} saved_item;

typedef struct function_state {
    c10i_object object;
    c10l_derivative_fn backward;
    c10l_capsule *context;
    c10l_tensor_list *output_layouts; /* C10L_NONE where no zeros are to be made */
    int64_t saved_count;
    saved_item saved[];
} function_state;

static void finalize_state(void *object) {
    function_state *state = object;
    for (int64_t i = 0; i < state->saved_count; i++) {
        c10l_release(state->saved[i].tensor.alias);
        c10l_release(state->saved[i].edge.node);
    }
    c10l_release(state->output_layouts);
    c10l_release(state->context);
}

static const c10i_class state_class = {.finalize = finalize_state};

c10l_status c10i_take_results(c10l_status status, c10l_tensor **results, int64_t count) {
    if (status != C10L_OK)
        status = c10i_callback_failed(status, "the derivative");
    for (int64_t i = 0; i < count; i++) {
        c10l_tensor *given = results[i];
        results[i] = c10i_is_object(given) ? c10l_defer(c10i_private_alias(given)) : C10L_NONE;
        c10l_release(given);
        if (!results[i] && status == C10L_OK)
            status = c10i_pending_failure();
    }
    return status;
}

c10l_tensor *c10i_or_zeros(c10l_tensor *given, const c10l_tensor *like) {
    if (given != C10L_NONE || !c10i_is_object(like))
        return given;
    return c10l_defer(c10l_zeros_with(like->sizes, like->ndim, like->dtype, like->device));
}

/* These lists are deferred. */
static c10l_tensor_list *restore_all(const function_state *state, c10l_node *node) {
    c10l_tensor_list *list = c10l_defer(c10i_tensor_list_new(state->saved_count));
    for (int64_t i = 0; list && i < list->count; i++) {
        const saved_item *item = &state->saved[i];
        const c10i_edge edge = item->is_output ? (c10i_edge){node, item->edge.output} : item->edge;
        c10i_text name = {""};
        c10i_text_append(&name, "saved_tensors[%" PRId64 "]", i);
        list->items[i] = c10l_retain(c10i_restore(&item->tensor, edge, name.chars));
        if (!list->items[i])
            return NULL;
    }
    return list;
}

static c10l_status apply_function(void *object, const c10i_backward_step *step) {
    const function_state *state = object;
    const c10l_node *node = step->node;
    const c10l_tensor_list *saved = restore_all(state, step->node);
    c10l_tensor_list *given = saved ? c10l_defer(c10i_tensor_list_new(node->output_count)) : NULL;
    if (!given)
        return c10i_pending_failure();
    for (int32_t i = 0; i < node->output_count; i++) {
        given->items[i] =
            c10i_private_alias(c10i_or_zeros(step->grads[i], state->output_layouts->items[i]));
        C10I_TRY(c10i_status_of(given->items[i]));
    }
    memset((void *)step->input_grads, 0, (size_t)node->input_count * sizeof(c10l_tensor *));
    const c10l_derivative_args args = {saved->items,     saved->count,      given->items,
                                       given->count,     step->input_grads, step->wanted,
                                       node->input_count};
    const c10l_status status = state->backward(c10l_capsule_pointer(state->context), &args);
    return c10i_take_results(status, step->input_grads, node->input_count);
}

static int64_t position_in(c10l_tensor *const *tensors, int64_t count, const c10l_tensor *tensor) {
    for (int64_t i = 0; i < count; i++) {
        if (tensors[i] == tensor)
            return i;
    }
    return -1;
}

static bool has_flag(const c10l_custom_function *function, int64_t output, c10l_output_flags flag) {
    return function->output_flags && function->output_flags[output] & flag;
}

static bool has_gradient(const c10l_custom_function *function, int64_t output) {
    return c10i_is_differentiable(function->outputs[output]) &&
           !has_flag(function, output, C10L_OUTPUT_CONSTANT);
}

static bool views_an_input(const c10l_custom_function *function, const c10l_tensor *tensor) {
    for (int64_t i = 0; tensor->base && i < function->input_count; i++) {
        if (function->inputs[i] != C10L_NONE && function->inputs[i]->storage == tensor->storage)
            return true;
    }
    return false;
}

/* The tensor that stands for an output from now on, as a new reference. */
static c10l_tensor *adopt_output(const c10l_custom_function *function, int64_t index) {
    c10l_tensor *output = function->outputs[index];
    if (!c10i_is_differentiable(output))
        return c10l_retain(output);
    const bool is_input = position_in(function->inputs, function->input_count, output) >= 0;
    if (has_flag(function, index, C10L_OUTPUT_WRITTEN)) {
        if (is_input && has_gradient(function, index))
            return c10l_retain(output);
        return c10i_fail_null(C10L_ERROR_RUNTIME,
                              "output %" PRId64 " is marked as written, but is %s", index,
                              is_input ? "also marked as having no gradient" : "no input");
    }
    const bool is_taken = is_input || c10l_requires_grad(output) || output->is_number ||
                          position_in(function->outputs, index, output) >= 0;
    if (!has_gradient(function, index))
        return is_taken || output->base ? c10i_tensor_alias(output) : c10l_retain(output);
    c10i_layout layout;
    c10i_layout_of(output, &layout);
    c10l_tensor *adopted = is_taken ? c10i_tensor_view(output, &layout) : c10l_retain(output);
    if (adopted && adopted->base)
        adopted->view_kind =
            is_taken || views_an_input(function, adopted) ? C10I_VIEW_OPAQUE : C10I_VIEW_NONE;
    return adopted;
}

static c10l_status save_all(function_state *state, const c10l_custom_function *function,
                            const c10l_tensor_list *adopted) {
    for (int64_t i = 0; i < function->saved_count; i++) {
        c10l_tensor *tensor = function->saved[i];
        saved_item *item = &state->saved[i];
        const int64_t output = position_in(adopted->items, adopted->count, tensor);
        item->is_output = output >= 0 && has_gradient(function, output);
        if (item->is_output)
            item->edge.output = (int32_t)output;
        else
            C10I_TRY(c10i_edge_of(tensor, &item->edge));
        C10I_TRY(c10i_save(&item->tensor, tensor));
        C10I_TRY(c10i_pack(&item->tensor, tensor));
    }
    state->output_layouts = c10i_tensor_list_new(adopted->count);
    C10I_TRY(c10i_status_of(state->output_layouts));
    for (int64_t i = 0; i < adopted->count; i++) {
        const bool needs_none = function->gives_none_for_zeros || adopted->items[i] == C10L_NONE;
        state->output_layouts->items[i] =
            needs_none ? C10L_NONE : c10i_layout_only(adopted->items[i]);
        C10I_TRY(c10i_status_of(state->output_layouts->items[i]));
    }
    return C10L_OK;
}

/* A deferred node with its name, its state and its edges. */
static c10l_node *new_node(const c10l_custom_function *function, c10l_capsule *context) {
    const size_t bytes =
        sizeof(function_state) + (size_t)function->saved_count * sizeof(saved_item);
    function_state *state = c10i_object_new_zeroed(&state_class, bytes);
    if (!state)
        return NULL;
    state->backward = function->backward;
    state->context = c10l_retain(context);
    state->saved_count = function->saved_count;
    c10l_node *node =
        c10l_defer(c10i_node_new(NULL, apply_function, state, (int32_t)function->input_count));
    char *name = node ? c10i_copy_string(function->name, strlen(function->name)) : NULL;
    if (!name || !(node->name_owner = c10l_capsule_new(name, free)))
        return NULL;
    node->name = name;
    node->is_one_shot = function->saved_count > 0;
    for (int32_t i = 0; i < node->input_count; i++) {
        if (c10i_edge_of(function->inputs[i], &node->inputs[i]) != C10L_OK)
            return NULL;
    }
    return node;
}

static c10l_status give_history(c10l_tensor *output, c10i_edge edge, bool is_written) {
    if (!is_written)
        return c10i_set_history(output, edge);
    c10i_rewrite rewrite;
    const c10l_status status = c10i_rewrite_begin(&rewrite, output, edge);
    c10i_rewrite_end(&rewrite, status == C10L_OK);
    return status;
}

static c10l_status add_to_graph(const c10l_custom_function *function, c10l_capsule *context,
                                const c10l_tensor_list *adopted) {
    c10l_node *node = new_node(function, context);
    c10l_tensor_list *outputs = node ? c10l_defer(c10i_tensor_list_new(adopted->count)) : NULL;
    if (!outputs)
        return c10i_pending_failure();
    for (int64_t i = 0; i < adopted->count; i++) {
        outputs->items[i] = has_gradient(function, i) ? c10l_retain(adopted->items[i]) : C10L_NONE;
        if (has_gradient(function, i) && has_flag(function, i, C10L_OUTPUT_WRITTEN)) {
            adopted->items[i]->storage->version++; /* it may have been written behind our back */
            C10I_TRY(c10i_check_write(adopted->items[i], true));
        }
    }
    C10I_TRY(save_all(node->state, function, adopted));
    C10I_TRY(c10i_node_finish(node, outputs->items, (int32_t)outputs->count));
    for (int32_t i = 0; i < node->output_count; i++) {
        if (has_gradient(function, i))
            C10I_TRY(give_history(adopted->items[i], (c10i_edge){node, i},
                                  has_flag(function, i, C10L_OUTPUT_WRITTEN)));
    }
    return C10L_OK;
}

static c10l_tensor_list *input_tangents(const c10l_custom_function *function) {
    c10l_tensor_list *list = c10l_defer(c10i_tensor_list_new(function->input_count));
    for (int64_t i = 0; list && i < list->count; i++) {
        c10l_tensor *input = function->inputs[i];
        if (c10l_has_tangent(input))
            list->items[i] = c10l_tangent(input);
        else if (function->gives_none_for_zeros || !c10i_is_differentiable(input))
            list->items[i] = C10L_NONE;
        else
            list->items[i] = c10l_zeros_like(input);
        if (!list->items[i])
            return NULL;
    }
    return list;
}

static c10l_status push_tangents(const c10l_custom_function *function,
                                 const c10l_tensor_list *adopted) {
    const c10l_guard no_tangents = c10l_forward_grad_begin(false);
    if (!no_tangents)
        return c10i_pending_failure();
    C10L_SCOPED(no_tangents);
    const size_t count = (size_t)adopted->count;
    const c10l_tensor_list *given = input_tangents(function);
    c10l_tensor **results = given ? c10i_calloc(count + 1, sizeof(c10l_tensor *) + 1) : NULL;
    if (!results || !c10l_defer(c10l_capsule_new((void *)results, free)))
        return c10i_pending_failure();
    bool *wanted = (bool *)(results + count);
    for (int64_t i = 0; i < adopted->count; i++)
        wanted[i] = has_gradient(function, i);
    const c10l_derivative_args args = {
        function->saved, function->saved_count, given->items, given->count, results,
        wanted,          adopted->count};
    C10I_TRY(
        c10i_take_results(function->forward(function->context, &args), results, adopted->count));
    for (int64_t i = 0; i < adopted->count; i++) {
        c10l_tensor *output = adopted->items[i];
        if (wanted[i] && results[i] != C10L_NONE && !c10i_same_shape(results[i], output))
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "output %" PRId64 " has shape %s, but its tangent %s", i,
                             c10i_format_shape(output).chars, c10i_format_shape(results[i]).chars);
        if (wanted[i])
            C10I_TRY(c10i_store_tangent(output, results[i], false));
    }
    return C10L_OK;
}

static c10l_status record(const c10l_custom_function *function, c10l_capsule *context,
                          c10l_tensor_list *adopted) {
    C10I_USE_SCOPE(uses, c10i_state());
    c10i_note_uses(&uses, function->inputs, function->input_count);
    c10i_note_uses(&uses, function->outputs, function->output_count);
    c10i_note_uses(&uses, function->saved, function->saved_count);
    bool is_recorded = false;
    bool has_duals = false;
    for (int64_t i = 0; i < function->input_count; i++) {
        is_recorded |= c10l_is_grad_enabled() && c10l_requires_grad(function->inputs[i]);
        has_duals |= c10i_tangents_flow() && c10l_has_tangent(function->inputs[i]);
    }
    if (has_duals && !function->forward)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "it has no derivative for forward-mode AD");
    C10L_SCOPED(c10l_scope_begin());
    for (int64_t i = 0; i < adopted->count; i++) {
        adopted->items[i] = is_recorded || has_duals ? adopt_output(function, i)
                                                     : c10l_retain(function->outputs[i]);
        C10I_TRY(c10i_status_of(adopted->items[i]));
        if (has_duals && has_gradient(function, i) && !has_flag(function, i, C10L_OUTPUT_WRITTEN))
            C10I_TRY(c10i_expect_tangent(adopted->items[i]));
    }
    if (is_recorded)
        C10I_TRY(add_to_graph(function, context, adopted));
    return has_duals ? push_tangents(function, adopted) : C10L_OK;
}

static c10l_status check_list(const char *name, c10l_tensor *const *tensors, int64_t count) {
    if (count < 0 || count > INT32_MAX)
        return c10l_fail(C10L_ERROR_VALUE, "record_function: '%s' has %" PRId64 " items", name,
                         count);
    for (int64_t i = 0; i < count; i++) {
        if (!tensors || !tensors[i])
            return c10i_null_argument("record_function", name);
    }
    return C10L_OK;
}

static c10l_status check_function(const c10l_custom_function *function) {
    if (!function->name || !function->backward)
        return c10i_null_argument("record_function", function->name ? "backward" : "name");
    C10I_TRY(check_list("inputs", function->inputs, function->input_count));
    C10I_TRY(check_list("outputs", function->outputs, function->output_count));
    return check_list("saved", function->saved, function->saved_count);
}

c10l_tensor_list *c10l_record_function(const c10l_custom_function *function) {
    if (!function) {
        c10i_null_argument("record_function", "function");
        return NULL;
    }
    if (c10i_check_struct_size("record_function", function->struct_size, sizeof *function) !=
        C10L_OK)
        return NULL;
    c10l_capsule *context = c10l_capsule_new(function->context, function->deleter);
    c10l_tensor_list *adopted = context && check_function(function) == C10L_OK
                                    ? c10i_tensor_list_new(function->output_count)
                                    : NULL;
    if (adopted && record(function, context, adopted) != C10L_OK) {
        c10i_error_add_context(function->name);
        c10l_release(adopted);
        adopted = NULL;
    }
    c10l_release(context);
    return adopted;
}
