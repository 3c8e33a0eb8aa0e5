/* A process group: this host's team of ranks, and the lanes on which its calls run. */
#pragma once

#include "comm/lane.h"
#include "comm/launcher.h"

/* The thread that has set `is_in_use` is the group's user, and alone touches the lists of lanes. A
 * lane is made at its first call. Each call that is started holds a reference to the group. */
struct c10l_group {
    c10i_object object;
    c10i_roster roster;
    c10i_team team;
    c10i_lane *collectives;
    c10i_lane *sends[C10L_MAX_RANKS];
    c10i_lane *receives[C10L_MAX_RANKS]; /* this rank's own place is for those from any rank */
    char name[C10I_NAME_CAPACITY + sizeof "/4294967295"]; /* a subset adds its number */
    bool is_subset;
    uint32_t subset_count;
    uint32_t fork_count;
    atomic_flag is_in_use;
};

/* Makes the calling thread the group's user, until it calls the second. */
c10l_status c10i_group_enter(c10l_group *group);
void c10i_group_exit(c10l_group *group);

/* For the user: waits for the calls that were started on a lane, so that it can run one there. */
c10l_status c10i_take_lane(c10l_group *group, c10i_lane *lane);
