/* Finding the other ranks of a host. Rank 0 makes the board, and hands it to each rank that asks.
 */
#include "base/error.h"
#include "base/os_thread.h"
#include "comm/exchange.h"

enum { FORMAT = 1 };

static uint64_t layout_of(int32_t size) {
    return (uint64_t)FORMAT << 32 | (uint32_t)size;
}

static c10l_status take_seat(c10i_team *team) {
    c10i_board *board = team->board = (c10i_board *)team->segment.data;
    const uint64_t layout = board->layout;
    if (layout != layout_of(team->size))
        return c10l_fail(
            C10L_ERROR_RUNTIME,
            "rank 0 has a group of %u in format %u, but rank %d expects %d in format %d",
            (uint32_t)layout, (uint32_t)(layout >> 32), team->rank, team->size, FORMAT);
    c10i_seat *seat = &board->seats[team->rank];
    if (!atomic_compare_exchange_strong(&seat->presence, &(int32_t){C10I_ABSENT}, C10I_JOINING))
        return c10l_fail(C10L_ERROR_RUNTIME, "the group has a rank %d already", team->rank);
    team->has_seat = true;
    seat->process = c10i_process_id();
    C10I_TRY(c10i_segment_mark(&team->segment, team->rank));
    atomic_store(&seat->presence, C10I_PRESENT);
    return C10L_OK;
}

static uint64_t absent_ranks(const c10i_team *team) {
    uint64_t absent = 0;
    for (int32_t rank = 0; rank < team->size; rank++)
        absent |= (uint64_t)(team->board->seats[rank].presence < C10I_PRESENT) << rank;
    return absent;
}

static c10l_status host(c10i_team *team, const char *name, int64_t deadline_ns) {
    C10I_TRY(c10i_segment_create(&team->segment,
                                 sizeof(c10i_board) + (size_t)team->size * sizeof(c10i_seat)));
    ((c10i_board *)team->segment.data)->layout = layout_of(team->size);
    C10I_TRY(take_seat(team));
    const int offer = c10i_offer_begin(name);
    if (offer < 0)
        return c10i_pending_failure();
    c10l_status status = C10L_OK;
    for (uint64_t absent = absent_ranks(team); absent && status == C10L_OK;
         absent = absent_ranks(team)) {
        const uint64_t gone = c10i_in_group(team, c10i_gone_among(team, ~absent));
        status = gone ? c10i_report_gone(team, gone)
                      : c10i_check_wait(team, c10i_in_group(team, absent), deadline_ns, "join");
        c10i_offer_serve(offer, &team->segment);
    }
    c10i_offer_end(offer);
    return status;
}

static c10l_status visit(c10i_team *team, const char *name, int64_t deadline_ns) {
    while (!team->segment.data) {
        C10I_TRY(c10i_check_wait(team, c10i_in_group(team, 1), deadline_ns, "join"));
        C10I_TRY(c10i_segment_request(&team->segment, name));
    }
    return take_seat(team);
}

static uint64_t ranks_to_come(const c10i_team *team, const void *unused) {
    (void)unused;
    const uint64_t absent = absent_ranks(team);
    /* Nobody comes once rank 0 is gone, so it counts as awaited then. */
    return absent | (absent && c10i_gone_among(team, 1));
}

/* The barrier keeps a rank from asking for the next group while rank 0 still offers this one. */
c10l_status c10i_team_join(c10i_team *team, const char *name) {
    C10I_TRY((team->rank == 0 ? host : visit)(team, name, c10i_deadline(team->timeout_ns)));
    c10i_ring(team);
    C10I_TRY(c10i_await(team, ranks_to_come, NULL, false));
    return c10i_run_collective(team, &(c10i_exchange){.terms = {C10I_CALL_BARRIER}});
}

void c10i_team_leave(c10i_team *team) {
    if (!team->has_seat)
        return;
    atomic_store(&team->board->seats[team->rank].presence, C10I_LEFT);
    c10i_ring(team);
}
