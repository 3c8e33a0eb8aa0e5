/* Collectives, send and receive for a group on several hosts, on contiguous host memory. */
#pragma once

#include "comm/group.h"

c10l_status c10i_run_between_hosts(c10l_group *group, const c10i_exchange *call);
c10l_status c10i_send_between_hosts(c10l_group *group, const c10i_exchange *call,
                                    int32_t destination);
c10l_status c10i_receive_between_hosts(c10l_group *group, const c10i_exchange *call,
                                       int32_t *source);
