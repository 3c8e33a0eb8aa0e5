/* The back ends, by device type. */
#pragma once

#include "base/error.h"
#include "base/text.h"
#include "thread/guard.h"

#include <c10lite/backend.h>

/* A device is its type above one byte that holds its index plus one. */
enum { C10I_DEVICE_INDEX_BITS = 8 };

static inline c10l_device_type c10i_device_type(c10l_device device) {
    return device >> C10I_DEVICE_INDEX_BITS;
}

/* A type's back end, or NULL if it has none yet. Once there, a table never changes or goes. */
const c10l_backend *c10i_backend(c10l_device_type type);

/* Whether the type is neither the CPU's nor the meta device's. */
static inline bool c10i_is_accelerator(c10l_device_type type) {
    return type >= C10L_DEVICE_TYPE_CUDA;
}

/* The back end of a type that has a name. Loads its module if need be, and sets an error on
 * failure. */
const c10l_backend *c10i_find_backend(c10l_device_type type);

/* The table of a type that has one, in order to call it. It fails if c10i_is_inherited, which says
 * whether an accelerator was in use before this process was forked. */
const c10l_backend *c10i_backend_to_use(c10l_device_type type);
bool c10i_is_inherited(c10l_device_type type);

bool c10i_is_backend_name(const char *name, size_t length);

/* Passes on a back end's status, and gives a failure a message if it has none. */
static inline c10l_status c10i_backend_status(c10l_status status) {
    return status == C10L_OK ? status : c10i_callback_failed(status, "the back end");
}

/* Whether the number is one that c10l_device_make can return. */
bool c10i_is_device(c10l_device device);

/* Turns a caller's device into a tensor's: one that exists, with its index filled in. The CPU and
 * meta devices have no index. */
c10l_status c10i_resolve_device(c10l_device *device);

/* Checks that a number is a device at all, and then resolves it. */
c10l_status c10i_accept_device(c10l_device *device);

/* The index of a resolved device, as its back end takes it. */
int32_t c10i_backend_index(c10l_device device);

/* The number of the calling thread's current stream on a resolved device; 0 is the default one. */
uint16_t c10i_current_stream(c10l_device device);

/* The fields of the thread's state that make a resolved device current, and a stream on it. */
c10i_field c10i_device_field(c10l_device device);
c10i_field c10i_stream_field(c10l_device device, uint16_t stream);

c10i_text c10i_format_device(c10l_device device);
