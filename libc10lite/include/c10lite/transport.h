/* What carries a group's data between hosts, or between devices. The module libc10lite_NAME.so
 * registers one, and is loaded when a group first asks for the back end NAME. The checks are the
 * library's, and between hosts so are the algorithms and the waiting. */
#ifndef C10LITE_TRANSPORT_H
#define C10LITE_TRANSPORT_H

#include <c10lite/group.h>
#include <c10lite/stream.h>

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

    /* Gives another context for the endpoint, with transfers of its own, which any thread may use
     * while the others are in use. It needs no closing, and involves no other rank. If this is NULL
     * or gives NULL, a call that is started ends before c10l_group_start returns. */
    c10l_status (*branch)(void *context, void **branch);
} c10l_transport;

/* The table must live for good. */
C10L_API c10l_status c10l_register_transport(const c10l_transport *transport);

enum { C10L_COMMUNICATOR_ID_BYTES = 128 };

/* A library of collectives for one type of device. A communicator joins one device of each of some
 * ranks. One thread at a time uses it, and its device is current in `open` and in `queue`. */
typedef struct c10l_device_transport {
    size_t struct_size; /* sizeof(c10l_device_transport) */
    const char *name;   /* lives for good */
    c10l_device_type device_type;

    /* Finds the library, or says why it cannot. It is called before the others, perhaps often. */
    c10l_status (*load)(void);

    /* One rank makes an id, and all ranks of the communicator open it with that. */
    c10l_status (*make_id)(void *id);
    c10l_status (*open)(const void *id, int32_t rank, int32_t size, c10l_device device,
                        void **communicator);

    /* It lets the queued work end, or else abandons it. */
    void (*close)(void *communicator, bool abandon);

    /* Queues a checked call on the current stream. Its tensors are contiguous, and NULL where this
     * rank has none. `input` is what the rank reads and `output` what it writes: they are one
     * tensor, or do not overlap. Gathers and scatters come as all-to-alls, which have both their
     * counts. There is no barrier, and no receive from any rank.
     *
     * A failure breaks the group, but for C10L_ERROR_NOT_IMPLEMENTED, which all ranks must give
     * alike, having queued nothing. */
    c10l_status (*queue)(void *communicator, const c10l_collective *call);
} c10l_device_transport;

/* The table must live for good. */
C10L_API c10l_status c10l_register_device_transport(const c10l_device_transport *transport);

#endif
