/* The inner step of a quantized product: a band of the input's rows by a few groups of the weight.
 *
 * Each result is a chain over the spans, in order, of (exact sum * the weight's scale) * the
 * input's scale + what came before. So its bits depend on no tile, thread or instruction set. */
#pragma once

#include "cpu/driver/isa.h"
#include "ops/nn/quantized/blocks.h"

/* One block of one row of the input, in 8 bits. */
typedef struct c10i_input_block {
    uint32_t words[C10I_BLOCK_WORDS];
    float scale;                         /* NaN if a value was not finite */
    float minus_sums[C10I_NIBBLE_SPANS]; /* of each span's codes, for the zero of 4 bits */
    int32_t centering;                   /* both together, times the zero of 8 bits */
} c10i_input_block;

enum {
    C10I_BAND_ROWS = 8,     /* the rows of the input whose blocks are interleaved */
    C10I_TILE_COLUMNS = 32, /* of the results, in the widest tile of any set */
    C10I_PANEL_COLUMNS = 2 * C10I_TILE_COLUMNS,

    /* How far ahead a stream is prefetched: about memory's latency times its bandwidth. */
    C10I_STREAM_AHEAD = 3 << 10,
};

/* The bytes may lie past the end of their array, where no pointer may go. */
C10I_INLINE void c10i_prefetch_bytes(uintptr_t first, int64_t count) {
    for (int64_t i = 0; i < count; i += C10I_CACHE_LINE)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        __builtin_prefetch((const void *)(first + (uintptr_t)i), 0, 2);
}

static inline int64_t c10i_input_block_index(int64_t row, int64_t block, int64_t block_count) {
    return (row / C10I_BAND_ROWS * block_count + block) * C10I_BAND_ROWS + row % C10I_BAND_ROWS;
}

/* Fills the blocks of some contiguous rows. */
#define c10i_round_input C10I_FOR_THIS_ISA(c10i_round_input)
void c10i_round_input(c10i_input_block *blocks, const float *values, int64_t rows, int64_t depth);

typedef struct c10i_panel {
    const c10i_input_block *inputs;
    int64_t rows; /* at most a band */
    int64_t block_count;
    const uint8_t *weights;
    int64_t groups; /* at most those of C10I_PANEL_COLUMNS */
    int bits;
    float (*results)[C10I_PANEL_COLUMNS]; /* the columns past the last group may be written too */

    /* While a group's block n is read, the nth run of this many bytes is prefetched. The runs
     * begin `ahead` bytes after the group does. */
    int64_t bytes_to_prefetch, ahead;
} c10i_panel;

typedef void c10i_panel_kernel(const c10i_panel *panel);

#define c10i_multiply_panel C10I_FOR_THIS_ISA(c10i_multiply_panel)
c10i_panel_kernel c10i_multiply_panel;

/* The same with the set's instructions for dot products. NULL if the build has none. */
#define c10i_multiply_panel_by_dot C10I_FOR_THIS_ISA(c10i_multiply_panel_by_dot)
c10i_panel_kernel c10i_multiply_panel_by_dot __attribute__((weak));
