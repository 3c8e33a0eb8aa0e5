/* For authors of back ends: the table of functions that stands for a device type. */
#ifndef C10LITE_BACKEND_H
#define C10LITE_BACKEND_H

#include <c10lite/device.h>

typedef int32_t c10l_copy_kind;
enum { C10L_COPY_TO_DEVICE = 0, C10L_COPY_TO_HOST = 1 };

/* Every function may be called from any thread. `index` is always a valid device index. */
typedef struct c10l_backend {
    size_t struct_size; /* sizeof(c10l_backend), so that the table can grow */
    const char *name;   /* lower-case letters, digits and '_', at most 31 of them */

    int32_t (*device_count)(void);

    /* Stores an address aligned to 64 bytes, or sets an error. `bytes` is never 0. */
    c10l_status (*allocate)(int32_t index, size_t bytes, void **data);
    void (*deallocate)(int32_t index, void *data, size_t bytes);

    /* Moves bytes between the host and the device, and is done when it returns. */
    c10l_status (*copy)(int32_t index, c10l_copy_kind kind, void *to, const void *from,
                        size_t bytes);
} c10l_backend;

/* Copies the table into the registry, for good, and stores its device type. Fails if the name
 * already has a back end or all types are taken. */
C10L_API c10l_status c10l_backend_register(const c10l_backend *backend, c10l_device_type *type);

#endif
