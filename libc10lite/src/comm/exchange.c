/* Collectives within one host, as steps through the board's double buffers. */
#include "comm/exchange.h"

#include "base/error.h"
#include "comm/fold.h"
#include "tensor/dtype.h"

/* An all-reduce is one-shot up to this many bytes in all the ranks' inputs: each rank reduces
 * everything itself, which takes one step but reads every buffer whole. Above, it is two-shot. Two
 * ranks are always one-shot, in pieces of twice this size, since slices would save them no traffic.
 */
enum { ONE_SHOT_BYTES = 64 << 10 };

static char *buffer_of(const c10i_team *team, int32_t rank, uint64_t step) {
    return team->board->slots[rank].buffers[step % 2];
}

/* This rank's buffer for the next step. */
static char *outgoing(const c10i_team *team) {
    return buffer_of(team, team->rank, team->step + 1);
}

/* A rank's buffer from the last step. */
static const char *incoming(const c10i_team *team, int32_t rank) {
    return buffer_of(team, rank, team->step);
}

static c10i_stamp *stamp_of(const c10i_team *team, int32_t rank) {
    return &team->board->slots[rank].stamps[team->step % 2];
}

static uint64_t ranks_behind(const c10i_team *team, const void *unused) {
    (void)unused;
    uint64_t behind = 0;
    /* Sequentially consistent for c10i_wake_ranks, and so also an acquire of the rank's buffer. */
    for (int32_t rank = 0; rank < team->size; rank++)
        behind |= (uint64_t)(atomic_load(&stamp_of(team, rank)->number) < team->step) << rank;
    return behind;
}

/* This is a step, which also publishes the outgoing buffer. */
c10l_status c10i_agree_in_team(c10i_team *team, const c10i_terms *terms) {
    team->step++;
    c10i_stamp *own = stamp_of(team, team->rank);
    C10I_ASSERT(own->number == (team->step > 2 ? team->step - 2 : 0));
    own->terms = *terms;
    atomic_store(&own->number, team->step);
    c10i_wake_ranks(team);
    C10I_TRY(c10i_await(team, ranks_behind, NULL, false));
    for (int32_t rank = 0; rank < team->size; rank++) {
        const c10i_stamp *stamp = stamp_of(team, rank);
        C10I_ASSERT(stamp->number == team->step); /* no rank has lapped this one */
        C10I_TRY(c10i_check_terms(team->group_ranks[team->rank], terms, team->group_ranks[rank],
                                  &stamp->terms));
    }
    return C10L_OK;
}

static void copy_bytes(char *to, const char *from, int64_t bytes) {
    if (bytes > 0 && to != from)
        memcpy(to, from, (size_t)bytes);
}

/* Reduces `bytes` at `offset` in each other rank's buffer with this rank's `own`. The others have
 * gone on by now, so a failure breaks the group. */
static c10l_status fold_incoming(c10i_team *team, const c10i_terms *terms, char *result,
                                 const char *own, int64_t offset, int64_t bytes) {
    C10I_ASSERT(offset + bytes <= C10I_BUFFER_BYTES);
    const char *parts[C10L_MAX_RANKS];
    for (int32_t rank = 0; rank < team->size; rank++)
        parts[rank] = rank == team->rank ? own : incoming(team, rank) + offset;
    const c10l_status status = c10i_fold(terms->detail, terms->dtype, result, parts, team->size,
                                         bytes / c10i_item_size(terms->dtype), team->size);
    return status == C10L_OK ? status : c10i_break_group(team);
}

/* The room for each rank's slice in a buffer. */
static int64_t slice_capacity(const c10i_team *team) {
    return C10I_BUFFER_BYTES / team->size / C10I_CACHE_LINE * C10I_CACHE_LINE;
}

static c10l_status all_reduce_one_shot(c10i_team *team, const c10i_terms *terms, char *data,
                                       int64_t bytes) {
    copy_bytes(outgoing(team), data, bytes);
    C10I_TRY(c10i_agree_in_team(team, terms));
    /* The result may overwrite only the first two parts of a fold, so later ranks read their copy.
     */
    const char *own = team->rank < 2 ? data : incoming(team, team->rank);
    return fold_incoming(team, terms, data, own, 0, bytes);
}

/* A reduce-scatter and then an all-gather: each rank reduces one slice of the piece. */
static c10l_status all_reduce_two_shot(c10i_team *team, const c10i_terms *terms, char *data,
                                       int64_t bytes) {
    const int64_t slice = c10i_round_up(c10i_ceil_div(bytes, team->size), C10I_CACHE_LINE);
    const int64_t start = c10i_min(team->rank * slice, bytes);
    const int64_t end = c10i_min(start + slice, bytes);
    copy_bytes(outgoing(team), data, start);
    copy_bytes(outgoing(team) + end, data + end, bytes - end);
    C10I_TRY(c10i_agree_in_team(team, terms));
    C10I_TRY(fold_incoming(team, terms, outgoing(team), data + start, start, end - start));
    C10I_TRY(c10i_agree_in_team(team, terms));
    for (int32_t rank = 0; rank < team->size && rank * slice < bytes; rank++)
        copy_bytes(data + rank * slice, incoming(team, rank),
                   c10i_min(slice, bytes - rank * slice));
    return C10L_OK;
}

static c10l_status reduce_scatter_piece(c10i_team *team, const c10i_exchange *call, int64_t total,
                                        int64_t done, int64_t bytes) {
    const int64_t room = slice_capacity(team);
    for (int32_t rank = 0; rank < team->size; rank++)
        copy_bytes(outgoing(team) + rank * room, call->input + rank * total + done, bytes);
    C10I_TRY(c10i_agree_in_team(team, &call->terms));
    const int64_t offset = team->rank * room;
    return fold_incoming(team, &call->terms, call->output + done,
                         incoming(team, team->rank) + offset, offset, bytes);
}

/* A broadcast is a gather from the root alone. */
static c10l_status gather_piece(c10i_team *team, const c10i_exchange *call, int64_t total,
                                int64_t done, int64_t bytes) {
    const bool is_broadcast = call->terms.kind == C10L_COLLECTIVE_BROADCAST;
    const bool sends = !is_broadcast || call->terms.root == team->rank;
    if (sends)
        copy_bytes(outgoing(team), call->input + done, bytes);
    C10I_TRY(c10i_agree_in_team(team, &call->terms));
    if (!sends)
        copy_bytes(call->output + done, incoming(team, call->terms.root), bytes);
    for (int32_t rank = 0; !is_broadcast && rank < team->size; rank++)
        copy_bytes(call->output + rank * total + done, incoming(team, rank), bytes);
    return C10L_OK;
}

c10l_status c10i_swap_in_team(c10i_team *team, const c10i_parts *parts) {
    const int64_t room = slice_capacity(team);
    for (int64_t done = 0; done < parts->longest; done += room) {
        for (int32_t rank = 0; rank < team->size; rank++) {
            if (done < parts->outgoing_bytes[rank])
                copy_bytes(outgoing(team) + rank * room, parts->outgoing[rank] + done,
                           c10i_min(parts->outgoing_bytes[rank] - done, room));
        }
        C10I_TRY(c10i_agree_in_team(team, &(c10i_terms){C10L_COLLECTIVE_ALL_TO_ALL}));
        for (int32_t rank = 0; rank < team->size; rank++) {
            if (done < parts->incoming_bytes[rank])
                copy_bytes(parts->incoming[rank] + done, incoming(team, rank) + team->rank * room,
                           c10i_min(parts->incoming_bytes[rank] - done, room));
        }
    }
    return C10L_OK;
}

c10l_status c10i_run_collective(c10i_team *team, const c10i_exchange *call) {
    const c10l_collective_kind kind = call->terms.kind;
    const int64_t total = c10i_bytes_of(&call->terms);
    if (team->size == 1) {
        copy_bytes(call->output, call->input, call->output ? total : 0);
        return C10L_OK;
    }
    if (total == 0)
        return c10i_agree_in_team(team, &call->terms);
    const bool is_one_shot =
        c10i_reduces_in_place(kind) && (team->size == 2 || total <= ONE_SHOT_BYTES / team->size);
    const int64_t slices = kind == C10L_COLLECTIVE_REDUCE_SCATTER ? 1 : team->size;
    const int64_t piece = is_one_shot ? ONE_SHOT_BYTES * 2 : slice_capacity(team) * slices;
    C10I_ASSERT(piece <= C10I_BUFFER_BYTES);
    for (int64_t done = 0; done < total; done += piece) {
        const int64_t bytes = c10i_min(piece, total - done);
        if (is_one_shot)
            C10I_TRY(all_reduce_one_shot(team, &call->terms, call->output + done, bytes));
        else if (c10i_reduces_in_place(kind))
            C10I_TRY(all_reduce_two_shot(team, &call->terms, call->output + done, bytes));
        else if (kind == C10L_COLLECTIVE_REDUCE_SCATTER)
            C10I_TRY(reduce_scatter_piece(team, call, total, done, bytes));
        else
            C10I_TRY(gather_piece(team, call, total, done, bytes));
    }
    return C10L_OK;
}
