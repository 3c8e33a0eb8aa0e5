/* Collectives, send and receive for a group on several hosts, on contiguous host memory. */
#pragma once

#include "comm/lane.h"

c10l_status c10i_agree_between_hosts(c10i_lane *lane, const c10i_terms *terms);
c10l_status c10i_swap_between_hosts(c10i_lane *lane, const c10i_parts *parts);
c10l_status c10i_run_between_hosts(c10i_lane *lane, const c10i_exchange *call);
c10l_status c10i_send_between_hosts(c10i_lane *lane, const c10i_exchange *call,
                                    int32_t destination);
c10l_status c10i_receive_between_hosts(c10i_lane *lane, const c10i_exchange *call, int32_t *source);
