/* Autocast: its settings, and the kernel that converts a call's tensors by the op's policy. */
#include "device/registry.h"
#include "dispatch/boxing.h"
#include "dispatch/dispatch.h"
#include "ops/core/ambient.h"
#include "tensor/list.h"
#include "thread/guard.h"

#include <c10lite/autocast.h>
#include <c10lite/ops.h>

static c10l_key key_of(c10l_device_type type) {
    if (type == C10L_DEVICE_TYPE_CPU)
        return C10L_KEY_AUTOCAST_CPU;
    return type == C10L_DEVICE_TYPE_CUDA ? C10L_KEY_AUTOCAST_CUDA : C10L_KEY_AUTOCAST_OTHER;
}

/* The flag that is set while the dtype is not the one that a thread starts with. */
static uint64_t dtype_flag(c10l_device_type type) {
    return (uint64_t)C10I_FLAG_AUTOCAST_DTYPES << (key_of(type) - C10L_KEY_AUTOCAST_CPU);
}

static bool has_autocast(c10l_device_type type) {
    return type != C10L_DEVICE_TYPE_META && c10l_device_type_name(type);
}

static c10l_status check_type(c10l_device_type type) {
    if (has_autocast(type))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "autocast: not available for the device type %s",
                     type == C10L_DEVICE_TYPE_META ? "meta" : "of that number");
}

bool c10l_is_autocast_enabled(c10l_device_type type) {
    return has_autocast(type) && c10i_effective_keys(c10i_state(), 0) & C10L_KEY_BIT(key_of(type));
}

c10l_dtype c10l_autocast_dtype(c10l_device_type type) {
    if (check_type(type) != C10L_OK)
        return C10L_DTYPE_INVALID;
    const bool is_swapped = c10i_has_flag(c10i_state(), dtype_flag(type));
    return (type == C10L_DEVICE_TYPE_CPU) != is_swapped ? C10L_BFLOAT16 : C10L_FLOAT16;
}

enum { FIELD_COUNT = 3 };

static c10l_status find_fields(c10l_device_type type, bool enabled, c10l_dtype dtype,
                               c10i_field *fields) {
    C10I_TRY(check_type(type));
    if (dtype != C10L_DTYPE_AUTO && dtype != C10L_BFLOAT16 && dtype != C10L_FLOAT16)
        return c10l_fail(C10L_ERROR_VALUE, "autocast: the dtype must be bfloat16 or float16");
    const c10l_keyset key = C10L_KEY_BIT(key_of(type));
    const bool is_swapped = (type == C10L_DEVICE_TYPE_CPU) != (dtype == C10L_BFLOAT16);
    fields[0] = (c10i_field){C10I_WORD_INCLUDED, key, enabled ? key : 0};
    fields[1] = (c10i_field){C10I_WORD_EXCLUDED, key, 0};
    fields[2] = (c10i_field){C10I_WORD_FLAGS, dtype == C10L_DTYPE_AUTO ? 0 : dtype_flag(type),
                             is_swapped ? UINT64_MAX : 0};
    return C10L_OK;
}

c10l_guard c10l_autocast_begin(c10l_device_type type, bool enabled, c10l_dtype dtype) {
    c10i_field fields[FIELD_COUNT];
    return find_fields(type, enabled, dtype, fields) ? 0 : c10i_guard_begin(fields, FIELD_COUNT);
}

c10l_status c10l_set_autocast(c10l_device_type type, bool enabled, c10l_dtype dtype) {
    c10i_field fields[FIELD_COUNT];
    C10I_TRY(find_fields(type, enabled, dtype, fields));
    for (int i = 0; i < FIELD_COUNT; i++)
        c10i_set_field(fields[i]);
    return C10L_OK;
}

static bool is_eligible(const c10l_tensor *tensor, c10l_device_type type) {
    return tensor != C10L_NONE && !tensor->is_number && c10i_device_type(tensor->device) == type &&
           (tensor->dtype == C10L_FLOAT32 || c10i_is_half(tensor->dtype));
}

static c10l_dtype widest_dtype(const c10i_call *call, c10l_device_type type) {
    c10l_dtype widest = C10L_DTYPE_AUTO;
    for (int32_t i = 0; i < call->op->schema->param_count; i++) {
        const c10l_value value = c10i_call_arg(call, i);
        int32_t count;
        c10l_tensor *const *tensors = c10i_value_tensors(&value, &count);
        for (int32_t k = 0; k < count; k++) {
            if (!is_eligible(tensors[k], type))
                continue;
            if (widest != C10L_DTYPE_AUTO && widest != tensors[k]->dtype)
                return C10L_FLOAT32;
            widest = tensors[k]->dtype;
        }
    }
    return widest;
}

/* The tensor itself, or a deferred one. */
static c10l_tensor *converted(c10l_tensor *tensor, c10l_device_type type, c10l_dtype dtype) {
    const bool changes = is_eligible(tensor, type) && tensor->dtype != dtype;
    return changes ? c10l_defer(c10l_to(tensor, dtype)) : tensor;
}

static c10l_status convert(c10l_value *value, c10l_device_type type, c10l_dtype dtype) {
    if (value->tag == C10L_TAG_TENSOR)
        return c10i_status_of(value->tensor = converted(value->tensor, type, dtype));
    if (value->tag != C10L_TAG_TENSOR_LIST)
        return C10L_OK;
    c10l_tensor_list *list = c10l_defer(c10i_tensor_list_new(value->count));
    C10I_TRY(c10i_status_of(list));
    for (int32_t k = 0; k < value->count; k++) {
        list->items[k] = c10l_retain(converted(value->tensors[k], type, dtype));
        C10I_TRY(c10i_status_of(list->items[k]));
    }
    value->tensors = list->items;
    return C10L_OK;
}

static c10l_status convert_and_dispatch(c10i_call *call, c10l_device_type type, c10l_dtype dtype) {
    c10l_value values[C10L_MAX_PARAMS];
    C10L_SCOPED(c10l_scope_begin());
    for (int32_t i = 0; i < call->op->schema->param_count; i++) {
        values[i] = c10i_call_arg(call, i);
        C10I_TRY(convert(&values[i], type, dtype));
    }
    return c10i_dispatch_without(call, C10I_AMBIENT_KEYS, values);
}

/* The highest of the keys does the work of all three, by the device of the call. */
static c10l_status run_autocast(c10i_call *call) {
    const c10l_device_type type = 63 - __builtin_clzll(call->tensor_keys & C10I_BACKEND_KEYS);
    const c10i_autocast_policy policy =
        c10l_is_autocast_enabled(type)
            ? c10i_autocast_policy_of(call->op, type == C10L_DEVICE_TYPE_CPU)
            : C10I_AUTOCAST_NONE;
    switch (policy) {
    case C10I_AUTOCAST_HALF:
        return convert_and_dispatch(call, type, c10l_autocast_dtype(type));
    case C10I_AUTOCAST_FLOAT32:
        return convert_and_dispatch(call, type, C10L_FLOAT32);
    case C10I_AUTOCAST_WIDEST:
        return convert_and_dispatch(call, type, widest_dtype(call, type));
    case C10I_AUTOCAST_STEPS:
        return c10i_dispatch(call);
    case C10I_AUTOCAST_UNSAFE:
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "unsafe under autocast, where a probability may round to 0 or 1; use "
                         "binary_cross_entropy_with_logits or BCEWithLogitsLoss");
    default:
        return c10i_dispatch_without(call, C10I_AMBIENT_KEYS, NULL);
    }
}

c10i_kernel c10i_autocast_kernel = {.name = "autocast", .builtin = run_autocast};
