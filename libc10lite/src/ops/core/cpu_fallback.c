/* Runs an op on the CPU for an accelerator that has no kernel for it, by way of copies. */
#include "device/registry.h"
#include "dispatch/boxing.h"
#include "dispatch/call_device.h"
#include "dispatch/dispatch.h"
#include "op_table.h"
#include "ops/core/deliver.h"
#include "ops/core/transfer.h"
#include "tensor/shape.h"

#include <c10lite/cpu_fallback.h>
#include <string.h>

enum { POLICY_UNREAD = -1 };

static _Atomic c10l_fallback_policy process_policy = POLICY_UNREAD;

c10l_fallback_policy c10l_get_fallback_policy(void) {
    static const char *const names[] = {"", "allow", "warn", "error"};
    if (process_policy != POLICY_UNREAD)
        return process_policy;
    const char *text = getenv("C10LITE_FALLBACK");
    c10l_fallback_policy policy = C10L_FALLBACK_ERROR;
    while (policy > C10L_FALLBACK_DEFAULT && !(text && strcmp(text, names[policy]) == 0))
        policy--;
    const bool is_first = atomic_compare_exchange_strong(
        &process_policy, &(c10l_fallback_policy){POLICY_UNREAD}, policy);
    if (is_first && text && strcmp(text, names[policy]) != 0)
        c10i_warn("C10LITE_FALLBACK='%s' is ignored, since it is not allow, warn or error", text);
    return process_policy;
}

c10l_status c10l_set_fallback_policy(c10l_fallback_policy policy) {
    if (policy < C10L_FALLBACK_DEFAULT || policy > C10L_FALLBACK_ERROR)
        return c10l_fail(C10L_ERROR_VALUE, "set_fallback_policy: %d is not a policy", policy);
    process_policy = policy;
    return C10L_OK;
}

int64_t c10l_fallback_count(const c10l_op *op) {
    if (!op) {
        c10i_null_argument("fallback_count", "op");
        return -1;
    }
    return op->fallback_count;
}

void c10l_reset_fallback_counts(void) {
    for (c10l_op *op = c10i_op_after(NULL); op; op = c10i_op_after(op)) {
        op->fallback_count = 0;
        op->fallback_warnings = 0;
    }
}

enum { WARNED_OF_FALLBACK = 1, WARNED_OF_VIEW = 2 };

static bool is_first_warning(c10l_op *op, uint8_t kind) {
    return !(atomic_fetch_or(&op->fallback_warnings, kind) & kind);
}

static bool gives_view(const c10l_schema *schema) {
    for (int32_t i = 0; i < schema->result_count; i++) {
        if (schema->results[i].alias && !(schema->results[i].flags & C10L_PARAM_WRITTEN))
            return true;
    }
    return false;
}

static c10l_status apply_policy(c10l_op *op, const c10l_fallback_options *options,
                                c10l_device device) {
    const c10l_fallback_policy chosen = c10l_get_fallback_policy();
    const c10l_fallback_policy policy = chosen ? chosen : options->policy;
    const char *backend = c10l_device_type_name(c10i_device_type(device));
    const char *name = op->schema->name;
    op->fallback_count++;
    if (policy == C10L_FALLBACK_ERROR)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED,
                         "'%s' has no kernel for this call of %s, and the policy for falling back "
                         "to the CPU is 'error'",
                         backend, name);
    if (gives_view(op->schema) && options->error_on_views)
        return c10l_fail(
            C10L_ERROR_RUNTIME,
            "%s gives a view, which a copy on the CPU cannot; '%s' needs a kernel for it", name,
            backend);
    if (gives_view(op->schema) && is_first_warning(op, WARNED_OF_VIEW))
        c10i_warn("%s gives a view, but on '%s' it falls back to the CPU and gives a copy", name,
                  backend);
    else if (policy == C10L_FALLBACK_WARN && is_first_warning(op, WARNED_OF_FALLBACK))
        c10i_warn("%s falls back from '%s' to the CPU, which is slow", name, backend);
    return C10L_OK;
}

/* One call. All that it makes is deferred. */
typedef struct job {
    const c10l_op *op;
    const c10l_value *args;
    c10l_device device;
    unsigned flags;
    bool fills_out; /* it is a built-in op, which never reads `out` and may resize it */
    c10l_value on_host[C10L_MAX_PARAMS];
} job;

/* A tensor that comes twice is copied once, so that the op sees that too. */
static c10l_tensor *earlier_copy(const job *call, int32_t param, const c10l_tensor *tensor) {
    for (int32_t i = 0; i < param; i++) {
        if (call->args[i].tag == C10L_TAG_TENSOR && call->args[i].tensor == tensor)
            return call->on_host[i].tensor;
    }
    return NULL;
}

static c10l_tensor *to_host(const job *call, int32_t param, c10l_tensor *tensor) {
    if (tensor == C10L_NONE || tensor->device == C10L_CPU)
        return tensor;
    if (call->fills_out && call->op->schema->params[param].flags & C10L_PARAM_WRITTEN)
        return c10l_defer(c10i_tensor_new((int64_t[]){0}, 1, tensor->dtype, C10L_CPU));
    c10l_tensor *known = earlier_copy(call, param, tensor);
    return known ? known : c10l_defer(c10i_download(tensor, call->flags));
}

static c10l_status move_argument(job *call, int32_t param) {
    c10l_value *value = &call->on_host[param];
    *value = call->args[param];
    if (value->tag == C10L_TAG_DEVICE)
        value->integer = C10L_CPU;
    if (value->tag == C10L_TAG_TENSOR)
        C10I_TRY(c10i_status_of(value->tensor = to_host(call, param, value->tensor)));
    if (value->tag != C10L_TAG_TENSOR_LIST)
        return C10L_OK;
    c10l_tensor_list *list = c10l_defer(c10i_tensor_list_new(value->count));
    C10I_TRY(c10i_status_of(list));
    for (int32_t i = 0; i < value->count; i++)
        C10I_TRY(
            c10i_status_of(list->items[i] = c10l_retain(to_host(call, param, value->tensors[i]))));
    value->tensors = list->items;
    return C10L_OK;
}

static c10l_status copy_back(const job *call, int32_t param) {
    int32_t count;
    c10l_tensor *const *originals = c10i_value_tensors(&call->args[param], &count);
    c10l_tensor *const *copies = c10i_value_tensors(&call->on_host[param], &count);
    for (int32_t i = 0; i < count; i++) {
        if (copies[i] == originals[i])
            continue;
        if (c10i_same_shape(originals[i], copies[i]))
            C10I_TRY(c10i_upload(originals[i], copies[i], call->flags));
        else
            C10I_TRY(c10i_deliver(&originals[i], &copies[i], 1));
    }
    return C10L_OK;
}

/* Replaces an owned reference. */
static c10l_status to_device(c10l_tensor **tensor, c10l_device device) {
    if (*tensor == C10L_NONE)
        return C10L_OK;
    c10l_tensor *moved = c10i_uploaded(*tensor, device);
    C10I_TRY(c10i_status_of(moved));
    c10l_release(*tensor);
    *tensor = moved;
    return C10L_OK;
}

static c10l_status move_result(const job *call, const c10l_param *declared, c10l_value *result) {
    if (declared->flags & C10L_PARAM_WRITTEN) {
        c10l_value_clear(result);
        return C10L_OK;
    }
    if (result->tag == C10L_TAG_TENSOR)
        return to_device(&result->tensor, call->device);
    for (int32_t i = 0; result->tag == C10L_TAG_TENSOR_LIST && i < result->count; i++)
        C10I_TRY(to_device(&c10i_tensor_list_of(result->tensors)->items[i], call->device));
    return C10L_OK;
}

static c10l_status run_on_host(job *call, c10l_key cpu_key, c10l_value *results) {
    const c10l_schema *schema = call->op->schema;
    C10L_SCOPED(c10l_scope_begin());
    for (int32_t i = 0; i < schema->param_count; i++)
        C10I_TRY(move_argument(call, i));
    const c10l_keyset keys = C10L_KEY_BIT(cpu_key) | C10L_KEY_BIT(C10L_KEY_CPU);
    C10I_TRY(c10l_op_redispatch(call->op, keys, call->on_host, schema->param_count, results));
    for (int32_t i = 0; i < schema->result_count; i++)
        C10I_TRY(move_result(call, &schema->results[i], &results[i]));
    for (int32_t i = 0; i < schema->param_count; i++) {
        if (schema->params[i].flags & C10L_PARAM_WRITTEN)
            C10I_TRY(copy_back(call, i));
    }
    c10i_return_written_args(schema, call->args, results);
    return C10L_OK;
}

static c10l_status fall_back(const void *options, const c10l_op *op, c10i_symbol_use symbol_use,
                             const c10l_value *args, c10l_value *results) {
    static const c10l_fallback_options defaults = {sizeof defaults};
    const c10l_fallback_options *chosen = options ? options : &defaults;
    if (!op || (!results && op->schema->result_count > 0))
        return c10i_null_argument("cpu_fallback", op ? "results" : "op");
    C10I_TRY(c10i_check_struct_size("cpu_fallback", chosen->struct_size, sizeof *chosen));
    if (!c10l_key_name(chosen->cpu_key) ||
        (chosen->cpu_key != C10L_KEY_CPU && chosen->cpu_key < C10L_MAX_DEVICE_TYPES))
        return c10l_fail(C10L_ERROR_VALUE, "cpu_fallback: %d is no key for the CPU",
                         chosen->cpu_key);
    c10l_value values[C10L_MAX_PARAMS];
    C10I_ENDS_CALL c10i_call checked = {.op = op};
    C10I_USE_SCOPE(uses, c10i_state());
    C10I_TRY(c10i_bind_call(&checked, args, op->schema->param_count, &uses, values));
    job call = {
        .op = op,
        .args = values,
        .flags = op == &c10i_ops[C10I_OP_copy_on_device_] ? C10I_WITHOUT_KERNEL : 0,
        .fills_out = op->offsets && c10i_builtin_ops[op - c10i_ops].form == C10I_FORM_OUT,
    };
    C10I_TRY(c10i_find_device(&checked, &call.device));
    if (!c10i_is_accelerator(c10i_device_type(call.device)))
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "cpu_fallback: the call is on %s, which is no accelerator",
                         c10i_format_device(call.device).chars);
    C10I_TRY(apply_policy((c10l_op *)op, chosen, call.device));
    if (symbol_use != C10I_TAKES_NUMBERS)
        c10i_restore_symbols(&checked, values);
    return run_on_host(&call, chosen->cpu_key, results);
}

c10l_status c10l_cpu_fallback(void *options, const c10l_op *op, c10l_keyset keys,
                              const c10l_value *args, c10l_value *results) {
    (void)keys;
    return fall_back(options, op, C10I_TAKES_NUMBERS, args, results);
}

c10l_status c10l_cpu_fallback_symint(void *options, const c10l_op *op, c10l_keyset keys,
                                     const c10l_value *args, c10l_value *results) {
    (void)keys;
    return fall_back(options, op, C10I_PASSES_SYMBOLS, args, results);
}
