/* The rendezvous of a host's ranks. Rank 0 makes the board, and hands it to each rank that asks. */
#include "base/error.h"
#include "base/os_thread.h"
#include "comm/exchange.h"

/* The version of the board's layout. Ranks that run different versions refuse each other. */
enum { FORMAT = 2 };

static uint64_t layout_of(int32_t size) {
    return (uint64_t)FORMAT << 32 | (uint32_t)size;
}

static size_t board_bytes(int32_t size) {
    return sizeof(c10i_board) + (size_t)size * sizeof(c10i_board_slot);
}

static c10l_status claim_slot(c10i_team *team) {
    c10i_board *board = team->board = (c10i_board *)team->segment.data;
    const uint64_t layout = board->layout;
    if (layout != layout_of(team->size))
        return c10l_fail(
            C10L_ERROR_RUNTIME,
            "rank 0 has a group of %u in format %u, but rank %d expects %d in format %d",
            (uint32_t)layout, (uint32_t)(layout >> 32), team->rank, team->size, FORMAT);
    C10I_ASSERT(team->rank < team->size && team->segment.bytes >= board_bytes(team->size));
    c10i_board_slot *slot = &board->slots[team->rank];
    if (!atomic_compare_exchange_strong(&slot->presence, &(int32_t){C10I_ABSENT}, C10I_JOINING))
        return c10l_fail(C10L_ERROR_RUNTIME, "the group has a rank %d already", team->rank);
    team->has_slot = true;
    slot->process = c10i_process_id();
    C10I_TRY(c10i_segment_mark(&team->segment, team->rank));
    atomic_store(&slot->presence, C10I_PRESENT);
    return C10L_OK;
}

static uint64_t absent_ranks(const c10i_team *team) {
    uint64_t absent = 0;
    for (int32_t rank = 0; rank < team->size; rank++)
        absent |= (uint64_t)(team->board->slots[rank].presence < C10I_PRESENT) << rank;
    return absent;
}

static c10l_status offer_board(c10i_team *team, const char *name, int64_t deadline_ns) {
    C10I_TRY(c10i_segment_create(&team->segment, board_bytes(team->size)));
    ((c10i_board *)team->segment.data)->layout = layout_of(team->size);
    C10I_TRY(claim_slot(team));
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

static c10l_status request_board(c10i_team *team, const char *name, int64_t deadline_ns) {
    while (!team->segment.data) {
        C10I_TRY(c10i_check_wait(team, c10i_in_group(team, 1), deadline_ns, "join"));
        C10I_TRY(c10i_segment_request(&team->segment, name));
    }
    return claim_slot(team);
}

static uint64_t ranks_to_come(const c10i_team *team, const void *unused) {
    (void)unused;
    const uint64_t absent = absent_ranks(team);
    /* Nobody comes once rank 0 is gone, so it counts as awaited then. */
    return absent | (absent && c10i_gone_among(team, 1));
}

/* The barrier keeps a rank from asking for the next group while rank 0 still offers this one. */
c10l_status c10i_team_join(c10i_team *team, const char *name) {
    C10I_TRY((team->rank == 0 ? offer_board : request_board)(team, name,
                                                             c10i_deadline(team->timeout_ns)));
    c10i_wake_ranks(team);
    C10I_TRY(c10i_await(team, ranks_to_come, NULL, false));
    return c10i_agree_in_team(team, &(c10i_terms){C10L_COLLECTIVE_BARRIER});
}

void c10i_team_leave(c10i_team *team) {
    if (!team->has_slot)
        return;
    atomic_store(&team->board->slots[team->rank].presence, C10I_LEFT);
    c10i_wake_ranks(team);
}
