/* A process group: this host's team of ranks, and the transport to the other hosts. */
#pragma once

#include "comm/exchange.h"

#include <c10lite/transport.h>

/* The most that one transfer carries: memory for each group, against the latency of each piece. */
enum { C10I_WIRE_BYTES = 1 << 20 };

/* The staging buffers of the transport. Transfers never touch the caller's memory, so a call that
 * fails can leave them under way. */
typedef struct c10i_wire {
    char outgoing[C10I_WIRE_BYTES];
    char incoming[C10I_WIRE_BYTES];
    char decoded[C10I_WIRE_BYTES];
} c10i_wire;

struct c10l_group {
    c10i_object object;
    c10i_team team;
    c10l_endpoint endpoint;          /* its rank and size are set with no transport too */
    const c10l_transport *transport; /* NULL until the endpoint is open */
    c10i_wire *wire;                 /* NULL if the team is the whole group */
    bool has_transfers;              /* some may still be under way, and use the wire */
    uint32_t fork_count;
    atomic_flag is_in_use;
};
