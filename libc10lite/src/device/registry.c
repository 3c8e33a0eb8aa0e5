/* The table of back ends: registration under a lock, and look-up without one. */
#include "device/registry.h"

#include "base/error.h"
#include "base/lock.h"
#include "device/module.h"

#include <stdatomic.h>
#include <string.h>

enum { NAME_CAPACITY = 32, RESERVED_TYPES = C10L_DEVICE_TYPE_CUDA + 1 };

/* A slot is filled under C10I_LOCK_BACKENDS and never changes once it is `ready`. Reserved slots
 * have their names from the start. */
static struct {
    char name[NAME_CAPACITY];
    c10l_backend table;
    _Atomic bool ready;
    _Atomic uint32_t user; /* 1 more than the fork count of the process that first used it */
} slots[C10L_MAX_DEVICE_TYPES] = {
    [C10L_DEVICE_TYPE_CPU] = {.name = "cpu"},
    [C10L_DEVICE_TYPE_META] = {.name = "meta"},
    [C10L_DEVICE_TYPE_CUDA] = {.name = "cuda"},
};

const c10l_backend *c10i_backend(c10l_device_type type) {
    if (type < 0 || type >= C10L_MAX_DEVICE_TYPES)
        return NULL;
    /* Acquire: pairs with the store that ends registration. */
    const bool ready = atomic_load_explicit(&slots[type].ready, memory_order_acquire);
    return ready ? &slots[type].table : NULL;
}

const char *c10l_device_type_name(c10l_device_type type) {
    const bool reserved = type >= 0 && type < RESERVED_TYPES;
    return reserved || c10i_backend(type) ? slots[type].name : NULL;
}

const c10l_backend *c10i_find_backend(c10l_device_type type) {
    if (!c10i_backend(type) && c10i_load_module(slots[type].name, "devices") != C10L_OK)
        return NULL;
    if (!c10i_backend(type))
        return c10i_fail_null(C10L_ERROR_RUNTIME, "the module for '%s' devices has registered none",
                              slots[type].name);
    return c10i_backend(type);
}

bool c10i_is_inherited(c10l_device_type type) {
    const uint32_t user = slots[type].user;
    return user != 0 && user != c10i_fork_count() + 1;
}

const c10l_backend *c10i_backend_to_use(c10l_device_type type) {
    if (c10i_is_inherited(type))
        return c10i_fail_null(
            C10L_ERROR_RUNTIME,
            "'%s' devices cannot be used in a process that was forked after their "
            "first use; start it by 'spawn'",
            slots[type].name);
    if (c10i_is_accelerator(type) && slots[type].user == 0)
        slots[type].user = c10i_fork_count() + 1;
    return c10i_backend(type);
}

int32_t c10l_device_count(c10l_device_type type) {
    if (!c10i_backend(type) && c10l_device_type_name(type)) {
        c10i_error_record callers_error;
        c10i_error_move_out(&callers_error);
        c10i_find_backend(type);
        c10i_error_move_in(&callers_error);
    }
    const c10l_backend *backend = c10i_backend(type);
    return backend ? (int32_t)c10i_min(backend->device_count(), C10L_MAX_DEVICES) : 0;
}

bool c10i_is_backend_name(const char *name, size_t length) {
    return length > 0 && length < NAME_CAPACITY &&
           strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == length;
}

static bool has_all_or_no_stream_functions(const c10l_backend *table) {
    const int count = !!table->synchronize + !!table->stream_create + !!table->stream_query +
                      !!table->stream_synchronize + !!table->stream_wait + !!table->event_create +
                      !!table->event_destroy + !!table->event_record + !!table->event_query +
                      !!table->event_synchronize + !!table->event_elapsed;
    return count == 0 || count == 11;
}

static c10l_status check_table(const c10l_backend *backend) {
    const char *name = backend->name ? backend->name : "";
    if (!c10i_is_backend_name(name, strlen(name)))
        return c10l_fail(C10L_ERROR_VALUE,
                         "register_backend: the name '%s' is not 1 to %d of a-z, 0-9 and '_'", name,
                         NAME_CAPACITY - 1);
    if (!backend->device_count || !backend->allocate || !backend->deallocate || !backend->copy ||
        !backend->allocate_host != !backend->deallocate_host ||
        !backend->reaches_peer != !backend->copy_to_peer ||
        !has_all_or_no_stream_functions(backend))
        return c10l_fail(C10L_ERROR_VALUE, "register_backend: a function of '%s' is NULL", name);
    return C10L_OK;
}

static c10l_status fill_slot(const c10l_backend *backend, c10l_device_type *type) {
    for (c10l_device_type slot = 0; slot < C10L_MAX_DEVICE_TYPES; slot++) {
        if (slots[slot].name[0] != '\0' && strcmp(slots[slot].name, backend->name) != 0)
            continue;
        if (c10i_backend(slot))
            return c10l_fail(C10L_ERROR_RUNTIME, "register_backend: '%s' is already registered",
                             backend->name);
        if (slot >= RESERVED_TYPES)
            memcpy(slots[slot].name, backend->name, strlen(backend->name) + 1);
        slots[slot].table = *backend;
        slots[slot].table.name = slots[slot].name;
        /* Release: readers take no lock. */
        atomic_store_explicit(&slots[slot].ready, true, memory_order_release);
        *type = slot;
        return C10L_OK;
    }
    return c10l_fail(C10L_ERROR_RUNTIME, "register_backend: all %d device types are taken",
                     C10L_MAX_DEVICE_TYPES);
}

c10l_status c10l_register_backend(const c10l_backend *backend, c10l_device_type *type) {
    if (!backend || !type)
        return c10i_null_argument("register_backend", backend ? "type" : "backend");
    c10l_backend table;
    C10I_TRY(c10i_read_sized_struct("register_backend", &table, sizeof table, backend,
                                    offsetof(c10l_backend, reaches_peer)));
    C10I_TRY(check_table(&table));
    c10i_lock(C10I_LOCK_BACKENDS);
    const c10l_status status = fill_slot(&table, type);
    c10i_unlock(C10I_LOCK_BACKENDS);
    return status;
}
