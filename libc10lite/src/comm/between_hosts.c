/* Hierarchical collectives. All ranks compare their terms. After that each team works in its shared
 * memory, and only its leader, its first rank, deals with the other hosts. */
#include "comm/between_hosts.h"

#include "base/error.h"
#include "comm/fold.h"
#include "comm/network.h"
#include "comm/quantize.h"
#include "ops/shape/copy.h"

#include <c10lite/guard.h>

typedef struct envelope {
    c10i_terms terms;
    int64_t sender;
} envelope;

static const envelope *put_terms(c10l_group *group, const c10i_terms *terms) {
    return memcpy(group->wire->outgoing, &(envelope){*terms, group->endpoint.rank},
                  sizeof(envelope));
}

static c10l_status agree(c10l_group *group, const c10i_terms *terms) {
    const int32_t own = group->endpoint.rank;
    const envelope *ours = put_terms(group, terms);
    envelope *theirs = (envelope *)group->wire->incoming;
    for (int32_t rank = 0; rank < group->endpoint.size; rank++) {
        if (rank == own)
            continue;
        C10I_TRY(c10i_start_receive(group, rank, C10I_CHANNEL_TERMS, &theirs[rank], sizeof *ours));
        C10I_TRY(c10i_start_send(group, rank, C10I_CHANNEL_TERMS, ours, sizeof *ours));
    }
    C10I_TRY(c10i_finish_transfers(group, false));
    theirs[own] = *ours;
    for (int32_t rank = 0; rank < group->endpoint.size; rank++)
        C10I_TRY(c10i_check_terms(own, terms, rank, &theirs[rank].terms));
    return C10L_OK;
}

static c10l_status send_bytes(c10l_group *group, uint64_t ranks, const char *data, int64_t total) {
    for (int64_t done = 0; done < total; done += C10I_WIRE_BYTES) {
        const int64_t bytes = c10i_min(C10I_WIRE_BYTES, total - done);
        memcpy(group->wire->outgoing, data + done, (size_t)bytes);
        for (uint64_t left = ranks; left; left &= left - 1)
            C10I_TRY(c10i_start_send(group, __builtin_ctzll(left), C10I_CHANNEL_DATA,
                                     group->wire->outgoing, bytes));
        C10I_TRY(c10i_finish_transfers(group, false));
    }
    return C10L_OK;
}

static c10l_status receive_bytes(c10l_group *group, int32_t rank, char *data, int64_t total) {
    for (int64_t done = 0; done < total; done += C10I_WIRE_BYTES) {
        const int64_t bytes = c10i_min(C10I_WIRE_BYTES, total - done);
        C10I_TRY(c10i_start_receive(group, rank, C10I_CHANNEL_DATA, group->wire->incoming, bytes));
        C10I_TRY(c10i_finish_transfers(group, false));
        memcpy(data + done, group->wire->incoming, (size_t)bytes);
    }
    return C10L_OK;
}

static uint64_t leaders_of(const c10l_group *group) {
    uint64_t leaders = 0;
    for (int32_t rank = 0; rank < group->endpoint.size; rank++)
        leaders |= (uint64_t)1 << group->endpoint.leaders[rank];
    return leaders;
}

static c10l_status broadcast_in_team(c10i_team *team, int32_t root, const char *from, char *to,
                                     int64_t bytes) {
    const c10i_terms terms = {C10I_CALL_BROADCAST, root, C10L_UINT8, .count = bytes};
    return c10i_run_collective(team, &(c10i_exchange){terms, team->rank == root ? NULL : to, from});
}

/* The root reads `from`, and the other ranks write `to`. */
static c10l_status broadcast(c10l_group *group, int32_t root, const char *from, char *to,
                             int64_t bytes) {
    c10i_team *team = &group->team;
    if (group->endpoint.rank == root)
        C10I_TRY(send_bytes(group, leaders_of(group) & ~c10i_in_group(team, 1), from, bytes));
    for (int32_t rank = 0; rank < team->size; rank++) {
        if (team->group_ranks[rank] == root)
            return broadcast_in_team(team, rank, from, to, bytes);
    }
    if (team->rank == 0)
        C10I_TRY(receive_bytes(group, root, to, bytes));
    return broadcast_in_team(team, 0, to, to, bytes);
}

/* An all-reduce among the leaders, one piece at a time, as a reduce-scatter and an all-gather. Each
 * leader owns one slice of the piece. */
typedef struct reduction {
    c10l_group *group;
    c10i_terms terms;
    int32_t leaders[C10L_MAX_RANKS];
    int32_t host_count;
    int32_t own;
    int64_t room; /* the bytes for each slice in each part of the wire */
    char *slices[C10L_MAX_RANKS];
    int64_t counts[C10L_MAX_RANKS];
} reduction;

static int64_t plain_bytes(const reduction *work, int64_t count) {
    return count * c10i_item_size(work->terms.dtype);
}

static int64_t encoded_bytes(const reduction *work, int32_t host) {
    const c10l_quantization level = work->terms.quantization;
    return level ? c10i_quantized_bytes(level, work->counts[host])
                 : plain_bytes(work, work->counts[host]);
}

static void encode(const reduction *work, char *to, int32_t host) {
    if (work->terms.quantization)
        c10i_quantize(work->terms.quantization, to, (const float *)work->slices[host],
                      work->counts[host]);
    else
        memcpy(to, work->slices[host], (size_t)plain_bytes(work, work->counts[host]));
}

static void decode(const reduction *work, char *to, const char *from, int64_t count) {
    if (work->terms.quantization)
        c10i_dequantize(work->terms.quantization, (float *)to, from, count);
    else
        memcpy(to, from, (size_t)plain_bytes(work, count));
}

/* An all-to-all among the leaders. Each is sent the slice that it owns or, when gathering, the
 * slice that this leader owns. */
static c10l_status trade(const reduction *work, bool is_gathering) {
    c10i_wire *wire = work->group->wire;
    for (int32_t host = 0; host < work->host_count; host++) {
        if (host == work->own)
            continue;
        const int32_t sent = is_gathering ? work->own : host;
        const int32_t received = is_gathering ? host : work->own;
        C10I_TRY(c10i_start_receive(work->group, work->leaders[host], C10I_CHANNEL_DATA,
                                    wire->incoming + host * work->room,
                                    encoded_bytes(work, received)));
        C10I_TRY(c10i_start_send(work->group, work->leaders[host], C10I_CHANNEL_DATA,
                                 wire->outgoing + sent * work->room, encoded_bytes(work, sent)));
    }
    return c10i_finish_transfers(work->group, false);
}

static c10l_status reduce_own_slice(const reduction *work) {
    c10i_wire *wire = work->group->wire;
    const int64_t count = work->counts[work->own];
    const char *parts[C10L_MAX_RANKS];
    for (int32_t host = 0; host < work->host_count; host++) {
        char *part = wire->decoded + host * work->room;
        if (host == work->own)
            memcpy(part, work->slices[host], (size_t)plain_bytes(work, count));
        else
            decode(work, part, wire->incoming + host * work->room, count);
        parts[host] = part;
    }
    return c10i_fold(work->terms.detail, work->terms.dtype, work->slices[work->own], parts,
                     work->host_count, count, work->group->endpoint.size);
}

static c10l_status reduce_piece(reduction *work, char *data, int64_t count) {
    c10i_wire *wire = work->group->wire;
    const int64_t slice =
        c10i_round_up(c10i_ceil_div(count, work->host_count), C10I_QUANTIZED_BLOCK);
    for (int32_t host = 0; host < work->host_count; host++) {
        const int64_t start = c10i_min(host * slice, count);
        work->slices[host] = data + plain_bytes(work, start);
        work->counts[host] = c10i_min(slice, count - start);
        if (host != work->own)
            encode(work, wire->outgoing + host * work->room, host);
    }
    C10I_TRY(trade(work, false));
    C10I_TRY(reduce_own_slice(work));
    encode(work, wire->outgoing + work->own * work->room, work->own);
    C10I_TRY(trade(work, true));
    /* The owner decodes its slice too, and so has the bits that the others have. */
    for (int32_t host = 0; host < work->host_count; host++) {
        const char *from = host == work->own ? wire->outgoing : wire->incoming;
        decode(work, work->slices[host], from + host * work->room, work->counts[host]);
    }
    return C10L_OK;
}

static c10l_status reduce_among_leaders(c10l_group *group, const c10i_terms *terms, char *data) {
    reduction work = {group, *terms};
    uint64_t left = leaders_of(group); /* this rank is one */
    do {
        if (__builtin_ctzll(left) == group->endpoint.rank)
            work.own = work.host_count;
        work.leaders[work.host_count++] = __builtin_ctzll(left);
        left &= left - 1;
    } while (left);
    const int64_t blocks =
        C10I_WIRE_BYTES / work.host_count / plain_bytes(&work, C10I_QUANTIZED_BLOCK);
    work.room = plain_bytes(&work, blocks * C10I_QUANTIZED_BLOCK);
    const int64_t piece = blocks * C10I_QUANTIZED_BLOCK * work.host_count;
    for (int64_t done = 0; done < terms->count; done += piece)
        C10I_TRY(reduce_piece(&work, data + plain_bytes(&work, done),
                              c10i_min(piece, terms->count - done)));
    return C10L_OK;
}

static c10l_tensor *vector_over(const char *data, int64_t count, c10l_dtype dtype) {
    return c10l_defer(
        c10l_tensor_from_blob((char *)data, &count, NULL, 1, dtype, false, C10L_NONE));
}

/* Reduces all of `input`, and keeps the part that begins at `start`. */
static c10l_status reduce(c10l_group *group, const c10i_exchange *call, int64_t count,
                          int64_t start) {
    C10L_SCOPED(c10l_scope_begin());
    const c10i_terms *asked = &call->terms;
    const c10l_dtype dtype =
        c10i_is_half(asked->dtype) || asked->quantization ? C10L_FLOAT32 : asked->dtype;
    c10l_tensor *values = vector_over(call->input, count, asked->dtype);
    const bool is_in_place = call->input == call->output && dtype == asked->dtype;
    if (values && !is_in_place)
        values = c10l_defer(c10i_copy_as(values, dtype));
    if (!values)
        return c10i_pending_failure();

    const c10i_terms terms = {C10I_CALL_ALL_REDUCE, asked->detail, dtype, asked->quantization,
                              count};
    c10i_exchange in_team = {terms, values->data, values->data};
    in_team.terms.detail = terms.detail == C10L_REDUCE_AVG ? C10L_REDUCE_SUM : terms.detail;
    C10I_TRY(c10i_run_collective(&group->team, &in_team));
    if (group->team.rank == 0)
        C10I_TRY(reduce_among_leaders(group, &terms, values->data));
    C10I_TRY(broadcast_in_team(&group->team, 0, values->data, values->data, c10i_bytes_of(&terms)));
    if (is_in_place)
        return C10L_OK;
    c10l_tensor *kept =
        vector_over(values->data + start * c10i_item_size(dtype), asked->count, dtype);
    c10l_tensor *output = vector_over(call->output, asked->count, asked->dtype);
    return kept && output ? c10i_copy(output, kept) : c10i_pending_failure();
}

static c10l_status run_agreed(c10l_group *group, const c10i_exchange *call) {
    const c10l_endpoint *endpoint = &group->endpoint;
    const int64_t count = call->terms.count;
    const int64_t bytes = c10i_bytes_of(&call->terms);
    if (call->terms.kind == C10I_CALL_ALL_REDUCE)
        return reduce(group, call, count, 0);
    if (call->terms.kind == C10I_CALL_REDUCE_SCATTER)
        return reduce(group, call, count * endpoint->size, count * endpoint->rank);
    if (call->terms.kind == C10I_CALL_BROADCAST)
        return broadcast(group, call->terms.detail, call->input, call->output, bytes);
    for (int32_t rank = 0; rank < endpoint->size; rank++)
        C10I_TRY(broadcast(group, rank, call->input, call->output + rank * bytes, bytes));
    memcpy(call->output + endpoint->rank * bytes, call->input, (size_t)bytes);
    return C10L_OK;
}

c10l_status c10i_run_between_hosts(c10l_group *group, const c10i_exchange *call) {
    C10I_TRY(agree(group, &call->terms));
    if (call->terms.count == 0 || run_agreed(group, call) == C10L_OK)
        return C10L_OK;
    return c10i_break_group(&group->team);
}

c10l_status c10i_send_between_hosts(c10l_group *group, const c10i_exchange *call,
                                    int32_t destination) {
    envelope *answer = (envelope *)group->wire->incoming;
    C10I_TRY(c10i_start_receive(group, destination, C10I_CHANNEL_ANSWER, answer, sizeof *answer));
    C10I_TRY(c10i_start_send(group, destination, C10I_CHANNEL_OFFER, put_terms(group, &call->terms),
                             sizeof *answer));
    C10I_TRY(c10i_finish_transfers(group, false));
    C10I_TRY(c10i_check_terms(group->endpoint.rank, &call->terms, destination, &answer->terms));
    return send_bytes(group, (uint64_t)1 << destination, call->input, c10i_bytes_of(&call->terms));
}

c10l_status c10i_receive_between_hosts(c10l_group *group, const c10i_exchange *call,
                                       int32_t *source) {
    envelope *offer = (envelope *)group->wire->incoming;
    C10I_TRY(c10i_start_receive(group, *source, C10I_CHANNEL_OFFER, offer, sizeof *offer));
    C10I_TRY(c10i_finish_transfers(group, true));
    *source = (int32_t)offer->sender;
    C10I_TRY(c10i_start_send(group, *source, C10I_CHANNEL_ANSWER, put_terms(group, &call->terms),
                             sizeof *offer));
    C10I_TRY(c10i_finish_transfers(group, false));
    C10I_TRY(c10i_check_terms(group->endpoint.rank, &call->terms, *source, &offer->terms));
    return receive_bytes(group, *source, call->output, c10i_bytes_of(&call->terms));
}
