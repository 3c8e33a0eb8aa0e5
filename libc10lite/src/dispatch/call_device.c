/* The one device that all of a call's arguments must be on. */
#include "dispatch/call_device.h"

#include "device/registry.h"
#include "dispatch/boxing.h"

static c10l_status meet_device(c10l_device *common, c10l_device device) {
    if (*common != C10L_DEVICE_AUTO && *common != device)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "expected all tensors to be on the same device, but found %s and %s",
                         c10i_format_device(*common).chars, c10i_format_device(device).chars);
    *common = device;
    return C10L_OK;
}

c10l_status c10i_find_device(const c10i_call *call, c10l_device *device) {
    const c10l_schema *schema = call->op->schema;
    *device = C10L_DEVICE_AUTO;
    for (int32_t i = 0; i < schema->param_count; i++) {
        const c10l_value value = c10i_call_arg(call, i);
        if (value.tag == C10L_TAG_DEVICE) {
            c10l_device wanted = (c10l_device)value.integer;
            C10I_TRY(c10i_resolve_device(&wanted));
            C10I_TRY(meet_device(device, wanted));
        }
        const bool written = schema->params[i].flags & C10L_PARAM_WRITTEN;
        int32_t count;
        c10l_tensor *const *tensors = c10i_value_tensors(&value, &count);
        for (int32_t k = 0; k < count; k++) {
            const c10l_tensor *tensor = tensors[k];
            if (tensor != C10L_NONE && (written || tensor->device != C10L_CPU || tensor->ndim > 0))
                C10I_TRY(meet_device(device, tensor->device));
        }
    }
    *device = *device == C10L_DEVICE_AUTO ? C10L_CPU : *device;
    return C10L_OK;
}
