/* How a quantized all-reduce turns floats into codes of 8, 6 or 4 bits, on any back end. A code is
 * a multiple of its block's largest finite magnitude over the level's largest number. Code 0 marks
 * a value that is not finite, and stands for NaN unless all such in the block are one infinity. */
#ifndef C10LITE_BLOCK_CODES_H
#define C10LITE_BLOCK_CODES_H

#include <c10lite/convert.h>
#include <c10lite/group.h>
#include <math.h>

/* A smaller block follows the magnitudes more closely, and spends more on headers. A word has as
 * many bytes as a code has bits. */
enum { C10L_CODES_PER_BLOCK = 32, C10L_CODES_PER_WORD = 8 };

/* What a block has besides finite values. They combine by OR. */
enum {
    C10L_BLOCK_HAS_POSITIVE_INFINITY = 1,
    C10L_BLOCK_HAS_NEGATIVE_INFINITY = 2,
    C10L_BLOCK_HAS_NAN = 3
};

typedef struct c10l_block_header {
    float largest;
    uint32_t specials;
} c10l_block_header;

/* For one of the integer levels. */
C10L_FORMULA int c10l_code_bits(c10l_quantization level) {
    return level == C10L_QUANTIZE_INT8 ? 8 : level == C10L_QUANTIZE_INT6 ? 6 : 4;
}

C10L_FORMULA c10l_block_header c10l_block_header_of(const float *values, int count) {
    c10l_block_header header = {0, 0};
    for (int i = 0; i < count; i++) {
        if (isfinite(values[i]))
            header.largest = fabsf(values[i]) > header.largest ? fabsf(values[i]) : header.largest;
        else
            header.specials |= isnan(values[i]) ? C10L_BLOCK_HAS_NAN
                               : values[i] > 0  ? C10L_BLOCK_HAS_POSITIVE_INFINITY
                                                : C10L_BLOCK_HAS_NEGATIVE_INFINITY;
    }
    return header;
}

/* The scale is a double, since its inverse can overflow a float. */
C10L_FORMULA uint64_t c10l_encode_word(int bits, c10l_block_header header, const float *values) {
    const int zero = 1 << (bits - 1);
    const double scale = header.largest > 0 ? (zero - 1) / (double)header.largest : 0;
    uint64_t word = 0;
    for (int i = 0; i < C10L_CODES_PER_WORD; i++) {
        const int code = isfinite(values[i]) ? (int)(values[i] * scale + (zero + 0.5)) : 0;
        word |= (uint64_t)code << (i * bits);
    }
    return word;
}

C10L_FORMULA void c10l_decode_word(int bits, c10l_block_header header, uint64_t word,
                                   float *values) {
    const int zero = 1 << (bits - 1);
    const double step = (double)header.largest / (zero - 1);
    const float special = header.specials == C10L_BLOCK_HAS_POSITIVE_INFINITY   ? INFINITY
                          : header.specials == C10L_BLOCK_HAS_NEGATIVE_INFINITY ? -INFINITY
                                                                                : NAN;
    for (int i = 0; i < C10L_CODES_PER_WORD; i++) {
        const int code = (int)(word >> (i * bits) & (2U * zero - 1));
        values[i] = code ? (float)((code - zero) * step) : special;
    }
}

#endif
