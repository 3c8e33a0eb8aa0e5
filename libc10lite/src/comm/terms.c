/* Compares two ranks' terms of a call, and describes a mismatch. */
#include "comm/terms.h"

#include "base/error.h"
#include "base/text.h"
#include "tensor/dtype.h"

#include <inttypes.h>

int64_t c10i_bytes_of(const c10i_terms *terms) {
    return terms->count * c10i_item_size(terms->dtype);
}

static c10i_text describe(const c10i_terms *terms) {
    static const char *const kinds[] = {"",           "barrier",        "all_reduce", "broadcast",
                                        "all_gather", "reduce_scatter", "a message"};
    static const char *const reductions[] = {"sum", "avg", "product", "min", "max"};
    static const char *const levels[] = {"", "float16", "int8", "int6", "int4"};
    c10i_text text = {""};
    c10i_text_append(&text, "%s",
                     terms->kind == C10I_CALL_REFUSED ? "a bad argument" : kinds[terms->kind]);
    if (terms->kind <= C10I_CALL_BARRIER)
        return text;
    if (terms->kind == C10I_CALL_ALL_REDUCE || terms->kind == C10I_CALL_REDUCE_SCATTER)
        c10i_text_append(&text, " (%s)", reductions[terms->detail]);
    else if (terms->kind != C10I_CALL_ALL_GATHER)
        c10i_text_append(&text, terms->kind == C10I_CALL_MESSAGE ? " (tag %d)" : " (from %d)",
                         terms->detail);
    c10i_text_append(&text, " of %" PRId64 " %s", terms->count, c10l_dtype_name(terms->dtype));
    if (terms->quantization != C10L_QUANTIZE_NONE)
        c10i_text_append(&text, " as %s", levels[terms->quantization]);
    return text;
}

c10l_status c10i_check_terms(int32_t rank, const c10i_terms *terms, int32_t other_rank,
                             const c10i_terms *other) {
    if (terms->kind == other->kind && terms->detail == other->detail &&
        terms->dtype == other->dtype && terms->quantization == other->quantization &&
        terms->count == other->count)
        return C10L_OK;
    return c10l_fail(C10L_ERROR_RUNTIME, "the ranks disagree: rank %d has %s, but rank %d has %s",
                     rank, describe(terms).chars, other_rank, describe(other).chars);
}
