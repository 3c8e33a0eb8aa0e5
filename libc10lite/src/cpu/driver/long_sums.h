/* Keeps sums of any length accurate. A kernel adds its terms to running sums, as it would anyway.
 * After each span of terms those are carried into totals, and keep only what the totals could not
 * take (Kahan summation, by blocks). So the error is that of one span, and sums that are no longer
 * than a span cost nothing more:
 *
 *     for (each block) {
 *         c10i_admit_terms(&sums, terms in the block);
 *         add the block to sums.running;
 *     }
 *     c10i_finish_sums(&sums); */
#pragma once

#include "cpu/driver/isa.h"
#include "tensor/dtype.h"

/* Additions to one running sum in a span. Float32 loses at most 8e-6 of the terms in so many. */
enum { C10I_LONGEST_CHAIN = 256 };

/* Once `has_totals` is set, each sum is its running sum plus its total. */
typedef struct c10i_long_sums {
    void *running;
    c10l_dtype dtype; /* float32 or float64 */
    int64_t rows;
    int64_t columns;
    int64_t stride; /* of the running sums' rows, in elements */
    void *totals;   /* room for rows by columns, which is not touched before the first carry */
    int64_t span;   /* it fixes the order of summation */
    int64_t terms;  /* since the last carry */
    bool has_totals;
} c10i_long_sums;

/* The room for the totals of `count` sums of `terms` each. It is a multiple of the cache line. */
static inline int64_t c10i_totals_bytes(c10l_dtype dtype, int64_t count, int64_t terms,
                                        int64_t span) {
    return terms > span ? c10i_round_up(count * c10i_item_size(dtype), C10I_CACHE_LINE) : 0;
}

#define c10i_carry_sums C10I_FOR_THIS_ISA(c10i_carry_sums)
#define c10i_join_totals C10I_FOR_THIS_ISA(c10i_join_totals)
void c10i_carry_sums(c10i_long_sums *sums);
void c10i_join_totals(const c10i_long_sums *sums);

/* Call it before adding `count` more terms to each running sum. */
static inline void c10i_admit_terms(c10i_long_sums *sums, int64_t count) {
    if (sums->terms + count > sums->span && sums->terms > 0)
        c10i_carry_sums(sums);
    sums->terms += count;
}

/* Leaves the results in the running sums. */
static inline void c10i_finish_sums(const c10i_long_sums *sums) {
    if (sums->has_totals)
        c10i_join_totals(sums);
}
