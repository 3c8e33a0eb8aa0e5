/* Reads and writes through indices, in two passes. The first checks the indices, and turns them
 * into one offset for each position of their common shape. The second moves elements and cannot
 * fail, so a bad index writes nothing. */
#pragma once

#include "cpu/driver/walk.h"
#include "ops/index/indexing.h"

enum {
    C10I_INDEX_GRAIN = 32768,    /* separately indexed elements that are worth a thread */
    C10I_OFFSETS_ON_STACK = 256, /* 2 KiB, which spare small calls an allocation */
};

typedef struct c10i_offsets {
    int64_t *data;
    int64_t scale;                  /* an offset times this is in bytes */
    uint64_t last;                  /* no offset that was checked is above it */
    int64_t strides[C10L_MAX_DIMS]; /* along the gather's `shape` */
    size_t allocated;
    int64_t few[C10I_OFFSETS_ON_STACK];
} c10i_offsets;

/* The first pass, for a gather that selects some element. An index may serve as the offsets, unless
 * it overlaps `written`. After a failure there is nothing to free. */
#define c10i_find_offsets C10I_FOR_THIS_ISA(c10i_find_offsets)
c10l_status c10i_find_offsets(c10i_offsets *offsets, const c10i_gather *gather,
                              const c10l_tensor *written);

#define c10i_free_offsets C10I_FOR_THIS_ISA(c10i_free_offsets)
void c10i_free_offsets(c10i_offsets *offsets);

/* The operands of a c10i_indexed_move. */
enum { C10I_TO, C10I_FROM, C10I_OFFSETS };

/* A walk over a destination, a source and offsets, in which each side is displaced by the offset
 * times its scale. A side that is not indexed has the scale 0. */
typedef struct c10i_indexed_move {
    c10l_iter iter;
    int64_t to_scale;
    int64_t from_scale;
    uint64_t last_offset;
} c10i_indexed_move;

/* Reads an offset once and clamps it, since another thread may write to an index that serves as the
 * offsets after it has been checked. */
C10I_INLINE int64_t c10i_offset_at(const char *place, uint64_t last) {
    const uint64_t offset = *(const volatile uint64_t *)place;
    return (int64_t)(offset < last ? offset : last);
}

/* Copies a range of a c10i_indexed_move's elements, in order. It is a c10l_range_fn. */
#define c10i_copy_indexed C10I_FOR_THIS_ISA(c10i_copy_indexed)
c10l_status c10i_copy_indexed(void *context, int64_t begin, int64_t end);

/* Both passes, for a read: fills `result` with the elements that `gather` describes. */
#define c10i_read_indexed C10I_FOR_THIS_ISA(c10i_read_indexed)
c10l_status c10i_read_indexed(const c10l_tensor *result, const c10i_gather *gather);
