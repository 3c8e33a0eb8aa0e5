/* The public calls, each of which becomes a request on one of the group's lanes. */
#include "base/error.h"
#include "comm/run.h"
#include "comm/work.h"

/* A receive from any rank could take the message that is meant for a receive from one. */
static c10l_status check_no_rival(const c10l_group *group, bool is_from_any) {
    for (int32_t rank = 0; rank < group->roster.size; rank++) {
        if ((rank == group->roster.rank) != is_from_any && c10i_is_busy(group->receives[rank]))
            return c10l_fail(C10L_ERROR_RUNTIME,
                             "a receive from any rank cannot overlap a receive from one rank");
    }
    return C10L_OK;
}

static c10l_status find_lane(c10l_group *group, const c10l_collective *request, c10i_lane **lane) {
    c10i_lane **place = &group->collectives;
    if (c10i_is_message(request->kind))
        C10I_TRY(c10i_check_peer(&group->roster, request));
    if (request->kind == C10L_COLLECTIVE_SEND)
        place = &group->sends[request->peer];
    if (request->kind == C10L_COLLECTIVE_RECV) {
        C10I_TRY(check_no_rival(group, request->peer < 0));
        place = &group->receives[request->peer < 0 ? group->roster.rank : request->peer];
    }
    *lane = *place = *place ? *place : c10i_lane_new(&group->roster, &group->team);
    return c10i_status_of(*lane);
}

/* With `work`, it only starts the call. */
static c10l_status submit(c10l_group *group, c10l_collective *call, c10l_work **work) {
    c10l_collective request = c10i_request_of(call, group->roster.rank);
    c10i_lane *lane;
    C10I_TRY(find_lane(group, &request, &lane));
    if (work)
        return c10i_status_of(*work = c10i_start_request(group, lane, &request));
    C10I_TRY(c10i_take_lane(group, lane));
    C10I_TRY(c10i_run_request(lane, &request));
    if (call->kind == C10L_COLLECTIVE_RECV)
        call->peer = request.peer;
    return C10L_OK;
}

static c10l_status serve(c10l_group *group, c10l_collective *call, c10l_work **work) {
    const char *name = c10i_kind_name(call->kind);
    if (!c10i_is_object(group))
        return c10i_null_argument(name, "group");
    c10l_status status = c10i_group_enter(group);
    if (status == C10L_OK) {
        status = submit(group, call, work);
        c10i_group_exit(group);
    }
    if (status != C10L_OK)
        c10i_error_add_context(name);
    return status;
}

static c10l_status check_call(const char *function, const c10l_collective *call) {
    if (!call)
        return c10i_null_argument(function, "call");
    C10I_TRY(c10i_check_struct_size(function, call->struct_size, sizeof *call));
    if (call->kind >= C10L_COLLECTIVE_BARRIER && call->kind <= C10L_COLLECTIVE_RECV)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE, "%s: %d is not a kind of call", function, call->kind);
}

c10l_status c10l_group_run(c10l_group *group, c10l_collective *call) {
    C10I_TRY(check_call("group_run", call));
    return serve(group, call, NULL);
}

c10l_work *c10l_group_start(c10l_group *group, const c10l_collective *call) {
    if (check_call("group_start", call) != C10L_OK)
        return NULL;
    c10l_collective copy = *call;
    c10l_work *work = NULL;
    serve(group, &copy, &work);
    return work;
}

static c10l_status run(c10l_group *group, c10l_collective call) {
    return serve(group, &call, NULL);
}

c10l_status c10l_barrier(c10l_group *group) {
    return run(group, (c10l_collective){.kind = C10L_COLLECTIVE_BARRIER});
}

c10l_status c10l_all_reduce(c10l_group *group, c10l_tensor *tensor, c10l_reduce_op op) {
    return c10l_all_reduce_quantized(group, tensor, op, C10L_QUANTIZE_NONE);
}

c10l_status c10l_all_reduce_quantized(c10l_group *group, c10l_tensor *tensor, c10l_reduce_op op,
                                      c10l_quantization quantization) {
    return run(group, (c10l_collective){.kind = C10L_COLLECTIVE_ALL_REDUCE,
                                        .output = tensor,
                                        .op = op,
                                        .quantization = quantization});
}

c10l_status c10l_broadcast(c10l_group *group, c10l_tensor *tensor, int32_t root) {
    return run(group, (c10l_collective){
                          .kind = C10L_COLLECTIVE_BROADCAST, .output = tensor, .peer = root});
}

c10l_status c10l_all_gather(c10l_group *group, c10l_tensor *output, c10l_tensor *input) {
    return run(group, (c10l_collective){
                          .kind = C10L_COLLECTIVE_ALL_GATHER, .output = output, .input = input});
}

c10l_status c10l_reduce_scatter(c10l_group *group, c10l_tensor *output, c10l_tensor *input,
                                c10l_reduce_op op) {
    return run(group, (c10l_collective){.kind = C10L_COLLECTIVE_REDUCE_SCATTER,
                                        .output = output,
                                        .input = input,
                                        .op = op});
}

c10l_status c10l_send(c10l_group *group, c10l_tensor *tensor, int32_t destination, int32_t tag) {
    return run(group,
               (c10l_collective){
                   .kind = C10L_COLLECTIVE_SEND, .input = tensor, .peer = destination, .tag = tag});
}

c10l_status c10l_recv(c10l_group *group, c10l_tensor *tensor, int32_t *source, int32_t tag) {
    if (!source)
        return c10i_null_argument("recv", "source");
    c10l_collective call = {
        .kind = C10L_COLLECTIVE_RECV, .output = tensor, .peer = *source, .tag = tag};
    C10I_TRY(serve(group, &call, NULL));
    *source = call.peer;
    return C10L_OK;
}
