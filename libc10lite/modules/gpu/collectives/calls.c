/* Each kind of call, as NCCL's. Those that only move data send bytes, and so take every dtype. */
#include "collectives/communicator.h"
#include "collectives/nccl_library.h"

#include <inttypes.h>

static char *data_of(const c10l_tensor *tensor) {
    return tensor ? c10l_data(tensor) : NULL;
}

static int64_t bytes_of(const c10l_tensor *tensor, int64_t count) {
    return count ? count * c10l_dtype_size(c10l_tensor_dtype(tensor)) : 0;
}

/* NCCL queues a group as one kernel, in which no transfer waits for another. */
c10l_status nccl_all_to_all(const nccl_communicator *self, const c10l_plan *plan,
                            const nccl_swap *swaps) {
    cudaStream_t stream = vendor_stream(plan->stream);
    c10l_status status = nccl_check(nccl.start_group(), "ncclGroupStart");
    if (status != C10L_OK)
        return status;
    for (int32_t rank = 0; rank < self->size && status == C10L_OK; rank++) {
        const nccl_swap *swap = &swaps[rank];
        if (swap->outgoing_bytes > 0)
            status = nccl_check(nccl.send(swap->outgoing, (size_t)swap->outgoing_bytes, NCCL_UINT8,
                                          rank, self->handle, stream),
                                "ncclSend");
        if (swap->incoming_bytes > 0 && status == C10L_OK)
            status = nccl_check(nccl.receive(swap->incoming, (size_t)swap->incoming_bytes,
                                             NCCL_UINT8, rank, self->handle, stream),
                                "ncclRecv");
    }
    const int result = nccl.end_group();
    return status == C10L_OK ? nccl_check(result, "ncclGroupEnd") : status;
}

c10l_status nccl_all_gather(const nccl_communicator *self, const c10l_plan *plan, void *whole,
                            const void *part, int64_t part_bytes) {
    return nccl_check(nccl.all_gather(part, whole, (size_t)part_bytes, NCCL_UINT8, self->handle,
                                      vendor_stream(plan->stream)),
                      "ncclAllGather");
}

static c10l_status swap_parts(const nccl_communicator *self, const c10l_plan *plan,
                              const c10l_collective *call) {
    const int64_t kept = call->input_counts[self->rank];
    if (kept != call->output_counts[self->rank])
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "this rank sends itself %" PRId64 " elements, but expects %" PRId64, kept,
                         call->output_counts[self->rank]);
    nccl_swap swaps[C10L_MAX_RANKS];
    int64_t sent = 0;
    int64_t received = 0;
    for (int32_t rank = 0; rank < self->size; rank++) {
        nccl_swap *swap = &swaps[rank];
        swap->outgoing_bytes = bytes_of(call->input, call->input_counts[rank]);
        swap->incoming_bytes = bytes_of(call->output, call->output_counts[rank]);
        swap->outgoing = swap->outgoing_bytes ? data_of(call->input) + sent : NULL;
        swap->incoming = swap->incoming_bytes ? data_of(call->output) + received : NULL;
        sent += swap->outgoing_bytes;
        received += swap->incoming_bytes;
    }
    return nccl_all_to_all(self, plan, swaps);
}

/* For a dtype that NCCL can reduce, or whose real and imaginary parts it can; else -1. */
static int nccl_type_of(c10l_dtype dtype) {
    static const struct {
        c10l_dtype dtype;
        int type;
    } types[] = {
        {C10L_FLOAT32, NCCL_FLOAT32},    {C10L_BFLOAT16, NCCL_BFLOAT16},
        {C10L_FLOAT16, NCCL_FLOAT16},    {C10L_FLOAT64, NCCL_FLOAT64},
        {C10L_INT64, NCCL_INT64},        {C10L_INT32, NCCL_INT32},
        {C10L_INT8, NCCL_INT8},          {C10L_UINT64, NCCL_UINT64},
        {C10L_UINT32, NCCL_UINT32},      {C10L_UINT8, NCCL_UINT8},
        {C10L_BOOL, NCCL_UINT8},         {C10L_COMPLEX64, NCCL_FLOAT32},
        {C10L_COMPLEX128, NCCL_FLOAT64},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (types[i].dtype == dtype)
            return types[i].type;
    }
    return -1;
}

static int nccl_op_of(c10l_reduce_op op, c10l_dtype dtype) {
    static const int ops[] = {
        [C10L_REDUCE_SUM] = NCCL_SUM,      [C10L_REDUCE_AVG] = NCCL_AVG,
        [C10L_REDUCE_PRODUCT] = NCCL_PROD, [C10L_REDUCE_MIN] = NCCL_MIN,
        [C10L_REDUCE_MAX] = NCCL_MAX,
    };
    return dtype == C10L_BOOL && op == C10L_REDUCE_SUM ? NCCL_MAX : ops[op];
}

static c10l_status reduce(const nccl_communicator *self, const c10l_plan *plan,
                          const c10l_collective *call) {
    const c10l_dtype dtype = c10l_tensor_dtype(call->input);
    const bool is_complex = c10l_dtype_is_complex(dtype);
    const int type = nccl_type_of(dtype);
    const int op = nccl_op_of(call->op, dtype);
    if (type < 0 || (is_complex && op != NCCL_SUM && op != NCCL_AVG))
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "'nccl' has no such reduction for %s",
                         c10l_dtype_name(dtype));
    const void *from = data_of(call->input);
    void *to = data_of(call->output);
    const size_t count = (size_t)c10l_numel(call->input) * (is_complex ? 2 : 1);
    cudaStream_t stream = vendor_stream(plan->stream);
    if (call->kind == C10L_COLLECTIVE_ALL_REDUCE)
        return nccl_check(nccl.all_reduce(from, to, count, type, op, self->handle, stream),
                          "ncclAllReduce");
    if (call->kind == C10L_COLLECTIVE_REDUCE)
        return nccl_check(nccl.reduce(from, to, count, type, op, call->peer, self->handle, stream),
                          "ncclReduce");
    return nccl_check(
        nccl.reduce_scatter(from, to, count / (size_t)self->size, type, op, self->handle, stream),
        "ncclReduceScatter");
}

/* NCCL has no integers of 16 bits. In 32 they compare alike, and wrap around to the same low
 * bits. */
static c10l_status reduce_as_int32(const nccl_communicator *self, const c10l_plan *plan,
                                   const c10l_collective *call) {
    c10l_collective wide = *call;
    wide.input = c10l_plan_contiguous(call->input, C10L_INT32);
    if (!wide.input)
        return c10l_last_error();
    wide.output = call->output ? c10l_plan_scratch(plan, c10l_sizes(call->output),
                                                   c10l_dim(call->output), C10L_INT32)
                               : NULL;
    c10l_status status =
        call->output && !wide.output ? c10l_last_error() : reduce(self, plan, &wide);
    if (status == C10L_OK && call->output)
        status = c10l_plan_copy(call->output, wide.output);
    c10l_release(wide.input);
    c10l_release(wide.output);
    return status;
}

c10l_status nccl_queue(const nccl_communicator *self, const c10l_plan *plan,
                       const c10l_collective *call) {
    if (call->kind == C10L_COLLECTIVE_ALL_TO_ALL)
        return swap_parts(self, plan, call);
    const c10l_tensor *tensor = call->input ? call->input : call->output;
    const c10l_dtype dtype = c10l_tensor_dtype(tensor);
    const size_t bytes = (size_t)bytes_of(tensor, c10l_numel(tensor));
    if (bytes == 0)
        return C10L_OK; /* as on every rank of the call */
    void *data = data_of(tensor);
    cudaStream_t stream = vendor_stream(plan->stream);
    switch (call->kind) {
    case C10L_COLLECTIVE_BROADCAST:
        return nccl_check(
            nccl.broadcast(data, data, bytes, NCCL_UINT8, call->peer, self->handle, stream),
            "ncclBroadcast");
    case C10L_COLLECTIVE_ALL_GATHER:
        return nccl_all_gather(self, plan, data_of(call->output), data, (int64_t)bytes);
    case C10L_COLLECTIVE_SEND:
        return nccl_check(nccl.send(data, bytes, NCCL_UINT8, call->peer, self->handle, stream),
                          "ncclSend");
    case C10L_COLLECTIVE_RECV:
        return nccl_check(nccl.receive(data, bytes, NCCL_UINT8, call->peer, self->handle, stream),
                          "ncclRecv");
    default:
        if (call->quantization != C10L_QUANTIZE_NONE)
            return nccl_all_reduce_quantized(self, plan, call);
        return dtype == C10L_INT16 || dtype == C10L_UINT16 ? reduce_as_int32(self, plan, call)
                                                           : reduce(self, plan, call);
    }
}
