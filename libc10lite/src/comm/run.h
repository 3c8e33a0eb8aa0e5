/* Carrying out a request, on a lane that the calling thread has to itself. */
#pragma once

#include "comm/request.h"

/* It checks the request. A receive stores the sender in `peer`. */
c10l_status c10i_run_request(c10i_lane *lane, c10l_collective *request);

/* The two ways that a checked request can go, once its tensors are contiguous and in the memory
 * that the way needs. On the hosts, a reduction in place has an output on every rank. */
c10l_status c10i_run_through_hosts(c10i_lane *lane, c10l_collective *request);
c10l_status c10i_run_on_device(c10i_lane *lane, const c10l_collective *request);
