/* Sorting for every dtype: elements become integer keys, and those are put in a stable order.
 * Nothing here allocates or fails. */
#pragma once

#include "cpu/driver/isa.h"

/* Keys that rise as the adjacent elements do, or fall if `descending`. The two zeros have one key,
 * and so have all NaNs, which come after infinity. */
#define c10i_make_keys C10I_FOR_THIS_ISA(c10i_make_keys)
void c10i_make_keys(int64_t *keys, const void *elements, c10l_dtype dtype, int64_t count,
                    bool descending);

/* Among rising keys, only NaN's is above this one. */
#define c10i_last_number_key C10I_FOR_THIS_ISA(c10i_last_number_key)
int64_t c10i_last_number_key(c10l_dtype dtype);

/* Room to order some keys. The caller fills `keys`, and may use `spare` until it asks for the
 * order. */
typedef struct c10i_sorter {
    int64_t *keys;
    uint64_t *words;
    uint64_t *spare;
    int64_t *counts;
    int64_t parts; /* how many threads may share the work */
} c10i_sorter;

/* The scratch space that c10i_sorter_in needs for up to `capacity` keys. It is a multiple of the
 * cache line. */
#define c10i_sorter_bytes C10I_FOR_THIS_ISA(c10i_sorter_bytes)
int64_t c10i_sorter_bytes(int64_t capacity, int64_t parts);

#define c10i_sorter_in C10I_FOR_THIS_ISA(c10i_sorter_in)
c10i_sorter c10i_sorter_in(void *scratch, int64_t capacity, int64_t parts);

/* A sorted order of keys. It lies in the sorter's `words`. */
typedef struct c10i_order {
    const uint64_t *words;
    uint64_t position_mask;
} c10i_order;

/* Where the key of that rank is. */
static inline int64_t c10i_position_of(c10i_order order, int64_t rank) {
    return (int64_t)(order.words[rank] & order.position_mask);
}

/* The ascending order of the first `count` keys, of which there is at least one. */
#define c10i_order_keys C10I_FOR_THIS_ISA(c10i_order_keys)
c10i_order c10i_order_keys(const c10i_sorter *sorter, int64_t count);

/* Where the key of that rank in the ascending order is, in linear time. The keys stay as they are.
 */
#define c10i_select_key C10I_FOR_THIS_ISA(c10i_select_key)
int64_t c10i_select_key(const c10i_sorter *sorter, int64_t count, int64_t rank);
