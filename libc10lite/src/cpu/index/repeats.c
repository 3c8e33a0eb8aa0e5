/* Counts a sample of a write's destinations in a hash table. Counting all would take as long as the
 * write. A collision can only cause a false alarm. */
#include "cpu/index/repeats.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    SPACING_BITS = 6,  /* one position is drawn from each run of 64 */
    MANY_SAMPLES = 12, /* of one destination, which stand for about 768 hits */
};

/* Fibonacci hashing. `bits` is from 1 to 63. */
static uint64_t hash_of(uint64_t number, int bits) {
    return number * 0x9e3779b97f4a7c15U >> (64 - bits);
}

/* Along a dimension that moves the destination and not the index, every place is hit alike. */
static int64_t size_to_sample(const c10l_iter *iter, int32_t dim) {
    const bool is_uniform =
        iter->strides[dim][C10I_OFFSETS] == 0 && iter->strides[dim][C10I_TO] != 0;
    return is_uniform ? 1 : iter->sizes[dim];
}

static int64_t destination_at(const c10i_indexed_move *move, int64_t position) {
    const c10l_iter *iter = &move->iter;
    const char *offset = iter->data[C10I_OFFSETS];
    int64_t destination = 0;
    for (int32_t d = 0; position > 0; d++) {
        const int64_t size = size_to_sample(iter, d);
        const int64_t outer = position < size ? 0 : position / size;
        offset += (position - outer * size) * iter->strides[d][C10I_OFFSETS];
        destination += (position - outer * size) * iter->strides[d][C10I_TO];
        position = outer;
    }
    return destination + c10i_offset_at(offset, move->last_offset) * move->to_scale;
}

c10l_status c10i_find_long_repeats(const c10i_indexed_move *move, bool *found) {
    int64_t positions = 1;
    int64_t most_hits = 1;
    for (int32_t d = 0; d < move->iter.ndim; d++) {
        positions *= size_to_sample(&move->iter, d);
        most_hits *= move->iter.strides[d][C10I_TO] == 0 ? move->iter.sizes[d] : 1;
    }
    *found = false;
    if (most_hits >> SPACING_BITS < MANY_SAMPLES)
        return C10L_OK;

    const uint64_t samples = (uint64_t)positions >> SPACING_BITS;
    const int table_bits = 66 - __builtin_clzll(samples); /* over 4 counters for each sample */
    uint8_t *counts = c10i_calloc((size_t)1 << table_bits, 1);
    C10I_TRY(c10i_status_of(counts));
    for (uint64_t i = 0; i < samples && !*found; i++) {
        const int64_t position = (int64_t)(i << SPACING_BITS | hash_of(i * i, SPACING_BITS));
        *found =
            ++counts[hash_of((uint64_t)destination_at(move, position), table_bits)] == MANY_SAMPLES;
    }
    free(counts);
    return C10L_OK;
}
