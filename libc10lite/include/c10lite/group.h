/* Collectives. The ranks of one host, which are all processes or all threads of one, meet in shared
 * memory. Between hosts a transport carries the data; see transport.h.
 *
 * All ranks call the same collectives in the same order, and one thread at a time uses a group.
 * Tensors may have any strides and be on any device. Autograd does not follow these calls.
 *
 * If the ranks disagree on a call, or one of them has a bad argument, all get an error, no tensor
 * changes, and the group goes on. If a rank dies, leaves or is late, the error names it, and every
 * later call fails too. */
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
} c10l_group_options;

/* Returns when all ranks have joined. */
C10L_API c10l_group *c10l_group_join(const c10l_group_options *options);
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

#endif
