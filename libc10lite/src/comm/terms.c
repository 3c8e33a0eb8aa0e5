/* Compares two ranks' terms of a call, and describes a mismatch. */
#include "comm/terms.h"

#include "base/error.h"
#include "tensor/dtype.h"

#include <inttypes.h>

int64_t c10i_bytes_of(const c10i_terms *terms) {
    return terms->count * c10i_item_size(terms->dtype);
}

const char *c10i_kind_name(c10l_collective_kind kind) {
    static const char *const names[] = {
        [C10I_CALL_REFUSED] = "a bad argument",
        [C10L_COLLECTIVE_BARRIER] = "barrier",
        [C10L_COLLECTIVE_ALL_REDUCE] = "all_reduce",
        [C10L_COLLECTIVE_REDUCE] = "reduce",
        [C10L_COLLECTIVE_BROADCAST] = "broadcast",
        [C10L_COLLECTIVE_ALL_GATHER] = "all_gather",
        [C10L_COLLECTIVE_REDUCE_SCATTER] = "reduce_scatter",
        [C10L_COLLECTIVE_GATHER] = "gather",
        [C10L_COLLECTIVE_SCATTER] = "scatter",
        [C10L_COLLECTIVE_ALL_TO_ALL] = "all_to_all",
        [C10L_COLLECTIVE_SEND] = "send",
        [C10L_COLLECTIVE_RECV] = "recv",
        [C10I_CALL_SUBSET] = "a new group",
    };
    return names[kind];
}

c10i_text c10i_format_ranks(uint64_t ranks) {
    c10i_text text = {""};
    c10i_text_append(&text, ranks & (ranks - 1) ? "ranks " : "rank ");
    for (; ranks; ranks &= ranks - 1)
        c10i_text_append(&text, "%d%s", __builtin_ctzll(ranks), ranks & (ranks - 1) ? ", " : "");
    return text;
}

static c10i_text describe(const c10i_terms *terms) {
    static const char *const reductions[] = {"sum", "avg", "product", "min", "max"};
    static const char *const levels[] = {"", "float16", "int8", "int6", "int4"};
    const c10l_collective_kind kind = terms->kind;
    c10i_text text = {""};
    if (c10i_is_message(kind))
        c10i_text_append(&text, "a message (tag %d)", terms->detail);
    else
        c10i_text_append(&text, "%s", c10i_kind_name(kind));
    if (c10i_reduces(kind))
        c10i_text_append(&text, " (%s)", reductions[terms->detail]);
    if (c10i_has_root(kind)) {
        const bool is_source = kind == C10L_COLLECTIVE_BROADCAST || kind == C10L_COLLECTIVE_SCATTER;
        c10i_text_append(&text, " (%s %d)", is_source ? "from" : "to", terms->root);
    }
    if (kind == C10I_CALL_SUBSET)
        c10i_text_append(&text, " of %s", c10i_format_ranks((uint64_t)terms->count).chars);
    else if (kind == C10L_COLLECTIVE_ALL_TO_ALL)
        c10i_text_append(&text, " of %s", c10l_dtype_name(terms->dtype));
    else if (kind > C10L_COLLECTIVE_BARRIER)
        c10i_text_append(&text, " of %" PRId64 " %s", terms->count, c10l_dtype_name(terms->dtype));
    if (terms->quantization != C10L_QUANTIZE_NONE)
        c10i_text_append(&text, " as %s", levels[terms->quantization]);
    return text;
}

c10l_status c10i_check_terms(int32_t rank, const c10i_terms *terms, int32_t other_rank,
                             const c10i_terms *other) {
    if (terms->kind == other->kind && terms->detail == other->detail &&
        terms->dtype == other->dtype && terms->quantization == other->quantization &&
        terms->count == other->count && terms->root == other->root)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "the ranks disagree: rank %d has %s, but rank %d has %s",
                     rank, describe(terms).chars, other_rank, describe(other).chars);
}
