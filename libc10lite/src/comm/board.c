/* Waiting for the other ranks of a host: spin, then sleep on a futex, and notice who has died. */
#include "comm/board.h"

#include "base/error.h"
#include "base/os_thread.h"

#include <stdio.h>

enum {
    /* Ranks that run in step arrive within this, and are spared a futex wake-up. A rank that shares
     * a core with the one it waits for wastes this long. */
    SPIN_NS = 50000,
    SPINS_PER_CLOCK_READ = 64, /* reading the clock costs more than a look at the stamps */
};

void c10i_wake_ranks(c10i_team *team) {
    /* Sequentially consistent, as is a sleeper's count before its last look: either it sees the
     * caller's store, or this sees it. */
    if (atomic_load(&team->board->sleepers) == 0)
        return;
    atomic_fetch_add(&team->board->wake_signal, 1);
    c10i_shared_wake_all(&team->board->wake_signal);
}

c10l_status c10i_check_verdict(const c10i_team *team) {
    if (!team->board)
        return C10L_OK;
    /* Acquire: the reason was written before it. */
    const c10l_status verdict = atomic_load_explicit(&team->board->verdict, memory_order_acquire);
    if (verdict != C10L_OK)
        return c10l_set_error(verdict, team->board->reason);
    return team->has_stopped ? c10l_fail(C10L_ERROR_RUNTIME, "the group has stopped") : C10L_OK;
}

c10l_status c10i_break_group(c10i_team *team) {
    c10i_board *board = team->board;
    const c10l_status status = c10i_pending_failure();
    team->has_stopped = true;
    if (!board || !team->has_slot || atomic_exchange(&board->is_verdict_claimed, true))
        return status;
    snprintf(board->reason, sizeof board->reason,
             "the group has stopped, since rank %d found: %.200s", team->group_ranks[team->rank],
             c10l_last_error_message());
    atomic_store(&board->verdict, status == C10L_ERROR_TIMEOUT ? status : C10L_ERROR_RUNTIME);
    c10i_wake_ranks(team);
    return status;
}

uint64_t c10i_in_group(const c10i_team *team, uint64_t ranks) {
    uint64_t renumbered = 0;
    for (; ranks; ranks &= ranks - 1)
        renumbered |= (uint64_t)1 << team->group_ranks[__builtin_ctzll(ranks)];
    return renumbered;
}

c10l_status c10i_report_gone(c10i_team *team, uint64_t gone) {
    /* A rank that broke the group leaves next, and its reason is the cause. */
    C10I_TRY(c10i_check_verdict(team));
    c10l_fail(C10L_ERROR_RUNTIME, "%s died or left the group", c10i_format_ranks(gone).chars);
    return c10i_break_group(team);
}

uint64_t c10i_gone_among(const c10i_team *team, uint64_t ranks) {
    uint64_t gone = 0;
    for (int32_t rank = 0; rank < team->size; rank++) {
        const c10i_board_slot *slot = &team->board->slots[rank];
        const int32_t presence = ranks >> rank & 1 ? atomic_load(&slot->presence) : C10I_ABSENT;
        const bool has_died = presence == C10I_PRESENT && slot->process != c10i_process_id() &&
                              !c10i_segment_is_marked(&team->segment, rank);
        gone |= (uint64_t)(has_died || presence == C10I_LEFT) << rank;
    }
    return gone;
}

c10l_status c10i_check_wait(c10i_team *team, uint64_t missing, int64_t deadline_ns,
                            const char *awaited) {
    C10I_TRY(c10i_check_verdict(team));
    if (c10i_time_left(deadline_ns) == 0) {
        c10l_fail(C10L_ERROR_TIMEOUT, "%s did not %s within %.3g s",
                  c10i_format_ranks(missing).chars, awaited, (double)team->timeout_ns / 1e9);
        return c10i_break_group(team);
    }
    const c10l_status status =
        team->poll ? team->poll(c10l_capsule_pointer(team->poll_context)) : C10L_OK;
    if (status == C10L_OK)
        return status;
    c10i_callback_failed(status, "the poll function");
    return c10i_break_group(team);
}

static void sleep_until_woken(c10i_team *team, c10i_missing missing, const void *context,
                              int64_t deadline_ns) {
    c10i_board *board = team->board;
    const int64_t left_ns = c10i_time_left(deadline_ns);
    atomic_fetch_add(&board->sleepers, 1);
    const uint32_t wake_signal = atomic_load(&board->wake_signal);
    if (missing(team, context) && atomic_load(&board->verdict) == C10L_OK)
        c10i_shared_wait(&board->wake_signal, wake_signal,
                         left_ns < 0 ? C10I_WAIT_CHECK_NS : c10i_min(left_ns, C10I_WAIT_CHECK_NS));
    atomic_fetch_sub(&board->sleepers, 1);
}

static bool spin(const c10i_team *team, c10i_missing missing, const void *context) {
    for (int64_t end_ns = 0, round = 1; missing(team, context); round++) {
        c10i_cpu_relax();
        if (round % SPINS_PER_CLOCK_READ != 0)
            continue;
        const int64_t now_ns = c10i_now_ns();
        end_ns = end_ns ? end_ns : now_ns + SPIN_NS;
        if (now_ns > end_ns)
            return false;
    }
    return true;
}

c10l_status c10i_await(c10i_team *team, c10i_missing missing, const void *context,
                       bool any_will_do) {
    if (spin(team, missing, context))
        return C10L_OK;
    const int64_t deadline_ns = c10i_deadline(team->timeout_ns);
    for (;;) {
        sleep_until_woken(team, missing, context, deadline_ns);
        const uint64_t suspects = c10i_gone_among(team, missing(team, context));
        /* Asked again, since a rank may have done its part just before it went. */
        const uint64_t awaited = missing(team, context);
        const uint64_t gone = suspects & awaited;
        if (!awaited)
            return C10L_OK;
        if (any_will_do ? gone == awaited : gone != 0)
            return c10i_report_gone(team, c10i_in_group(team, gone));
        C10I_TRY(c10i_check_wait(team, c10i_in_group(team, awaited), deadline_ns, "arrive"));
    }
}
