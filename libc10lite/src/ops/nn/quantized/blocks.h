/* The stored format of a quantized weight, which docs/quantization.md describes in full.
 *
 * A matrix [width, depth] is a uint8 tensor [groups, blocks, bytes]. A block holds 64 values of
 * depth for a group of 16 rows: their codes, and then a line of scales. With 8 bits that has a
 * float32 for each row. With 4, it has a scale word for each of two spans and each row.
 * (code - zero) * scale are the block's coordinates in a rotated basis. */
#pragma once

#include "tensor/tensor.h"

enum {
    C10I_GROUP_ROWS = 16,
    C10I_BLOCK_DEPTH = 64,
    C10I_BLOCK_WORDS = C10I_BLOCK_DEPTH / 4, /* of four codes, for each row */
    C10I_NIBBLE_SPANS = 2,

    /* Codes come in lines, which have four adjacent bytes for each row of the group. A line of 8
     * bits holds one word. One of 4 bits holds two, the first in the low nibbles. */
    C10I_LINE_BYTES = 4 * C10I_GROUP_ROWS,

    C10I_ZERO_OF_BYTES = 128,

    /* A scale word is a bfloat16, but its lowest four bits give the zero. */
    C10I_NIBBLE_MASK = 15,
};

/* The zero of 4 bits is the first of these plus a multiple of the second. A rotated span is nearly
 * centered, so fine steps around the middle serve it better than the whole range. */
#define C10I_LEAST_ZERO 5.5F
#define C10I_ZERO_STEP 0.25F

static inline int64_t c10i_code_lines(int bits) {
    return C10I_BLOCK_WORDS * bits / 8;
}

static inline int64_t c10i_block_bytes(int bits) {
    return (c10i_code_lines(bits) + 1) * C10I_LINE_BYTES;
}

/* From the start of a block. One of 8 bits has a single span. */
static inline int64_t c10i_scales_offset(int bits, int64_t span) {
    return c10i_code_lines(bits) * C10I_LINE_BYTES + span * C10I_LINE_BYTES / C10I_NIBBLE_SPANS;
}

static inline void c10i_shape_blocks(int64_t width, int64_t depth, int bits, int64_t sizes[3]) {
    sizes[0] = c10i_ceil_div(width, C10I_GROUP_ROWS);
    sizes[1] = c10i_ceil_div(depth, C10I_BLOCK_DEPTH);
    sizes[2] = c10i_block_bytes(bits);
}

/* Of blocks that have passed c10i_check_blocks. */
static inline int c10i_bits_of(const c10l_tensor *blocks) {
    return blocks->sizes[2] == c10i_block_bytes(8) ? 8 : 4;
}

/* Refuses a tensor that is not the blocks of a matrix [width, depth]. */
c10l_status c10i_check_blocks(const char *name, const c10l_tensor *blocks, int64_t width,
                              int64_t depth);
