/* Says in words which kernels a call would reach, and why. */
#include "base/builder.h"
#include "base/error.h"
#include "dispatch/dispatch.h"
#include "thread/guard.h"

static void append_keys(c10i_builder *text, const char *label, c10l_keyset keys) {
    c10i_append(text, "  %-11s", label);
    const char *separator = "";
    for (c10l_key key = C10L_KEY_COUNT - 1; key >= 0; key--) {
        if ((keys & C10L_KEY_BIT(key)) && c10l_key_name(key)) {
            c10i_append(text, "%s%s", separator, c10l_key_name(key));
            separator = ", ";
        }
    }
    c10i_append(text, "%s\n", *separator ? "" : "none");
}

static void append_kernels(c10i_builder *text, const c10i_call *call) {
    int step = 1;
    for (c10l_key key = C10L_KEY_COUNT - 1; key >= 0; key--) {
        const char *kernel = c10i_kernel_name(call->op, key);
        const bool is_backend = key < C10L_MAX_DEVICE_TYPES;
        const bool is_idle = key == C10L_KEY_MODE && c10i_visible_modes(NULL, 0) == 0;
        if (!(call->keys & C10L_KEY_BIT(key)) || is_idle || (!kernel && !is_backend))
            continue;
        c10i_append(text, "  %d. %s: %s\n", step++, c10l_key_name(key),
                    kernel ? kernel : "no kernel, so the call fails");
        if (is_backend)
            return;
    }
}

static c10l_status bind(c10i_call *call, const c10l_value *args, int32_t count) {
    if (!call->op)
        return c10i_null_argument("op_explain", "op");
    c10l_value values[C10L_MAX_PARAMS];
    C10I_USE_SCOPE(uses, c10i_state());
    const c10l_status status = c10i_bind_call(call, args, count, &uses, values);
    call->values = NULL;
    return status;
}

c10l_keyset c10l_op_keys(const c10l_op *op, const c10l_value *args, int32_t count) {
    C10I_ENDS_CALL c10i_call call = {.op = op};
    return bind(&call, args, count) == C10L_OK ? call.keys : 0;
}

c10l_string *c10l_op_explain(const c10l_op *op, const c10l_value *args, int32_t count) {
    C10I_ENDS_CALL c10i_call call = {.op = op};
    if (bind(&call, args, count) != C10L_OK)
        return NULL;
    c10i_builder text = {0};
    c10i_append(&text, "%s\n", op->schema->text);
    append_keys(&text, "arguments:", call.tensor_keys);
    append_keys(&text, "included:", c10l_included_keys());
    append_keys(&text, "excluded:", c10l_excluded_keys());
    append_keys(&text, "key set:", call.keys);
    append_kernels(&text, &call);
    return c10i_builder_finish(&text);
}
