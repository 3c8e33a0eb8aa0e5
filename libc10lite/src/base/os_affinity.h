/* Thread affinity: the processors and the NUMA node that a thread runs on. */
#pragma once

#include "base/common.h"

#include <c10lite/error.h>

/* Fails unless the node exists and this process may use one of its processors. */
c10l_status c10i_numa_check(int32_t node);

/* Keeps the calling thread on the node's processors, and has it prefer the node's memory. */
c10l_status c10i_thread_bind(int32_t node);

/* Gives the calling thread the main thread's processors, in place of those of its creator. */
void c10i_thread_unbind(void);
