/* One rank's end of an NCCL communicator. What is declared here queues work on the plan's stream,
 * and needs the communicator's device to be the runtime's current one. */
#pragma once

#include "collectives/nccl_abi.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct nccl_communicator {
    nccl_handle handle;
    int32_t rank;
    int32_t size;
    c10l_device device;
    c10l_event *newest_call;
} nccl_communicator;

/* What goes to one rank, and what comes from it. Either may be empty. */
typedef struct nccl_swap {
    const char *outgoing;
    int64_t outgoing_bytes;
    char *incoming;
    int64_t incoming_bytes;
} nccl_swap;

/* calls.c. The first takes what c10l_device_transport's `queue` does, and the second a swap for
 * each rank. */
c10l_status nccl_queue(const nccl_communicator *self, const c10l_plan *plan,
                       const c10l_collective *call);
c10l_status nccl_all_to_all(const nccl_communicator *self, const c10l_plan *plan,
                            const nccl_swap *swaps);
c10l_status nccl_all_gather(const nccl_communicator *self, const c10l_plan *plan, void *whole,
                            const void *part, int64_t part_bytes);

/* quantized_all_reduce.cu, for a call that has a quantization and some elements. */
c10l_status nccl_all_reduce_quantized(const nccl_communicator *self, const c10l_plan *plan,
                                      const c10l_collective *call);

#ifdef __cplusplus
}
#endif
