/* Collectives. The ranks of one host, which are all processes or all threads of one, meet in shared
 * memory. Between hosts a transport carries the data, and between devices one may; see transport.h.
 *
 * All ranks call the same collectives in the same order, and one thread at a time uses a group.
 * Tensors may have any strides and be on any device. Autograd does not follow these calls.
 *
 * If the ranks disagree on a call, or one of them has a bad argument, all get an error, no tensor
 * changes, and the group goes on. If a rank dies, leaves or is late, the error names it, and every
 * later call fails too. Calls that a device transport serves are not compared between the ranks. */
#ifndef C10LITE_GROUP_H
#define C10LITE_GROUP_H

#include <c10lite/tensor.h>

enum { C10L_MAX_RANKS = 64 };

/* Its last release leaves the group. */
typedef struct c10l_group c10l_group;

typedef struct c10l_group_options {
    size_t struct_size; /* sizeof(c10l_group_options) */

    /* "shm" or NULL for one host. Any other, such as "mpi", names a transport, which then supplies
     * the name, the rank and the size. */
    const char *backend;

    /* The same for all ranks, and for no other group of this user that is being joined. With NULL,
     * it comes from MASTER_ADDR and MASTER_PORT. */
    const char *name;

    /* If negative, they come from RANK and WORLD_SIZE. */
    int32_t rank;
    int32_t size;
    int64_t timeout_ns; /* for each wait; 0 or negative for none */

    /* May be NULL. It is called about 20 times a second in a wait, which its error ends. */
    c10l_status (*poll)(void *context);
    void *poll_context;
    c10l_deleter poll_deleter;

    /* May be NULL. It names a device transport, such as "nccl", for the tensors on its devices. A
     * call on those is queued on their current stream, and only the first waits for other ranks. */
    const char *device_backend;
} c10l_group_options;

/* Returns when all ranks have joined. */
C10L_API c10l_group *c10l_group_join(const c10l_group_options *options);

/* A new group of those ranks that have a bit in `ranks`, in their order. All ranks of `group` call
 * it alike, and the others get C10L_NONE. The options' back end, name, rank and size are not read.
 * `group` must not be a subset itself. */
C10L_API c10l_group *c10l_group_subset(c10l_group *group, uint64_t ranks,
                                       const c10l_group_options *options);

/* Fails, with the reason, unless a group could have that device transport. */
C10L_API c10l_status c10l_check_device_backend(const char *name);

C10L_API int32_t c10l_group_rank(const c10l_group *group);
C10L_API int32_t c10l_group_size(const c10l_group *group);

/* Terms are combined in the order of their ranks, and half types in float32, so all ranks get the
 * same bits. The average is for floating-point and complex dtypes. */
typedef int32_t c10l_reduce_op;
enum {
    C10L_REDUCE_SUM = 0,
    C10L_REDUCE_AVG = 1,
    C10L_REDUCE_PRODUCT = 2,
    C10L_REDUCE_MIN = 3,
    C10L_REDUCE_MAX = 4,
};

C10L_API c10l_status c10l_barrier(c10l_group *group);
C10L_API c10l_status c10l_all_reduce(c10l_group *group, c10l_tensor *tensor, c10l_reduce_op op);
C10L_API c10l_status c10l_broadcast(c10l_group *group, c10l_tensor *tensor, int32_t root);

/* How a sum or an average of floating-point data is compressed between hosts. All ranks still get
 * the same bits; docs/distributed.md has the error bounds. */
typedef int32_t c10l_quantization;
enum {
    C10L_QUANTIZE_NONE = 0,
    C10L_QUANTIZE_FLOAT16 = 1,
    C10L_QUANTIZE_INT8 = 2,
    C10L_QUANTIZE_INT6 = 3,
    C10L_QUANTIZE_INT4 = 4,
};

C10L_API c10l_status c10l_all_reduce_quantized(c10l_group *group, c10l_tensor *tensor,
                                               c10l_reduce_op op, c10l_quantization quantization);

/* The larger tensor has the elements of the smaller one for each rank in turn, in row-major order.
 */
C10L_API c10l_status c10l_all_gather(c10l_group *group, c10l_tensor *output, c10l_tensor *input);
C10L_API c10l_status c10l_reduce_scatter(c10l_group *group, c10l_tensor *output, c10l_tensor *input,
                                         c10l_reduce_op op);

/* Each returns when the two have met, and they must agree on the tag. `*source` is a rank, or
 * negative for any; it gets the sender. */
C10L_API c10l_status c10l_send(c10l_group *group, c10l_tensor *tensor, int32_t destination,
                               int32_t tag);
C10L_API c10l_status c10l_recv(c10l_group *group, c10l_tensor *tensor, int32_t *source,
                               int32_t tag);

/* Beside each kind are the members of c10l_collective that it reads. */
typedef int32_t c10l_collective_kind;
enum {
    C10L_COLLECTIVE_BARRIER = 1,
    C10L_COLLECTIVE_ALL_REDUCE = 2,     /* output, in place; op, quantization */
    C10L_COLLECTIVE_REDUCE = 3,         /* output, which changes only on the peer; op, peer */
    C10L_COLLECTIVE_BROADCAST = 4,      /* output, which the peer only reads; peer */
    C10L_COLLECTIVE_ALL_GATHER = 5,     /* output, input */
    C10L_COLLECTIVE_REDUCE_SCATTER = 6, /* output, input, op */
    C10L_COLLECTIVE_GATHER = 7,         /* output, on the peer only; input, peer */
    C10L_COLLECTIVE_SCATTER = 8,        /* output; input, on the peer only; peer */
    C10L_COLLECTIVE_ALL_TO_ALL = 9,     /* output, input, and the counts of both */
    C10L_COLLECTIVE_SEND = 10,          /* input, peer, tag */
    C10L_COLLECTIVE_RECV = 11,          /* output, peer, tag */
};

/* Any call, as a description. */
typedef struct c10l_collective {
    size_t struct_size; /* sizeof(c10l_collective) */
    c10l_collective_kind kind;
    c10l_tensor *output;
    c10l_tensor *input;
    c10l_reduce_op op;
    c10l_quantization quantization;
    int32_t peer; /* the root, or the other end of a message; negative to receive from any */
    int32_t tag;

    /* How many elements come from each rank, and go to each. NULL stands for equal parts. */
    const int64_t *output_counts;
    const int64_t *input_counts;
} c10l_collective;

/* Runs the call, after those that were started before it. A receive stores the sender in `peer`. */
C10L_API c10l_status c10l_group_run(c10l_group *group, c10l_collective *call);

/* A call that has been started. Releasing it neither ends the call nor waits for it. */
typedef struct c10l_work c10l_work;

/* Returns at once, and a thread of the group runs the call. Until it is waited for, the caller must
 * not read its output or write to its tensors. It keeps those and the group alive.
 *
 * Collectives run in their order. So do the messages to one rank, and those from one, and these
 * sequences go on independently. A receive from any rank cannot overlap a receive from one. */
C10L_API c10l_work *c10l_group_start(c10l_group *group, const c10l_collective *call);

/* Waits, and fails if the call did, or with C10L_ERROR_TIMEOUT after `timeout_ns`, unless that is
 * negative. On a device it is the current stream that waits for the work queued there. */
C10L_API c10l_status c10l_work_wait(c10l_work *work, int64_t timeout_ns);

/* Whether the call has ended on the host, well or not; and whether it has on its device too. */
C10L_API bool c10l_work_has_run(c10l_work *work);
C10L_API c10l_status c10l_work_query(c10l_work *work, bool *is_done);

/* The call's `peer`, once it has run, and else -1. */
C10L_API int32_t c10l_work_peer(c10l_work *work);

#endif
