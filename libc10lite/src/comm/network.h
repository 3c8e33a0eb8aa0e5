/* Transfers through a group's transport. Any failure breaks the group. */
#pragma once

#include "comm/group.h"

/* Finds a transport by name, and loads its module if need be. */
const c10l_transport *c10i_find_transport(const char *name);

typedef enum c10i_channel {
    C10I_CHANNEL_TERMS,
    C10I_CHANNEL_DATA,
    C10I_CHANNEL_OFFER, /* the terms of a message */
    C10I_CHANNEL_ANSWER,
} c10i_channel;

/* Start a transfer of memory in the group's wire. Neither does anything for 0 bytes. */
c10l_status c10i_start_send(c10l_group *group, int32_t rank, c10i_channel channel, const void *data,
                            int64_t bytes);
c10l_status c10i_start_receive(c10l_group *group, int32_t rank, c10i_channel channel, void *data,
                               int64_t bytes);

/* Waits for all started transfers. With `any_will_do`, a rank that has left is no failure while
 * another may still send. */
c10l_status c10i_finish_transfers(c10l_group *group, bool any_will_do);
