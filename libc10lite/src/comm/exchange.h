/* The collectives of a team, on contiguous host memory and with arguments that have been checked.
 * Each writes nothing before the ranks are known to agree. */
#pragma once

#include "comm/board.h"

/* `terms.count` counts the elements of the smaller of input and output. An all-reduce or a
 * broadcast has one buffer as both input and output. */
typedef struct c10i_exchange {
    c10i_terms terms;
    char *output;
    const char *input;
} c10i_exchange;

c10l_status c10i_run_collective(c10i_team *team, const c10i_exchange *call);
c10l_status c10i_send_message(c10i_team *team, const c10i_exchange *call, int32_t destination);
c10l_status c10i_receive_message(c10i_team *team, const c10i_exchange *call, int32_t *source);
