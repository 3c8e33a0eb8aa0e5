/* Holds a run's inputs against the ports and the guards, and binds the symbols to their sizes. */
#include "device/registry.h"
#include "program/run.h"
#include "tensor/shape.h"

#include <inttypes.h>

static int64_t size_at(const c10l_value *input, int32_t dim) {
    return input->tag == C10L_TAG_TENSOR ? input->tensor->sizes[dim] : input->integer;
}

static c10l_status fail_size(const c10i_graph_input *input, const c10l_value *value, int32_t dim,
                             const c10i_text *rule) {
    if (value->tag != C10L_TAG_TENSOR)
        return c10l_fail(C10L_ERROR_RUNTIME, "input '%s' is %" PRId64 ", but must be %s",
                         input->port.name, value->integer, rule->chars);
    return c10l_fail(C10L_ERROR_RUNTIME,
                     "input '%s' has shape %s: dimension %d is %" PRId64 ", but must be %s",
                     input->port.name, c10i_format_shape(value->tensor).chars, dim,
                     size_at(value, dim), rule->chars);
}

/* Says which dimension bound the symbol: the first that has it. */
static void append_origin(c10i_text *text, const c10i_graph *graph, const c10i_expression *symbol) {
    for (const c10i_graph_input *input = graph->inputs;
         symbol && input < graph->inputs + graph->input_count; input++) {
        for (int32_t dim = 0; dim < input->rule_count; dim++) {
            const c10i_expression *other = input->rules[dim].form.symbol;
            if (other && other->index == symbol->index) {
                c10i_text_append(text, ", to match dimension %d of input '%s'", dim,
                                 input->port.name);
                return;
            }
        }
    }
}

/* Checks the range, and binds the rule's symbol if this is its first dimension. */
static c10l_status bind_size(const c10i_frame *frame, int32_t index, int32_t dim) {
    const c10i_graph_input *input = &frame->graph->inputs[index];
    const c10l_value *value = &frame->bindings.inputs[index];
    const c10i_size_rule *rule = &input->rules[dim];
    const c10l_port_size *range = rule->size;
    const int64_t size = size_at(value, dim);
    c10l_value *symbol =
        rule->form.symbol ? &frame->bindings.symbols[rule->form.symbol->index] : NULL;
    int64_t scaled = 0;
    const bool is_multiple =
        !symbol || (!__builtin_sub_overflow(size, rule->form.offset, &scaled) &&
                    scaled % rule->form.scale == 0);
    if (size >= range->min && size <= range->max && is_multiple) {
        if (symbol && symbol->tag == C10L_TAG_NONE)
            *symbol = c10i_int_value(scaled / rule->form.scale);
        return C10L_OK;
    }
    c10i_text text = {""};
    if (range->min == range->max)
        c10i_text_append(&text, "%" PRId64, range->min);
    else if (size < range->min)
        c10i_text_append(&text, "at least %" PRId64, range->min);
    else if (size > range->max)
        c10i_text_append(&text, "at most %" PRId64, range->max);
    else
        c10i_text_append(&text, "%s for a whole number %s", range->text, rule->form.symbol->name);
    return fail_size(input, value, dim, &text);
}

static c10l_status check_size(const c10i_frame *frame, int32_t index, int32_t dim) {
    const c10i_graph_input *input = &frame->graph->inputs[index];
    const c10l_value *value = &frame->bindings.inputs[index];
    const c10i_size_rule *rule = &input->rules[dim];
    c10l_value wanted = {0};
    if (rule->expression)
        C10I_TRY(c10i_evaluate(rule->expression, &frame->bindings, &wanted));
    if (wanted.tag != C10L_TAG_INT || wanted.integer == size_at(value, dim))
        return C10L_OK;
    c10i_text text = {""};
    c10i_text_append(&text, "%s = %" PRId64, rule->size->text, wanted.integer);
    append_origin(&text, frame->graph, rule->form.symbol);
    return fail_size(input, value, dim, &text);
}

static c10l_status accept_input(const c10i_frame *frame, const c10i_graph_input *input,
                                c10l_tensor *tensor, c10l_value *value) {
    const c10l_port *port = &input->port;
    if (!c10i_is_object(tensor))
        return c10i_null_argument("session_run", port->name);
    if (tensor->dtype != port->dtype)
        return c10l_fail(C10L_ERROR_TYPE, "input '%s' has dtype %s, but must have %s", port->name,
                         c10l_dtype_name(tensor->dtype), c10l_dtype_name(port->dtype));
    if (tensor->ndim != port->ndim)
        return c10l_fail(
            C10L_ERROR_RUNTIME, "input '%s' has shape %s, but must have %" PRId64 " dimension%s",
            port->name, c10i_format_shape(tensor).chars, port->ndim, port->ndim == 1 ? "" : "s");
    *value = (c10l_value){.tag = port->tag};
    if (port->tag == C10L_TAG_FLOAT)
        return c10l_item_double(tensor, &value->real);
    if (port->tag != C10L_TAG_TENSOR)
        return c10l_item_int64(tensor, &value->integer);
    value->tensor = tensor;
    const c10l_device device = input->is_on_cpu ? C10L_CPU : frame->device;
    if (tensor->device != device && (tensor->ndim > 0 || tensor->device != C10L_CPU))
        return c10l_fail(C10L_ERROR_RUNTIME, "input '%s' is on %s, but must be on %s", port->name,
                         c10i_format_device(tensor->device).chars,
                         c10i_format_device(device).chars);
    if (port->is_written && c10l_is_read_only(tensor))
        return c10l_fail(C10L_ERROR_RUNTIME, "input '%s' is read-only, but a run writes to it",
                         port->name);
    return C10L_OK;
}

/* Adds the value of each leaf that is an input's. */
static void append_values(c10i_builder *text, const c10i_expression *expression,
                          const c10i_bindings *bindings) {
    c10l_value value;
    if (expression->term == C10I_TERM_OPERATION) {
        for (int i = 0; i < c10i_arity(expression->operation); i++)
            append_values(text, expression->operands[i], bindings);
    } else if (expression->term != C10I_TERM_NUMBER &&
               c10i_evaluate(expression, bindings, &value) == C10L_OK) {
        c10i_append(text, "; ");
        c10i_append_expression(text, expression);
        c10i_append(text, " is %.15g", c10i_real_of(&value));
    }
}

static c10l_status check_guard(const c10i_expression *guard, const c10i_bindings *bindings) {
    c10l_value holds;
    C10I_TRY(c10i_evaluate(guard, bindings, &holds));
    if (holds.tag == C10L_TAG_NONE || c10i_is_true(&holds))
        return C10L_OK;
    c10i_builder text = {0};
    c10i_append_expression(&text, guard);
    append_values(&text, guard, bindings);
    c10l_string *message = c10i_builder_finish(&text);
    if (message)
        c10l_fail(C10L_ERROR_RUNTIME, "the inputs break the rule %s", c10l_string_chars(message));
    c10l_release(message);
    return c10i_pending_failure();
}

c10l_status c10i_accept_inputs(const c10i_frame *frame, c10l_tensor *const *tensors,
                               c10l_value *values) {
    const c10i_graph *graph = frame->graph;
    for (int32_t i = 0; i < graph->input_count; i++) {
        C10I_TRY(accept_input(frame, &graph->inputs[i], tensors[i], &values[i]));
        for (int32_t dim = 0; dim < graph->inputs[i].rule_count; dim++)
            C10I_TRY(bind_size(frame, i, dim));
    }
    for (int32_t i = 0; i < graph->input_count; i++) {
        for (int32_t dim = 0; dim < graph->inputs[i].rule_count; dim++)
            C10I_TRY(check_size(frame, i, dim));
    }
    for (int32_t i = 0; i < graph->guard_count; i++)
        C10I_TRY(check_guard(graph->guards[i], &frame->bindings));
    return C10L_OK;
}
