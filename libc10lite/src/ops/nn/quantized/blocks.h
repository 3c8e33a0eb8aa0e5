/* The stored format of a quantized weight, which docs/quantization.md describes in full.
 *
 * A matrix [width, depth] is a uint8 tensor [groups, blocks, bytes]. A block holds 64 values of
 * depth for a group of 16 rows: the codes of its two spans, and then a 16-bit scale word for each
 * span and row. (code - zero) * scale are the span's coordinates in a rotated basis. */
#pragma once

#include "tensor/tensor.h"

enum {
    C10I_GROUP_ROWS = 16,
    C10I_SPAN_DEPTH = 32, /* the values that share a scale */
    C10I_BLOCK_SPANS = 2, /* so that blocks are whole cache lines */
    C10I_BLOCK_DEPTH = C10I_BLOCK_SPANS * C10I_SPAN_DEPTH,

    /* Codes come in lines, which have four adjacent bytes for each row of the group. A line of 8
     * bits holds 4 values of depth. One of 4 bits holds 8, the first four in the low nibbles. */
    C10I_LINE_BYTES = 4 * C10I_GROUP_ROWS,

    /* A scale word is a bfloat16. With 4 bits, its lowest four give the zero instead. */
    C10I_ZERO_OF_BYTES = 128,
    C10I_NIBBLE_MASK = 15,
};

/* The zero of 4 bits is the first of these plus a multiple of the second. A rotated span is nearly
 * centered, so fine steps around the middle serve it better than the whole range. */
#define C10I_LEAST_ZERO 5.5F
#define C10I_ZERO_STEP 0.25F

static inline int64_t c10i_span_lines(int bits) {
    return C10I_SPAN_DEPTH * bits / 32;
}

static inline int64_t c10i_block_bytes(int bits) {
    return (C10I_BLOCK_SPANS * c10i_span_lines(bits) + 1) * C10I_LINE_BYTES;
}

/* Where the codes and the scale words of a span begin, in bytes from the start of their group. */
static inline int64_t c10i_codes_offset(int bits, int64_t span) {
    return (int64_t)((uint64_t)span / C10I_BLOCK_SPANS) * c10i_block_bytes(bits) +
           (span & 1) * c10i_span_lines(bits) * C10I_LINE_BYTES;
}

static inline int64_t c10i_scales_offset(int bits, int64_t span) {
    return c10i_codes_offset(bits, span & ~1) + c10i_block_bytes(bits) - C10I_LINE_BYTES +
           (span & 1) * C10I_LINE_BYTES / 2;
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
