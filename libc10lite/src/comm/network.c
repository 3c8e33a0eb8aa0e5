/* The registry of transports, and polling their transfers to the end. */
#include "comm/network.h"

#include "base/error.h"
#include "base/os_thread.h"
#include "device/module.h"
#include "device/registry.h"

enum {
    MAX_TRANSPORTS = 4,
    SPIN_NS = 100000, /* even the shortest sleep takes the kernel's timer slack, 50 µs by default */
    WAIT_PER_SLEEP =
        20, /* a sleep is this much shorter than the wait so far, so it adds about 5% */
    LONGEST_SLEEP_NS = 1000000, /* bounds what a sleep adds to a long wait */
    CHECK_NS = 50000000,        /* between looks at the peers, the deadline and Ctrl-C */
    GRACE_NS = 500000000, /* what a rank sent before it left may arrive after the news of that */
};

/* Filled from the front, and never changed. */
static _Atomic(const c10l_transport *) transports[MAX_TRANSPORTS];

c10l_status c10l_register_transport(const c10l_transport *transport) {
    if (!transport)
        return c10i_null_argument("register_transport", "transport");
    if (transport->struct_size < sizeof *transport || !transport->name || !transport->open ||
        !transport->close || !transport->send || !transport->receive || !transport->advance ||
        !transport->find_closed)
        return c10l_fail(C10L_ERROR_VALUE,
                         "register_transport: the table is too short, or has a NULL");
    for (int i = 0; i < MAX_TRANSPORTS; i++) {
        const c10l_transport *known = NULL;
        if (atomic_compare_exchange_strong(&transports[i], &known, transport))
            return C10L_OK;
        if (strcmp(known->name, transport->name) == 0)
            return c10l_fail(C10L_ERROR_RUNTIME, "register_transport: '%s' is already registered",
                             known->name);
    }
    return c10l_fail(C10L_ERROR_RUNTIME, "register_transport: there are %d transports already",
                     MAX_TRANSPORTS);
}

static const c10l_transport *registered(const char *name) {
    for (int i = 0; i < MAX_TRANSPORTS; i++) {
        const c10l_transport *known = transports[i];
        if (known && strcmp(known->name, name) == 0)
            return known;
    }
    return NULL;
}

const c10l_transport *c10i_find_transport(const char *name) {
    if (!registered(name) && c10i_is_backend_name(name, strlen(name)) &&
        c10i_load_module(name, "collectives") != C10L_OK)
        return NULL;
    if (!registered(name))
        return c10i_fail_null(C10L_ERROR_VALUE, "'%.64s' is not 'shm', 'mpi' or another transport",
                              name);
    return registered(name);
}

static c10l_status break_on_failure(c10l_group *group, c10l_status status) {
    return status == C10L_OK ? status : c10i_break_group(&group->team);
}

c10l_status c10i_start_send(c10l_group *group, int32_t rank, c10i_channel channel, const void *data,
                            int64_t bytes) {
    if (bytes == 0)
        return C10L_OK;
    group->has_transfers = true;
    return break_on_failure(group, group->transport->send(group->endpoint.context, rank, channel,
                                                          data, (int32_t)bytes));
}

c10l_status c10i_start_receive(c10l_group *group, int32_t rank, c10i_channel channel, void *data,
                               int64_t bytes) {
    if (bytes == 0)
        return C10L_OK;
    group->has_transfers = true;
    return break_on_failure(group, group->transport->receive(group->endpoint.context, rank, channel,
                                                             data, (int32_t)bytes));
}

typedef struct peer_watch {
    int64_t deadline_ns;
    int64_t abandoned_ns; /* when the awaited ranks were first seen to have left, or 0 */
    bool any_will_do;
} peer_watch;

static c10l_status check_peers(c10l_group *group, peer_watch *waiting, uint64_t pending) {
    uint64_t closed = 0;
    C10I_TRY(
        break_on_failure(group, group->transport->find_closed(group->endpoint.context, &closed)));
    const uint64_t gone = closed & pending;
    if (waiting->any_will_do ? gone != pending : gone == 0)
        waiting->abandoned_ns = 0;
    else if (waiting->abandoned_ns == 0)
        waiting->abandoned_ns = c10i_now_ns();
    else if (c10i_now_ns() - waiting->abandoned_ns > GRACE_NS)
        return c10i_report_gone(&group->team, gone);
    return c10i_check_wait(&group->team, pending, waiting->deadline_ns, "arrive");
}

/* Transfers advance only when polled, so this polls, with a backoff. */
c10l_status c10i_finish_transfers(c10l_group *group, bool any_will_do) {
    const int64_t start_ns = c10i_now_ns();
    peer_watch waiting = {c10i_deadline(group->team.timeout_ns), 0, any_will_do};
    for (int64_t next_check_ns = CHECK_NS;;) {
        uint64_t pending = 0;
        C10I_TRY(
            break_on_failure(group, group->transport->advance(group->endpoint.context, &pending)));
        if (pending == 0)
            break;
        const int64_t waited_ns = c10i_now_ns() - start_ns;
        if (waited_ns > next_check_ns) {
            C10I_TRY(check_peers(group, &waiting, pending));
            next_check_ns = waited_ns + CHECK_NS;
        }
        if (waited_ns > SPIN_NS)
            c10i_sleep(c10i_min(waited_ns / WAIT_PER_SLEEP, LONGEST_SLEEP_NS));
    }
    group->has_transfers = false;
    return C10L_OK;
}
