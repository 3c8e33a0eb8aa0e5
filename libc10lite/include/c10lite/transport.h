/* What carries a group's data between hosts. The module libc10lite_NAME.so registers one, and is
 * loaded when a group first asks for the back end NAME. The algorithms, the checks and the waiting
 * are the library's. */
#ifndef C10LITE_TRANSPORT_H
#define C10LITE_TRANSPORT_H

#include <c10lite/group.h>

enum { C10L_TRANSPORT_CHANNELS = 4, C10L_MAX_TRANSFERS = 2 * C10L_MAX_RANKS };

/* One rank's end of a group. */
typedef struct c10l_endpoint {
    void *context; /* for the other functions */
    int32_t rank;
    int32_t size;
    int32_t leaders[C10L_MAX_RANKS]; /* for each rank, the lowest one that it shares memory with */
    char name[64]; /* the same for those ranks, and for no other group of the host */
} c10l_endpoint;

/* One thread at a time uses an endpoint. Sets of ranks are bits. */
typedef struct c10l_transport {
    size_t struct_size; /* sizeof(c10l_transport) */
    const char *name;   /* lives for good */

    /* All ranks call it. */
    c10l_status (*open)(c10l_endpoint *endpoint);

    /* It does not wait, and tells the other ranks. If transfers are under way, their memory stays
     * valid for good. */
    void (*close)(void *context);

    /* They start a transfer, of which at most C10L_MAX_TRANSFERS are under way. Those of one
     * channel and one sender match in order, and are of one size. A negative `source` stands for
     * any. */
    c10l_status (*send)(void *context, int32_t destination, int32_t channel, const void *data,
                        int32_t bytes);
    c10l_status (*receive)(void *context, int32_t source, int32_t channel, void *data,
                           int32_t bytes);

    /* Advances the transfers without waiting, and gives the ranks with which some are left. */
    c10l_status (*advance)(void *context, uint64_t *pending);

    /* The ranks that are known to have closed. */
    c10l_status (*find_closed)(void *context, uint64_t *closed);
} c10l_transport;

/* The table must live for good. */
C10L_API c10l_status c10l_register_transport(const c10l_transport *transport);

#endif
