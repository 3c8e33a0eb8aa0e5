/* The module's entry point, which registers the kernels and then the back end. */
#include "runtime/registry.h"
#include "runtime/runtime.h"

#include <string.h>

static c10l_status register_kernel(const cuda_kernel_entry *entry) {
    const bool is_schema = strchr(entry->op, '(') != NULL;
    return is_schema
               ? c10l_register_internal_kernel(C10L_DEVICE_TYPE_CUDA, entry->op, entry->kernel)
               : c10l_register_device_kernel(C10L_DEVICE_TYPE_CUDA, entry->op, entry->kernel);
}

c10l_status cuda_register_kernels(const cuda_kernel_entry *entries, size_t count) {
    c10l_status status = C10L_OK;
    for (size_t i = 0; i < count && status == C10L_OK; i++)
        status = register_kernel(&entries[i]);
    return status;
}

c10l_status cuda_keep(c10l_registration *registration) {
    return registration ? C10L_OK : c10l_last_error();
}

static c10l_status register_fallback(void) {
    static c10l_fallback_options options = {sizeof options, .policy = C10L_FALLBACK_WARN};
    return cuda_keep(c10l_register_fallback(C10L_KEY_CUDA, c10l_cpu_fallback, &options, NULL));
}

/* Such as the other vendor's, whose kernels ours would replace. Every one defines this op. */
static bool is_another_module_loaded(void) {
    if (c10l_op_find("cuda::hold"))
        return true;
    c10l_clear_error();
    return false;
}

/* Makes no CUDA call. The back end is registered last, since another thread may use it at once. */
c10l_status c10l_library_init(void) {
    c10l_status (*const steps[])(void) = {
        register_fallback,        cuda_register_attention,   cuda_register_channel_norm,
        cuda_register_class_loss, cuda_register_convolution, cuda_register_hold,
        cuda_register_index,      cuda_register_interpolate, cuda_register_layer_norm,
        cuda_register_matmul,     cuda_register_nccl,        cuda_register_pointwise,
        cuda_register_pooling,    cuda_register_create,      cuda_register_reduce,
        cuda_register_shape,      cuda_register_softmax,     cuda_register_step,
    };
    /* After a failure this is called again, and must not define an op twice. */
    static size_t next_step;
    if (next_step == 0 && is_another_module_loaded())
        return c10l_fail(C10L_ERROR_RUNTIME, "another module already serves the 'cuda' devices");
    for (; next_step < sizeof steps / sizeof *steps; next_step++) {
        if (steps[next_step]() != C10L_OK)
            return c10l_last_error();
    }
    const c10l_backend table = cuda_backend_table();
    c10l_device_type type;
    return c10l_register_backend(&table, &type);
}
