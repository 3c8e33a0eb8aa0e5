/* The dispatcher: binds a call's arguments, and runs the kernel of its highest key. */
#include "dispatch/dispatch.h"

#include "base/text.h"
#include "device/registry.h"
#include "dispatch/boxing.h"
#include "dispatch/call_device.h"
#include "tensor/overlap.h"
#include "thread/state.h"

static C10I_COLD c10l_status fail_no_kernel(const c10l_op *op, c10l_key key) {
    c10i_text others = {""};
    for (c10l_key other = 0; other < C10L_KEY_COUNT; other++) {
        /* The built-in kernels of the keys above the back ends are common to all ops. */
        const c10i_kernel *kernel = atomic_load(&op->table[other]);
        if (kernel && (other < C10L_MAX_DEVICE_TYPES || !kernel->builtin) && c10l_key_name(other))
            c10i_text_append(&others, "%s%s", others.chars[0] ? ", " : "", c10l_key_name(other));
    }
    return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "no kernel for the key %s; it has %s%s",
                     c10l_key_name(key), others.chars[0] ? "kernels for " : "none", others.chars);
}

/* Fails if the registration has been undone and its last call has returned. */
static bool try_to_use(c10i_kernel *kernel) {
    uint32_t users = atomic_load_explicit(&kernel->users, memory_order_relaxed);
    while (users != 0) {
        /* Acquire: pairs with the store that brought the record to life. */
        if (atomic_compare_exchange_weak_explicit(&kernel->users, &users, users + 1,
                                                  memory_order_acquire, memory_order_relaxed))
            return true;
    }
    return false;
}

/* The kernel may keep any of these tensors and hand it to another thread, while the op that made
 * this call as a step goes on reading it. So they stay in use until the outermost call ends. */
static c10l_status accept_and_prolong(c10i_call *call, const c10l_value *values) {
    C10I_USE_SCOPE(uses, c10i_state());
    C10I_TRY(c10i_accept_results(call->op, call->results, &uses));
    for (int32_t i = 0; i < call->op->schema->param_count; i++) {
        int32_t count;
        c10l_tensor *const *tensors = c10i_value_tensors(&values[i], &count);
        c10i_note_uses(&uses, tensors, count);
    }
    c10i_hazards_prolong(uses.hazards, uses.mark);
    return C10L_OK;
}

/* The one place where typed arguments are boxed. */
__attribute__((noinline)) c10l_status c10i_run_boxed(c10l_boxed_kernel kernel, void *context,
                                                     c10i_symbol_use symbol_use, c10i_call *call) {
    c10l_value values[C10L_MAX_PARAMS];
    for (int32_t i = 0; i < call->op->schema->param_count; i++)
        values[i] = c10i_call_arg(call, i);
    if (symbol_use != C10I_TAKES_NUMBERS)
        c10i_restore_symbols(call, values);
    const c10l_status status = kernel(context, call->op, call->keys, values, call->results);
    if (status != C10L_OK)
        return c10i_callback_failed(status, "the kernel");
    C10I_TRY(c10i_set_aside_results(call));
    return accept_and_prolong(call, values);
}

static c10l_status run_kernel(const c10i_kernel *kernel, c10i_call *call) {
    return kernel->builtin
               ? kernel->builtin(call)
               : c10i_run_boxed(kernel->boxed, kernel->context, kernel->symbol_use, call);
}

static __attribute__((noinline)) c10l_status run_on_device(const c10i_kernel *kernel,
                                                           c10i_call *call) {
    C10I_TRY(c10i_find_device(call, &call->device));
    const c10l_guard guard = c10l_optional_device_begin(call->device);
    if (!guard)
        return c10i_pending_failure();
    const c10l_status status = run_kernel(kernel, call);
    c10l_guard_end(guard);
    return status;
}

static c10l_status run_for_key(const c10i_kernel *kernel, c10l_key key, c10i_call *call) {
    const bool needs_guard =
        key < C10L_MAX_DEVICE_TYPES && c10i_is_accelerator(key) && !kernel->is_composite;
    return needs_guard ? run_on_device(kernel, call) : run_kernel(kernel, call);
}

c10l_status c10i_run_fallback(c10i_call *call) {
    const c10l_key key = c10i_device_type(call->device);
    c10i_kernel *fallback = c10i_use_fallback(key);
    if (!fallback)
        return c10l_fail(
            C10L_ERROR_NOT_IMPLEMENTED,
            "the kernel for %s does not take these arguments, and there is no fallback",
            c10l_key_name(key));
    const c10l_status status = run_kernel(fallback, call);
    c10i_kernel_release(fallback);
    return status;
}

c10l_status c10i_dispatch(c10i_call *call) {
    const c10l_op *op = call->op;
    for (;;) {
        /* Relaxed: the table entry, read next, has the last word. */
        const c10l_keyset stops =
            call->keys & atomic_load_explicit(&op->stops, memory_order_relaxed);
        if (stops == 0)
            return c10l_fail(C10L_ERROR_RUNTIME, "the call was passed on with no key left");
        const c10l_key key = 63 - __builtin_clzll(stops);
        const c10l_keyset keys_below = call->keys & (C10L_KEY_BIT(key) - 1);

        /* Acquire: pairs with the store in c10i_op_refresh. */
        c10i_kernel *kernel = atomic_load_explicit(&op->table[key], memory_order_acquire);
        if (!kernel && key < C10L_MAX_DEVICE_TYPES && !c10i_backend(key) && c10l_key_name(key)) {
            C10I_TRY(c10i_status_of(c10i_find_backend(key))); /* which brings its kernels */
        } else if (!kernel && key < C10L_MAX_DEVICE_TYPES) {
            return fail_no_kernel(op, key);
        } else if (!kernel) {
            call->keys = keys_below;
        } else if (kernel->builtin) {
            call->keys = keys_below;
            return run_for_key(kernel, key, call);
        } else if (try_to_use(kernel)) {
            /* The record may have been recycled for another op since it was read. */
            if (atomic_load_explicit(&op->table[key], memory_order_acquire) == kernel) {
                call->keys = keys_below;
                const c10l_status status = run_for_key(kernel, key, call);
                c10i_kernel_release(kernel);
                return status;
            }
            c10i_kernel_release(kernel);
        }
    }
}

/* A call with no tensor and no device is the CPU's. */
static c10l_keyset with_backend(c10l_keyset keys) {
    return keys & C10I_BACKEND_KEYS ? keys : keys | C10L_KEY_BIT(C10L_KEY_CPU);
}

static c10l_status run_and_name_failure(c10i_call *call) {
    const c10l_status status = c10i_dispatch(call);
    if (status != C10L_OK) {
        c10i_values_clear(call->results, call->op->schema->result_count);
        c10i_error_add_context(call->op->short_name);
    }
    return status;
}

static void set_none(c10l_value *results, const c10l_op *op) {
    for (int32_t i = 0; i < op->schema->result_count; i++)
        results[i] = (c10l_value){0};
}

/* Flattened, as it is on the path of every op. */
__attribute__((flatten)) c10l_status c10i_call_typed(const c10l_op *op, void *args,
                                                     c10l_value *results) {
    c10i_call call = {.op = op, .args = args, .results = results};
    set_none(results, op);
    c10i_thread_state *state = c10i_state();
    C10I_USE_SCOPE(uses, state);
    C10I_TRY(c10i_accept_typed_args(op, args, &uses, &call.tensor_keys));
    call.tensor_keys = with_backend(call.tensor_keys);
    call.keys = c10i_effective_keys(state, call.tensor_keys);
    return run_and_name_failure(&call);
}

c10l_tensor *c10i_call_for_tensor(const c10l_op *op, void *args) {
    c10l_value result = {0};
    c10i_call_typed(op, args, &result);
    return result.tensor;
}

c10l_tensor_list *c10i_call_for_list(const c10l_op *op, void *args) {
    c10l_value result = {0};
    return c10i_call_typed(op, args, &result) == C10L_OK ? c10i_tensor_list_of(result.tensors)
                                                         : NULL;
}

/* Moves a result to where the caller of a C function wants it. */
static void hand_over(const c10l_param *declared, c10l_value *result, void *place) {
    if (declared->flags & C10L_PARAM_LIST) {
        *(c10l_tensor_list **)place = c10i_tensor_list_of(result->tensors);
    } else {
        c10i_unbox_field(declared, result, place);
        if (declared->type != C10L_TYPE_TENSOR)
            c10l_value_clear(result);
    }
}

c10l_status c10i_call_for_results(const c10l_op *op, void *args, void *const *places) {
    const c10l_param *declared = op->schema->results;
    const int32_t count = op->schema->result_count;
    c10l_status status = C10L_OK;
    for (int32_t i = 0; i < count; i++) {
        if (declared[i].flags & C10L_PARAM_WRITTEN)
            continue;
        if (!places[i])
            status =
                c10i_null_argument(op->short_name, *declared[i].name ? declared[i].name : "result");
        else if (declared[i].flags & C10L_PARAM_LIST)
            *(c10l_tensor_list **)places[i] = NULL;
        else if (declared[i].type == C10L_TYPE_TENSOR)
            *(c10l_tensor **)places[i] = NULL;
    }
    C10I_TRY(status);
    c10l_value results[C10L_MAX_RESULTS];
    C10I_TRY(c10i_call_typed(op, args, results));
    for (int32_t i = 0; i < count; i++) {
        if (declared[i].flags & C10L_PARAM_WRITTEN)
            c10l_value_clear(&results[i]);
        else
            hand_over(&declared[i], &results[i], places[i]);
    }
    return C10L_OK;
}

c10l_status c10i_call_writing(const c10l_op *op, void *args) {
    c10l_value results[C10L_MAX_RESULTS];
    const c10l_status status = c10i_call_typed(op, args, results);
    c10i_values_clear(results, op->schema->result_count);
    return status;
}

c10l_status c10i_call_backend(const c10l_op *op, void *args) {
    c10l_value results[C10L_MAX_RESULTS];
    c10i_call call = {.op = op, .args = args, .results = results};
    set_none(results, op);
    C10I_USE_SCOPE(uses, c10i_state());
    C10I_TRY(c10i_accept_typed_args(op, args, &uses, &call.tensor_keys));
    call.keys = call.tensor_keys & C10I_BACKEND_KEYS;
    const c10l_status status = c10i_dispatch(&call);
    c10i_values_clear(results, op->schema->result_count);
    return status;
}

/* Built-in kernels check this themselves; a registered one is spared the duty. */
static c10l_status check_not_read_only(const c10l_op *op, const c10l_value *value) {
    int32_t count;
    c10l_tensor *const *tensors = c10i_value_tensors(value, &count);
    for (int32_t i = 0; i < count; i++) {
        if (tensors[i] != C10L_NONE && c10i_check_writable(tensors[i], true) != C10L_OK) {
            c10i_error_add_context(op->short_name);
            return c10i_pending_failure();
        }
    }
    return C10L_OK;
}

/* Fills `values` with the checked arguments and the defaults. */
static c10l_status bind_args(c10i_call *call, const c10l_value *args, int32_t count,
                             const c10i_use_scope *uses, c10l_value *values) {
    const c10l_op *op = call->op;
    const c10l_schema *schema = op->schema;
    if (count < 0 || count > schema->param_count)
        return c10l_fail(C10L_ERROR_TYPE, "%s: takes at most %d arguments, but %d were given",
                         op->short_name, schema->param_count, count);
    if (!args && count > 0)
        return c10i_null_argument(op->short_name, "args");
    for (int32_t i = 0; i < schema->param_count; i++) {
        const c10l_param *param = &schema->params[i];
        if (i >= count && !(param->flags & C10L_PARAM_HAS_DEFAULT))
            return c10l_fail(C10L_ERROR_TYPE, "%s: argument '%s' is missing", op->short_name,
                             param->name);
        values[i] = i < count ? args[i] : param->default_value;
        if (c10i_is_symbolic(&values[i]))
            C10I_TRY(c10i_set_aside_arg(call, i, &values[i]));
        C10I_TRY(c10i_accept_arg(op, param, &values[i], uses, &call->tensor_keys));
        if (param->flags & C10L_PARAM_WRITTEN)
            C10I_TRY(check_not_read_only(op, &values[i]));
    }
    return C10L_OK;
}

c10l_status c10i_bind_call(c10i_call *call, const c10l_value *args, int32_t count,
                           const c10i_use_scope *uses, c10l_value *values) {
    if (!c10l_op_is_defined(call->op))
        return c10l_fail(C10L_ERROR_RUNTIME, "%s is no longer defined", call->op->schema->name);
    C10I_TRY(bind_args(call, args, count, uses, values));
    call->values = values;
    call->tensor_keys = with_backend(call->tensor_keys);
    call->keys = c10i_effective_keys(c10i_state(), call->tensor_keys);
    return C10L_OK;
}

void c10i_return_written_args(const c10l_schema *schema, const c10l_value *values,
                              c10l_value *results) {
    for (int32_t r = 0; r < schema->result_count; r++) {
        if (!(schema->results[r].flags & C10L_PARAM_WRITTEN))
            continue;
        for (int32_t i = 0; i < schema->param_count; i++) {
            if (schema->params[i].alias == schema->results[r].alias &&
                values[i].tag == C10L_TAG_TENSOR) {
                c10l_value_clear(&results[r]);
                results[r] = c10i_tensor_value(c10l_retain(values[i].tensor));
            }
        }
    }
}

/* `keys` is NULL to take them from the arguments and the thread. */
static c10l_status call_boxed(const c10l_op *op, const c10l_keyset *keys, const c10l_value *args,
                              int32_t count, c10l_value *results) {
    if (!op)
        return c10i_null_argument("op_call", "op");
    if (!results && op->schema->result_count > 0)
        return c10i_null_argument(op->short_name, "results");
    c10l_value values[C10L_MAX_PARAMS];
    C10I_ENDS_CALL c10i_call call = {.op = op, .results = results};
    set_none(results, op);
    C10I_USE_SCOPE(uses, c10i_state());
    C10I_TRY(c10i_bind_call(&call, args, count, &uses, values));
    if (keys)
        call.keys = *keys;
    C10I_TRY(run_and_name_failure(&call));
    c10i_return_written_args(op->schema, values, results);
    return C10L_OK;
}

c10l_status c10l_op_call(const c10l_op *op, const c10l_value *args, int32_t count,
                         c10l_value *results) {
    return call_boxed(op, NULL, args, count, results);
}

c10l_status c10l_op_redispatch(const c10l_op *op, c10l_keyset keys, const c10l_value *args,
                               int32_t count, c10l_value *results) {
    return call_boxed(op, &keys, args, count, results);
}
