/* In-place tracking, for typed and boxed calls alike: guards inference tensors before the write and
 * counts it afterwards. */
#include "dispatch/boxing.h"
#include "dispatch/dispatch.h"

#include <c10lite/grad_mode.h>

static c10l_status for_each_written(const c10i_call *call, c10l_status (*visit)(c10l_tensor *)) {
    const c10l_schema *schema = call->op->schema;
    for (int32_t i = 0; i < schema->param_count; i++) {
        if (!(schema->params[i].flags & C10L_PARAM_WRITTEN))
            continue;
        const c10l_value value = c10i_call_arg(call, i);
        int32_t count;
        c10l_tensor *const *tensors = c10i_value_tensors(&value, &count);
        for (int32_t k = 0; k < count; k++) {
            if (tensors[k] != C10L_NONE)
                C10I_TRY(visit(tensors[k]));
        }
    }
    return C10L_OK;
}

static c10l_status check_inference(c10l_tensor *tensor) {
    if (!c10i_is_inference(tensor) || c10l_is_inference_mode_enabled())
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "an inference tensor cannot be updated in place outside "
                                         "inference mode; clone() it to get a normal tensor");
}

static c10l_status count_write(c10l_tensor *tensor) {
    c10i_count_write(tensor->storage);
    return C10L_OK;
}

static c10l_status track_writes(c10i_call *call) {
    C10I_TRY(for_each_written(call, check_inference));
    C10I_TRY(c10i_dispatch(call));
    return for_each_written(call, count_write);
}

c10i_kernel c10i_version_kernel = {.name = "version counter", .builtin = track_writes};
