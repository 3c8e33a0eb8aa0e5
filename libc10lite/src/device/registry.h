/* The back ends, by device type. */
#pragma once

#include "base/text.h"

#include <c10lite/backend.h>

/* A device is its type above one byte that holds its index plus one. */
enum { C10I_DEVICE_INDEX_BITS = 8 };

static inline c10l_device_type c10i_device_type(c10l_device device) {
    return device >> C10I_DEVICE_INDEX_BITS;
}

/* NULL when the type has none. Once there, a table never changes or goes. */
const c10l_backend *c10i_backend(c10l_device_type type);

/* Whether the number is one that c10l_device_make can return. */
bool c10i_is_device(c10l_device device);

/* Turns a caller's device into a tensor's: one that exists, with its index filled in. The CPU and
 * meta devices have no index. */
c10l_status c10i_resolve_device(c10l_device *device);

/* The index of a resolved device, as its back end takes it. */
int32_t c10i_backend_index(c10l_device device);

/* The number of the calling thread's current stream on a resolved device; 0 is the default one. */
uint16_t c10i_current_stream(c10l_device device);
void c10i_set_current_stream(c10l_device device, uint16_t stream);

c10i_text c10i_format_device(c10l_device device);
