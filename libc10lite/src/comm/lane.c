/* Making lanes, and sending their calls through shared memory or between hosts. */
#include "comm/lane.h"

#include "base/error.h"
#include "comm/between_hosts.h"
#include "comm/transports.h"

static c10l_status connect_hosts(c10i_lane *lane) {
    const c10i_roster *roster = lane->roster;
    lane->wire = c10i_malloc(sizeof *lane->wire);
    C10I_TRY(c10i_status_of(lane->wire));
    if (c10i_can_branch(roster->transport))
        C10I_TRY(roster->transport->branch(roster->link, &lane->link));
    lane->may_overlap = lane->link != NULL;
    lane->link = lane->link ? lane->link : roster->link;
    return C10L_OK;
}

c10i_lane *c10i_lane_new(const c10i_roster *roster, const c10i_team *team) {
    c10i_lane *lane = c10i_malloc(sizeof *lane);
    if (!lane)
        return NULL;
    *lane = (c10i_lane){roster, *team, .may_overlap = true, .side_stream = -1};
    if (team->size == roster->size || connect_hosts(lane) == C10L_OK)
        return lane;
    c10i_lane_free(lane, true);
    return NULL;
}

void c10i_lane_free(c10i_lane *lane, bool is_ours) {
    if (!lane)
        return;
    if (lane->communicator && is_ours)
        lane->roster->device_transport->close(lane->communicator,
                                              lane->team.board->verdict != C10L_OK);
    c10l_release(lane->newest_on_device);
    c10l_release(lane->thread);
    c10l_release(lane->last);
    if (!lane->has_transfers)
        free(lane->wire);
    free(lane);
}

c10l_status c10i_agree(c10i_lane *lane, const c10i_terms *terms) {
    return lane->wire ? c10i_agree_between_hosts(lane, terms)
                      : c10i_agree_in_team(&lane->team, terms);
}

c10l_status c10i_run_on_hosts(c10i_lane *lane, const c10i_exchange *call) {
    return lane->wire ? c10i_run_between_hosts(lane, call) : c10i_run_collective(&lane->team, call);
}

c10l_status c10i_swap_on_hosts(c10i_lane *lane, const c10i_parts *parts) {
    return lane->wire ? c10i_swap_between_hosts(lane, parts)
                      : c10i_swap_in_team(&lane->team, parts);
}

c10l_status c10i_send_on_hosts(c10i_lane *lane, const c10i_exchange *call, int32_t destination) {
    return lane->wire ? c10i_send_between_hosts(lane, call, destination)
                      : c10i_send_message(&lane->team, call, destination);
}

c10l_status c10i_receive_on_hosts(c10i_lane *lane, const c10i_exchange *call, int32_t *source) {
    return lane->wire ? c10i_receive_between_hosts(lane, call, source)
                      : c10i_receive_message(&lane->team, call, source);
}

c10l_status c10i_show_refusal(c10i_lane *lane, c10l_collective_kind kind, int32_t peer) {
    c10i_error_record error;
    c10i_error_move_out(&error);
    const c10i_exchange refusal = {.terms = {C10I_CALL_REFUSED}};
    if (kind == C10L_COLLECTIVE_SEND)
        c10i_send_on_hosts(lane, &refusal, peer);
    else if (kind == C10L_COLLECTIVE_RECV)
        c10i_receive_on_hosts(lane, &refusal, &peer);
    else
        c10i_agree(lane, &refusal.terms);
    if (c10l_last_error() != C10L_ERROR_FOREIGN)
        return c10i_error_move_in(&error);
    c10l_release(error.cause); /* the poll function has ended the wait, as for Ctrl-C */
    return C10L_ERROR_FOREIGN;
}

c10l_status c10i_refuse_call(c10i_lane *lane, c10l_collective_kind kind, int32_t peer) {
    return lane->roster->device_transport ? c10i_pending_failure()
                                          : c10i_show_refusal(lane, kind, peer);
}
