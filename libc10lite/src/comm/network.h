/* Transfers through a group's transport. Any failure breaks the group. */
#pragma once

#include "comm/lane.h"

/* No two lanes of a rank receive on one channel from one sender. */
typedef enum c10i_channel {
    C10I_CHANNEL_TERMS,
    C10I_CHANNEL_DATA,
    C10I_CHANNEL_MESSAGE, /* its terms and, once those are answered, its data */
    C10I_CHANNEL_ANSWER,
} c10i_channel;

/* Start a transfer of memory in the lane's wire. Neither does anything for 0 bytes. */
c10l_status c10i_start_send(c10i_lane *lane, int32_t rank, c10i_channel channel, const void *data,
                            int64_t bytes);
c10l_status c10i_start_receive(c10i_lane *lane, int32_t rank, c10i_channel channel, void *data,
                               int64_t bytes);

/* Waits for all started transfers. With `any_will_do`, a rank that has left is no failure while
 * another may still send. */
c10l_status c10i_finish_transfers(c10i_lane *lane, bool any_will_do);
