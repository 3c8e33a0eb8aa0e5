/* The module's entry point, which reads its settings and registers the back end. */
#include "sim.h"

#include <errno.h>
#include <stdlib.h>

static int32_t device_count(void) {
    return SIM_DEVICE_COUNT;
}

/* Leaves `*value` as it is if the variable is not set. */
static c10l_status read_setting(const char *name, int64_t *value) {
    const char *text = getenv(name);
    if (!text || !*text)
        return C10L_OK;
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (*end || errno || *value < 0)
        return c10l_fail(C10L_ERROR_VALUE, "%s must be a whole number of 0 or more, not '%s'", name,
                         text);
    return C10L_OK;
}

c10l_status c10l_library_init(void) {
    int64_t capacity = (int64_t)4 << 30;
    int64_t delay = 0;
    if (read_setting("C10LITE_SIM_MEMORY", &capacity) ||
        read_setting("C10LITE_SIM_DELAY_US", &delay))
        return c10l_last_error();
    sim_set_capacity((size_t)capacity);
    sim_set_delay(delay);

    c10l_backend table = {
        .struct_size = sizeof table,
        .name = "sim",
        .device_count = device_count,
        .allocate = sim_allocate,
        .deallocate = sim_deallocate,
        .copy = sim_copy,
        .dlpack_type = C10L_DL_EXTENSION,
        .allocate_host = sim_allocate_host,
        .deallocate_host = sim_deallocate_host,
        .get_properties = sim_get_properties,
        .free_bytes = sim_free_bytes,
    };
    sim_add_stream_functions(&table);
    /* If the kernels fail to register, this function is called again, but the back end stays. */
    static c10l_device_type type = -1;
    if (type < 0 && c10l_register_backend(&table, &type) != C10L_OK)
        return c10l_last_error();
    return sim_register_kernels(type);
}
