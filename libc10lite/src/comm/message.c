/* Send and receive within one host, in chunks through the sender's outbox. The receiver
 * acknowledges each with its own terms, so both learn of a disagreement at the first. */
#include "base/error.h"
#include "comm/exchange.h"

/* The loads and stores of stamps are sequentially consistent for c10i_wake_ranks, and so order the
 * outbox. */
static bool has_chunk_for(const c10i_board_slot *sender, int32_t receiver) {
    const uint64_t sent = atomic_load(&sender->sent[receiver].number);
    return sent > atomic_load(&sender->taken[receiver].number);
}

static int64_t chunk_capacity(const c10i_team *team) {
    return C10I_OUTBOX_BYTES / (team->size - 1) / C10I_CACHE_LINE * C10I_CACHE_LINE;
}

static char *outbox_of(const c10i_team *team, int32_t sender, int32_t receiver) {
    const int32_t part = receiver - (receiver > sender);
    return team->board->slots[sender].outbox + part * chunk_capacity(team);
}

static uint64_t receiver_if_late(const c10i_team *team, const void *destination) {
    const int32_t receiver = *(const int32_t *)destination;
    return (uint64_t)has_chunk_for(&team->board->slots[team->rank], receiver) << receiver;
}

/* The rank that has a chunk for this one, or -1. A negative source accepts any rank. */
static int32_t find_sender(const c10i_team *team, int32_t source) {
    for (int32_t rank = 0; rank < team->size; rank++) {
        if ((source < 0 || source == rank) && has_chunk_for(&team->board->slots[rank], team->rank))
            return rank;
    }
    return -1;
}

static uint64_t senders_if_late(const c10i_team *team, const void *context) {
    const int32_t source = *(const int32_t *)context;
    const uint64_t others = (UINT64_MAX >> (64 - team->size)) & ~((uint64_t)1 << team->rank);
    if (find_sender(team, source) >= 0)
        return 0;
    return source < 0 ? others : (uint64_t)1 << source;
}

c10l_status c10i_send_message(c10i_team *team, const c10i_exchange *call, int32_t destination) {
    c10i_stamp *sent = &team->board->slots[team->rank].sent[destination];
    const c10i_stamp *taken = &team->board->slots[team->rank].taken[destination];
    const int64_t total = c10i_bytes_of(&call->terms);
    const int64_t capacity = chunk_capacity(team);
    for (int64_t done = 0; done == 0 || done < total; done += capacity) {
        C10I_ASSERT(taken->number == sent->number); /* the outbox is empty */
        if (total > 0)
            memcpy(outbox_of(team, team->rank, destination), call->input + done,
                   (size_t)c10i_min(capacity, total - done));
        sent->terms = call->terms;
        atomic_fetch_add(&sent->number, 1);
        c10i_wake_ranks(team);
        C10I_TRY(c10i_await(team, receiver_if_late, &destination, false));
        C10I_TRY(c10i_check_terms(team->rank, &call->terms, destination, &taken->terms));
    }
    return C10L_OK;
}

c10l_status c10i_receive_message(c10i_team *team, const c10i_exchange *call, int32_t *source) {
    const int64_t total = c10i_bytes_of(&call->terms);
    const int64_t capacity = chunk_capacity(team);
    for (int64_t done = 0; done == 0 || done < total; done += capacity) {
        C10I_TRY(c10i_await(team, senders_if_late, source, true));
        *source = find_sender(team, *source);
        C10I_ASSERT(*source >= 0);
        c10i_board_slot *slot = &team->board->slots[*source];
        const c10l_status status =
            c10i_check_terms(team->rank, &call->terms, *source, &slot->sent[team->rank].terms);
        if (status == C10L_OK && total > 0)
            memcpy(call->output + done, outbox_of(team, *source, team->rank),
                   (size_t)c10i_min(capacity, total - done));
        slot->taken[team->rank].terms = call->terms;
        atomic_fetch_add(&slot->taken[team->rank].number, 1);
        c10i_wake_ranks(team);
        C10I_TRY(status);
    }
    return C10L_OK;
}
