/* The terms of a call: its kind, dtype and count, which the ranks compare before any of them
 * writes. */
#pragma once

#include <c10lite/group.h>

typedef enum c10i_call_kind {
    C10I_CALL_REFUSED, /* the rank has a bad argument */
    C10I_CALL_BARRIER,
    C10I_CALL_ALL_REDUCE,
    C10I_CALL_BROADCAST,
    C10I_CALL_ALL_GATHER,
    C10I_CALL_REDUCE_SCATTER,
    C10I_CALL_MESSAGE,
} c10i_call_kind;

/* What all ranks of a call must agree on. */
typedef struct c10i_terms {
    int32_t kind;
    int32_t detail; /* the reduction, the root or the tag */
    c10l_dtype dtype;
    c10l_quantization quantization;
    int64_t count;
} c10i_terms;

int64_t c10i_bytes_of(const c10i_terms *terms);

/* Fails, showing both sides, unless the terms are equal. */
c10l_status c10i_check_terms(int32_t rank, const c10i_terms *terms, int32_t other_rank,
                             const c10i_terms *other);
