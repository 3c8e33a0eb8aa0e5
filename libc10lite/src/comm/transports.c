/* The registries of the transports between hosts, and of those between devices. */
#include "comm/transports.h"

#include "base/error.h"
#include "device/module.h"
#include "device/registry.h"

enum { MAX_TRANSPORTS = 4 };

/* Each kind of table is entered by the address of its name. A registry is filled from the front,
 * and never changed. */
typedef _Atomic(const char *const *) registry[MAX_TRANSPORTS];
static registry between_hosts;
static registry between_devices;

static c10l_status enter(registry entries, const char *const *name) {
    for (int i = 0; i < MAX_TRANSPORTS; i++) {
        const char *const *known = NULL;
        if (atomic_compare_exchange_strong(&entries[i], &known, name))
            return C10L_OK;
        if (strcmp(*known, *name) == 0)
            return c10l_fail(C10L_ERROR_RUNTIME, "register_transport: '%s' is already registered",
                             *name);
    }
    return c10l_fail(C10L_ERROR_RUNTIME, "register_transport: there are %d transports already",
                     MAX_TRANSPORTS);
}

/* The table, or NULL. */
static const void *look_up(registry entries, const char *name) {
    _Static_assert(offsetof(c10l_transport, name) == offsetof(c10l_device_transport, name), "");
    for (int i = 0; i < MAX_TRANSPORTS; i++) {
        const char *const *known = entries[i];
        if (known && strcmp(*known, name) == 0)
            return (const char *)known - offsetof(c10l_transport, name);
    }
    return NULL;
}

static c10l_status refuse_table(void) {
    return c10l_fail(C10L_ERROR_VALUE, "register_transport: the table is too short, or has a NULL");
}

c10l_status c10l_register_transport(const c10l_transport *transport) {
    if (!transport)
        return c10i_null_argument("register_transport", "transport");
    if (transport->struct_size < offsetof(c10l_transport, branch) || !transport->name ||
        !transport->open || !transport->close || !transport->send || !transport->receive ||
        !transport->advance || !transport->find_closed)
        return refuse_table();
    return enter(between_hosts, &transport->name);
}

c10l_status c10l_register_device_transport(const c10l_device_transport *transport) {
    if (!transport)
        return c10i_null_argument("register_device_transport", "transport");
    if (transport->struct_size < sizeof *transport || !transport->name || !transport->load ||
        !transport->make_id || !transport->open || !transport->close || !transport->queue)
        return refuse_table();
    return enter(between_devices, &transport->name);
}

static c10l_status load_module_of(const char *name) {
    return c10i_is_backend_name(name, strlen(name)) ? c10i_load_module(name, "collectives")
                                                    : C10L_OK;
}

const c10l_transport *c10i_find_transport(const char *name) {
    if (!look_up(between_hosts, name) && load_module_of(name) != C10L_OK)
        return NULL;
    const c10l_transport *transport = look_up(between_hosts, name);
    return transport ? transport
                     : c10i_fail_null(C10L_ERROR_VALUE,
                                      "'%.64s' is not 'shm', 'mpi' or another transport", name);
}

const c10l_device_transport *c10i_find_device_transport(const char *name) {
    if (!look_up(between_devices, name)) {
        const bool is_in_gpu_module = strcmp(name, "nccl") == 0;
        if (is_in_gpu_module ? !c10i_find_backend(C10L_DEVICE_TYPE_CUDA)
                             : load_module_of(name) != C10L_OK)
            return NULL;
    }
    const c10l_device_transport *transport = look_up(between_devices, name);
    if (!transport)
        return c10i_fail_null(C10L_ERROR_VALUE, "'%.64s' is not 'nccl' or another device transport",
                              name);
    return c10i_backend_status(transport->load()) == C10L_OK ? transport : NULL;
}

c10l_status c10l_check_device_backend(const char *name) {
    if (!name)
        return c10i_null_argument("check_device_backend", "name");
    return c10i_status_of(c10i_find_device_transport(name));
}
