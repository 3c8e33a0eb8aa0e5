/* Backward kernels take arguments that hardly ever fit by chance. So a mode catches the calls that
 * backward makes, and tries some of them with one argument changed. */
#include "calls/derivatives.h"

#include "calls/call.h"
#include "harness.h"

static bool writes(const c10l_schema *schema) {
    for (int32_t i = 0; i < schema->param_count; i++) {
        if (schema->params[i].flags & C10L_PARAM_WRITTEN)
            return true;
    }
    return false;
}

static void call_changed(theme *shared, const c10l_op *op, const c10l_value *args) {
    C10L_SCOPED(c10l_scope_begin());
    theme inner = *shared; /* what it makes ends with this scope */
    const c10l_schema *schema = c10l_op_schema(op);
    c10l_value changed[C10L_MAX_PARAMS], results[C10L_MAX_RESULTS];
    memcpy(changed, args, (size_t)schema->param_count * sizeof *args);

    argument_memory memory;
    const int32_t index = choose_below(inner.from, schema->param_count);
    if (args[index].tag == C10L_TAG_TENSOR && !one_time_in(inner.from, 3))
        changed[index].tensor = choose_operand_like(inner.from, &inner.made, args[index].tensor);
    else
        changed[index] = choose_argument(&inner, schema, index, &memory);
    checked_call(op, changed, &inner.made, results);
}

static c10l_status vary_call(void *shared, const c10l_op *op, c10l_keyset keys,
                             const c10l_value *args, c10l_value *results) {
    (void)keys;
    const c10l_schema *schema = c10l_op_schema(op);
    const bool is_backward_kernel = strstr(schema->name, "backward") != NULL;
    if (is_backward_kernel && !writes(schema) && c10l_last_error() == C10L_OK)
        call_changed(shared, op, args);
    return c10l_op_call(op, args, schema->param_count, results);
}

static bool can_start_from(const c10l_tensor *tensor) {
    return tensor != C10L_NONE && c10l_requires_grad(tensor) && c10l_numel(tensor) <= MAX_ELEMENTS;
}

/* The gradients of the buffers, or NULL. */
static c10l_tensor_list *run_backward(theme *shared, c10l_tensor *output, bool creates_graph) {
    c10l_tensor *grad = choose_operand_like(shared->from, &shared->made, output);
    c10l_tensor *inputs[MAX_BUFFERS];
    int64_t count = 0;
    for (int i = 0; i < shared->made.count; i++) {
        if (c10l_requires_grad(shared->made.buffers[i]))
            inputs[count++] = shared->made.buffers[i];
    }
    const c10l_backward_flags flags = C10L_ALLOW_UNUSED | (creates_graph ? C10L_CREATE_GRAPH : 0);
    const c10l_guard mode = c10l_dispatch_mode_begin(vary_call, shared, NULL);
    c10l_tensor_list *gradients = c10l_gradients(&output, &grad, 1, inputs, count, flags);
    c10l_guard_end(mode);
    check_outcome(gradients != NULL);
    return c10l_defer(gradients);
}

void differentiate(theme *shared, c10l_tensor *result) {
    if (!can_start_from(result))
        return;
    const bool goes_twice = one_time_in(shared->from, 3);
    const c10l_tensor_list *gradients = run_backward(shared, result, goes_twice);
    if (!gradients || c10l_tensor_list_size(gradients) == 0)
        return;
    const int count = (int)c10l_tensor_list_size(gradients);
    c10l_tensor *gradient = c10l_tensor_list_items(gradients)[choose_below(shared->from, count)];
    if (gradient != C10L_NONE)
        check_readable(gradient);
    if (goes_twice && can_start_from(gradient))
        run_backward(shared, gradient, false);
}
