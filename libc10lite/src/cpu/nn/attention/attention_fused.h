/* Attention in float32 with no dropout. A task takes a block of queries that share their keys
 * through an online softmax, as far as the last key that one of them may see. */
#pragma once

#include "cpu/gemm/panel_product.h"
#include "op_table.h"

enum {
    /* These fix the order of summation. The scores of a block of each take 24 KiB, and stay in the
     * first-level cache between their two products. */
    C10I_BLOCK_QUERIES = C10I_PANEL_GROUP,
    C10I_BLOCK_KEYS = 128,

    C10I_FEW_QUERIES = 8, /* up to here, they would leave too many lanes idle */
};

/* The keys before `clear` are not masked at all, and those from `end` on are hidden. */
typedef struct c10i_query {
    const float *data;
    const char *mask; /* its row */
    int64_t clear;
    int64_t end;
    float *output;
    float *logsumexp; /* NULL if it is not wanted */
} c10i_query;

typedef struct c10i_query_block {
    int64_t count;
    c10i_query queries[C10I_BLOCK_QUERIES];
    int64_t clear;  /* the least of the queries' */
    int64_t end;    /* the greatest */
    bool has_holes; /* for some query the two differ, so its mask must be read */
    c10l_dtype mask_dtype;
    int64_t mask_stride; /* from key to key, in elements */
    c10i_float_rows keys;
    c10i_float_rows values;
    int64_t width;
    int64_t value_width;
    float scale;
} c10i_query_block;

/* What the mask adds to a query's scores, for `count` keys from `first` on. */
#define c10i_load_mask C10I_FOR_THIS_ISA(c10i_load_mask)
void c10i_load_mask(float *to, const c10i_query_block *block, const c10i_query *query,
                    int64_t first, int64_t count);

/* The scratch space that either of the two below needs, in floats. */
static inline int64_t c10i_attention_scratch(int64_t width, int64_t value_width) {
    const int64_t rows = C10I_BLOCK_KEYS + width + 2 * (value_width + VEC_LANES);
    return rows * C10I_BLOCK_QUERIES + (2 * C10I_BLOCK_KEYS + width) * VEC_LANES;
}

/* Gives each query a lane. */
#define c10i_attend_many C10I_FOR_THIS_ISA(c10i_attend_many)
void c10i_attend_many(const c10i_query_block *block, float *scratch);

/* Gives each key a lane, for up to C10I_FEW_QUERIES, and values that are whole vectors. */
#define c10i_attend_few C10I_FOR_THIS_ISA(c10i_attend_few)
void c10i_attend_few(const c10i_query_block *block, float *scratch);

/* For float32 inputs, a bool or float32 mask, and an output whose rows have adjacent elements.
 * `logsumexp` is contiguous, or NULL. */
#define c10i_attend_fused C10I_FOR_THIS_ISA(c10i_attend_fused)
c10l_status c10i_attend_fused(const c10l_native_attention_args *args, const c10l_tensor *output,
                              float *logsumexp);
