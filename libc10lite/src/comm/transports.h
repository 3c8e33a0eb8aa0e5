/* The transports, by name. A search loads the module that has one if need be. */
#pragma once

#include <c10lite/transport.h>

const c10l_transport *c10i_find_transport(const char *name);

/* The result has loaded its library. */
const c10l_device_transport *c10i_find_device_transport(const char *name);

/* Older tables end before this function. It may be NULL. */
static inline bool c10i_can_branch(const c10l_transport *transport) {
    return transport->struct_size > offsetof(c10l_transport, branch) && transport->branch;
}
