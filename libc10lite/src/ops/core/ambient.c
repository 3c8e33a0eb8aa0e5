/* The default device, and how an ambient kernel passes a call on. */
#include "ops/core/ambient.h"

#include "device/registry.h"
#include "dispatch/boxing.h"
#include "dispatch/dispatch.h"
#include "thread/guard.h"

#include <c10lite/default_device.h>

c10l_status c10i_dispatch_without(c10i_call *call, c10l_keyset keys, const c10l_value *values) {
    const c10l_guard guard = c10l_exclude_keys_begin(keys);
    if (!guard)
        return c10i_pending_failure();
    void *const own_args = call->args;
    const c10l_value *const own_values = call->values;
    call->keys &= ~keys;
    if (values) {
        call->args = NULL;
        call->values = values;
    }
    const c10l_status status = c10i_dispatch(call);
    call->args = own_args;
    call->values = own_values;
    c10l_guard_end(guard);
    return status;
}

c10l_device c10l_default_device(void) {
    return (c10l_device)c10i_settings_of(c10i_state())->words[C10I_WORD_DEFAULT_DEVICE];
}

enum { FIELD_COUNT = 3 };

/* The index stays open, to follow the current device. The CPU needs no key. */
static c10l_status find_fields(c10l_device device, c10i_field *fields) {
    if (device == C10L_DEVICE_INVALID && c10l_last_error() != C10L_OK)
        return c10i_pending_failure();
    if (!c10i_is_device(device))
        return c10l_fail(C10L_ERROR_VALUE, "default_device: %d is not a device", device);
    const c10l_keyset key = C10L_KEY_BIT(C10L_KEY_DEFAULT_DEVICE);
    const bool is_cpu = c10i_device_type(device) == C10L_DEVICE_TYPE_CPU;
    fields[0] = (c10i_field){C10I_WORD_DEFAULT_DEVICE, UINT64_MAX, (uint64_t)device};
    fields[1] = (c10i_field){C10I_WORD_INCLUDED, key, is_cpu ? 0 : key};
    fields[2] = (c10i_field){C10I_WORD_EXCLUDED, key, 0};
    return C10L_OK;
}

c10l_guard c10l_default_device_begin(c10l_device device) {
    c10i_field fields[FIELD_COUNT];
    return find_fields(device, fields) ? 0 : c10i_guard_begin(fields, FIELD_COUNT);
}

c10l_status c10l_set_default_device(c10l_device device) {
    c10i_field fields[FIELD_COUNT];
    C10I_TRY(find_fields(device, fields));
    for (int i = 0; i < FIELD_COUNT; i++)
        c10i_set_field(fields[i]);
    return C10L_OK;
}

/* The parameter of a factory that was given no device, or -1. */
static int32_t find_open_device(const c10i_call *call) {
    const c10l_schema *schema = call->op->schema;
    int32_t found = -1;
    for (int32_t i = 0; i < schema->param_count; i++) {
        if (schema->params[i].type == C10L_TYPE_TENSOR)
            return -1;
        if (schema->params[i].type == C10L_TYPE_DEVICE &&
            c10i_call_arg(call, i).tag == C10L_TAG_NONE)
            found = i;
    }
    return found;
}

static c10l_status run_on_default_device(c10i_call *call) {
    const c10l_keyset key = C10L_KEY_BIT(C10L_KEY_DEFAULT_DEVICE);
    const int32_t open = find_open_device(call);
    if (open < 0)
        return c10i_dispatch_without(call, key, NULL);
    c10l_value values[C10L_MAX_PARAMS];
    for (int32_t i = 0; i < call->op->schema->param_count; i++)
        values[i] = c10i_call_arg(call, i);
    const c10l_device device = c10l_default_device();
    values[open] = (c10l_value){.tag = C10L_TAG_DEVICE, .integer = device};
    call->tensor_keys = C10L_KEY_BIT(c10i_device_type(device));
    call->keys = (call->keys & ~C10I_BACKEND_KEYS) | call->tensor_keys;
    return c10i_dispatch_without(call, key, values);
}

c10i_kernel c10i_default_device_kernel = {.name = "default device",
                                          .builtin = run_on_default_device};
