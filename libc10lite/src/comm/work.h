/* Calls that run on a lane's thread while the caller goes on. */
#pragma once

#include "comm/group.h"

/* For the group's user. A call that cannot start is refused, and one that cannot overlap is run. */
c10l_work *c10i_start_request(c10l_group *group, c10i_lane *lane, const c10l_collective *request);

/* Whether a lane, which may be NULL, has a started call that has yet to run. */
bool c10i_is_busy(const c10i_lane *lane);
