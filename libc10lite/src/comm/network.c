/* Starting a lane's transfers between hosts, and polling them to the end. */
#include "comm/network.h"

#include "base/error.h"
#include "base/os_thread.h"

enum {
    SPIN_NS = 100000, /* even the shortest sleep takes the kernel's timer slack, 50 µs by default */
    WAIT_PER_SLEEP =
        20, /* a sleep is this much shorter than the wait so far, so it adds about 5% */
    LONGEST_SLEEP_NS = 1000000, /* bounds what a sleep adds to a long wait */
    GRACE_NS = 500000000, /* what a rank sent before it left may arrive after the news of that */
};

/* A group numbers only some of the transport's ranks, in their order. */
static int32_t address_of(const c10i_lane *lane, int32_t rank) {
    return rank < 0 ? rank : lane->roster->addresses[rank];
}

static uint64_t ranks_at(const c10i_lane *lane, uint64_t addresses) {
    uint64_t ranks = 0;
    for (int32_t rank = 0; rank < lane->roster->size; rank++)
        ranks |= (addresses >> address_of(lane, rank) & 1) << rank;
    return ranks;
}

static c10l_status break_on_failure(c10i_lane *lane, c10l_status status) {
    return status == C10L_OK ? status : c10i_break_group(&lane->team);
}

c10l_status c10i_start_send(c10i_lane *lane, int32_t rank, c10i_channel channel, const void *data,
                            int64_t bytes) {
    if (bytes == 0)
        return C10L_OK;
    lane->has_transfers = true;
    return break_on_failure(lane, lane->roster->transport->send(lane->link, address_of(lane, rank),
                                                                channel, data, (int32_t)bytes));
}

c10l_status c10i_start_receive(c10i_lane *lane, int32_t rank, c10i_channel channel, void *data,
                               int64_t bytes) {
    if (bytes == 0)
        return C10L_OK;
    lane->has_transfers = true;
    return break_on_failure(lane,
                            lane->roster->transport->receive(lane->link, address_of(lane, rank),
                                                             channel, data, (int32_t)bytes));
}

typedef struct peer_watch {
    int64_t deadline_ns;
    int64_t abandoned_ns; /* when the awaited ranks were first seen to have left, or 0 */
    bool any_will_do;
} peer_watch;

static c10l_status check_peers(c10i_lane *lane, peer_watch *waiting, uint64_t pending) {
    uint64_t closed = 0;
    C10I_TRY(break_on_failure(lane, lane->roster->transport->find_closed(lane->link, &closed)));
    const uint64_t gone = ranks_at(lane, closed) & pending;
    if (waiting->any_will_do ? gone != pending : gone == 0)
        waiting->abandoned_ns = 0;
    else if (waiting->abandoned_ns == 0)
        waiting->abandoned_ns = c10i_now_ns();
    else if (c10i_now_ns() - waiting->abandoned_ns > GRACE_NS)
        return c10i_report_gone(&lane->team, gone);
    return c10i_check_wait(&lane->team, pending, waiting->deadline_ns, "arrive");
}

/* Transfers advance only when polled, so this polls, with a backoff. */
c10l_status c10i_finish_transfers(c10i_lane *lane, bool any_will_do) {
    const int64_t start_ns = c10i_now_ns();
    peer_watch waiting = {c10i_deadline(lane->team.timeout_ns), 0, any_will_do};
    for (int64_t next_check_ns = C10I_WAIT_CHECK_NS;;) {
        uint64_t pending = 0;
        C10I_TRY(break_on_failure(lane, lane->roster->transport->advance(lane->link, &pending)));
        if (pending == 0)
            break;
        const int64_t waited_ns = c10i_now_ns() - start_ns;
        if (waited_ns > next_check_ns) {
            C10I_TRY(check_peers(lane, &waiting, ranks_at(lane, pending)));
            next_check_ns = waited_ns + C10I_WAIT_CHECK_NS;
        }
        if (waited_ns > SPIN_NS)
            c10i_sleep(c10i_min(waited_ns / WAIT_PER_SLEEP, LONGEST_SLEEP_NS));
    }
    lane->has_transfers = false;
    return C10L_OK;
}
