/* Joining and leaving a group, and making one of some of its ranks. */
#include "comm/group.h"

#include "base/error.h"
#include "base/lock.h"
#include "base/os_thread.h"
#include "comm/transports.h"

#include <inttypes.h>
#include <stdio.h>

static void finalize_group(void *object) {
    c10l_group *group = object;
    const bool is_ours = group->fork_count == c10i_fork_count();
    if (is_ours)
        c10i_team_leave(&group->team);
    if (is_ours && group->roster.transport)
        group->roster.transport->close(group->roster.link);
    c10i_lane_free(group->collectives, is_ours);
    /* Closing a communicator may wait for its other end, so all ranks go in one order. */
    for (int32_t rank = 0; rank < C10L_MAX_RANKS; rank++) {
        const bool is_lower = group->roster.rank < rank;
        c10i_lane_free(is_lower ? group->sends[rank] : group->receives[rank], is_ours);
        c10i_lane_free(is_lower ? group->receives[rank] : group->sends[rank], is_ours);
    }
    c10i_segment_close(&group->team.segment);
    c10l_release(group->team.poll_context);
}

static const c10i_class group_class = {.finalize = finalize_group};

/* Copies the caller's options, and gives a group that has no ranks yet. */
static c10l_group *new_group(const char *function, const c10l_group_options *given,
                             c10l_group_options *options) {
    if (!given) {
        c10i_null_argument(function, "options");
        return NULL;
    }
    if (c10i_read_sized_struct(function, options, sizeof *options, given,
                               offsetof(c10l_group_options, device_backend)) != C10L_OK)
        return NULL;
    c10l_capsule *poll_context = c10l_capsule_new(options->poll_context, options->poll_deleter);
    c10l_group *group = poll_context ? c10i_object_new_zeroed(&group_class, sizeof *group) : NULL;
    if (!group) {
        c10l_release(poll_context);
        return NULL;
    }
    group->fork_count = c10i_fork_count();
    group->team.timeout_ns = options->timeout_ns <= 0 ? C10I_FOREVER : options->timeout_ns;
    group->team.poll = options->poll;
    group->team.poll_context = poll_context;
    return group;
}

static c10l_status choose_device_transport(c10l_group *group, const char *name) {
    if (!name)
        return C10L_OK;
    group->roster.device_transport = c10i_find_device_transport(name);
    return c10i_status_of(group->roster.device_transport);
}

static c10l_status check_place(int32_t rank, int32_t size) {
    if (size >= 1 && size <= C10L_MAX_RANKS && rank < size)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE,
                     "a group has 1 to %d ranks, counted from 0; got rank %d of %d", C10L_MAX_RANKS,
                     rank, size);
}

/* The group has its roster and its name. */
static c10l_status join_team(c10l_group *group) {
    const c10i_roster *roster = &group->roster;
    c10i_team *team = &group->team;
    for (int32_t rank = 0; rank < roster->size; rank++) {
        if (rank == roster->rank)
            team->rank = team->size;
        if (roster->leaders[rank] == roster->leaders[roster->rank])
            team->group_ranks[team->size++] = rank;
    }
    C10I_TRY(c10i_team_join(team, group->name));
    group->collectives = c10i_lane_new(roster, team);
    return c10i_status_of(group->collectives);
}

/* Opens an endpoint, and gives the group all of its ranks. */
static c10l_status open_transport(c10l_group *group, const c10l_transport *transport) {
    c10l_endpoint endpoint = {0};
    C10I_TRY(transport->open(&endpoint));
    c10i_roster *roster = &group->roster;
    roster->transport = transport;
    roster->link = endpoint.context;
    C10I_TRY(check_place(endpoint.rank, endpoint.size));
    roster->rank = endpoint.rank;
    roster->size = endpoint.size;
    for (int32_t rank = 0; rank < endpoint.size; rank++) {
        roster->leaders[rank] = endpoint.leaders[rank];
        roster->addresses[rank] = rank;
    }
    return c10i_choose_group_name(endpoint.name, group->name);
}

static c10l_status join(c10l_group *group, const c10l_group_options *options) {
    c10i_roster *roster = &group->roster;
    C10I_TRY(choose_device_transport(group, options->device_backend));
    if (!options->backend || strcmp(options->backend, "shm") == 0) {
        roster->rank = options->rank;
        roster->size = options->size;
        C10I_TRY(c10i_find_place_on_host(&roster->rank, &roster->size));
        C10I_TRY(check_place(roster->rank, roster->size));
        C10I_TRY(c10i_choose_group_name(options->name, group->name));
        return join_team(group);
    }
    const c10l_transport *transport = c10i_find_transport(options->backend);
    C10I_TRY(c10i_status_of(transport));
    C10I_TRY(open_transport(group, transport));
    C10I_TRY(c10i_check_launcher(transport->name, roster->size));
    return join_team(group);
}

c10l_group *c10l_group_join(const c10l_group_options *options) {
    c10l_group_options whole;
    c10l_group *group = new_group("group_join", options, &whole);
    if (!group || join(group, &whole) == C10L_OK)
        return group;
    c10i_error_add_context("group_join");
    c10l_release(group);
    return NULL;
}

/* Gives the roster those of the parent's ranks that have a bit, of which this rank is one. */
static void choose_ranks(c10i_roster *roster, const c10i_roster *parent, uint64_t ranks) {
    int32_t hosts[C10L_MAX_RANKS];
    roster->size = 0;
    for (; ranks; ranks &= ranks - 1) {
        const int32_t old = __builtin_ctzll(ranks);
        const int32_t rank = roster->size++;
        roster->rank = old == parent->rank ? rank : roster->rank;
        roster->addresses[rank] = parent->addresses[old];
        hosts[rank] = parent->leaders[old];
        roster->leaders[rank] = 0;
        while (hosts[roster->leaders[rank]] != hosts[rank])
            roster->leaders[rank]++;
    }
}

static bool has_rank(uint64_t ranks, int32_t rank) {
    return ranks >> rank & 1;
}

static c10l_status check_subset(const c10l_group *parent, uint64_t ranks) {
    const int32_t size = parent->roster.size;
    if (ranks == 0 || 63 - __builtin_clzll(ranks) >= size)
        return c10l_fail(C10L_ERROR_VALUE,
                         "a new group needs some of the ranks 0 to %d, and no others", size - 1);
    /* Every rank of a transport takes part in opening an endpoint. */
    if (parent->is_subset)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "a subset has no subsets of its own");
    return C10L_OK;
}

static c10l_status join_subset(c10l_group *group, c10l_group *parent, uint64_t ranks,
                               const c10l_group_options *options) {
    C10I_TRY(c10i_take_lane(parent, parent->collectives));
    if (check_subset(parent, ranks) != C10L_OK ||
        choose_device_transport(group, options->device_backend) != C10L_OK)
        return c10i_show_refusal(parent->collectives, C10I_CALL_SUBSET, 0);
    C10I_TRY(
        c10i_agree(parent->collectives, &(c10i_terms){C10I_CALL_SUBSET, .count = (int64_t)ranks}));
    group->is_subset = true;
    snprintf(group->name, sizeof group->name, "%.*s/%" PRIu32, C10I_NAME_CAPACITY, parent->name,
             ++parent->subset_count);
    if (parent->collectives->wire)
        C10I_TRY(open_transport(group, parent->roster.transport));
    if (!has_rank(ranks, parent->roster.rank))
        return C10L_OK;
    choose_ranks(&group->roster, &parent->roster, ranks);
    return join_team(group);
}

c10l_group *c10l_group_subset(c10l_group *group, uint64_t ranks,
                              const c10l_group_options *options) {
    c10l_group_options whole;
    c10l_group *subset = new_group("group_subset", options, &whole);
    if (!subset)
        return NULL;
    if (!c10i_is_object(group)) {
        c10l_release(subset);
        c10i_null_argument("group_subset", "group");
        return NULL;
    }
    c10l_status status = c10i_group_enter(group);
    if (status == C10L_OK) {
        status = join_subset(subset, group, ranks, &whole);
        c10i_group_exit(group);
    }
    if (status == C10L_OK && has_rank(ranks, group->roster.rank))
        return subset;
    c10l_release(subset);
    if (status == C10L_OK)
        return C10L_NONE;
    c10i_error_add_context("group_subset");
    return NULL;
}

c10l_status c10i_group_enter(c10l_group *group) {
    if (group->fork_count != c10i_fork_count())
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the group belongs to the parent of this forked process");
    C10I_TRY(c10i_check_verdict(&group->team));
    if (atomic_flag_test_and_set(&group->is_in_use))
        return c10l_fail(C10L_ERROR_RUNTIME, "another call on this group is under way");
    return C10L_OK;
}

void c10i_group_exit(c10l_group *group) {
    atomic_flag_clear(&group->is_in_use);
}

int32_t c10l_group_rank(const c10l_group *group) {
    if (!c10i_is_object(group))
        c10i_null_argument("group_rank", "group");
    return c10i_is_object(group) ? group->roster.rank : -1;
}

int32_t c10l_group_size(const c10l_group *group) {
    if (!c10i_is_object(group))
        c10i_null_argument("group_size", "group");
    return c10i_is_object(group) ? group->roster.size : -1;
}
