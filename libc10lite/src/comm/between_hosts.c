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

static const envelope *put_terms(c10i_lane *lane, const c10i_terms *terms) {
    return memcpy(lane->wire->outgoing, &(envelope){*terms, lane->roster->rank}, sizeof(envelope));
}

c10l_status c10i_agree_between_hosts(c10i_lane *lane, const c10i_terms *terms) {
    const int32_t own = lane->roster->rank;
    const envelope *ours = put_terms(lane, terms);
    envelope *theirs = (envelope *)lane->wire->incoming;
    for (int32_t rank = 0; rank < lane->roster->size; rank++) {
        if (rank == own)
            continue;
        C10I_TRY(c10i_start_receive(lane, rank, C10I_CHANNEL_TERMS, &theirs[rank], sizeof *ours));
        C10I_TRY(c10i_start_send(lane, rank, C10I_CHANNEL_TERMS, ours, sizeof *ours));
    }
    C10I_TRY(c10i_finish_transfers(lane, false));
    theirs[own] = *ours;
    for (int32_t rank = 0; rank < lane->roster->size; rank++)
        C10I_TRY(c10i_check_terms(own, terms, rank, &theirs[rank].terms));
    return C10L_OK;
}

static c10l_status send_bytes(c10i_lane *lane, uint64_t ranks, c10i_channel channel,
                              const char *data, int64_t total) {
    for (int64_t done = 0; done < total; done += C10I_WIRE_BYTES) {
        const int64_t bytes = c10i_min(C10I_WIRE_BYTES, total - done);
        memcpy(lane->wire->outgoing, data + done, (size_t)bytes);
        for (uint64_t left = ranks; left; left &= left - 1)
            C10I_TRY(
                c10i_start_send(lane, __builtin_ctzll(left), channel, lane->wire->outgoing, bytes));
        C10I_TRY(c10i_finish_transfers(lane, false));
    }
    return C10L_OK;
}

static c10l_status receive_bytes(c10i_lane *lane, int32_t rank, c10i_channel channel, char *data,
                                 int64_t total) {
    for (int64_t done = 0; done < total; done += C10I_WIRE_BYTES) {
        const int64_t bytes = c10i_min(C10I_WIRE_BYTES, total - done);
        C10I_TRY(c10i_start_receive(lane, rank, channel, lane->wire->incoming, bytes));
        C10I_TRY(c10i_finish_transfers(lane, false));
        memcpy(data + done, lane->wire->incoming, (size_t)bytes);
    }
    return C10L_OK;
}

static uint64_t leaders_of(const c10i_lane *lane) {
    uint64_t leaders = 0;
    for (int32_t rank = 0; rank < lane->roster->size; rank++)
        leaders |= (uint64_t)1 << lane->roster->leaders[rank];
    return leaders;
}

static c10l_status broadcast_in_team(c10i_team *team, int32_t root, const char *from, char *to,
                                     int64_t bytes) {
    const c10i_terms terms = {C10L_COLLECTIVE_BROADCAST, .dtype = C10L_UINT8, .count = bytes,
                              .root = root};
    return c10i_run_collective(team, &(c10i_exchange){terms, team->rank == root ? NULL : to, from});
}

/* The root reads `from`, and the other ranks write `to`. */
static c10l_status broadcast(c10i_lane *lane, int32_t root, const char *from, char *to,
                             int64_t bytes) {
    c10i_team *team = &lane->team;
    if (lane->roster->rank == root)
        C10I_TRY(send_bytes(lane, leaders_of(lane) & ~c10i_in_group(team, 1), C10I_CHANNEL_DATA,
                            from, bytes));
    for (int32_t rank = 0; rank < team->size; rank++) {
        if (team->group_ranks[rank] == root)
            return broadcast_in_team(team, rank, from, to, bytes);
    }
    if (team->rank == 0)
        C10I_TRY(receive_bytes(lane, root, C10I_CHANNEL_DATA, to, bytes));
    return broadcast_in_team(team, 0, to, to, bytes);
}

/* An all-reduce among the leaders, one piece at a time, as a reduce-scatter and an all-gather. Each
 * leader owns one slice of the piece. */
typedef struct reduction {
    c10i_lane *lane;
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
    c10i_wire *wire = work->lane->wire;
    for (int32_t host = 0; host < work->host_count; host++) {
        if (host == work->own)
            continue;
        const int32_t sent = is_gathering ? work->own : host;
        const int32_t received = is_gathering ? host : work->own;
        C10I_TRY(c10i_start_receive(work->lane, work->leaders[host], C10I_CHANNEL_DATA,
                                    wire->incoming + host * work->room,
                                    encoded_bytes(work, received)));
        C10I_TRY(c10i_start_send(work->lane, work->leaders[host], C10I_CHANNEL_DATA,
                                 wire->outgoing + sent * work->room, encoded_bytes(work, sent)));
    }
    return c10i_finish_transfers(work->lane, false);
}

static c10l_status reduce_own_slice(const reduction *work) {
    c10i_wire *wire = work->lane->wire;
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
                     work->host_count, count, work->lane->roster->size);
}

static c10l_status reduce_piece(reduction *work, char *data, int64_t count) {
    c10i_wire *wire = work->lane->wire;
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

static c10l_status reduce_among_leaders(c10i_lane *lane, const c10i_terms *terms, char *data) {
    reduction work = {lane, *terms};
    uint64_t left = leaders_of(lane); /* this rank is one */
    do {
        if (__builtin_ctzll(left) == lane->roster->rank)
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
static c10l_status reduce(c10i_lane *lane, const c10i_exchange *call, int64_t count,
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

    const c10i_terms terms = {C10L_COLLECTIVE_ALL_REDUCE, asked->detail, dtype, asked->quantization,
                              count};
    c10i_exchange in_team = {terms, values->data, values->data};
    in_team.terms.detail = terms.detail == C10L_REDUCE_AVG ? C10L_REDUCE_SUM : terms.detail;
    C10I_TRY(c10i_run_collective(&lane->team, &in_team));
    if (lane->team.rank == 0)
        C10I_TRY(reduce_among_leaders(lane, &terms, values->data));
    C10I_TRY(broadcast_in_team(&lane->team, 0, values->data, values->data, c10i_bytes_of(&terms)));
    if (is_in_place)
        return C10L_OK;
    c10l_tensor *kept =
        vector_over(values->data + start * c10i_item_size(dtype), asked->count, dtype);
    c10l_tensor *output = vector_over(call->output, asked->count, asked->dtype);
    return kept && output ? c10i_copy(output, kept) : c10i_pending_failure();
}

static c10l_status run_agreed(c10i_lane *lane, const c10i_exchange *call) {
    const c10i_roster *roster = lane->roster;
    const int64_t count = call->terms.count;
    const int64_t bytes = c10i_bytes_of(&call->terms);
    if (c10i_reduces_in_place(call->terms.kind))
        return reduce(lane, call, count, 0);
    if (call->terms.kind == C10L_COLLECTIVE_REDUCE_SCATTER)
        return reduce(lane, call, count * roster->size, count * roster->rank);
    if (call->terms.kind == C10L_COLLECTIVE_BROADCAST)
        return broadcast(lane, call->terms.root, call->input, call->output, bytes);
    for (int32_t rank = 0; rank < roster->size; rank++)
        C10I_TRY(broadcast(lane, rank, call->input, call->output + rank * bytes, bytes));
    memcpy(call->output + roster->rank * bytes, call->input, (size_t)bytes);
    return C10L_OK;
}

c10l_status c10i_run_between_hosts(c10i_lane *lane, const c10i_exchange *call) {
    C10I_TRY(c10i_agree_between_hosts(lane, &call->terms));
    if (call->terms.count == 0 || run_agreed(lane, call) == C10L_OK)
        return C10L_OK;
    return c10i_break_group(&lane->team);
}

/* What is left of a part after `done` bytes, up to `room`. */
static int64_t piece_of(int64_t bytes, int64_t done, int64_t room) {
    return c10i_min(c10i_max(bytes - done, 0), room);
}

/* Each part goes straight to its rank, on this host too. */
c10l_status c10i_swap_between_hosts(c10i_lane *lane, const c10i_parts *parts) {
    c10i_wire *wire = lane->wire;
    const int32_t size = lane->roster->size;
    const int64_t room = C10I_WIRE_BYTES / size;
    for (int64_t done = 0; done < parts->longest; done += room) {
        for (int32_t rank = 0; rank < size; rank++) {
            const bool is_own = rank == lane->roster->rank;
            char *staged = (is_own ? wire->incoming : wire->outgoing) + rank * room;
            const int64_t bytes = piece_of(parts->outgoing_bytes[rank], done, room);
            if (bytes > 0)
                memcpy(staged, parts->outgoing[rank] + done, (size_t)bytes);
            if (is_own)
                continue;
            C10I_TRY(c10i_start_receive(lane, rank, C10I_CHANNEL_DATA, wire->incoming + rank * room,
                                        piece_of(parts->incoming_bytes[rank], done, room)));
            C10I_TRY(c10i_start_send(lane, rank, C10I_CHANNEL_DATA, staged, bytes));
        }
        C10I_TRY(c10i_finish_transfers(lane, false));
        for (int32_t rank = 0; rank < size; rank++) {
            const int64_t bytes = piece_of(parts->incoming_bytes[rank], done, room);
            if (bytes > 0)
                memcpy(parts->incoming[rank] + done, wire->incoming + rank * room, (size_t)bytes);
        }
    }
    return C10L_OK;
}

c10l_status c10i_send_between_hosts(c10i_lane *lane, const c10i_exchange *call,
                                    int32_t destination) {
    envelope *answer = (envelope *)lane->wire->incoming;
    C10I_TRY(c10i_start_receive(lane, destination, C10I_CHANNEL_ANSWER, answer, sizeof *answer));
    C10I_TRY(c10i_start_send(lane, destination, C10I_CHANNEL_MESSAGE, put_terms(lane, &call->terms),
                             sizeof *answer));
    C10I_TRY(c10i_finish_transfers(lane, false));
    C10I_TRY(c10i_check_terms(lane->roster->rank, &call->terms, destination, &answer->terms));
    return send_bytes(lane, (uint64_t)1 << destination, C10I_CHANNEL_MESSAGE, call->input,
                      c10i_bytes_of(&call->terms));
}

c10l_status c10i_receive_between_hosts(c10i_lane *lane, const c10i_exchange *call,
                                       int32_t *source) {
    envelope *offer = (envelope *)lane->wire->incoming;
    C10I_TRY(c10i_start_receive(lane, *source, C10I_CHANNEL_MESSAGE, offer, sizeof *offer));
    C10I_TRY(c10i_finish_transfers(lane, true));
    *source = (int32_t)offer->sender;
    C10I_TRY(c10i_start_send(lane, *source, C10I_CHANNEL_ANSWER, put_terms(lane, &call->terms),
                             sizeof *offer));
    C10I_TRY(c10i_finish_transfers(lane, false));
    C10I_TRY(c10i_check_terms(lane->roster->rank, &call->terms, *source, &offer->terms));
    return receive_bytes(lane, *source, C10I_CHANNEL_MESSAGE, call->output,
                         c10i_bytes_of(&call->terms));
}
