/* What each kind of call reads and writes on a rank, and the checks of that. */
#include "comm/request.h"

#include "base/error.h"
#include "comm/fold.h"
#include "device/registry.h"
#include "tensor/overlap.h"

#include <inttypes.h>

/* No tensor that a kind reads is optional, so C10L_NONE from the caller counts as NULL. */
static c10l_tensor *needed_if(bool is_needed, c10l_tensor *tensor) {
    if (!is_needed)
        return C10L_NONE;
    return tensor == C10L_NONE ? NULL : tensor;
}

c10l_collective c10i_request_of(const c10l_collective *call, int32_t rank) {
    const c10l_collective_kind kind = call->kind;
    const bool is_root = c10i_has_root(kind) && call->peer == rank;
    bool reads = kind != C10L_COLLECTIVE_BARRIER && kind != C10L_COLLECTIVE_RECV;
    bool writes = kind != C10L_COLLECTIVE_BARRIER && kind != C10L_COLLECTIVE_SEND;
    if (kind == C10L_COLLECTIVE_BROADCAST || kind == C10L_COLLECTIVE_SCATTER)
        reads = is_root;
    if (kind == C10L_COLLECTIVE_REDUCE || kind == C10L_COLLECTIVE_GATHER)
        writes = is_root;
    if (kind == C10L_COLLECTIVE_BROADCAST)
        writes = !is_root;
    const bool has_one_tensor = c10i_reduces_in_place(kind) || kind == C10L_COLLECTIVE_BROADCAST;
    const bool has_counts = kind == C10L_COLLECTIVE_ALL_TO_ALL;
    return (c10l_collective){
        .struct_size = sizeof(c10l_collective),
        .kind = kind,
        .output = needed_if(writes, call->output),
        .input = needed_if(reads, has_one_tensor ? call->output : call->input),
        .op = c10i_reduces(kind) ? call->op : 0,
        .quantization = kind == C10L_COLLECTIVE_ALL_REDUCE ? call->quantization : 0,
        .peer = c10i_has_root(kind) || c10i_is_message(kind) ? call->peer : 0,
        .tag = c10i_is_message(kind) ? call->tag : 0,
        .output_counts = has_counts ? call->output_counts : NULL,
        .input_counts = has_counts ? call->input_counts : NULL,
    };
}

static c10l_status check_rank(const c10i_roster *roster, int32_t rank) {
    if (rank >= 0 && rank < roster->size)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE, "there is no rank %d in a group of %d", rank, roster->size);
}

c10l_status c10i_check_peer(const c10i_roster *roster, const c10l_collective *request) {
    if (request->peer >= 0 || request->kind == C10L_COLLECTIVE_SEND)
        C10I_TRY(check_rank(roster, request->peer));
    if (request->peer != roster->rank && roster->size > 1)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_VALUE, "rank %d cannot exchange a message with itself",
                     roster->rank);
}

static c10l_status check_parts(int32_t size, const c10l_tensor *whole, const c10l_tensor *part) {
    if (whole == C10L_NONE || (whole->dtype == part->dtype && whole->numel % size == 0 &&
                               whole->numel / size == part->numel))
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "%" PRId64 " %s are not %d times %" PRId64 " %s",
                     whole->numel, c10l_dtype_name(whole->dtype), size, part->numel,
                     c10l_dtype_name(part->dtype));
}

static c10l_status check_counts(int32_t size, const char *name, const c10l_tensor *tensor,
                                const int64_t *counts) {
    int64_t left = counts ? tensor->numel : tensor->numel % size;
    for (int32_t rank = 0; counts && rank < size && left >= 0; rank++)
        left = counts[rank] < 0 ? -1 : left - counts[rank];
    if (left == 0)
        return C10L_OK;
    if (!counts)
        return c10l_fail(C10L_ERROR_RUNTIME,
                         "the %" PRId64 " elements of the %s do not make %d equal parts",
                         tensor->numel, name, size);
    return c10l_fail(C10L_ERROR_RUNTIME, "the %" PRId64 " elements of the %s do not split into %s",
                     tensor->numel, name, c10i_format_ints(counts, size).chars);
}

static c10l_status check_sizes(int32_t size, const c10l_collective *request) {
    const c10l_tensor *output = request->output;
    const c10l_tensor *input = request->input;
    switch (request->kind) {
    case C10L_COLLECTIVE_ALL_GATHER:
    case C10L_COLLECTIVE_GATHER:
        return check_parts(size, output, input);
    case C10L_COLLECTIVE_REDUCE_SCATTER:
    case C10L_COLLECTIVE_SCATTER:
        return check_parts(size, input, output);
    case C10L_COLLECTIVE_ALL_TO_ALL:
        if (output->dtype != input->dtype)
            return c10l_fail(C10L_ERROR_RUNTIME, "the input is %s, but the output is %s",
                             c10l_dtype_name(input->dtype), c10l_dtype_name(output->dtype));
        C10I_TRY(check_counts(size, "input", input, request->input_counts));
        return check_counts(size, "output", output, request->output_counts);
    default:
        return C10L_OK;
    }
}

static c10l_status check_quantization(const c10l_collective *request) {
    if (request->quantization < C10L_QUANTIZE_NONE || request->quantization > C10L_QUANTIZE_INT4)
        return c10l_fail(C10L_ERROR_VALUE, "%d is not a quantization", request->quantization);
    const bool adds = request->op == C10L_REDUCE_SUM || request->op == C10L_REDUCE_AVG;
    if (request->quantization && !(adds && c10i_kind_of(request->input->dtype) == C10I_KIND_FLOAT))
        return c10l_fail(C10L_ERROR_VALUE,
                         "only a sum or an average of floating-point data can be quantized");
    return C10L_OK;
}

static c10l_status check_devices(const c10i_roster *roster, const c10l_collective *request) {
    const c10l_tensor *tensors[] = {request->output, request->input};
    const c10l_device device = c10i_device_of(request);
    const bool is_on_device = c10i_is_served_on_device(roster, device);
    for (size_t i = 0; i < C10I_COUNT_OF(tensors); i++) {
        if (tensors[i] == C10L_NONE)
            continue;
        if (c10i_device_type(tensors[i]->device) == C10L_DEVICE_TYPE_META)
            return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "a meta tensor has no data to exchange");
        if (is_on_device && tensors[i]->device != device)
            return c10l_fail(C10L_ERROR_RUNTIME, "the tensors are on %s and on %s",
                             c10i_format_device(device).chars,
                             c10i_format_device(tensors[i]->device).chars);
    }
    if (is_on_device && request->peer < 0)
        return c10l_fail(C10L_ERROR_NOT_IMPLEMENTED, "'%s' cannot receive from any rank; name one",
                         roster->device_transport->name);
    return C10L_OK;
}

c10l_status c10i_check_request(const c10i_roster *roster, const c10l_collective *request) {
    const c10l_tensor *output = request->output;
    if (c10i_has_root(request->kind))
        C10I_TRY(check_rank(roster, request->peer));
    if (!output || !request->input)
        return c10i_null_argument(c10i_kind_name(request->kind), "tensor");
    /* As in PyTorch, it may be an inference tensor in any mode, such as a validation's loss. */
    if (output != C10L_NONE)
        C10I_TRY(c10i_check_writable(output, false));
    C10I_TRY(check_devices(roster, request));
    C10I_TRY(check_quantization(request));
    C10I_TRY(check_sizes(roster->size, request));
    return c10i_reduces(request->kind) ? c10i_check_reduction(request->op, request->input->dtype)
                                       : C10L_OK;
}

/* The larger tensor of a gather or a scatter is split equally, and the other all goes one way. */
static int64_t count_for(int32_t rank, int32_t size, const c10l_tensor *tensor, int32_t only) {
    if (tensor == C10L_NONE)
        return 0;
    if (only >= 0)
        return rank == only ? tensor->numel : 0;
    return tensor->numel / size;
}

void c10i_count_parts(const c10i_roster *roster, const c10l_collective *request,
                      int64_t *output_counts, int64_t *input_counts) {
    const int32_t only_source = request->kind == C10L_COLLECTIVE_SCATTER ? request->peer : -1;
    const int32_t only_receiver = request->kind == C10L_COLLECTIVE_GATHER ? request->peer : -1;
    for (int32_t rank = 0; rank < roster->size; rank++) {
        output_counts[rank] = request->output_counts
                                  ? request->output_counts[rank]
                                  : count_for(rank, roster->size, request->output, only_source);
        input_counts[rank] = request->input_counts
                                 ? request->input_counts[rank]
                                 : count_for(rank, roster->size, request->input, only_receiver);
    }
}

c10l_device c10i_device_of(const c10l_collective *request) {
    if (request->output != C10L_NONE && request->output->device != C10L_CPU)
        return request->output->device;
    return request->input != C10L_NONE ? request->input->device : C10L_CPU;
}

bool c10i_is_served_on_device(const c10i_roster *roster, c10l_device device) {
    return roster->device_transport &&
           roster->device_transport->device_type == c10i_device_type(device);
}
