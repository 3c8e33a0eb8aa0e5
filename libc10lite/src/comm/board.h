/* The board: the memory that the ranks of one host share, with a slot for each, and waiting on it.
 *
 * Collectives go in double-buffered steps. In step s a rank fills its buffer s % 2, stamps it with
 * s, waits for all the others' stamps, and reads their buffers. It fills that buffer again in step
 * s + 2, by when each other rank has stamped s + 1, and so is done with s. No rank can lap another.
 */
#pragma once

#include "base/object.h"
#include "base/os_share.h"
#include "comm/terms.h"

#include <stdalign.h>

/* Larger data goes in pieces. Larger buffers would take fewer steps, but each rank reserves them in
 * /dev/shm, and they would push the caller's data out of the cache. */
enum { C10I_BUFFER_BYTES = 512 << 10, C10I_OUTBOX_BYTES = 256 << 10 };

/* A rank that dies wakes nobody, so every long wait looks this often at the other ranks and at the
 * deadline. Ctrl-C is delayed by as much. */
enum { C10I_WAIT_CHECK_NS = 50000000 };

/* A sequence number, which only rises. Its store publishes `terms` and the buffer that goes with
 * it. */
typedef struct c10i_stamp {
    alignas(C10I_CACHE_LINE) _Atomic uint64_t number;
    c10i_terms terms;
} c10i_stamp;

typedef enum c10i_presence { C10I_ABSENT, C10I_JOINING, C10I_PRESENT, C10I_LEFT } c10i_presence;

/* A rank writes all of its own slot but `taken`, of which each receiver writes its own. The outbox
 * has a part for each receiver, so that no message waits for one to another rank. */
typedef struct c10i_board_slot {
    c10i_stamp stamps[2];
    c10i_stamp sent[C10L_MAX_RANKS]; /* by receiver; the numbers count chunks */
    c10i_stamp taken[C10L_MAX_RANKS];
    alignas(C10I_CACHE_LINE) _Atomic int32_t presence;
    int64_t process;
    alignas(4096) char buffers[2][C10I_BUFFER_BYTES];
    char outbox[C10I_OUTBOX_BYTES];
} c10i_board_slot;

typedef struct c10i_board {
    /* Set once. Ranks that agree on the size and the format expect the same value. */
    _Atomic uint64_t layout;
    alignas(C10I_CACHE_LINE) _Atomic uint32_t sleepers;
    _Atomic uint32_t wake_signal; /* the futex that they sleep on */

    /* The verdict is the error that broke the group. The first rank to claim it writes it. */
    _Atomic bool is_verdict_claimed;
    _Atomic c10l_status verdict;
    char reason[256];

    c10i_board_slot slots[];
} c10i_board;

/* A team is the ranks of one host, as one of them sees it. Its ranks are numbered from 0, and
 * `group_ranks` has their numbers in the group, which error messages use. */
typedef struct c10i_team {
    c10i_segment segment;
    c10i_board *board;
    int32_t rank;
    int32_t size;
    int32_t group_ranks[C10L_MAX_RANKS];
    bool has_slot;
    bool has_stopped; /* this copy knows of a failure, though the verdict may not be written yet */
    uint64_t step;
    int64_t timeout_ns;
    c10l_status (*poll)(void *context);
    c10l_capsule *poll_context;
} c10i_team;

/* Returns when all ranks have joined. The caller has set the ranks, the timeout and the poll
 * function. */
c10l_status c10i_team_join(c10i_team *team, const char *name);
void c10i_team_leave(c10i_team *team);

/* Renumbers a bit set of the team's ranks as the group counts them. */
uint64_t c10i_in_group(const c10i_team *team, uint64_t ranks);

/* The ranks that the caller still waits for, as bits. */
typedef uint64_t (*c10i_missing)(const c10i_team *team, const void *context);

/* Waits until none is missing. Any failure breaks the group. With `any_will_do`, a rank that has
 * left is no failure while another may still come. */
c10l_status c10i_await(c10i_team *team, c10i_missing missing, const void *context,
                       bool any_will_do);

/* Of a bit set of ranks, those that have joined and then died or left. */
uint64_t c10i_gone_among(const c10i_team *team, uint64_t ranks);

/* Breaks the group, because these of its ranks are gone. An earlier verdict comes first. */
c10l_status c10i_report_gone(c10i_team *team, uint64_t gone);

/* What a long wait checks now and then: the verdict, the deadline and the caller's poll function.
 * `missing` has ranks of the group, and `awaited` is the verb for the message of a timeout. */
c10l_status c10i_check_wait(c10i_team *team, uint64_t missing, int64_t deadline_ns,
                            const char *awaited);

/* Wakes the sleeping ranks. The store that they wait for must be sequentially consistent. */
void c10i_wake_ranks(c10i_team *team);

/* Fails if the group is broken. */
c10l_status c10i_check_verdict(const c10i_team *team);

/* Breaks the group with the pending error, which it returns. */
c10l_status c10i_break_group(c10i_team *team);
