/* The terms of a call: its kind, dtype and count, which the ranks compare before any of them
 * writes. */
#pragma once

#include "base/text.h"

#include <c10lite/group.h>

/* The kinds that are not public. Both ends of a message have the kind of a send. */
enum {
    C10I_CALL_REFUSED = 0,                       /* the rank has a bad argument */
    C10I_CALL_SUBSET = C10L_COLLECTIVE_RECV + 1, /* `count` has the bits of the ranks */
};

/* What all ranks of a call must agree on. */
typedef struct c10i_terms {
    c10l_collective_kind kind;
    int32_t detail; /* the reduction or the tag */
    c10l_dtype dtype;
    c10l_quantization quantization;
    int64_t count;
    int32_t root;
} c10i_terms;

/* Whether each rank gives a whole array to a reduction, and has room for the result. */
static inline bool c10i_reduces_in_place(c10l_collective_kind kind) {
    return kind == C10L_COLLECTIVE_ALL_REDUCE || kind == C10L_COLLECTIVE_REDUCE;
}

static inline bool c10i_reduces(c10l_collective_kind kind) {
    return c10i_reduces_in_place(kind) || kind == C10L_COLLECTIVE_REDUCE_SCATTER;
}

static inline bool c10i_has_root(c10l_collective_kind kind) {
    return kind == C10L_COLLECTIVE_REDUCE || kind == C10L_COLLECTIVE_BROADCAST ||
           kind == C10L_COLLECTIVE_GATHER || kind == C10L_COLLECTIVE_SCATTER;
}

static inline bool c10i_is_message(c10l_collective_kind kind) {
    return kind == C10L_COLLECTIVE_SEND || kind == C10L_COLLECTIVE_RECV;
}

/* Whether each rank has a part of its own for each other. */
static inline bool c10i_swaps_parts(c10l_collective_kind kind) {
    return kind == C10L_COLLECTIVE_GATHER || kind == C10L_COLLECTIVE_SCATTER ||
           kind == C10L_COLLECTIVE_ALL_TO_ALL;
}

const char *c10i_kind_name(c10l_collective_kind kind);

/* "ranks 1, 3", for a bit set. */
c10i_text c10i_format_ranks(uint64_t ranks);

int64_t c10i_bytes_of(const c10i_terms *terms);

/* Fails, showing both sides, unless the terms are equal. */
c10l_status c10i_check_terms(int32_t rank, const c10i_terms *terms, int32_t other_rank,
                             const c10i_terms *other);
