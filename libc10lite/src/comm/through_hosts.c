/* Turns a request whose tensors are in host memory into exchanges of bytes. */
#include "base/error.h"
#include "comm/run.h"
#include "tensor/tensor.h"

#include <inttypes.h>

static char *data_of(const c10l_tensor *tensor) {
    return tensor == C10L_NONE ? NULL : tensor->data;
}

static c10i_terms terms_of(const c10l_collective *request) {
    const c10l_collective_kind kind = request->kind;
    c10i_terms terms = {kind, request->op, .quantization = request->quantization};
    if (c10i_is_message(kind))
        terms = (c10i_terms){C10L_COLLECTIVE_SEND, request->tag};
    terms.root = c10i_has_root(kind) ? request->peer : 0;
    const bool scatters = kind == C10L_COLLECTIVE_REDUCE_SCATTER || kind == C10L_COLLECTIVE_SCATTER;
    const c10l_tensor *part =
        scatters || request->input == C10L_NONE ? request->output : request->input;
    if (part != C10L_NONE) {
        terms.dtype = part->dtype;
        terms.count = kind == C10L_COLLECTIVE_ALL_TO_ALL ? 0 : part->numel;
    }
    return terms;
}

/* Parts that lie one after another, with that many items each. */
static c10i_parts lay_out(int32_t size, int64_t item_size, void *output,
                          const int64_t *output_counts, const void *input,
                          const int64_t *input_counts) {
    c10i_parts parts = {0};
    int64_t output_offset = 0;
    int64_t input_offset = 0;
    for (int32_t rank = 0; rank < size; rank++) {
        parts.incoming_bytes[rank] = output_counts[rank] * item_size;
        parts.outgoing_bytes[rank] = input_counts[rank] * item_size;
        parts.incoming[rank] = output ? (char *)output + output_offset : NULL;
        parts.outgoing[rank] = input ? (const char *)input + input_offset : NULL;
        output_offset += parts.incoming_bytes[rank];
        input_offset += parts.outgoing_bytes[rank];
    }
    return parts;
}

/* What a rank of an all-to-all first tells another. */
typedef struct notice {
    int64_t count;   /* of the elements for that rank */
    int64_t longest; /* of the counts for any */
} notice;

/* Holds each rank's counts against the others', and finds the largest of all. */
static c10l_status compare_counts(c10i_lane *lane, const c10i_terms *terms,
                                  const int64_t *output_counts, const int64_t *input_counts,
                                  int64_t *longest) {
    const int32_t size = lane->roster->size;
    notice told[C10L_MAX_RANKS];
    notice heard[C10L_MAX_RANKS];
    int64_t ones[C10L_MAX_RANKS] = {0};
    for (int32_t rank = 0; rank < size; rank++)
        *longest = c10i_max(*longest, input_counts[rank]);
    for (int32_t rank = 0; rank < size; rank++) {
        told[rank] = (notice){input_counts[rank], *longest};
        ones[rank] = 1;
    }
    c10i_parts parts = lay_out(size, sizeof(notice), heard, ones, told, ones);
    parts.longest = sizeof(notice);
    C10I_TRY(c10i_swap_on_hosts(lane, &parts));
    for (int32_t rank = 0; rank < size; rank++) {
        *longest = c10i_max(*longest, heard[rank].longest);
        if (heard[rank].count == output_counts[rank])
            continue;
        c10l_fail(C10L_ERROR_RUNTIME,
                  "the ranks disagree: rank %d expects %" PRId64
                  " elements from rank %d, which has %" PRId64 " for it",
                  lane->roster->rank, output_counts[rank], rank, heard[rank].count);
        return c10i_show_refusal(lane, terms->kind, 0);
    }
    return c10i_agree(lane, terms);
}

static c10l_status swap_parts(c10i_lane *lane, const c10l_collective *request,
                              const c10i_exchange *call) {
    int64_t output_counts[C10L_MAX_RANKS];
    int64_t input_counts[C10L_MAX_RANKS];
    c10i_count_parts(lane->roster, request, output_counts, input_counts);
    int64_t longest = call->terms.count;
    C10I_TRY(c10i_agree(lane, &call->terms));
    if (request->kind == C10L_COLLECTIVE_ALL_TO_ALL)
        C10I_TRY(compare_counts(lane, &call->terms, output_counts, input_counts, &longest));
    const int64_t item_size = c10i_item_size(call->terms.dtype);
    c10i_parts parts = lay_out(lane->roster->size, item_size, call->output, output_counts,
                               call->input, input_counts);
    parts.longest = longest * item_size;
    return c10i_swap_on_hosts(lane, &parts);
}

c10l_status c10i_run_through_hosts(c10i_lane *lane, c10l_collective *request) {
    const c10i_exchange call = {terms_of(request), data_of(request->output),
                                data_of(request->input)};
    if (request->kind == C10L_COLLECTIVE_SEND)
        return c10i_send_on_hosts(lane, &call, request->peer);
    if (request->kind == C10L_COLLECTIVE_RECV)
        return c10i_receive_on_hosts(lane, &call, &request->peer);
    if (c10i_swaps_parts(request->kind))
        return swap_parts(lane, request, &call);
    return c10i_run_on_hosts(lane, &call);
}
