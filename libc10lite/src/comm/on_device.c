/* Hands requests to the group's device transport. A lane of messages has a communicator of its two
 * ranks, in which the sender is rank 0. */
#include "base/error.h"
#include "comm/run.h"
#include "device/registry.h"
#include "tensor/tensor.h"

/* The communicator's rank 0 makes the id, which goes to the others through the hosts. */
static c10l_status share_id(c10i_lane *lane, const c10l_collective *request, bool is_first,
                            char *id) {
    const bool is_message = c10i_is_message(request->kind);
    int32_t peer = is_message ? request->peer : 0;
    if (is_first && c10i_backend_status(lane->roster->device_transport->make_id(id)) != C10L_OK)
        return c10i_show_refusal(lane, request->kind, peer);
    const c10i_terms terms = {is_message ? C10L_COLLECTIVE_SEND : C10L_COLLECTIVE_BROADCAST,
                              .dtype = C10L_UINT8, .count = C10L_COMMUNICATOR_ID_BYTES};
    const c10i_exchange call = {terms, is_first ? NULL : id, id};
    if (!is_message)
        return c10i_run_on_hosts(lane, &call);
    return is_first ? c10i_send_on_hosts(lane, &call, peer)
                    : c10i_receive_on_hosts(lane, &call, &peer);
}

static c10l_status open_communicator(c10i_lane *lane, const c10l_collective *request,
                                     c10l_device device) {
    const bool is_message = c10i_is_message(request->kind);
    const int32_t rank = is_message ? request->kind == C10L_COLLECTIVE_RECV : lane->roster->rank;
    const int32_t size = is_message ? 2 : lane->roster->size;
    char id[C10L_COMMUNICATOR_ID_BYTES];
    C10I_TRY(share_id(lane, request, rank == 0, id));
    void *communicator = NULL;
    lane->newest_on_device = c10l_event_new(false);
    if (!lane->newest_on_device || c10i_backend_status(lane->roster->device_transport->open(
                                       id, rank, size, device, &communicator)) != C10L_OK)
        return c10i_break_group(&lane->team);
    lane->communicator = communicator;
    lane->communicator_device = device;
    return C10L_OK;
}

c10l_status c10i_run_on_device(c10i_lane *lane, const c10l_collective *request) {
    const c10l_device device = c10i_device_of(request);
    C10L_SCOPED(c10l_device_begin(device));
    if (!lane->communicator)
        C10I_TRY(open_communicator(lane, request, device));
    if (device != lane->communicator_device)
        return c10l_fail(
            C10L_ERROR_RUNTIME, "this rank has used %s in this group, and so cannot use %s",
            c10i_format_device(lane->communicator_device).chars, c10i_format_device(device).chars);
    c10l_collective call = *request;
    call.output = call.output == C10L_NONE ? NULL : call.output;
    call.input = call.input == C10L_NONE ? NULL : call.input;
    if (c10i_is_message(call.kind))
        call.peer = call.kind == C10L_COLLECTIVE_SEND;
    int64_t output_counts[C10L_MAX_RANKS];
    int64_t input_counts[C10L_MAX_RANKS];
    if (c10i_swaps_parts(call.kind)) {
        c10i_count_parts(lane->roster, request, output_counts, input_counts);
        call.kind = C10L_COLLECTIVE_ALL_TO_ALL;
        call.output_counts = output_counts;
        call.input_counts = input_counts;
    }
    /* A call that the transport does not have is refused on all ranks alike. After any other
     * failure the others may have queued their side, so it breaks the group. */
    const c10l_status status =
        c10i_backend_status(lane->roster->device_transport->queue(lane->communicator, &call));
    if (status != C10L_OK)
        return status == C10L_ERROR_NOT_IMPLEMENTED ? status : c10i_break_group(&lane->team);
    return c10l_event_record(lane->newest_on_device, c10l_current_stream(device));
}
