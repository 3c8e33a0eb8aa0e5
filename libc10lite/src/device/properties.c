/* What a back end tells of a device's hardware. */
#include "base/error.h"
#include "device/registry.h"

#include <c10lite/device_memory.h>

static const c10l_backend *backend_of(c10l_device *device) {
    return c10i_accept_device(device) == C10L_OK ? c10i_backend_to_use(c10i_device_type(*device))
                                                 : NULL;
}

c10l_status c10l_device_get_properties(c10l_device device, c10l_device_properties *properties) {
    if (!properties)
        return c10i_null_argument("device_get_properties", "properties");
    const c10l_backend *backend = backend_of(&device);
    C10I_TRY(c10i_status_of(backend));
    if (!backend->get_properties)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "'%s' devices do not tell their properties",
                         backend->name);
    c10l_device_properties found = {0};
    C10I_TRY(c10i_backend_status(backend->get_properties(c10i_backend_index(device), &found)));
    found.name[sizeof found.name - 1] = '\0';
    *properties = found;
    return C10L_OK;
}

c10l_status c10l_device_free_bytes(c10l_device device, size_t *bytes) {
    if (!bytes)
        return c10i_null_argument("device_free_bytes", "bytes");
    const c10l_backend *backend = backend_of(&device);
    C10I_TRY(c10i_status_of(backend));
    if (!backend->free_bytes)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "'%s' devices do not tell their free memory",
                         backend->name);
    return c10i_backend_status(backend->free_bytes(c10i_backend_index(device), bytes));
}
