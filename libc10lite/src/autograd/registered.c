/* Derivatives that are registered for an op at run time. */
#include "autograd/custom_function.h"
#include "autograd/record.h"
#include "autograd/saved.h"
#include "base/capsule.h"
#include "base/text.h"
#include "dispatch/boxing.h"
#include "dispatch/dispatch.h"

#include <c10lite/guard.h>

typedef struct registered {
    c10i_object object;
    c10i_derivative derivative;
    c10l_op_derivative_fn function;
    void *context;
    c10l_deleter deleter;
    c10i_text name;
} registered;

static void finalize_registered(void *object) {
    const registered *entry = object;
    c10i_run_deleter(entry->deleter, entry->context);
}

static const c10i_class registered_class = {.finalize = finalize_registered};

static c10l_status run_callback(const c10i_formula_call *call) {
    const registered *entry = call->owner;
    const c10i_backward_step *step = call->step;
    const c10l_node *node = step->node;
    c10l_tensor *given[C10L_MAX_RESULTS];
    for (int32_t i = 0; i < node->output_count; i++) {
        given[i] =
            c10l_defer(c10i_private_alias(c10i_or_zeros(step->grads[i], node->outputs[i].like)));
        C10I_TRY(c10i_status_of(given[i]));
    }
    memset((void *)step->input_grads, 0, (size_t)node->input_count * sizeof(c10l_tensor *));
    const c10l_derivative_args args = {call->results,      node->output_count, given,
                                       node->output_count, step->input_grads,  step->wanted,
                                       node->input_count};
    const c10l_status status = entry->function(entry->context, call->values, &args);
    return c10i_take_results(status, step->input_grads, node->input_count);
}

static c10l_status record_call(void *context, const c10l_op *op, c10l_keyset keys,
                               const c10l_value *args, c10l_value *results) {
    c10l_value values[C10L_MAX_PARAMS];
    C10I_ENDS_CALL c10i_call call = {.op = op, .results = results};
    C10I_USE_SCOPE(uses, c10i_state());
    C10I_TRY(c10i_bind_call(&call, args, op->schema->param_count, &uses, values));
    call.keys = keys;
    return c10i_record_call_with(&call, &((const registered *)context)->derivative);
}

static c10l_status check_op(const c10l_op *op, c10l_op_derivative_fn function) {
    if (!op || !function)
        return c10i_null_argument("register_derivative", op ? "derivative" : "op");
    bool gives_list = false;
    for (int32_t i = 0; i < op->schema->result_count; i++)
        gives_list |= (op->schema->results[i].flags & C10L_PARAM_LIST) != 0;
    if (op->writes || gives_list)
        return c10l_fail(C10L_ERROR_VALUE,
                         "register_derivative: %s %s; use c10l_record_function in a kernel for the "
                         "Autograd key",
                         op->schema->name, op->writes ? "writes to an argument" : "gives a list");
    return C10L_OK;
}

c10l_registration *c10l_register_derivative(const c10l_op *op, c10l_op_derivative_fn derivative,
                                            void *context, c10l_deleter deleter) {
    registered *entry = check_op(op, derivative) == C10L_OK
                            ? c10i_object_new_zeroed(&registered_class, sizeof *entry)
                            : NULL;
    if (!entry) {
        c10i_run_deleter(deleter, context);
        return NULL;
    }
    entry->function = derivative;
    entry->context = context;
    entry->deleter = deleter;
    c10i_text_append(&entry->name, "%sBackward", op->schema->name);
    entry->derivative = (c10i_derivative){.kind = C10I_DERIVATIVE_FORMULA,
                                          .name = entry->name.chars,
                                          .formula = run_callback,
                                          .with_formula = UINT32_MAX,
                                          .owner = entry};
    return c10i_register_passing_kernel(op, C10L_KEY_AUTOGRAD, record_call, entry, c10l_release);
}
