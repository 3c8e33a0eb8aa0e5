/* The collectives of a team, on contiguous host memory and with arguments that have been checked.
 * Each writes nothing before the ranks are known to agree. */
#pragma once

#include "comm/board.h"

/* `terms.count` counts the elements of the smaller of input and output. A reduction in place
 * has one buffer as both input and output. */
typedef struct c10i_exchange {
    c10i_terms terms;
    char *output;
    const char *input;
} c10i_exchange;

/* Some bytes for each rank, and room for some from each. */
typedef struct c10i_parts {
    const char *outgoing[C10L_MAX_RANKS];
    char *incoming[C10L_MAX_RANKS];
    int64_t outgoing_bytes[C10L_MAX_RANKS];
    int64_t incoming_bytes[C10L_MAX_RANKS];
    int64_t longest; /* of all ranks' parts */
} c10i_parts;

/* Waits for all ranks, and fails unless they have the same terms. */
c10l_status c10i_agree_in_team(c10i_team *team, const c10i_terms *terms);

/* For ranks that have agreed. */
c10l_status c10i_swap_in_team(c10i_team *team, const c10i_parts *parts);

c10l_status c10i_run_collective(c10i_team *team, const c10i_exchange *call);
c10l_status c10i_send_message(c10i_team *team, const c10i_exchange *call, int32_t destination);
c10l_status c10i_receive_message(c10i_team *team, const c10i_exchange *call, int32_t *source);
