/* A lane is a sequence of calls that run in their order, while those of other lanes go on. A group
 * has one for its collectives, and one for each rank and direction in which it has had a message.
 * So two ranks may each start a send before they receive. */
#pragma once

#include "comm/exchange.h"

#include <c10lite/pool.h>
#include <c10lite/transport.h>

/* A group's ranks and the ways to them. It does not change after the group is joined. */
typedef struct c10i_roster {
    int32_t rank;
    int32_t size;
    int32_t leaders[C10L_MAX_RANKS];   /* for each rank, the lowest one on its host */
    int32_t addresses[C10L_MAX_RANKS]; /* for each rank, the transport's number for it */
    const c10l_transport *transport;   /* NULL until `link` is open, and for one host */
    void *link;
    const c10l_device_transport *device_transport; /* may be NULL */
} c10i_roster;

/* The most that one transfer carries: memory for each lane, against the latency of each piece. */
enum { C10I_WIRE_BYTES = 1 << 20 };

/* The staging buffers of the transport. Transfers never touch the caller's memory, so a call that
 * fails can leave them under way. */
typedef struct c10i_wire {
    char outgoing[C10I_WIRE_BYTES];
    char incoming[C10I_WIRE_BYTES];
    char decoded[C10I_WIRE_BYTES];
} c10i_wire;

/* The members before `may_overlap` belong to whoever runs a call: the lane's thread until `last`
 * has run, and else the group's user. The others belong to the user. */
typedef struct c10i_lane {
    const c10i_roster *roster;
    c10i_team team;     /* a copy of the group's, which has a poll function only for the user */
    c10i_wire *wire;    /* NULL if the team is the whole group */
    void *link;         /* the transport's context */
    bool has_transfers; /* some may still be under way, and use the wire */
    void *communicator; /* the device transport's, from its first call on */
    c10l_device communicator_device;
    c10l_event *newest_on_device; /* after the newest call there; NULL before the first */

    bool may_overlap;        /* its link is its own */
    c10l_pool *thread;       /* from the first call that is started on */
    c10l_work *last;         /* the newest such call, until a later one has waited for it */
    c10l_stream side_stream; /* where those calls go on a device, or negative before the first */
} c10i_lane;

c10i_lane *c10i_lane_new(const c10i_roster *roster, const c10i_team *team);

/* It takes NULL. In the child of a fork, pass false for `is_ours`, and the transports are left
 * alone. */
void c10i_lane_free(c10i_lane *lane, bool is_ours);

/* Waits for all ranks, and fails unless they have the same terms. */
c10l_status c10i_agree(c10i_lane *lane, const c10i_terms *terms);

/* These take contiguous host memory. The last two are a message's ends. */
c10l_status c10i_run_on_hosts(c10i_lane *lane, const c10i_exchange *call);
c10l_status c10i_swap_on_hosts(c10i_lane *lane, const c10i_parts *parts);
c10l_status c10i_send_on_hosts(c10i_lane *lane, const c10i_exchange *call, int32_t destination);
c10l_status c10i_receive_on_hosts(c10i_lane *lane, const c10i_exchange *call, int32_t *source);

/* A rank that cannot take part in a call still shows up, so that the others need not wait for it.
 * Both keep the pending error, and return it. The first shows nothing in a group that has a device
 * transport, where the others may not be looking. */
c10l_status c10i_refuse_call(c10i_lane *lane, c10l_collective_kind kind, int32_t peer);
c10l_status c10i_show_refusal(c10i_lane *lane, c10l_collective_kind kind, int32_t peer);
